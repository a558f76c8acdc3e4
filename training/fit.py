"""Fits the three curves and writes router/scoring/weights.py.

python -m training.fit EVAL_FOLDER [--held-out | --without SOURCE]

With --held-out, each suite is scored by a fit that saw none of its messages. With --without, one source
of evidence is left out. Neither writes anything. The "check" suites are never part of a fit.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from router.scoring import weights as weights_module
from router.scoring.curves import MOST_POINTS
from router.scoring.decision import HINT
from training.figures import Weights, outcome, print_figures
from training.phrasing import fit_phrasing
from training.trials import QUIET, Trial, run_trials
from training.weights_file import write_weights

Array = NDArray[np.float64]
# Log-odds of being right per point: even at 5, better than nine in ten at 7.
SLOPE = 1.2
RANKING_SLOPE = 1.2
# Naming a sibling of the right skill for a real task costs less than interrupting a chat.
WRONG_SKILL_COST = 0.12
SHRINKAGE = 2e-4
SETTING_SHARES = {
    **{"as given": 1.0, "with context": 0.2, "taught": 0.5, "half taught": 0.3},
    **{"3": 0.25, "12": 0.12, "3000": 0.12},
}
FAMILY_SHARES = {"authors": 1.3, "everyday": 2.0, "fresh": 1.0}
KIND_SHARES = {"wanted": 1.15, "quiet": 1.0, "context": 0.4, "language": 0.3}
# More evidence never lowers a part; these are the measurements that speak against a skill.
AGAINST = ("foreign_products", "description_size", "taught_size", "lexicon_size")


class Part:
    """One part's evidence for every candidate, standardised for the optimiser."""

    def __init__(self, name: str, trials: list[Trial]) -> None:
        self.most = MOST_POINTS[name]
        own = [candidate.evidence[name] for trial in trials for candidate in trial.candidates]
        self.names = [key for key in next(filter(None, own)) if key != "certain"]
        self.bounds = [(None, 0) if key in AGAINST else (0, None) for key in self.names]
        values = np.array([[evidence.get(key, 0) for key in self.names] for evidence in own], float)
        if name != "domain":
            self.names += list(trials[0].manner)
            manners = np.array([list(trial.manner.values()) for trial in trials], float)
            values = np.hstack([values, np.repeat(manners, [len(t.candidates) for t in trials], axis=0)])
        self.certain = np.array([evidence.get("certain", 0) for evidence in own], float)
        self.open = np.array([bool(evidence) for evidence in own]) * (1 - self.certain)
        self.mean, self.spread = values[self.open > 0].mean(0), values[self.open > 0].std(0) + 1e-9
        self.values = np.hstack([(values - self.mean) / self.spread, np.ones((len(own), 1))]).astype(np.float32)

    def weights(self, fitted: Array) -> dict[str, float]:
        slopes = fitted[:-1] / self.spread
        named = {"bias": fitted[-1] - slopes @ self.mean, **dict(zip(self.names, slopes, strict=True))}
        return {name: round(float(value), 3) for name, value in named.items() if value or name == "bias"}


class Problem:
    def __init__(self, trials: list[Trial]) -> None:
        self.trials = [trial for trial in trials if trial.candidates]
        self.parts = {name: Part(name, self.trials) for name in MOST_POINTS}
        sizes = [len(trial.candidates) for trial in self.trials]
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        self.right = np.array([c.name in t.case["expect"] for t in self.trials for c in t.candidates], float)
        groups = Counter(map(_group, trials))
        self.share = np.array([_share(trial) / groups[_group(trial)] for trial in self.trials])
        # A message that leans on context must rank well, but need not fire.
        gated = np.array([not t.silenced and t.case["kind"] in ("wanted", *QUIET) for t in self.trials])
        is_task = np.array([trial.case["kind"] == "wanted" for trial in self.trials])[self.owner]
        self.cost = gated[self.owner] * np.where(is_task & (self.right == 0), WRONG_SKILL_COST, 1)

    def fit(self) -> Weights:
        share = self.share / self.share.sum()
        parts = list(self.parts.values())
        bounds = [b for p in parts for b in p.bounds + [(None, None)] * (p.values.shape[1] - len(p.bounds))]
        cuts = np.cumsum([part.values.shape[1] for part in parts])[:-1]

        def objective(flat: Array) -> tuple[float, Array]:
            curves = [
                expit(p.values @ w.astype(np.float32)) for p, w in zip(parts, np.split(flat, cuts), strict=True)
            ]
            scores = sum(p.most * (p.open * curve + p.certain) for p, curve in zip(parts, curves, strict=True))
            loss, pull = self._loss(np.asarray(scores), share)
            slopes = [
                (pull * p.most * p.open * c * (1 - c)).astype(np.float32) @ p.values
                for p, c in zip(parts, curves, strict=True)
            ]
            return loss + SHRINKAGE * float(flat @ flat), np.concatenate(slopes) + 2 * SHRINKAGE * flat

        best = minimize(objective, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": 200}).x
        return {name: p.weights(w) for (name, p), w in zip(self.parts.items(), np.split(best, cuts), strict=True)}

    def _loss(self, scores: Array, share: Array) -> tuple[float, Array]:
        """How badly the scores foretell being right, plus how badly they rank; and the gradient."""
        odds, cost = SLOPE * (scores - HINT), share[self.owner] * self.cost
        loss = cost @ (np.logaddexp(0, odds) - self.right * odds)
        votes = np.exp(RANKING_SLOPE * scores)
        every, rights = np.bincount(self.owner, votes), np.bincount(self.owner, votes * self.right) + 1e-9
        ranked = share * (np.bincount(self.owner, self.right) > 0)
        shift = votes / every[self.owner] - votes * self.right / rights[self.owner]
        pull = SLOPE * cost * (expit(odds) - self.right) + RANKING_SLOPE * ranked[self.owner] * shift
        return float(loss + ranked @ np.log(every / rights)), pull


def _group(trial: Trial) -> tuple[str, str, str]:
    return trial.suite, trial.setting, "quiet" if trial.case["kind"] in QUIET else trial.case["kind"]


def _share(trial: Trial) -> float:
    kind = _group(trial)[2]
    # With few skills, most messages are for none of them.
    scarcity = 2.2 if kind == "quiet" and trial.setting in ("3", "12") else 1
    return SETTING_SHARES[trial.setting] * FAMILY_SHARES[trial.family] * KIND_SHARES[kind] * scarcity


def fit(trials: list[Trial], with_phrasing: bool = True) -> tuple[Weights, dict[str, float]]:
    """The curves, and the weights of function words."""
    groups = Counter(map(_group, trials))
    examples: dict[str, tuple[bool, float]] = {}
    for trial in trials:
        if trial.setting == "as given" and not trial.silenced and trial.case["kind"] != "context":
            _, share = examples.get(trial.case["message"], (False, 0))
            examples[trial.case["message"]] = (
                trial.case["kind"] not in QUIET,
                share + _share(trial) / groups[_group(trial)],
            )
    phrasing, scores = fit_phrasing(examples) if with_phrasing else ({}, {})
    for trial in trials:
        trial.manner["phrasing"] = scores.get(trial.case["message"], 0)
    return Problem(trials).fit(), phrasing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--held-out", action="store_true")
    choice.add_argument("--without", choices=("lexicon", "typos", "context", "phrasing"), default="")
    arguments = parser.parse_args()
    trials = run_trials(arguments.folder, arguments.without)
    fitted = [trial for trial in trials if trial.family != "check"]
    weights, phrasing = fit(fitted, arguments.without != "phrasing")
    outcomes = [outcome(t, weights, phrasing) for t in trials if t.family == "check" or not arguments.held_out]
    if arguments.held_out:
        for suite in sorted({trial.suite for trial in fitted}):
            # Suites share their chat and follow-up messages, so those are left out by text.
            unseen = {t.case["message"] for t in fitted if t.suite == suite and t.setting == "as given"}
            others = fit([t for t in fitted if t.suite != suite and t.case["message"] not in unseen])
            outcomes += [outcome(trial, *others) for trial in fitted if trial.suite == suite]
    elif not arguments.without:
        weights_module.WEIGHTS, weights_module.PHRASING = weights, phrasing
        write_weights(weights_module, "training/fit.py", ("WEIGHTS", "PHRASING"))
    print_figures(outcomes)


if __name__ == "__main__":
    main()
