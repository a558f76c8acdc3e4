"""`sm sync`."""

import sys

import click

from router.commands.common import current_library, current_rows, host_option, json_option, report
from router.errors import UserError
from router.hosts.host import Host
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
    from router.registry.addresses import Addresses
    from router.registry.find import freshness
    from router.registry.find.sync import sync as copy_all

    addresses = Addresses()
    results = list(
        copy_all(index or addresses.index, addresses.sources)
    )  # Drops a source that is no longer listed.
    if not results:
        raise UserError("There is nothing to sync: index_url is off, and config.yaml lists no sources.")
    copied = {address: result for address, result in results if isinstance(result, int)}
    failed = [str(result) for _, result in results if isinstance(result, UserError)]
    if copied:
        freshness.note_sync(follows_settings=not index)
        current_rows("", current_library(host))
    lines = [f"Synced {count(rows, 'skill')} from {address}" for address, rows in copied.items()]
    lines += [f"Sync failed: {problem}. Any older copy is kept." for problem in failed]
    return {"synced": copied, "failed": failed}, lines
