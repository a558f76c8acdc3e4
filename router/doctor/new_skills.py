"""Says once when a newly installed skill is hard to trigger, or collides with another."""

import os
from zlib import crc32

from router.index.library import Library
from router.learning.lessons import source_of
from router.storage.cache import pack, read_cached
from router.storage.files import remove, write_atomically
from router.storage.home import home, private_path
from router.storage.log import log_failure

MOST_REVIEWED = 50
MOST_SAID = 2
MOST_MARKS = 200


def review_newcomers(library: Library, key: str) -> list[str]:
    """`key` names the host and project. The skills that were there when the router first looked are not new."""
    record = f"known-{crc32(os.fsencode(key)):08x}"
    folder = home("cache", "reviewed")
    entries = {source_of(entry): entry for entry in library.entries() if entry.path}
    is_first_look = not os.path.exists(f"{folder}/{record}")
    recorded: set[str] | None = read_cached(f"{folder}/known")
    known = recorded or set()
    try:
        write_atomically(private_path("cache", "reviewed", "known"), pack(known | entries.keys()))
        for old in sorted(os.scandir(folder), key=lambda file: -file.stat().st_mtime)[MOST_MARKS:]:
            remove(old.path)
        for mark in (record, library.view.digest):
            with open(f"{folder}/{mark}", "wb"):
                pass
    except OSError as error:
        log_failure(error)
        return []  # With nowhere to note it, the advice would come on every message.
    fresh = [entry for source, entry in entries.items() if source not in known]
    if is_first_look:  # A project brings its own skills and plugins, but the user's were seen from elsewhere.
        fresh = [entry for entry in fresh if entry.origin == "user" and recorded is not None]
    if not fresh:
        return []
    from router.doctor.descriptions import weaknesses

    findings = list(weaknesses(library, list(filter(None, (library.find(e.name) for e in fresh[:MOST_REVIEWED])))))
    lines = [f"skill-matcher: {finding.problem}. {finding.remedy}" for finding in findings[:MOST_SAID]]
    return lines + (["skill-matcher: sm doctor lists more."] if len(findings) > MOST_SAID else [])
