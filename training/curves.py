"""Fits the curves of the score, so that the sum of the three parts foretells being right."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from router.scoring.curves import CURVES, MOST_POINTS
from router.scoring.scorer import HINT
from training.trials import QUIET, Trial

Array = NDArray[np.float64]
Weights = dict[str, dict[str, float]]
# Log-odds of being right per point: even at 5, five in six at 7.
SLOPE = 0.82
SHRINKAGE = 2e-4
# Each job's own offset has few cases behind it, so it is held closer to 0.
OFFSET_SPREAD = 2.5
# A measurement that is nearly always 0 would otherwise get a huge weight for next to nothing.
LEAST_SPREAD = 0.05
# Naming a sibling of the right skill for a real task costs less than interrupting a chat.
WRONG_SKILL_COSTS = {"conversation": 0.4, "context": 0.5, "suite": 0.05}
# A rule keeps such a message quiet anyway. At no cost, any short message would score high for any skill.
SILENCED_COST = 0.7
# A suite counts the same whatever its size. A conversation's turns count one by one.
SUITE_SHARES = {"authors": 3.5, "everyday": 4.0, "fresh": 1.2}
SETTING_SHARES = {
    **{"as given": 1.0, "with context": 0.25, "taught": 0.5, "half taught": 0.3},
    **{"3": 0.25, "12": 0.12, "3000": 0.2},
}
KIND_SHARES = {"wanted": 1.75, "quiet": 1.0, "context": 1.3, "language": 0.5}
TURN_SHARES = {"real": 0.2, "needs": 0.12, "disguised": 0.04}
# More of a skill's own evidence never lowers a curve. These speak against a skill, or may go either way.
AGAINST = ("foreign_products", "description_size", "taught_size", "lexicon_size", "product_absent")
BACKGROUND = ("usual_cosine", "familiar_words")
# Trigger and intent weigh all that is known of the message. The other curves weigh only some of it.
SHARED_EVIDENCE = {
    "domain": (*BACKGROUND, "under_way", "has_job", "length"),
    "job": (
        *("broad_fit", "has_job", "reads_as_tweak", "reads_as_ask", "reads_as_chat", "reads_as_ack"),
        *("under_way", "length", "library", "best_closeness"),
    ),
}


class Curve:
    """One curve's evidence for every candidate, standardised for the optimiser."""

    def __init__(self, name: str, trials: list[Trial]) -> None:
        candidates = [candidate for trial in trials for candidate in trial.candidates]
        own = [candidate.evidence[name] for candidate in candidates]
        own_names = sorted({key for evidence in own for key in evidence} - {"certain"})
        shared = SHARED_EVIDENCE.get(name, [*candidates[0].common, *trials[0].of_message])
        common = [key for key in shared if key in candidates[0].common]
        of_message = [key for key in shared if key not in common]
        self.names = own_names + common + of_message
        self.bounds = [_bound(key, key in own_names) for key in self.names] + [(None, None)]
        of_messages = np.array([[trial.of_message[key] for key in of_message] for trial in trials], np.float32)
        values = np.hstack(
            [
                np.array([[evidence.get(key, 0) for key in own_names] for evidence in own], np.float32),
                np.array([[candidate.common[key] for key in common] for candidate in candidates], np.float32),
                np.repeat(of_messages, [len(trial.candidates) for trial in trials], axis=0),
            ]
        )
        self.certain = np.array([evidence.get("certain", 0) for evidence in own], np.float32)
        self.open = np.array([bool(evidence) for evidence in own]) * (1 - self.certain)
        self.mean = values[self.open > 0].mean(0)
        deviations = zip(self.names, values[self.open > 0].std(0), strict=True)
        self.spread = np.array(
            [OFFSET_SPREAD if key.startswith("is_") else max(LEAST_SPREAD, d) for key, d in deviations]
        )
        self.values = np.hstack([(values - self.mean) / self.spread, np.ones((len(own), 1))]).astype(np.float32)

    def weights(self, fitted: Array) -> dict[str, float]:
        slopes = fitted[:-1] / self.spread
        named = {"bias": fitted[-1] - slopes @ self.mean, **dict(zip(self.names, slopes, strict=True))}
        return {name: round(float(value), 3) for name, value in named.items() if abs(value) >= 0.001}


def _bound(name: str, is_own: bool) -> tuple[float | None, float | None]:
    if name in AGAINST or name in BACKGROUND:
        return None, 0
    speaks_for = name == "broad_fit" or (is_own and not name.startswith("is_"))
    return (0, None) if speaks_for else (None, None)


class Problem:
    def __init__(self, trials: list[Trial]) -> None:
        self.trials = [trial for trial in trials if trial.candidates]
        self.curves = {name: Curve(name, self.trials) for name in CURVES}
        self.owner = np.repeat(np.arange(len(self.trials)), [len(trial.candidates) for trial in self.trials])
        self.right = np.array([c.name in t.case["expect"] for t in self.trials for c in t.candidates], float)
        sizes = Counter(map(_peers, trials))
        self.share = np.array([_share(trial, sizes[_peers(trial)]) for trial in self.trials])
        wrong_costs = np.array([_cost_of_a_wrong_skill(trial) for trial in self.trials])[self.owner]
        costs = np.array([SILENCED_COST * (_kind(t) == "quiet") if t.silenced else 1 for t in self.trials])
        self.cost = costs[self.owner] * np.where(self.right, 1, wrong_costs)

    def fit(self) -> Weights:
        share = self.share / self.share.sum()
        cuts = np.cumsum([len(curve.bounds) for curve in self.curves.values()])

        def by_curve(flat: Array) -> dict[str, Array]:
            return dict(zip(self.curves, np.split(flat, cuts[:-1]), strict=True))

        def objective(flat: Array) -> tuple[float, Array]:
            scores, slopes = self._scores(by_curve(flat))
            loss, pull = self._loss(scores, share)
            gradient = [(pull * slopes[name]).astype(np.float32) @ c.values for name, c in self.curves.items()]
            return loss + SHRINKAGE * float(flat @ flat), np.concatenate(gradient) + 2 * SHRINKAGE * flat

        start = np.zeros(cuts[-1])
        start[cuts - 1] = -2  # Most candidates are wrong.
        bounds = [bound for curve in self.curves.values() for bound in curve.bounds]
        best = minimize(objective, start, jac=True, bounds=bounds, options={"maxiter": 130, "ftol": 1e-8}).x
        return {name: self.curves[name].weights(fitted) for name, fitted in by_curve(best).items()}

    def _scores(self, fitted: dict[str, Array]) -> tuple[Array, dict[str, Array]]:
        """As award_points gives them; and how each moves with each curve's log-odds."""
        shares, bends = {}, {}
        for name, curve in self.curves.items():
            chance = expit(curve.values @ fitted[name].astype(np.float32))
            shares[name], bends[name] = curve.open * chance + curve.certain, curve.open * chance * (1 - chance)
        unearned = sum(MOST_POINTS[part] * (1 - shares[part]) for part in ("trigger", "intent"))
        scores = sum(most * shares[part] for part, most in MOST_POINTS.items()) + unearned * shares["job"]
        reach = {part: MOST_POINTS[part] * (1 - shares["job"]) for part in ("trigger", "intent")}
        reach |= {"domain": MOST_POINTS["domain"], "job": unearned}
        return scores, {name: reach[name] * bends[name] for name in self.curves}

    def _loss(self, scores: Array, share: Array) -> tuple[float, Array]:
        """How badly the scores foretell being right, plus how badly they rank; and the gradient."""
        odds, cost = SLOPE * (scores - HINT), share[self.owner] * self.cost
        votes = np.exp(odds)
        loss = cost @ (np.log1p(votes) - self.right * odds)
        every, rights = np.bincount(self.owner, votes), np.bincount(self.owner, votes * self.right) + 1e-12
        ranked = share * (np.bincount(self.owner, self.right) > 0)
        shift = votes / every[self.owner] - votes * self.right / rights[self.owner]
        pull = cost * (votes / (1 + votes) - self.right) + ranked[self.owner] * shift
        return float(loss + ranked @ np.log(every / rights)), SLOPE * pull


def _kind(trial: Trial) -> str:
    return "quiet" if trial.case["kind"] in QUIET else str(trial.case["kind"])


def _peers(trial: Trial) -> tuple[object, str]:
    """What a trial shares its weight with: in a conversation its repeats, and in a suite the cases of its kind."""
    return trial.group, trial.case["message"] if trial.group.family in TURN_SHARES else _kind(trial)


def _share(trial: Trial, peers: int) -> float:
    group, kind = trial.group, _kind(trial)
    if group.family in TURN_SHARES:
        return TURN_SHARES[group.family] / float(peers**0.5) if kind in ("wanted", "quiet") else 0
    # With few skills, most messages are for none of them.
    scarcity = 2.2 if kind == "quiet" and group.setting in ("3", "12") else 1
    return SETTING_SHARES[group.setting] * SUITE_SHARES.get(group.family, 0) * KIND_SHARES[kind] * scarcity / peers


def _cost_of_a_wrong_skill(trial: Trial) -> float:
    if _kind(trial) == "quiet":
        return 1
    if trial.group.family in TURN_SHARES:
        return WRONG_SKILL_COSTS["conversation"]
    return WRONG_SKILL_COSTS["context" if _kind(trial) == "context" else "suite"]
