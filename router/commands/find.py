"""`sm find`."""

import os
import sys
from typing import TYPE_CHECKING

import click

from router.commands.common import current_library, current_rows, host_option, index_option, json_option, report
from router.hosts.host import Host
from router.registry.policy import DENY
from router.text import shortened

if TYPE_CHECKING:
    from router.registry.find.search import Hit


@click.command()
@click.argument("words", metavar="PHRASE", nargs=-1, required=True)
@index_option
@click.option("--offline", is_flag=True, help="Never use the network.")
@host_option
@json_option
def find(words: tuple[str, ...], index: str, offline: bool, host: Host, as_json: bool) -> None:
    """Look for a skill that is not installed, by 2 to 4 English words. Never installs.

    Example: sm find "helm chart"
    """
    from router.registry import journal
    from router.registry.find.freshness import sync_if_old
    from router.registry.find.phrase import normalised
    from router.registry.find.search import SHOWN, Search

    phrase = normalised(" ".join(words))
    if not phrase:
        raise click.UsageError('give a phrase of 2 to 4 English words, such as "helm chart"')
    options = [*(["--index", os.path.abspath(index)] if index else []), *host.options]
    installed = current_library(host)
    row_index = current_rows(index, installed)
    search = Search(phrase, host, installed, row_index, options)
    verdict = search.decide(offline)
    journal.record(search.policy, "find", verdict.pkg, phrase, verdict.kind)
    if not index and not offline:
        sync_if_old()
    shown = [hit for at, hit in enumerate(search.hits) if at < SHOWN or hit.offer.row.pkg == verdict.pkg]
    notes = (
        search.notes
        if row_index.index.size or index
        else ["No registry is synced; sm sync does that.", *search.notes]
    )
    lines = [line for hit in shown for line in _lines(hit)] + notes + [verdict.line]
    facts: dict[str, object] = {
        "phrase": phrase,
        "rows": list(map(_facts, shown)),
        "notes": notes,
        "decision": verdict.kind,
    }
    facts |= {"line": verdict.line, **{key: vars(verdict)[key] or None for key in ("pkg", "command", "on_no")}}
    report(as_json, facts, lines + ([f"On no run: {verdict.on_no}"] if verdict.on_no else []))
    sys.exit(verdict.kind == "outage")


def _lines(hit: "Hit") -> list[str]:
    row = hit.offer.row
    relevance = "" if hit.relevance is None else f", relevance {hit.relevance:.2f}"
    denied = ", denied" if hit.offer.decision == DENY else ""
    # Quoted and indented, so that no description can pass for the deciding line.
    description = f'"{shortened(row.description, 200)}"' if row.is_described else "(no description)"
    return [f"- {row.pkg} ({hit.offer.facts}{relevance}{denied})", f"    {description}"]


def _facts(hit: "Hit") -> dict[str, object]:
    row = hit.offer.row
    return {
        **{key: vars(row)[key] for key in ("pkg", "name", "description", "installs", "estimated", "scan")},
        "publisher": hit.offer.package.publisher,
        "relevance": None if hit.relevance is None else round(hit.relevance, 3),
        "confidence": round(hit.confidence, 2),
        "policy": hit.offer.decision,
    }
