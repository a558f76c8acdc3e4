"""Trigger, 0 to 4: the phrases that a skill lists, found in the request as whole words."""

from math import log, log1p

from router.index.profile import LEARNT, Phrase
from router.language.frequency import frequency
from router.scoring.match import Evidence, Match, mass

# Summed rarity from which a phrase of several words is distinctive: two ordinary subject words.
DISTINCTIVE = 7.0


def found_phrases(match: Match) -> list[tuple[float, float, Phrase]]:
    """(strength, share of the phrase that is there, phrase), strongest first."""
    asked = {term.text: (term.weight, frequency(term.text).rarity) for term, _, _ in match.stems}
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
    if learnt := [hit for hit in match.stems if hit[2] & LEARNT]:
        # Earlier requests are not kept as phrases, so this one is graded by how much of it was learnt.
        share, stems = mass(learnt) / match.query.mass, tuple(term.text for term, _, _ in learnt)
        found.append((mass(learnt) * share, share, ("learnt", "", stems, mass(learnt))))
    return sorted(found, reverse=True)


def trigger_evidence(match: Match) -> Evidence:
    found = found_phrases(match)
    if not found and not match.gained:
        return {}
    query = match.query
    concepts = match.through_lexicon(query.concepts)
    whole = [(strength, phrase) for strength, share, phrase in found if share > 0.999 and len(phrase[2]) > 1]
    phrased = {stem for _, _, phrase in found for stem in phrase[2]}
    pairs = [hit for hit in match.pairs if not phrased.isdisjoint(hit[0].text.split())]
    return {
        "best_phrase": log1p(found[0][0]) if found else 0,
        "all_phrases": log1p(sum([strength for strength, _, _ in found])),
        "whole_phrase": log1p(whole[0][0]) if whole else 0,
        "name": max([share for _, share, phrase in found if phrase[0] == "name"], default=0),
        # How much the skill dwells on the words of those phrases.
        "phrase_words": match.closeness([hit for hit in match.stems if hit[0].text in phrased] + pairs),
        "verb": sum([weight for term, weight, _ in match.headline if term.text == query.verb]),
        # The lexicon's ways of asking are the phrases of every skill that is about their concept.
        "concepts": log1p(sum(concepts)),
        "concept_is_best": max(concepts, default=0) / (query.best_concept + 1),
        # A skill that lists everything matches something in every message.
        "description_size": log(len(match.profile.description_stems) + 5),
        "taught_size": match.profile.taught,
        "certain": any(_is_certain(phrase, query.stem_text) for _, phrase in whole),
    }


def _is_certain(phrase: Phrase, stem_text: str) -> bool:
    """A whole distinctive phrase that the skill quotes or lists, word after word, earns all four points."""
    kind, _, stems, rarity = phrase
    in_order = kind in ("listed", "taught") and f" {' '.join(stems)} " in stem_text
    return rarity >= DISTINCTIVE and (in_order or kind == "learnt")
