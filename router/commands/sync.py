"""`sm sync`."""

import sys

import click

from router.commands.common import current_library, host_option, json_option, report
from router.commands.common_rows import current_rows
from router.errors import UserError
from router.hosts.host import Host
from router.registry.addresses import read_addresses
from router.registry.find.freshness import note_sync
from router.registry.find.sync import sync as copy_all
from router.text import count


@click.command()
@click.option("--index", default="", metavar="FILE|URL", help="Copy this index, not the configured one.")
@host_option
@json_option
def sync(index: str, host: Host, as_json: bool) -> None:
    """Copy the registry's index and your well-known sources, for sm find. A failure keeps the old copy.

    Example: sm sync --index ./index.json
    """
    facts, lines = synced(index, host)
    report(as_json, facts, lines)
    sys.exit(bool(facts["failed"]))


def synced(index: str, host: Host) -> tuple[dict[str, object], list[str]]:
    """What to report, as JSON and as lines."""
    addresses = read_addresses()
    outcome = copy_all(index or addresses.index, addresses.sources)
    if not outcome.copied and not outcome.failures:
        raise UserError("There is nothing to sync: index_url is off, and config.yaml lists no sources.")
    if outcome.copied:
        note_sync(follows_settings=not index)
        current_rows("", current_library(host))
    lines = [f"Synced {count(rows, 'skill')} from {address}" for address, rows in outcome.copied.items()]
    lines += [f"Sync failed: {problem}. Any older copy is kept." for problem in outcome.failures]
    return {"synced": outcome.copied, "failed": outcome.failures}, lines
