"""$SM_HOME/declined.json: the packages that the user said no to, each hidden for 30 days."""

import time

from router.session.history import moment
from router.shapes import mapping, text
from router.stored import data_lock, read_document, write_document

FILE = "declined.json"
FORMAT = 1
DAYS = 30


def declined() -> dict[str, object]:
    """By identity; for a plugin, by name@marketplace."""
    stored = mapping((read_document(FILE, FORMAT, {"packages": dict}) or {}).get("packages"))
    now = moment(time.time())
    return {identity: facts for identity, facts in stored.items() if text(mapping(facts).get("until")) > now}


def decline(identity: str, matched: str) -> None:
    with data_lock():
        facts = {"until": moment(time.time() + DAYS * 86_400), "matched": matched}
        write_document(FILE, FORMAT, {"packages": declined() | {identity: facts}})


def clear(identities: set[str]) -> None:
    with data_lock():
        if identities & (stored := declined()).keys():
            write_document(FILE, FORMAT, {"packages": {key: stored[key] for key in stored.keys() - identities}})
