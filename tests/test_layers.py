"""A message passes through the folders one way."""

import ast
import graphlib
from pathlib import Path

import router

PACKAGE = Path(router.__file__).parent


def part_of(module):
    """The folder, or the top-level module, that a dotted name belongs to."""
    return module.split(".")[1]


def test_no_folder_imports_one_that_imports_it():
    needs = {}
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).with_suffix("").parts[0]
        imports = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        names = [f"{node.module}.{alias.name}" for node in imports for alias in node.names]
        needs.setdefault(own, set()).update({part_of(name) for name in names if name.startswith("router.")} - {own})

    order = list(graphlib.TopologicalSorter(needs).static_order())

    assert order.index("language") < order.index("scoring") < order.index("hook")
