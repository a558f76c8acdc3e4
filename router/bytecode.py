"""Keeps the hook's modules in one file of bytecode.

A message needs about sixty small modules, and finding and opening each costs a tenth of the whole process. As with
any .pyc, a module whose source has changed, or that is not in the file, is imported in the ordinary way.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # importlib.machinery has it too, and imports warnings.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_PACKAGE = os.path.dirname(__file__)
# Beside the code, so that whoever can change it could change the code anyway.
_PATH = f"{_PACKAGE}/__pycache__/hook-modules.{sys.implementation.cache_tag}.pyc"
_NEVER_IN_THE_HOOK = (
    b"\nimport click",
    b"\nimport re\n",
    b"\nfrom dataclasses",
    b"\nfrom collections",
    b"\nimport numpy",
)


def _version(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


class Importer:
    def __init__(self) -> None:
        # By name: the source's place in the package, its version, and the code.
        self.modules: dict[str, tuple[str, tuple[int, ...], bytes]] = {}
        try:
            with open(_PATH, "rb", buffering=0) as file:
                self.modules = dict(marshal.loads(file.read()))
        except (OSError, ValueError, EOFError, TypeError):
            pass

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        found = self.modules.get(name)
        return ModuleSpec(name, self) if found and _version(_PACKAGE + found[0]) == found[1] else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        place, _, code = self.modules[module.__name__]
        module.__file__ = _PACKAGE + place
        if place.endswith("/__init__.py"):
            module.__path__ = [os.path.dirname(module.__file__)]
        exec(marshal.loads(code), vars(module))


def write_bytecode() -> None:
    """Where the package cannot be written to, the hook is only a little slower."""
    import contextlib
    import glob

    from router.storage.files import write_atomically

    stored, modules = Importer().modules, {}
    for place in (f"/{path}" for path in glob.glob("**/*.py", root_dir=_PACKAGE, recursive=True)):
        name = "router" + place.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        version = _version(_PACKAGE + place)
        with open(_PACKAGE + place, "rb") as file:
            source = file.read()
        if name in stored and stored[name][1] == version:
            modules[name] = stored[name]
        elif not any(mark in source for mark in _NEVER_IN_THE_HOOK):
            modules[name] = place, version, marshal.dumps(compile(source, _PACKAGE + place, "exec", optimize=2))
    if modules != stored:
        with contextlib.suppress(OSError):
            write_atomically(_PATH, marshal.dumps(modules))
