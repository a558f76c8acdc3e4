"""Skill libraries of any size, and messages to send to them."""

import gzip
import itertools
import json
import random
from collections.abc import Iterator
from pathlib import Path

from router.catalog.skill import parse_skill
from router.language import frequency

OPENINGS = ("please", "can you", "I need to", "help me", "we have to")


def real_skills(source: Path) -> list[tuple[str, str]]:
    """(name, text) from a folder with SKILL.md files anywhere below it, or a .jsonl.gz of {name, text}."""
    if source.is_dir():
        return [(path.parent.name, path.read_text("utf-8", "replace")) for path in sorted(source.rglob("SKILL.md"))]
    with gzip.open(source, "rt", encoding="utf-8") as rows:
        return [(row["name"], row["text"]) for row in map(json.loads, rows)]


def made_up_skills(chance: random.Random) -> Iterator[tuple[str, str]]:
    """Skills of a typical length, whose words are as common as they are in public skills."""
    rows = [line.split("\t") for line in Path(frequency.PATH).read_text("utf-8").splitlines() if line[0] != "#"]
    words = [row[0] for row in rows]
    totals = list(itertools.accumulate(int(row[1]) for row in rows))
    while True:
        subject = chance.choices(words, cum_weights=totals, k=40)
        prose = chance.choices(words, cum_weights=totals, k=450) + subject * 6
        chance.shuffle(prose)
        uses = ", ".join(" ".join(subject[at : at + 3]) for at in range(12, 33, 3))
        body = "\n".join(" and ".join(prose[at : at + 6]) + "." for at in range(0, len(prose), 6))
        yield "-".join(subject[:2]), f"---\ndescription: {' '.join(subject[:12])}. Use when {uses}.\n---\n{body}\n"


def endless(real: list[tuple[str, str]], chance: random.Random) -> Iterator[tuple[str, str]]:
    return itertools.cycle(chance.sample(real, len(real))) if real else made_up_skills(chance)


def write_library(folder: Path, size: int, real: list[tuple[str, str]], chance: random.Random) -> list[str]:
    """Writes `size` skills, repeating the real ones if they are too few. Returns task messages that suit them."""
    skills = endless(real, chance)
    texts = []
    for number, (name, text) in enumerate(itertools.islice(skills, size)):
        skill = folder / (f"{name}-{number}" if (folder / name).exists() else name)
        skill.mkdir(parents=True)
        (skill / "SKILL.md").write_text(text, encoding="utf-8")
        texts.append(text)
    return [_task(parse_skill(text).description, chance) for text in chance.choices(texts, k=300)]


def with_typo(message: str) -> str:
    """Swaps two letters in the middle of the longest plain word."""
    word = max((word for word in message.split() if word.isalpha() and word.islower()), key=len)
    at = len(word) // 2
    return message.replace(word, word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :], 1)


def _task(description: str, chance: random.Random) -> str:
    return f"{chance.choice(OPENINGS)} {' '.join(description.split()[: chance.randint(8, 24)])}"
