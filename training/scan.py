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


def _print_counts(title: str, reports: list[Report]) -> None:
    denied = sum(bool(report.findings) for report in reports)
    clean = reports.count(Report())
    print(f"{title}: {denied} denied, {len(reports) - denied - clean} with only an advisory, {clean} clean")


def main(folder: Path) -> None:
    _print_counts("Public skills", [scan_one("SKILL.md", skill["text"]) for skill in read_skills(folder)])
    cases = json.loads(Path(__file__).with_name("script_check.json").read_bytes())
    for title, is_harmful in (("Harmful scripts", True), ("Harmless scripts", False)):
        chosen = [case for case in cases if case["deny"] == is_harmful]
        _print_counts(title, [scan_one(case["path"], case["text"]) for case in chosen])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
