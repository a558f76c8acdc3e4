"""What the commands share: output, and a library that is up to date."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from router.text import printable

if TYPE_CHECKING:
    from router.hosts.claude.places import Places
    from router.index.library import Library
    from router.index.profile import Profile

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def report(as_json: bool, facts: object, lines: list[str]) -> None:
    print(json.dumps(facts) if as_json else printable("\n".join(lines)), flush=True)


def current_library(places: "Places") -> "Library":
    """The skills that a new conversation would have, with the index built first if need be."""
    from router.hosts.claude.turn import as_the_host_sees, problems_of
    from router.index.cache import open_after_building
    from router.session.conversation import Conversation

    library = open_after_building(places, _progress)
    for problem in problems_of(library, as_the_host_sees(library, places, Conversation())):
        click.echo(f"Warning: {printable(problem)}", err=True)
    return library


def _progress(profiles: "Iterator[Profile]", total: int) -> "Iterator[Profile]":
    hidden = total < 200 or not sys.stderr.isatty()
    with click.progressbar(profiles, total, label="Indexing skills", file=sys.stderr, hidden=hidden) as bar:
        yield from bar
