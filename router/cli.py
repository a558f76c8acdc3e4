"""The `sm` command."""

import io
import os
import sys

import click

from router import __version__
from router.commands import forget, init, match, status, switch, teach
from router.errors import UserError
from router.text import printable


class _Commands(click.Group):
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


for command in (init.init, match.match, status.status, switch.on, switch.off, teach.teach, forget.forget):
    sm.add_command(command)


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # The host reads names and paths as UTF-8 whatever the locale, and so does the hook.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    sm(prog_name="sm")
