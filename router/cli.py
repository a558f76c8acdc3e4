"""The `sm` command. Each of its commands is in the module of that name, which is imported only when it is run."""

import importlib
import json
import sys
from typing import Any

import click

from router import __version__
from router.errors import UserError
from router.system.spawn import ignore_programs_in_working_folder
from router.system.streams import use_utf8
from router.text import printable

# What `sm --help` lists. Importing every command to ask it would double the time.
SECTIONS = {
    "Routing": {
        "init": "Register the hooks and /sm with an agent, and build the index.",
        "status": "Show whether routing is on, where the hook is, and how many skills it sees.",
        "on": "Resume routing, in every host.",
        "off": "Stop routing, in every host.",
        "match": "Show what the hook would do with a message, and why.",
        "replay": "Show what the router would have done in your past conversations, and learn from them.",
        "teach": "Give skills example messages.",
        "serve": "Answer hook events as an MCP server, as the plugin does.",
        "mute": "Never name these skills, or list those that are muted.",
        "unmute": "Let muted skills be named again.",
        "forget": "Clear the terms learnt from use.",
    },
    "Your skills": {
        "list": "Show the installed skills, where they live, and those that cannot load.",
        "read": "Print a skill's whole file.",
        "skill": "Print a skill as a user's turn.",
        "trust": "Trust a project's skills.",
        "new": "Start a new skill.",
        "doctor": "Say why routing is not working, or why a skill never fires.",
        "eval": "Run trigger tests against the installed skills.",
        "stats": "Show what fired, what was then used, and the hook's latency.",
    },
    "Missing skills": {
        "find": "Look for a skill that is not installed.",
        "sync": "Copy the registry's index, for sm find.",
        "install": "Fetch a skill, scan it, and install it on your yes.",
        "update": "Fetch installed skills again, and update them on your yes.",
        "remove": "Remove a skill that sm installed.",
        "decline": "Say no to a package, so that it is not offered for 30 days.",
        "log": "Show the finds, questions and answers.",
    },
    "The shell": {"completion": "Print the script that completes commands, options and skill names."},
}
_NAMES = [name for section in SECTIONS.values() for name in section]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _NAMES:
            return None
        members = vars(importlib.import_module(f"router.commands.{cmd_name}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, summaries in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", summary) for name, summary in summaries.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            _print_for_programs(error.format_message())
            raise

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()  # Here, where click takes a closed pipe quietly.
        except BrokenPipeError:
            raise
        except click.ClickException as error:
            _print_for_programs(error.format_message())
            raise
        except (UserError, OSError) as error:
            message = str(error)
            if isinstance(error, OSError) and error.filename:
                message = f"{error.filename}: {error.strerror}"
            _print_for_programs(message)
            raise click.ClickException(printable(message)) from error


def _print_for_programs(error: str) -> None:
    """The option is looked for here because a usage error leaves it unparsed."""
    if "--json" in sys.argv:
        print(json.dumps({"error": error}))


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
    use_utf8()
    ignore_programs_in_working_folder()
    # On Windows, click would fill in any * or $NAME in a message.
    sm(prog_name="sm", windows_expand_args=False)
