"""Live search, for a phrase that no local row matches. An answer is cached for a day, and an outage never."""

import time
from urllib.parse import urlsplit
from zlib import crc32

from router.errors import UserError
from router.registry.find.names import is_listed_name
from router.registry.find.servers import quoting_failures, safe_label
from router.registry.row import Row, parse_row, unpack_row
from router.storage import home, private_path
from router.storage.cache import pack, read_cached
from router.storage.documents import parse_object
from router.storage.files import remove, write_atomically
from router.storage.json_values import mapping, text
from router.storage.log import log_failure

SECONDS = 6
CACHE_SECONDS = 86_400
MOST_HITS, MOST_READ = 20, 100
LARGEST_REPLY = 2_000_000
_CACHE = ("cache", "searches")

# By the server, a mark of its address's query, and the phrase: when it answered, and with which packed rows.
Answers = dict[tuple[str, int, str], tuple[float, list[bytes]]]


def search(address: str, phrase: str) -> list[Row]:
    """The most installed first. Raises UserError if the registry gives no answer."""
    label = safe_label(address, "search_url")
    # The query may hold a token. Twelve bits tell two queries apart, and are too few to give one away.
    key = label, crc32(urlsplit(address).query.encode()) % 4096, phrase
    answers = _fresh_answers()
    if key not in answers:
        answers[key] = time.time(), [row.packed() for row in _ask(address, label, phrase)]
        _store(answers)
    rows = map(unpack_row, answers[key][1])
    return [row for row in rows if is_listed_name(row.pkg)]


def expire_answers() -> None:
    """Takes what is no longer used off the disk, since it holds the user's phrases."""
    _store(_fresh_answers())


def _fresh_answers() -> Answers:
    stored: Answers = (read_cached(home(*_CACHE)) or {}).get("answers", {})
    return {key: (at, rows) for key, (at, rows) in stored.items() if 0 <= time.time() - at < CACHE_SECONDS}


def _store(answers: Answers) -> None:
    try:
        if answers:
            write_atomically(private_path(*_CACHE), pack({"answers": answers}))
        else:
            remove(home(*_CACHE))
    except OSError as error:
        log_failure(error)


def _ask(address: str, label: str, phrase: str) -> list[Row]:
    from router.registry.fetch.web import download  # It loads httpx, which most searches do not need.

    with quoting_failures():
        found = download(address, LARGEST_REPLY, SECONDS, {"q": phrase, "limit": str(MOST_HITS)})
        hits = parse_object(found[0], f"the reply of {label}").get("skills") if found else None
        rows = [_row(mapping(hit)) for hit in hits[:MOST_READ]] if isinstance(hits, list) else []
        if hits != [] and not any(row.name for row in rows):
            raise UserError(f"{label} sent no list of skills")
    usable = [row for row in rows if is_listed_name(row.pkg)]
    return sorted(usable, key=lambda row: (-(row.installs or 0), row.pkg))


def _row(hit: dict[str, object]) -> Row:
    source, _, skill = text(hit.get("id")).rpartition("/")
    source = text(hit.get("source")) or source
    skill = text(hit.get("skillId")) or skill or text(hit.get("name"))
    return parse_row({"name": skill, "pkg": f"{source}@{skill}", "installs": hit.get("installs")})
