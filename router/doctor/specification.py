"""Checks a skill's frontmatter against the Agent Skills specification, https://agentskills.io/specification.

Each host forgives some of this, so a breach matters when the skill is shared. Keys that the specification lacks
pass, and so does a list of allowed tools: hosts define both. No sentence here repeats a value from the file.
"""

import unicodedata
from collections.abc import Iterator

LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1_024
LONGEST_COMPATIBILITY = 500

Breach = tuple[str, str]  # What is wrong, and the remedy.


def breaches(keys: dict[str, object], folder_name: str) -> Iterator[Breach]:
    yield from _name(keys.get("name"), folder_name)
    yield from _description(keys.get("description"))
    if "compatibility" in keys:
        yield from _compatibility(keys["compatibility"])
    if metadata := keys.get("metadata"):
        yield from _metadata(metadata)
    if not _is_text_or_list_of_text(keys.get("allowed-tools", "")):
        yield "its allowed-tools is not a list of tools", "Write the tools on one line, with spaces between them."


def _name(given: object, folder_name: str) -> Iterator[Breach]:
    if not isinstance(given, str) or not given.strip():
        yield "it has no name", "Add a name: line with its folder's name."
        return
    # macOS may store a folder's accents apart from their letters.
    name = unicodedata.normalize("NFKC", given.strip())
    faults = []
    if len(name) > LONGEST_NAME:
        faults.append(f"is over {LONGEST_NAME} characters long")
    if name != name.lower():
        faults.append("has capital letters")
    if not all(map(_may_stand_in_name, name)):
        faults.append("has characters other than letters, digits and hyphens")
    if name.startswith("-") or name.endswith("-"):
        faults.append("starts or ends with a hyphen")
    if "--" in name:
        faults.append("has two hyphens in a row")
    if name != unicodedata.normalize("NFKC", folder_name):
        faults.append("differs from its folder's")
    if faults:
        remedy = f"Give it and its folder one name of up to {LONGEST_NAME} lower-case letters, digits and hyphens."
        yield f"its name {', and '.join(faults)}", remedy


def _may_stand_in_name(character: str) -> bool:
    """Scripts such as Thai and Devanagari write their vowels as marks."""
    return character == "-" or character.isalnum() or unicodedata.category(character).startswith("M")


def _description(given: object) -> Iterator[Breach]:
    """One that is missing or empty keeps the skill from loading as written, which is reported as such."""
    if isinstance(given, str) and len(given.strip()) > LONGEST_DESCRIPTION:
        problem = f"its description has {len(given.strip()):,} characters, over the {LONGEST_DESCRIPTION:,} allowed"
        yield problem, "Shorten it, and put what triggers it first."


def _compatibility(given: object) -> Iterator[Breach]:
    if not isinstance(given, str) or not 0 < len(given.strip()) <= LONGEST_COMPATIBILITY:
        problem = f"its compatibility is not text of 1 to {LONGEST_COMPATIBILITY} characters"
        yield problem, "Say in a sentence what it needs, or remove the key."


def _metadata(given: object) -> Iterator[Breach]:
    remedy = "Write it as indented `key: value` lines, each value one piece of text."
    if not isinstance(given, dict):
        yield "its metadata is not a mapping", remedy
    elif not all(isinstance(value, str) for value in given.values()):
        yield "its metadata has a value that is not text", remedy


def _is_text_or_list_of_text(given: object) -> bool:
    if isinstance(given, list):
        return all(isinstance(item, str) for item in given)
    return isinstance(given, str)
