"""Measures the scan: python -m training.scan EVAL

script_check.json is model-written and model-labelled, without sight of the rules, and no rule was changed for it.
"""

import json
import sys
from pathlib import Path

from router.catalog.skill import Skill
from router.registry.bundle import Bundle
from router.registry.scan import Report, scan
from training.suites import read_skills


def scan_one(path: str, text: str) -> Report:
    return scan(Bundle(Skill(""), ("example",), "", files={path: text.encode()}), [])


def main(folder: Path) -> None:
    reports = [scan_one("SKILL.md", skill["text"]) for skill in read_skills(folder)]
    denied, advised = (sum(bool(vars(report)[kind]) for report in reports) for kind in ("findings", "advisories"))
    print(f"Public skills: {denied} of {len(reports)} denied, {advised} with an advisory")
    cases = json.loads(Path(__file__).with_name("script_check.json").read_bytes())
    for title, is_harmful in (("Harmful", True), ("Benign", False)):
        found = [bool(scan_one(c["path"], c["text"]).findings) for c in cases if c["deny"] == is_harmful]
        print(f"{title} scripts: {sum(found)} of {len(found)} denied")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
