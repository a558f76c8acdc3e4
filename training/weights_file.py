"""Writes fitted weights as a module, which the hook loads faster than it could parse a data file."""

import json
import subprocess
import sys
from pathlib import Path
from types import ModuleType


def write_weights(module: ModuleType, script: str, names: tuple[str, ...]) -> None:
    """Replaces the module's file with the present values of these names in it."""
    lines = [f'"""Fitted weights. Written by {script}; do not edit."""\n']
    for name in names:
        table = vars(module)[name]
        kind = "dict[str, float]" if any(isinstance(value, dict) for value in table.values()) else "float"
        lines.append(f"{name}: dict[str, {kind}] = {json.dumps(table)}")
    path = Path(str(module.__file__))
    path.write_text("\n".join(lines) + "\n")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
