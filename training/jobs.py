"""Fits the job model's two classifiers, from the data that jobs.md describes and from real turns.

python -m training.jobs EVAL_FOLDER
"""

import sys
from collections import Counter
from pathlib import Path

from router.catalog.skill import Skill, parse_skill
from router.index.build.fields import fields_of
from router.jobs import JOBS, NO_JOBS, SCOPES
from router.jobs.classifier import shipped
from router.jobs.skills import skill_features
from router.jobs.turns import turn_features
from router.language.request import Request
from training.classifiers import Example, Recipe, write_classifier
from training.suites import read_conversations, read_job_turns, read_skills

HERE = Path(__file__).parent
TURNS = Recipe(
    [*NO_JOBS, *JOBS], 7, {"aside": 0.9, "form": 0.7, "fragment": 0.5, "pasted": 0.7, "reply": 0.5, "shape": 1.5}
)
SKILLS = Recipe(
    [*JOBS, *SCOPES], 50, {"form": 0.5, "fragment": 0.3, "pair": 0.6, "name": 3, "opens": 1.2, "shape": 1.5}
)
# A real turn counts for more than a written one, but less so in a source that has more turns than this.
REAL_WEIGHT, LARGE_SOURCE = 2, 300


def written_turns() -> list[Example]:
    examples = []
    for labels, message, *reply in _rows("turns/*.tsv"):
        features = turn_features(Request(message.replace("\\n", "\n")), "".join(reply).replace("\\n", "\n"))
        examples.append(Example(features, labels.split(",")))
    return examples


def real_turns(folder: Path) -> list[Example]:
    turns = read_job_turns(folder)
    for suite in read_conversations(folder).values():
        turns += [turn | {"source": suite["source"]} for turns in suite["conversations"] for turn in turns]
    sizes = Counter(turn["source"] for turn in turns)
    return [
        Example(
            turn_features(Request(turn["message"]), turn.get("reply", "")),
            turn["jobs"],
            turn["source"],
            REAL_WEIGHT * min(1, LARGE_SOURCE / sizes[turn["source"]]) ** 0.5,
        )
        for turn in turns
    ]


def labelled_skills(folder: Path) -> list[Example]:
    public = {f"{row['pack']}/{row['name']}": row for row in read_skills(folder)}
    examples = []
    for key, jobs, scope in _rows("skills/public-*.tsv"):
        examples.append(_skill_example(public[key]["name"], parse_skill(public[key]["text"]), jobs, scope))
    for name, jobs, scope, description in _rows("skills/written-*.tsv"):
        examples.append(_skill_example(name, Skill(description), jobs, scope))
    return examples


def _skill_example(name: str, skill: Skill, jobs: str, scope: str) -> Example:
    texts = fields_of(name, Skill(skill.description, alias=skill.alias, when_to_use=skill.when_to_use)).texts
    return Example(skill_features(texts["name"], texts["description"]), [*jobs.split(","), scope])


def _rows(pattern: str) -> list[list[str]]:
    lines = [line for path in sorted(HERE.glob(pattern)) for line in path.read_text("utf-8").split("\n")]
    return [line.split("\t") for line in lines if line]


def main(folder: Path) -> None:
    write_classifier(shipped("turns"), real_turns(folder) + written_turns(), TURNS)
    write_classifier(shipped("skills"), labelled_skills(folder), SKILLS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
