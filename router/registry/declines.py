"""$SM_HOME/declined.json: the packages that the user said no to, each hidden for 30 days."""

import time

from router.registry.package import parse_name
from router.storage.documents import data_lock, read_document, write_document
from router.storage.json_values import mapping, text
from router.text import timestamp

FILE = "declined.json"
FORMAT = 1
DAYS = 30


def key_for(spec: str) -> str:
    """A package's identity, or a plugin's name@marketplace."""
    is_plugin = "@" in spec and not set("/.:") & set(spec.partition("@")[0])
    return spec.lower() if is_plugin else parse_name(spec).identity


def declined() -> dict[str, object]:
    stored = mapping((read_document(FILE, FORMAT, {"packages": dict}) or {}).get("packages"))
    now = timestamp(time.time())
    return {identity: facts for identity, facts in stored.items() if text(mapping(facts).get("until")) > now}


def decline(identity: str, matched: str) -> None:
    with data_lock():
        facts = {"until": timestamp(time.time() + DAYS * 86_400), "matched": matched}
        write_document(FILE, FORMAT, {"packages": declined() | {identity: facts}})


def clear(identities: set[str]) -> None:
    with data_lock():
        if identities & (stored := declined()).keys():
            write_document(FILE, FORMAT, {"packages": {key: stored[key] for key in stored.keys() - identities}})
