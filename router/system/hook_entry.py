"""The command that a host is given for the hook.

Python exits 2 for a script that is missing, and to every host that status means "block the prompt". So the
launcher is never simply named: a shell guards it, or on Windows, which has no `sh`, a line of Python does.
"""

import os
import shlex
import site
import sys

from router.system.paths import normpath
from router.system.shell import command_line, words_of
from router.system.spawn import LAUNCH, LAUNCHER

HOOK_MARK = "skill-matcher-hook"
# It holds no character that a shell of Windows would take for its own between double quotes.
_IF_PRESENT = "import os, sys; __file__ = sys.argv.pop(1); os.path.isfile(__file__) and exec(open(__file__).read())"


def hook_line(arguments: list[str]) -> str:
    package_parent = os.path.dirname(os.path.dirname(LAUNCHER))
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    folders = [package_parent, *(folder for folder in sys.path if folder in installed)]
    given = [os.pathsep.join(dict.fromkeys(map(normpath, folders))), HOOK_MARK, *arguments]
    if sys.platform == "win32":
        return command_line([*LAUNCH[:-1], "-c", _IF_PRESENT, LAUNCHER, *given])
    return _guarded_by_sh([*LAUNCH, *given])


def _guarded_by_sh(words: list[str]) -> str:
    """Only a shell keeps a deleted environment from putting an error under every prompt."""
    run = shlex.join(words).replace("$", "$''")  # Gemini CLI fills in $NAME even between single quotes.
    complaint = '"$(date +%F\\ %T) the hook could not start (exit $?): reinstall skill-matcher and run sm init"'
    # Nothing is left to roll the log over, so this line replaces it.
    # With :- in place of :=, Gemini CLI would paste the value in, for the shell to parse again.
    log = '"${SM_HOME:=$HOME/.skill-matcher}/hook.log"'
    return f"{{ {run} || echo {complaint} >{log}; }} 2>/dev/null || true"


def for_claude(line: str) -> dict[str, object]:
    """With "args", Claude Code starts the program itself, which spares it the start of PowerShell."""
    if sys.platform == "win32":
        program, *arguments = words_of(line)
        return {"command": program, "args": arguments}
    return {"command": line}


def for_codex(line: str) -> str:
    """Codex uses the account's shell, which may be fish; on Windows PowerShell, or failing that cmd."""
    return line if sys.platform == "win32" else shlex.join(["/bin/sh", "-c", line])


def for_gemini(line: str) -> str:
    """On Windows it uses PowerShell. An environment that has lost its Python exits 103, which may block."""
    return f"{line} ; exit 0" if sys.platform == "win32" else line


def line_of(hook: dict[str, object]) -> str:
    """Anybody's entry in a file of hooks, as one line."""
    command, arguments = str(hook.get("command")), hook.get("args")
    return command_line([command, *map(str, arguments)]) if isinstance(arguments, list) else command


def missing_parts(registered: str) -> list[str]:
    """The files and folders that a registered line needs and that are gone."""
    try:
        line = shlex.split(registered)[-1] if registered.startswith("/bin/sh -c ") else registered
        words = words_of(line.partition(f" {HOOK_MARK} ")[0])
    except ValueError:
        return [registered]
    paths = [path for word in words for path in word.split(os.pathsep) if os.path.isabs(path)]
    return [path for path in paths if not os.path.exists(path)]


def process_for(line: str) -> list[str]:
    """The arguments that run one of our own lines as a host would."""
    return words_of(line) if sys.platform == "win32" else ["/bin/sh", "-c", line]
