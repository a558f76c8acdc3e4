"""Reads concept files: the shipped ones, and the user's own in $SM_HOME/lexicon."""

import configparser
import os

from router.system.paths import joinpath

SHIPPED = joinpath(os.path.dirname(__file__), "concepts")
LARGEST_FILE = 5_000_000
LANGUAGES = ("es", "pt", "fr", "de", "ru", "zh", "ja")

# A concept's texts: "about", "asks", "words" and "foreign".
Concept = dict[str, str]


def read_concepts(paths: list[str]) -> tuple[dict[str, Concept], list[str]]:
    """The concepts by name, and a line for each file that was left out. Entries of one name add up."""
    concepts: dict[str, Concept] = {}
    problems = []
    for path in paths:
        try:
            found = _sections(path)
        except (OSError, ValueError, configparser.Error) as error:
            problems.append(f"{path} was left out: {' '.join(str(error).split())[:300]}")
            continue
        for name, keys in found.items():
            concept = concepts.setdefault(
                name.strip().lower(), dict.fromkeys(("about", "asks", "words", "foreign"), "")
            )
            for key, text in keys.items():
                concept["foreign" if key in LANGUAGES else key] += f"{text}\n"
    return concepts, problems


def _sections(path: str) -> dict[str, dict[str, str]]:
    if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_FILE:
        raise ValueError(f"it is not a regular file of at most {LARGEST_FILE // 1_000_000} MB")
    parser = configparser.ConfigParser(interpolation=None)
    with open(path, encoding="utf-8-sig") as file:
        parser.read_file(file, "the file")
    sections = {name: dict(parser[name]) for name in parser.sections()}
    known = ("about", "asks", "words", *LANGUAGES)
    for name, keys in sections.items():
        if unknown := [key for key in keys if key not in known]:
            raise ValueError(f"[{name}] has the key {unknown[0]}; the keys are {', '.join(known)}")
    return sections
