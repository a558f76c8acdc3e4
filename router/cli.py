"""The `sm` command."""

import importlib
import io
import os
import sys

import click

from router import __version__
from router.errors import UserError
from router.text import json_string, printable

_SECTIONS = {
    "Routing": "init status on off match teach forget",
    "Your skills": "list read skill trust new doctor eval stats",
    "Missing skills": "find sync install update remove decline log",
    "The shell": "completion",
}
_NAMES = " ".join(_SECTIONS.values()).split()
# A command is the function of its name in the module of its name, but for these. It is imported only when needed.
_ELSEWHERE = {
    "eval": ("evaluate", "evaluate"),
    "list": ("list", "list_skills"),
    "off": ("switch", "off"),
    "on": ("switch", "on"),
    "remove": ("update", "remove"),
    "skill": ("read", "skill"),
}


def _command(name: str) -> click.Command:
    module, function = _ELSEWHERE.get(name, (name, name))
    command: click.Command = getattr(importlib.import_module(f"router.commands.{module}"), function)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _NAMES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:10}", _command(name).get_short_help_str(120)) for name in names.split()]
                )

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()  # Here, where click takes a closed pipe quietly.
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            message = (
                f"{error.filename}: {error.strerror}"
                if isinstance(error, OSError) and error.filename
                else str(error)
            )
            if "--json" in sys.argv:
                print(f'{{"error": {json_string(message)}}}')
            raise click.ClickException(printable(message)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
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
