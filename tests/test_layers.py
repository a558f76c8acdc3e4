"""The package's folders import one way, in the order that docs/architecture.md gives."""

import ast
from pathlib import Path

import router

PACKAGE = Path(router.__file__).parent
ORDER = """
    errors system text storage settings language catalog hosts jobs lexicon learning index rules scoring session
    setup registry doctor replay hook commands api cli launch __main__
""".split()


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_a_folder_imports_only_from_those_before_it():
    backwards = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).with_suffix("").parts[0]
        used = {name.split(".")[1] for name in imports_in(path) if name.startswith("router.")} - {"__version__"}
        backwards += [f"{path.name} imports {other}" for other in used if ORDER.index(other) > ORDER.index(own)]

    assert backwards == []
