"""$SM_HOME/declined.json: the packages that the user said no to, each hidden for 30 days."""

import time

from router.registry.package import parse_name
from router.storage.documents import data_lock, read_document, write_document
from router.storage.json_values import mapping, text
from router.text import timestamp

FILE = "declined.json"
FORMAT = 1
DAYS = 30


def is_plugin(spec: str) -> bool:
    """Whether it is name@marketplace, and not host.tld@skill or login@host/path."""
    name, at, marketplace = spec.partition("@")
    return bool(at) and set("/.:").isdisjoint(name) and set("/:@").isdisjoint(marketplace)


def key_for(spec: str) -> str:
    """A package's identity, or a plugin's name@marketplace."""
    return spec.lower() if is_plugin(spec) else parse_name(spec).identity


def declined() -> dict[str, object]:
    document = read_document(FILE, FORMAT, {"packages": dict}) or {}
    stored = mapping(document.get("packages"))
    now = timestamp(time.time())
    return {identity: facts for identity, facts in stored.items() if text(mapping(facts).get("until")) > now}


def decline(identity: str, matched: str) -> None:
    with data_lock():
        facts = {"until": timestamp(time.time() + DAYS * 86_400), "matched": matched}
        write_document(FILE, FORMAT, {"packages": declined() | {identity: facts}})


def clear(identities: set[str]) -> None:
    with data_lock():
        stored = declined()
        if identities & stored.keys():
            write_document(FILE, FORMAT, {"packages": {key: stored[key] for key in stored.keys() - identities}})
