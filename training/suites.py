"""Reads a folder of public skills (skills.jsonl.gz), labelled suites (suites/) and real conversations (real/)."""

import gzip
import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_skills(folder: Path) -> list[Row]:
    with gzip.open(folder / "skills.jsonl.gz", "rt", encoding="utf-8") as rows:
        return [json.loads(row) for row in rows]


def read_conversations(folder: Path) -> dict[str, Row]:
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("real/*.json"))}


def read_job_turns(folder: Path) -> list[Row]:
    return [json.loads(line) for line in (folder / "jobs.jsonl").read_bytes().splitlines()]


def read_suites(folder: Path) -> dict[str, Row]:
    """The folder's suites, and this project's own in cases/, which use the same skills."""
    paths = [*sorted(folder.glob("suites/*.json")), *sorted(Path(__file__).with_name("cases").rglob("*.json"))]
    suites = {path.stem: json.loads(path.read_bytes()) for path in paths}
    for path in Path(__file__).with_name("lessons").glob("*.json"):
        suites[path.stem]["taught"] = json.loads(path.read_bytes())
    return suites
