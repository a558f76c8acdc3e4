"""Keeps a package's text, and long lists of its files, within one of our lines."""

from router.text import printable, quoted, shortened

MOST_NAMED = 5
LONGEST_PATH = 300
LONGEST_REMARK = 600


def shown_path(path: str) -> str:
    """Bare if it is one plain word, and otherwise quoted, since a file's name may be a sentence."""
    is_plain = all(character.isalnum() or character in "/._-" for character in path)
    return path if is_plain and len(path) <= LONGEST_PATH else quoted(path, LONGEST_PATH)


def some_of(paths: list[str]) -> str:
    return first_few([shown_path(path) for path in paths], ", ", MOST_NAMED)


def first_few(entries: list[str], separator: str, most: int) -> str:
    """With how many more there are."""
    named = separator.join(entries[:most])
    return f"{named} and {len(entries) - most:,} more" if len(entries) > most else named


def one_line(remark: str) -> str:
    """For what the scan says, which cites the package."""
    return printable(shortened(remark, LONGEST_REMARK)).replace("\n", "\\n")
