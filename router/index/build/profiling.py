"""Turns a skill into its profile: a weighted term vector, trigger phrases and traits."""

import itertools
import marshal
import math
import re
from array import array
from collections import Counter

from router.catalog import Entry, bare_name
from router.catalog.skill import Skill, read_skill
from router.index.build.fields import Fields, fields_of
from router.index.lexicon import Lexicon
from router.index.profile import BODY, DESCRIPTION, FULL_WEIGHT, NAME, SINGLE, TAUGHT, Phrase, Profile
from router.jobs.skills import jobs_done
from router.language.frequency import frequency
from router.language.request import Request
from router.language.terms import key_of, stems, text_terms, words
from router.language.wordlists import entries
from router.text import shortened

# Each field's place, its weight, and the count at which repeating a term has half its full effect.
FIELDS = {
    "name": (NAME, 3.0, 1),
    "description": (DESCRIPTION, 2.0, 5),
    "taught": (TAUGHT, 2.0, 3),
    "prefix": (BODY, 1.0, 1),
    "usage": (BODY, 1.0, 1),
    "headings": (BODY, 0.4, 1),
    "body": (BODY, 0.45, 4),
    "introduction": (BODY, 0.3, 1),
    "quoted": (BODY, 0.6, 1),
    "rest": (BODY, 0.25, 4),
    "code": (BODY, 0.4, 1),
}
HALF_SATURATION = 3.0
MOST_PHRASES_OF_A_KIND = 60
LONGEST_PHRASE = 12
# Three descriptions of this length fit in any host's note, in any script.
LONGEST_QUOTATION = 400
# About how many terms come from twelve examples and thirty words.
FULLY_TAUGHT = 150
_INSISTS = re.compile(r"(\b(?:not|never|don.t)\b[^.,;]{0,30})?\b(?:always[ -]trigger|proactively\b)", re.IGNORECASE)


def read_profile(entry: Entry, lexicon: Lexicon) -> Profile:
    return profile_of(entry, read_skill(entry.path), lexicon)


def described_profile(entry: Entry, description: str, lexicon: Lexicon) -> Profile:
    """For a skill that has no file here."""
    return profile_of(entry, Skill(description), lexicon)


def profile_of(entry: Entry, skill: Skill, lexicon: Lexicon) -> Profile:
    fields = fields_of(entry.name, skill, entry.lesson)
    shares, places = term_weights(fields)
    by_key = dict(zip(map(key_of, shares), shares, strict=True))
    keys = sorted(by_key)
    terms = [by_key[key] for key in keys]
    weights = bytes([int(FULL_WEIGHT * shares[term] + 0.5) for term in terms])
    jobs, scope = jobs_done(fields.texts["name"], fields.texts["description"])
    parts = {
        "keys": array("I", keys).tobytes(),
        "weights": weights,
        "places": bytes([places.get(term, 0) | (0 if " " in term else SINGLE) for term in terms]),
        "norm": math.hypot(*weights) / FULL_WEIGHT,
        "alias": skill.alias[:100],
        "description": shortened(f"{skill.description} {skill.when_to_use}".strip(), LONGEST_QUOTATION),
        "paths": skill.paths,
        "problem": skill.problem,
        "traits": _traits(entry, skill),
        **_phrase_parts(_phrases(fields)),
        "concepts": lexicon.links(_subject(shares, places)),
        "jobs": jobs,
        "scope": scope,
        "taught": min(1, sum(1 for place in places.values() if place & TAUGHT) / FULLY_TAUGHT),
        "wording": " ".join(
            dict.fromkeys(words("\n".join(fields.texts[f] for f in ("name", "description", "taught"))))
        ),
        "description_stems": " ".join(dict.fromkeys(stems(words(fields.texts["description"])))),
    }
    _, _, near_misses = entry.lesson
    if near_misses:
        parts["near_misses"] = list(map(_near_miss, near_misses))
    return Profile(entry, marshal.dumps(parts))


def term_weights(fields: Fields) -> tuple[dict[str, float], dict[str, int]]:
    """Each term's weight, from 0 to 1, and the places of those that stand outside the body."""
    totals: dict[str, float] = {}
    places: dict[str, int] = {}
    so_far = totals.get
    for field, (place, weight, half) in FIELDS.items():
        counts = Counter(text_terms(fields.texts[field]))
        full = weight * (1 + half)
        for term, count in counts.items():
            totals[term] = so_far(term, 0) + full * count / (count + half)
        if place:
            places |= {term: places.get(term, 0) | place for term in counts}
    return {term: total / (total + HALF_SATURATION) for term, total in totals.items()}, places


def _subject(shares: dict[str, float], places: dict[str, int]) -> dict[str, float]:
    """The terms that say what a skill is about: its name and description, and what its body dwells on."""
    dwelt_on = {term: share / 4 for term, share in shares.items() if share > 0.3}
    return dwelt_on | {term: shares[term] for term, place in places.items() if place & (NAME | DESCRIPTION)}


def _phrases(fields: Fields) -> list[Phrase]:
    found: dict[frozenset[str], Phrase] = {}
    for kind, texts in fields.phrases.items():
        room = len(found) + MOST_PHRASES_OF_A_KIND
        for text in texts:
            spelled = words(text)
            phrase = tuple(dict.fromkeys(stems(spelled)))
            # In Chinese or Japanese, a stem may be one character.
            longest = LONGEST_PHRASE if text.isascii() else 3 * LONGEST_PHRASE
            if phrase and (kind == "taught" or (len(phrase) <= longest and len(found) < room)):
                rarity = sum(frequency(stem).rarity for stem in phrase)
                found.setdefault(frozenset(phrase), (kind, " ".join(spelled), phrase, rarity))
    return list(found.values())


def _phrase_parts(phrases: list[Phrase]) -> dict[str, object]:
    places = sorted((key_of(stem), number) for number, phrase in enumerate(phrases) for stem in phrase[2])
    name = next((found for kind, _, found, _ in phrases if kind == "name"), ())
    return {
        "phrases": marshal.dumps(phrases),
        "phrase_kinds": [kind for kind, _, _, _ in phrases],
        "phrase_rarities": array("d", [rarity for _, _, _, rarity in phrases]).tobytes(),
        "phrased_keys": array("I", [key for key, _ in places]).tobytes(),
        "phrase_numbers": array("I", [number for _, number in places]).tobytes(),
        "name_stems": {stem: frequency(stem).proper for stem in name},
    }


def _near_miss(text: str) -> Phrase:
    """Read as a message is, without what it quotes or says that it does not want."""
    found = tuple(dict.fromkeys(stems(Request(text).words)))
    return "near miss", " ".join(words(text)), found, sum(frequency(stem).rarity for stem in found)


def _traits(entry: Entry, skill: Skill) -> tuple[str, ...]:
    traits = {
        "unreadable": not skill.readable,
        "manual_only": skill.manual_only,
        "model_only": not skill.user_invocable,
        "forks": skill.forks,
        "unlisted": entry.origin == "plugin" and not skill.described,
        "insists": _insists(f"{skill.description} {skill.when_to_use}"),
        "outward": _acts_outward(entry.name, skill.description),
    }
    return tuple(trait for trait, holds in traits.items() if holds)


def _insists(description: str) -> bool:
    return any(not negation for negation in _INSISTS.findall(description))


def _acts_outward(name: str, description: str) -> bool:
    """Whether the skill itself deploys, sends or deletes, going by the verbs that it leads with."""
    outward = entries("outward")
    named = words(bare_name(name))
    opening = ["and", *words(description.partition(". ")[0])[:3]]
    verbs = [word for before, word in itertools.pairwise(opening) if before in ("and", "to")]
    # In a longer name, these are more often nouns: "release-notes", "blog-post".
    verbs += [word for word in named if len(named) == 1 or word not in ("release", "post", "push", "pay")]
    return any(verb in outward or verb.removesuffix("s") in outward for verb in verbs)
