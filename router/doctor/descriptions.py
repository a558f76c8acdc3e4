"""Finds descriptions too vague to match, and pairs of skills that take each other's messages."""

from collections.abc import Callable, Iterator
from functools import cache
from math import hypot, sqrt

from router.catalog import Entry
from router.doctor.finding import Finding, named
from router.index.library import Library
from router.index.profile import Profile
from router.language.frequency import frequency
from router.language.terms import key_of, stems
from router.language.wordlists import entries
from router.learning.lessons import is_taught
from router.scoring.scorer import Scorer
from router.text import quoted

FEWEST_SUBJECT_WORDS = 2
# From here on, about two pairs in three did take each other's messages in their authors' own trigger tests.
ALIKE = 0.55
CONCEPT_SHARE = 0.3
# Rivals are looked for among the strongest holders of a description's rarest words.
RAREST_STEMS = 18
HOLDERS = 12
NEIGHBOURS = 4
# Of the shared words that a finding repeats.
MOST_WORDS = 4
LONGEST_WORDS = 100
_TEACH = "teach it with /sm teach, or rework it with skill-creator"


def weaknesses(scorer: Scorer, profiles: list[Profile], may_show: Callable[[Entry], bool]) -> Iterator[Finding]:
    """`may_show` says whether words of a skill's description may be repeated."""
    usable = [profile for profile in profiles if not scorer.gate.barrier(profile)]
    for profile in filter(is_vague, usable):
        problem = f"{named(profile.name)} is hard to trigger: its description is too vague to match"
        yield Finding("vague", profile.entry.path, problem, f"Say what it does and when to use it, {_TEACH}.")
    for own, rival in collisions(scorer, usable):
        problem = f"{named(own.name)} and {named(rival.name)} may take each other's messages"
        if may_show(own.entry) and may_show(rival.entry):
            problem += f": both are about {quoted(_shared_words(own, rival), LONGEST_WORDS)}"
        yield Finding("collision", own.entry.path, problem, f"Mute one, say what sets each apart, {_TEACH}.")


def _shared_words(own: Profile, rival: Profile) -> str:
    """The rarest, as the first skill spells them."""
    spelling: dict[str, str] = {}
    for word in own.wording.split():
        for stem in stems([word]):
            spelling.setdefault(stem, word)
    shared = sorted(own.description_stems & rival.description_stems, key=_rarest_first)
    return ", ".join(spelling.get(stem, stem) for stem in shared[:MOST_WORDS])


def is_vague(profile: Profile) -> bool:
    is_meant_to_match = not profile.entry.is_command and not is_taught(profile.entry)
    return is_meant_to_match and len(profile.description_stems - _filler()) < FEWEST_SUBJECT_WORDS


def collisions(scorer: Scorer, profiles: list[Profile]) -> list[tuple[Profile, Profile]]:
    """Each pair once, the most alike first."""
    found: dict[frozenset[str], tuple[float, Profile, Profile]] = {}
    for own in profiles:
        for rival in _neighbours(scorer.library, own):
            # The router counts `pdf` and `plugin:pdf` as one, and examples tell two skills apart.
            if rival.is_twin_of(own) or (is_taught(own.entry) and is_taught(rival.entry)):
                continue
            likeness = _likeness(own, rival)
            if likeness >= ALIKE and not scorer.gate.barrier(rival):
                found.setdefault(frozenset((own.name, rival.name)), (likeness, own, rival))
    ordered = sorted(found.values(), key=lambda pair: (-pair[0], pair[1].name))
    return [(own, rival) for _, own, rival in ordered]


def _neighbours(library: Library, own: Profile) -> list[Profile]:
    totals: dict[int, int] = {}
    for stem in sorted(own.description_stems, key=_rarest_first)[:RAREST_STEMS]:
        _, _, numbers, weights = library.index.skills_holding(key_of(stem))
        for number, weight in zip(numbers[:HOLDERS], weights, strict=False):
            totals[number] = totals.get(number, 0) + weight
    strongest = sorted(totals.keys() - library.gone, key=totals.__getitem__, reverse=True)[:NEIGHBOURS]
    rivals = [*map(library.index.profile, strongest), *library.unindexed]
    return [rival for rival in rivals if rival.name != own.name]


def _likeness(own: Profile, rival: Profile) -> float:
    """The cosine of the descriptions' words, blended with that of the concepts."""
    word_lengths = sqrt(_mass(own.description_stems) * _mass(rival.description_stems)) or 1
    by_words = _mass(own.description_stems & rival.description_stems) / word_lengths
    concept_lengths = hypot(*own.concepts.values()) * hypot(*rival.concepts.values())
    if not concept_lengths:
        return by_words
    overlap = sum(weight * rival.concepts.get(concept, 0) for concept, weight in own.concepts.items())
    return (1 - CONCEPT_SHARE) * by_words + CONCEPT_SHARE * overlap / concept_lengths


def _mass(found: frozenset[str]) -> float:
    return sum([frequency(stem).rarity ** 2 for stem in found])


def _rarest_first(stem: str) -> tuple[float, str]:
    return -frequency(stem).rarity, stem


@cache
def _filler() -> frozenset[str]:
    return frozenset(stems(list(entries("filler"))))
