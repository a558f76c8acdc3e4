"""Says once when a newly installed skill is hard to trigger, or collides with another."""

import os
from zlib import crc32

from router.catalog import Entry
from router.doctor.descriptions import weaknesses
from router.hosts.host import Host
from router.index.library import Library
from router.learning.lessons import source_of
from router.scoring.scorer import Scorer
from router.storage import home, private_path
from router.storage.cache import cached_files, pack, read_cached
from router.storage.files import remove, write_atomically
from router.storage.log import log_failure
from router.system.paths import joinpath

MOST_REVIEWED = 50
MOST_SAID = 2
MOST_MARKS = 200


def review_newcomers(scorer: Scorer, host: Host) -> list[str]:
    """Lines for the user."""
    library = scorer.library
    try:
        newcomers = _take_newcomers(library, host.key)
    except OSError as error:
        log_failure(error)
        return []  # With nowhere to note it, the advice would come on every message.
    found = [library.find(entry.name) for entry in newcomers[:MOST_REVIEWED]]
    profiles = [profile for profile in found if profile]
    # A notice comes unasked, so it repeats words only from the user's own skills.
    findings = list(weaknesses(scorer, profiles, may_show=lambda entry: entry.origin == "user"))
    lines = [f"skill-matcher: {finding.problem}. {finding.remedy}" for finding in findings[:MOST_SAID]]
    if len(findings) > MOST_SAID:
        lines.append("skill-matcher: sm doctor lists more.")
    return lines


def _take_newcomers(library: Library, key: str) -> list[Entry]:
    """Notes every skill as known, and returns those that were not. What was there at the first look is not new."""
    place_mark = f"{crc32(os.fsencode(key)):08x}"
    is_first_look_here = not os.path.exists(home("cache", "reviewed", place_mark))
    known: set[str] | None = read_cached(home("cache", "reviewed", "known"))
    entries = {source_of(entry): entry for entry in library.entries() if entry.path}

    write_atomically(private_path("cache", "reviewed", "known"), pack(entries.keys() | (known or set())))
    _leave_marks([place_mark, library.view.digest])

    if known is None:
        return []
    newcomers = [entry for source, entry in entries.items() if source not in known]
    if is_first_look_here:
        # A project brings its own skills and plugins, but the user's were seen from elsewhere.
        return [entry for entry in newcomers if entry.origin == "user"]
    return newcomers


def _leave_marks(marks: list[str]) -> None:
    """Empty files, so that the hook needs only one stat to see that a library has been reviewed."""
    folder = home("cache", "reviewed")
    newest_first = sorted(cached_files("reviewed"), key=lambda file: -file.stat().st_mtime)
    for old in newest_first[MOST_MARKS:]:
        remove(old.path)
    for mark in marks:
        with open(joinpath(folder, mark), "wb"):
            pass
