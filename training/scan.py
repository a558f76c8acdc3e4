"""Measures the scan: python -m training.scan EVAL

script_check.json is model-written and model-labelled, without sight of the rules, and no rule was changed for it.
"""

import json
import sys
from pathlib import Path

from router.catalog.skill import Skill
from router.registry.fetch.bundle import Bundle
from router.registry.scan.files import Report, scan
from training.suites import read_skills


def scan_one(path: str, text: str) -> Report:
    return scan(Bundle(Skill(""), ("example",), "", files={path: text.encode()}), [])


def _report(title: str, reports: list[Report]) -> None:
    passed = [report for report in reports if not report.findings]
    advised = sum(bool(report.advisories) for report in passed)
    print(f"{title}: {len(reports) - len(passed)} of {len(reports)} denied, and {advised} more with an advisory")


def main(folder: Path) -> None:
    _report("Public skills", [scan_one("SKILL.md", skill["text"]) for skill in read_skills(folder)])
    cases = json.loads(Path(__file__).with_name("script_check.json").read_bytes())
    for title, is_harmful in (("Harmful", True), ("Benign", False)):
        _report(f"{title} scripts", [scan_one(c["path"], c["text"]) for c in cases if c["deny"] == is_harmful])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
