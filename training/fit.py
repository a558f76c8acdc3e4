"""Fits the curves of the score and writes router/scoring/weights.json.

python -m training.fit EVAL_FOLDER [--held-out FOLDER]

With --held-out, the folder gets one copy of the package for each fold, fitted without that fold's sources and
suites, for training/measure.py. The "check" suites are never part of a fit.
"""

import argparse
import gc
import json
import shutil
import tempfile
from pathlib import Path

from training.conversations import conversation_trials
from training.curves import SUITE_SHARES, TURN_SHARES, Problem, Weights
from training.figures import outcome, print_figures
from training.folds import FOLDS, Folds
from training.jobs import real_turns, written_turns
from training.phrasing import fit_phrasing
from training.trials import QUIET, Trial, Workbench, suite_trials
from training.weights_file import PACKAGE, write_weights

# Most of the suites' messages are tasks, so each counts for less than a message that is none.
TASK_SHARE = 0.5


def fit(trials: list[Trial], left_out: int | None = None) -> tuple[Weights, dict[str, float]]:
    """The curves, and the weights of function words."""
    # Suites share their chat and follow-up messages, so those are left out by text too.
    unseen = {t.case["message"] for t in trials if t.group.fold == left_out and _is_plain_case(t)}
    others = [trial for trial in trials if trial.group.fold != left_out]
    kept = [trial for trial in others if trial.group.family in TURN_SHARES or trial.case["message"] not in unseen]
    is_task = {t.case["message"]: t.case["kind"] not in QUIET for t in kept if _is_plain_case(t) and not t.silenced}
    phrasing, scores = fit_phrasing({text: (task, TASK_SHARE if task else 1) for text, task in is_task.items()})
    for trial in kept:
        held_out = scores.get(trial.case["message"]) if trial.group.family in SUITE_SHARES else None
        trial.of_message["phrasing"] = held_out or trial.phrasing(phrasing)
    return Problem(kept).fit(), phrasing


def _is_plain_case(trial: Trial) -> bool:
    is_as_given = trial.group.family in SUITE_SHARES and trial.group.setting == "as given"
    return is_as_given and trial.case["kind"] != "context"


def write_held_out(folder: Path, trials: list[Trial], folds: Folds) -> None:
    outcomes = []
    for fold in range(FOLDS):
        weights, phrasing = fit(trials, fold)
        own = [trial for trial in trials if trial.group.fold == fold]
        outcomes += [outcome(trial, weights, phrasing) for trial in own if trial.group.family not in TURN_SHARES]
        for family, classifier in (("conversations", folds.classifiers[fold]), ("suites", folds.of_suites)):
            package = folder / f"{family}-{fold}" / "router"
            shutil.copytree(PACKAGE, package, dirs_exist_ok=True)
            shutil.copy(classifier.path, package / "jobs/turns.model")
            write_weights(package / "scoring/weights.json", "training/fit.py", curves=weights, phrasing=phrasing)
    (folder / "folds.json").write_text(json.dumps({trial.group.suite: trial.group.fold for trial in trials}))
    print_figures(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", type=Path)
    arguments = parser.parse_args()
    gc.disable()  # Millions of objects are kept to the end, and looking through them doubles the time.
    with tempfile.TemporaryDirectory() as scratch:
        folds = Folds(real_turns(arguments.folder) + written_turns(), Path(scratch))
        bench = Workbench(arguments.folder)
        trials = conversation_trials(arguments.folder, bench, folds) + suite_trials(arguments.folder, bench, folds)
        weights, phrasing = fit(trials)
        write_weights(PACKAGE / "scoring/weights.json", "training/fit.py", curves=weights, phrasing=phrasing)
        if arguments.held_out:
            write_held_out(arguments.held_out, trials, folds)


if __name__ == "__main__":
    main()
