"""Judges a Python script by its syntax tree: it is inert if every name that it reaches is known to be."""

import ast
import posixpath
import sys

from router.registry.scan import python_allowlist as names
from router.registry.scan.abilities import Abilities, Ability
from router.registry.scan.python_imports import INLINE_METADATA, Module, imported_name, local_module

_OPENERS = ("builtins.open", "io.open")
# Inert or not according to how they are used, with what they can do otherwise.
_USED_WITH_CARE = {
    **dict.fromkeys((*_OPENERS, "logging.basicConfig"), Ability.WRITE),
    **dict.fromkeys(("builtins.type", "pathlib.Path"), Ability.UNKNOWN),
}


def abilities_of(module: Module, package: dict[str, Module]) -> Abilities:
    judge = _Judge(module, package)
    own_name = posixpath.basename(module.path.removesuffix(".py").removesuffix("/__init__"))
    if module.path.endswith(".py") and own_name in sys.stdlib_module_names:
        judge.note(Ability.UNKNOWN, own_name)  # Its neighbours would get it in place of the standard module.
    if module.installs_packages:
        judge.note(Ability.UNKNOWN, INLINE_METADATA)
    for node in module.parents:
        judge.visit(node)
    return judge.abilities


class _Judge:
    def __init__(self, module: Module, package: dict[str, Module]) -> None:
        self.module = module
        self.package = package
        self.parents = module.parents
        self.abilities: Abilities = {}

    def note(self, ability: Ability, evidence: str) -> None:
        self.abilities.setdefault(ability, evidence.removeprefix("builtins."))

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                for alias in node.names:
                    self._import(node, alias)
            case ast.Name():
                self._name(node)
            case ast.Attribute() if not self._is_member(node):
                self._attribute(node)
            case ast.MatchClass() if node.patterns or node.kwd_patterns:
                self.note(Ability.UNKNOWN, "case")  # Such a pattern reads attributes without naming them.
            case ast.ClassDef(keywords=keywords) if any(keyword.arg != "total" for keyword in keywords):
                self.note(Ability.UNKNOWN, "metaclass")

    def _import(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> None:
        dotted = imported_name(statement, alias)
        if alias.name == "*" and dotted.removesuffix(".*") in names.PURE_MODULES:
            return
        if self._is_in_class_body(statement):
            self.note(Ability.UNKNOWN, dotted)  # It becomes an attribute, under which it is not followed.
        elif not (self._is_module(dotted) or self._is_inert(dotted) or dotted in _USED_WITH_CARE):
            self.note(names.ability_of(dotted), dotted)

    def _is_in_class_body(self, node: ast.AST) -> bool:
        while not isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            node = self.parents[node]
        return isinstance(node, ast.ClassDef)

    def _name(self, node: ast.Name) -> None:
        if node.id.startswith("__") and node.id not in names.INERT_DUNDERS:
            self.note(Ability.UNKNOWN, node.id)
        elif isinstance(node.ctx, ast.Load):
            for dotted in self.module.meanings(node.id):
                self._use(node, dotted)

    def _use(self, node: ast.AST, dotted: str) -> None:
        """Follows a module to its member. A module that is passed around could be asked for anything."""
        while self._is_module(dotted) and isinstance(parent := self.parents[node], ast.Attribute):
            node = parent
            dotted = f"{dotted}.{parent.attr}"
        if dotted in _USED_WITH_CARE:
            if not self._is_careful(node, dotted):
                self.note(_USED_WITH_CARE[dotted], dotted)
        elif self._is_module(dotted) or not self._is_inert(dotted):
            self.note(names.ability_of(dotted), dotted)

    def _is_careful(self, node: ast.AST, dotted: str) -> bool:
        call = self._call_of(node)
        if dotted in _OPENERS:
            return call is not None and _only_reads(call, mode_position=1)
        if dotted == "logging.basicConfig":
            return call is not None and all(keyword.arg != "filename" for keyword in call.keywords)
        if dotted == "builtins.type":
            return call is not None and self._is_only_shown(call)
        return call is not None or self._only_names_path(node)

    def _is_only_shown(self, node: ast.AST) -> bool:
        """The class of an open file would open others, so a class may be only named or compared."""
        match self.parents[node]:
            case ast.Attribute(attr="__name__") | ast.FormattedValue():
                return True
            case ast.Compare(ops=operators):
                return all(isinstance(operator, ast.Is | ast.IsNot) for operator in operators)
        return False

    def _only_names_path(self, node: ast.AST) -> bool:
        """On the class itself, `replace(a, b)` moves a file, and looks like the method of a string."""
        while isinstance(self.parents[node], ast.Subscript | ast.BinOp | ast.Tuple):
            node = self.parents[node]
        match self.parents[node]:
            case ast.Attribute(attr="cwd" | "home") | ast.Call(func=ast.Name(id="isinstance")) | ast.arg():
                return True
            case ast.AnnAssign(annotation=annotation) | ast.FunctionDef(returns=annotation):
                return annotation is node
            case ast.keyword(arg="type") as keyword:
                call = self.parents[keyword]
                return isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "add_argument"
        return False

    def _attribute(self, node: ast.Attribute) -> None:
        if node.attr in names.PATH_WRITERS or not _is_harmless_namesake(node.attr, self._call_of(node)):
            self.note(Ability.WRITE, f".{node.attr}")
        elif node.attr in names.ESCAPES or (node.attr.startswith("_") and not self._is_own_private(node)):
            self.note(Ability.UNKNOWN, f".{node.attr}")

    def _is_own_private(self, node: ast.Attribute) -> bool:
        match node:
            case ast.Attribute(attr="__init__", value=ast.Call(func=ast.Name(id="super"), args=[])):
                return "super" not in self.module.assigned
            case ast.Attribute(attr="__class__"):
                return self._is_only_shown(node)
            case ast.Attribute(attr=name) if name.startswith("__"):
                return name in names.INERT_DUNDERS
            case ast.Attribute(attr=name, value=ast.Name(id="self" | "cls")):
                return name not in names.library_attributes()
        return node.attr in ("_asdict", "_fields", "_replace")

    def _is_member(self, node: ast.Attribute) -> bool:
        """As in `dataclasses.replace`, which is judged by its full name and is no object's method."""
        if not isinstance(node.value, ast.Name) or node.value.id in self.module.assigned:
            return False
        meanings = self.module.meanings(node.value.id)
        return bool(meanings) and meanings <= names.KNOWN_MODULES

    def _is_module(self, dotted: str) -> bool:
        return dotted in names.KNOWN_MODULES or self._local(dotted) is not None

    def _is_inert(self, dotted: str) -> bool:
        """What another file of the package defines is judged there."""
        owner, _, member = dotted.rpartition(".")
        if local := self._local(owner):
            return local.defines(member)
        return names.is_inert(owner, member)

    def _local(self, dotted: str) -> Module | None:
        if not dotted.strip(".") or dotted.partition(".")[0] in sys.stdlib_module_names:
            return None
        return local_module(dotted, self.module.path, self.package)

    def _call_of(self, node: ast.AST) -> ast.Call | None:
        """None also where * or ** hides the arguments."""
        call = self.parents[node]
        if not isinstance(call, ast.Call) or call.func is not node:
            return None
        is_unpacked = any(isinstance(argument, ast.Starred) for argument in call.args)
        return None if is_unpacked or any(keyword.arg is None for keyword in call.keywords) else call


def _is_harmless_namesake(method: str, call: ast.Call | None) -> bool:
    """Path shares these names with strings, dates and lists. The arguments tell them apart."""
    if method not in ("open", "copy", "replace"):
        return True
    if call is None or any(keyword.arg == "target" for keyword in call.keywords):
        return False
    if method == "open":
        return _only_reads(call, mode_position=0)
    return len(call.args) != 1


def _only_reads(call: ast.Call, mode_position: int) -> bool:
    modes = call.args[mode_position : mode_position + 1]
    modes += [keyword.value for keyword in call.keywords if keyword.arg == "mode"]
    return all(isinstance(mode, ast.Constant) and mode.value in ("r", "rb", "rt") for mode in modes)
