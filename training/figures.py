"""Decides trials with a set of weights, as the hook would, and prints the rates."""

from collections import defaultdict
from statistics import mean

from router.scoring.curves import award_points
from router.scoring.scorer import NAMED, USE, in_order, outcome_of
from training.curves import Weights
from training.trials import QUIET, Trial

Outcome = tuple[Trial, dict[str, bool]]
COLUMNS = (
    "top1",
    "hit",
    "wrong",
    "false",
    "error",
    "use_ok",
    "hint_ok",
    "use_share",
    "context",
    "lang_hit",
    "to_taught",
)


def outcome(trial: Trial, weights: Weights, phrasing: dict[str, float]) -> Outcome:
    award_points(trial.candidates, trial.of_message | {"phrasing": trial.phrasing(phrasing)}, weights)
    ranking = in_order(trial.candidates, {})
    kind = trial.case["kind"]
    fired = bool(ranking) and not trial.silenced and outcome_of(ranking[0], attended=True) in NAMED
    action = "none" if not fired else "use" if ranking[0].score >= USE else "hint"
    right = bool(ranking) and ranking[0].name in trial.case["expect"]
    facts = {f"{action}_ok": right}
    if kind == "wanted":
        facts |= {"top1": right, "hit": fired and right, "wrong": fired and not right}
        facts |= {"use_share": action == "use"} if fired and right else {}
    elif kind in QUIET:
        facts["false"] = fired
    else:
        facts |= {"context": right} if kind == "context" else {"lang_hit": fired and right}
    if "taught" in trial.case and ranking and not right and kind in ("wanted", *QUIET):
        # If teaching were a head start, more than half of the mistakes would go to the taught half.
        facts |= {"to_taught": ranking[0].name in trial.case["taught"]} if fired or kind == "wanted" else {}
    return trial, facts


def print_figures(outcomes: list[Outcome]) -> None:
    """Each rate is a mean over suites, in percent."""
    seen: dict[tuple[str, str], dict[str, dict[str, list[bool]]]] = {}
    for trial, facts in outcomes:
        columns = seen.setdefault((trial.group.family, trial.group.setting), defaultdict(lambda: defaultdict(list)))
        for column, fact in facts.items():
            columns[column][trial.group.suite].append(fact)
    print(" " * 26 + "".join(f"{column:>10}" for column in COLUMNS))
    for (family, setting), columns in sorted(seen.items()):
        rates = {column: 100 * mean(map(mean, suites.values())) for column, suites in columns.items()}
        rates["error"] = (100 - rates["hit"] + rates["false"]) / 2
        cells = (f"{rates[column]:10.1f}" if column in rates else f"{'-':>10}" for column in COLUMNS)
        print(f"{family + ', ' + setting:26}" + "".join(cells))
