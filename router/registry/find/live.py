"""Live search, for a phrase that no local row matches. An answer is cached for a day, and an outage never."""

import time

from router.errors import UserError
from router.registry.package import is_registry_name
from router.registry.row import Row
from router.storage.cache import pack, read_cached
from router.storage.documents import parse_object
from router.storage.files import write_atomically
from router.storage.home import home, private_path
from router.storage.json_values import mapping, text
from router.storage.log import log_failure

SECONDS = 6
CACHE_SECONDS = 86_400
MOST_HITS = 20
LARGEST_REPLY = 2_000_000
_CACHE = ("cache", "searches")


def search(address: str, phrase: str) -> list[Row]:
    """The most installed first. Raises UserError if the registry gives no answer."""
    stored = read_cached(home(*_CACHE)) or {}
    cached = {key: (at, hits) for key, (at, hits) in stored.items() if 0 <= time.time() - at < CACHE_SECONDS}
    if (address, phrase) not in cached:
        cached[address, phrase] = time.time(), [vars(row) for row in _ask(address, phrase)]
        try:
            write_atomically(private_path(*_CACHE), pack(cached))
        except OSError as error:
            log_failure(error)
    return [Row.restored(fields) for fields in cached[address, phrase][1]]


def _ask(address: str, phrase: str) -> list[Row]:
    from router.registry.fetch.web import download, without_secrets

    found = download(address, LARGEST_REPLY, SECONDS, {"q": phrase, "limit": str(MOST_HITS)})
    label = without_secrets(address)
    hits = parse_object(found[0], f"the reply of {label}").get("skills") if found else None
    if not isinstance(hits, list) or (hits and not any(_row(mapping(hit)).name for hit in hits[:100])):
        raise UserError(f"{label} sent no list of skills")
    rows = [_row(mapping(hit)) for hit in hits[:100]]
    return sorted(
        (row for row in rows if is_registry_name(row.pkg)), key=lambda row: (-(row.installs or 0), row.pkg)
    )


def _row(hit: dict[str, object]) -> Row:
    source, _, skill = text(hit.get("id")).rpartition("/")
    skill = text(hit.get("skillId")) or skill or text(hit.get("name"))
    return Row(
        {"name": skill, "pkg": f"{text(hit.get('source')) or source}@{skill}", "installs": hit.get("installs")}
    )
