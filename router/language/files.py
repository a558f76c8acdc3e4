"""What a file's path says of the work."""

from router.language.terms import words
from router.language.wordlists import lines


def file_words(path: str) -> list[str]:
    """What a path says of its subject: its kind of file, and the words of its last folder and name."""
    parts = path.lower().replace("\\", "/").split("/")
    name = parts[-1]
    suffixes = [name[at:] for at, character in enumerate(name) if character == "."]
    patterns = [name, *suffixes[-2:], *(f"{folder}/" for folder in parts[-4:-1])]
    kinds = " ".join(_file_kinds().get(pattern, "") for pattern in patterns)
    return words(f"{kinds} {' '.join(parts[-2:])}")


_kinds: dict[str, str] = {}


def _file_kinds() -> dict[str, str]:
    if not _kinds:
        for line in lines("file_kinds"):
            patterns, _, kind = line.partition(": ")
            _kinds.update(dict.fromkeys(patterns.split(), kind))
    return _kinds
