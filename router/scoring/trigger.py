"""Trigger, 0 to 4: the phrases that a skill lists, found in the request as whole words."""

from math import log, log1p

from router.index.profile import HEADLINE, Phrase
from router.language.background import usage
from router.scoring.match import Evidence, Match, dot, mass

# Summed rarity from which a phrase of several words is distinctive: two ordinary subject words.
DISTINCTIVE = 7.0


def found_phrases(match: Match) -> list[tuple[float, float, Phrase]]:
    """(strength, share of the phrase that is there, phrase), strongest first."""
    asked = {term.text: (term.weight, usage(term.text).rarity) for term, _, _ in match.stems}
    texts = asked.keys()
    found = []
    for phrase in match.profile.phrases:
        if not texts.isdisjoint(phrase[2]):
            weight = rarity = 0.0
            for stem in phrase[2]:
                if stem in asked:
                    weight += asked[stem][0]
                    rarity += asked[stem][1]
            found.append((weight * rarity / phrase[3], rarity / phrase[3], phrase))
    return sorted(found, reverse=True)


def trigger_evidence(match: Match) -> Evidence:
    found = found_phrases(match)
    if not found:
        return {}
    query = match.query
    whole = [(strength, phrase) for strength, share, phrase in found if share > 0.999 and len(phrase[2]) > 1]
    return {
        "best_phrase": log1p(found[0][0]),
        "all_phrases": log1p(sum([strength for strength, _, _ in found])),
        "whole_phrase": log1p(whole[0][0]) if whole else 0,
        "name": max([share for _, share, phrase in found if phrase[0] == "name"], default=0),
        "headline": log1p(dot(match.headline)),
        "headline_covers": mass(match.headline) / query.mass,
        "headline_pairs": log1p(mass([hit for hit in match.pairs if hit[2] & HEADLINE])),
        "verb": sum([weight for term, weight, _ in match.headline if term.text == query.verb]),
        # A description that lists everything matches something in every message.
        "description_size": log(len(match.profile.gist) + 5),
        "certain": any(_is_certain(phrase, query.stem_text) for _, phrase in whole),
    }


def _is_certain(phrase: Phrase, stem_text: str) -> bool:
    """A whole distinctive phrase that the skill quotes or lists, word after word, earns all four points."""
    kind, _, stems, rarity = phrase
    return kind == "listed" and rarity >= DISTINCTIVE and f" {' '.join(stems)} " in stem_text
