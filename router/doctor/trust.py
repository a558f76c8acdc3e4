"""What the lack of trust in a project holds back."""

from collections.abc import Iterator

from router.catalog import Entry
from router.doctor.finding import Finding, named
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.system.sm_command import sm_command
from router.text import count

MOST_NAMES = 5


def untrusted(host: Host, entries: list[Entry], trust: Trust) -> Iterator[Finding]:
    """Nothing, unless the lack of trust holds a skill back."""
    names = [named(entry.name) for entry in entries if entry.path and not trust.may_show(entry)]
    if not names:
        return
    listed = ", ".join(names[:MOST_NAMES])
    if len(names) > MOST_NAMES:
        listed += ", ..."
    problem = f"this project is not trusted, so the text of {count(len(names), 'skill')} is held back: {listed}"
    yield Finding("untrusted", host.root, problem, f"If you trust it, run: {sm_command('trust', *host.options)}")
