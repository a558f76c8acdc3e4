"""Writes fitted weights as a module, which the hook loads faster than it could parse a data file."""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path


def write_weights(path: Path, script: str, **tables: Mapping[str, object]) -> None:
    lines = [f'"""Fitted weights. Written by {script}; do not edit."""\n']
    for name, table in tables.items():
        kind = "dict[str, float]" if any(isinstance(value, dict) for value in table.values()) else "float"
        lines.append(f"{name}: dict[str, {kind}] = {json.dumps(table)}")
    path.write_text("\n".join(lines) + "\n")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
