"""Writes fitted weights as JSON that names each feature."""

import json
from collections.abc import Mapping
from pathlib import Path

import router

PACKAGE = Path(router.__file__).parent


def write_weights(path: Path, script: str, **tables: Mapping[str, object]) -> None:
    path.write_text(json.dumps({"written_by": script, **tables}, indent=1, ensure_ascii=False) + "\n", "utf-8")
