"""Fits the three curves and writes router/scoring/weights.py.

python -m training.fit EVAL_FOLDER [--held-out]

With --held-out, nothing is written, and each suite is scored by a fit that saw none of its messages.
"""

import argparse
import json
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
from training.trials import QUIET, Trial, run_trials

Array = NDArray[np.float64]
# Log-odds of being right per point: even at 5, nine in ten at 7.
SLOPE = 1.1
RANKING_SLOPE = 1.2
# Naming a sibling of the right skill for a real task costs less than interrupting a chat.
WRONG_SKILL_COST = 0.1
SHRINKAGE = 2e-4
SETTING_SHARES = {"as given": 1.0, "with context": 0.25, "3": 0.15, "12": 0.1, "3000": 0.05}
FAMILY_SHARES = {"authors": 1.0, "everyday": 3.0}
KIND_SHARES = {"wanted": 1.5, "quiet": 1.0, "context": 0.3, "language": 0.3}
# More evidence never lowers a part; these are the measurements that speak against a skill.
AGAINST = ("foreign_products", "description_size")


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
        self.values = np.hstack([(values - self.mean) / self.spread, np.ones((len(own), 1))])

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

    def fit(self, included: list[bool]) -> Weights:
        share = self.share * included / (self.share * included).sum()
        parts = list(self.parts.values())
        bounds = [b for p in parts for b in p.bounds + [(None, None)] * (p.values.shape[1] - len(p.bounds))]
        cuts = np.cumsum([part.values.shape[1] for part in parts])[:-1]

        def objective(flat: Array) -> tuple[float, Array]:
            curves = [expit(p.values @ w) for p, w in zip(parts, np.split(flat, cuts), strict=True)]
            scores = sum(p.most * (p.open * curve + p.certain) for p, curve in zip(parts, curves, strict=True))
            loss, pull = self._loss(np.asarray(scores), share)
            slopes = [(pull * p.most * p.open * c * (1 - c)) @ p.values for p, c in zip(parts, curves, strict=True)]
            return loss + SHRINKAGE * float(flat @ flat), np.concatenate(slopes) + 2 * SHRINKAGE * flat

        best = minimize(objective, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": 150}).x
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
    return SETTING_SHARES[trial.setting] * FAMILY_SHARES[trial.family] * KIND_SHARES[_group(trial)[2]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    trials = run_trials(arguments.folder)
    problem = Problem(trials)
    if arguments.held_out:
        outcomes = []
        for suite in sorted({trial.suite for trial in trials}):
            # Suites share their chat and follow-up messages, so those are left out by text.
            unseen = {trial.case["message"] for trial in trials if trial.suite == suite}
            weights = problem.fit([trial.case["message"] not in unseen for trial in problem.trials])
            outcomes += [outcome(trial, weights) for trial in trials if trial.suite == suite]
    else:
        weights = problem.fit([True] * len(problem.trials))
        Path(weights_module.__file__).write_text(
            '"""The fitted curves. Written by training/fit.py; do not edit."""\n\n'
            f"WEIGHTS: dict[str, dict[str, float]] = {json.dumps(weights, indent=4)}\n",
            encoding="utf-8",
        )
        outcomes = [outcome(trial, weights) for trial in trials]
    print_figures(outcomes)


if __name__ == "__main__":
    main()
