"""Routes a few messages against examples/skills, in a home that is thrown away afterwards."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MESSAGES = (
    "Can you make a pitch deck from my notes?",
    "fix flaky test",
    "the orders page is slow because one Postgres query takes nine seconds",
    "customers.csv has lots of duplicates and broken dates",
    "Don't write the changelog yet. List the action items from this meeting transcript.",
    "summarise the commits since the last tag",
    "thanks, that looks great",
    "is the changelog up to date?",
    "rename this variable to total",
)
NOTICES = {"use": "Using skill: {skill}", "hint": "Hint: {skill} — invoking", "none": "(silent: {reason})"}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(Path(__file__).with_name("skills"), f"{home}/.claude/skills")
        answers = subprocess.check_output(
            [Path(sys.executable).with_name("sm"), "match", "--batch"],
            input="".join(json.dumps({"message": message}) + "\n" for message in MESSAGES),
            env={"HOME": home},
            cwd=home,
            encoding="utf-8",
        )
    for message, answer in zip(MESSAGES, map(json.loads, answers.splitlines()), strict=True):
        print(f"> {message}\n  {NOTICES[answer['action']].format(**answer)}")
        if answer["skill"]:
            print(
                "  {score} = trigger {trigger} + intent {intent} + domain {domain}".format(**answer["ranking"][0])
            )
        print()


if __name__ == "__main__":
    main()
