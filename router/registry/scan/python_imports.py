"""Parses a package's Python files, and works out what the names in each stand for. Nothing is run."""

import ast
import builtins
import posixpath
import warnings
from collections import defaultdict
from dataclasses import dataclass, field

from router.registry.scan.python_allowlist import INERT_DUNDERS, PURE_MODULES, exported

# Of all a package's Python together. Dense code takes seconds for each megabyte.
MOST_PARSED_BYTES = 400_000
# uv installs, and so may run, the packages that such a block names.
INLINE_METADATA = "# /// script"


@dataclass
class Module:
    path: str
    installs_packages: bool
    parents: dict[ast.AST, ast.AST] = field(default_factory=dict)  # Of every node.
    # Scopes are not told apart, so a name stands for all that is imported under it anywhere in the file.
    imported: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    assigned: set[str] = field(default_factory=set)

    def meanings(self, name: str) -> set[str]:
        """Dotted names. A builtin stays among them, since whatever hides it may be out of scope."""
        meanings = set(self.imported.get(name, ()))
        is_bound = bool(meanings) or name in self.assigned
        if name not in INERT_DUNDERS and (hasattr(builtins, name) or not is_bound):
            meanings.add(f"builtins.{name}")
        return meanings

    def defines(self, name: str) -> bool:
        return name in self.assigned and name not in self.imported and not name.startswith("__")


def parse_all(sources: dict[str, bytes]) -> dict[str, Module]:
    """By path, without those that are not valid Python or are past the limit."""
    modules = {}
    left = MOST_PARSED_BYTES
    for path in sorted(sources, key=lambda path: len(sources[path])):
        left -= len(sources[path])
        if left >= 0 and (tree := _parsed(sources[path])):
            modules[path] = _module(path, sources[path], tree)
    return modules


def imported_name(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """A relative import keeps its leading dots."""
    if isinstance(statement, ast.Import):
        return alias.name
    return "." * statement.level + ".".join(filter(None, (statement.module, alias.name)))


def local_module(dotted_name: str, importer: str, modules: dict[str, Module]) -> Module | None:
    """Only where Python is sure to take the package's own file, and no installed module of the same name."""
    folder = posixpath.dirname(importer)
    name = dotted_name.lstrip(".")
    level = len(dotted_name) - len(name)
    if not level and posixpath.join(folder, "__init__.py") in modules:
        return None
    top, _, below = name.partition(".")
    if not level and below and posixpath.join(folder, top, "__init__.py") not in modules:
        return None
    stem = posixpath.normpath(posixpath.join(folder, "../" * (level - 1), name.replace(".", "/")))
    return modules.get(f"{stem}/__init__.py") or modules.get(f"{stem}.py")


def _parsed(source: bytes) -> ast.Module | None:
    """From bytes, so that a declared encoding is read as Python would read it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _module(path: str, source: bytes, tree: ast.Module) -> Module:
    module = Module(path, INLINE_METADATA.encode() in source)
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        for child in ast.iter_child_nodes(node):
            module.parents[child] = node
            nodes.append(child)
        match node:
            case ast.Import() | ast.ImportFrom():
                _note_import(module, node)
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                module.assigned.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                module.assigned.add(node.name)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                module.assigned.add(name)
    return module


def _note_import(module: Module, statement: ast.Import | ast.ImportFrom) -> None:
    for alias in statement.names:
        if isinstance(statement, ast.Import) and not alias.asname:
            top = alias.name.partition(".")[0]
            module.imported[top].add(top)
        elif alias.name == "*" and (source := imported_name(statement, alias)[:-2]) in PURE_MODULES:
            for name in exported(source):
                module.imported[name].add(f"{source}.{name}")
        else:
            module.imported[alias.asname or alias.name].add(imported_name(statement, alias))
