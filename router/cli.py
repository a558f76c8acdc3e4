"""The `sm` command."""

import importlib
import io
import os
import sys

import click

from router import __version__
from router.errors import UserError
from router.text import printable

_OWN_MODULE = "decline doctor find forget init install log match new read stats status sync teach trust update"
# Each command's module in router/commands, and its function there. Only the one that runs is imported.
_COMMANDS = {
    **{name: (name, name) for name in _OWN_MODULE.split()},
    "eval": ("evaluate", "evaluate"),
    "list": ("list", "list_skills"),
    "off": ("switch", "off"),
    "on": ("switch", "on"),
    "remove": ("update", "remove"),
    "skill": ("read", "skill"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name]
        command: click.Command = getattr(importlib.import_module(f"router.commands.{module}"), function)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="skill-matcher %(version)s")
def sm() -> None:
    """Names the right agent skill for each message, or stays silent.

    \b
    Example:
      sm init
      sm match "turn these notes into a slide deck"
    """


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # The host reads names and paths as UTF-8 whatever the locale, and so does the hook.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    sm(prog_name="sm")
