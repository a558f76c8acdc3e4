"""All the rules that hold for a host in a project. A file is parsed once after each change."""

import os
from zlib import crc32

from router.catalog import stamp
from router.errors import UserError
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.rules import SKILL_RULES_FILE, rule_files
from router.rules.matching import Firing, Row, Rule, Subject, place_in
from router.storage import home, private_path
from router.storage.cache import read_cached, write_cached
from router.storage.files import read_text
from router.system.paths import is_within, realpath
from router.text import with_tilde

LARGEST_FILE = 250_000
# Raise this when a row's shape or meaning changes.
FORMAT = 2
# A file's rules, its problems with their lines, and its keys that are not acted on.
Parsed = tuple[list[Row], list[tuple[int, str]], list[str]]


class Problem:
    def __init__(self, code: str, path: str, text: str) -> None:
        self.code = code  # "bad", "slow" or "untrusted".
        self.path = path
        self.text = text


class RuleBook:
    def __init__(self, roots: list[str]) -> None:
        self.rows: dict[str, list[Row]] = {}  # By file.
        self.problems: list[Problem] = []  # A pattern that proves slow is added.
        self.unused_keys: dict[str, list[str]] = {}  # By file.
        self.found_trust = False  # Whether the project was seen to be trusted.
        self._roots = [root.replace("\\", "/") for root in dict.fromkeys(roots)]

    @property
    def rules(self) -> list[Rule]:
        return [Rule(path, packed) for path, rows in self.rows.items() for _, packed in rows]

    def fired_by(self, text: str, recent_files: list[str]) -> list[Firing]:
        if not self.rows:
            return []
        subject = Subject(text, recent_files, self._roots)
        firings = []
        for rule in self._cued_by(subject):
            try:
                if trigger := subject.trigger_of(rule):
                    firings.append(Firing(rule, trigger))
            except TimeoutError:
                self._note_slow(rule)
        return firings

    def _cued_by(self, subject: Subject) -> list[Rule]:
        is_seen = subject.everything.__contains__
        cued = []
        for path, rows in self.rows.items():
            cued += [Rule(path, packed) for cues, packed in rows if any(map(is_seen, cues))]
        return cued

    def _note_slow(self, rule: Rule) -> None:
        text = f"{rule.place}: a pattern took too long, so it was skipped for that message."
        if all(problem.text != text for problem in self.problems):
            self.problems.append(Problem("slow", rule.path, text))

    def untold_problems(self) -> list[str]:
        """Those that have not been returned since their file last changed, in whichever project."""
        untold = []
        for problem in self.problems:
            mark = _hashed(f"{stamp(problem.path)} {problem.text}")
            try:
                os.close(os.open(private_path("cache", "rules", f"{mark}.told"), os.O_CREAT | os.O_EXCL, 0o600))
            except OSError:
                continue  # With nowhere to note it, it would be repeated on every message.
            untold.append(problem.text)
        return untold


def read_rules(host: Host, is_known_trusted: bool = False, caches: bool = True) -> RuleBook:
    """Never raises for a bad file: see `problems`. Without `caches`, nothing is written."""
    book = RuleBook([host.project, host.checkout])
    files = rule_files(host)
    book.found_trust = is_known_trusted or (any(files.values()) and _is_trusted(host))
    for path, is_projects in files.items():
        if is_projects and not book.found_trust:
            text = f"the rules in {with_tilde(path)} wait until this project is trusted; see sm trust."
            book.problems.append(Problem("untrusted", path, text))
            continue
        try:
            if is_projects and not is_within(realpath(path), realpath(host.checkout)):
                raise ValueError("a link leads out of the project")
            book.rows[path], problems, book.unused_keys[path] = _cached(path) if caches else _parsed(path)
        except ValueError as error:
            book.problems.append(Problem("bad", path, f"{with_tilde(path)} cannot be read: {error}."))
            continue
        book.problems += [Problem("bad", path, f"{place_in(path, line)}: {text}.") for line, text in problems]
    return book


def _is_trusted(host: Host) -> bool:
    try:
        return Trust(host).is_trusted
    except UserError:
        return False  # A damaged record trusts nothing, and `sm doctor` names it.


def _cached(path: str) -> Parsed:
    # A compiled pattern suits only the Python that made it.
    key = FORMAT, path, stamp(path)
    name = _hashed(path)
    stored: tuple[object, Parsed] | None = read_cached(home("cache", "rules", name))
    if stored and stored[0] == key:
        return stored[1]
    parsed = _parsed(path)
    try:  # noqa: SIM105 (contextlib is too slow to import in the hook)
        write_cached((key, parsed), "rules", name)
    except OSError:
        pass  # The rules still hold, and are parsed again next time.
    return parsed


def _parsed(path: str) -> Parsed:
    """Raises ValueError if the file cannot be read."""
    source = read_text(path, LARGEST_FILE)
    # The parsers and both regular expression engines are too heavy for every message.
    from router.rules.rules_yaml import read_rules_yaml
    from router.rules.skill_rules_json import read_skill_rules

    reading = read_skill_rules(source) if path.endswith(SKILL_RULES_FILE) else read_rules_yaml(source)
    return reading.rows, sorted(set(reading.problems)), reading.unused_keys


def _hashed(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"
