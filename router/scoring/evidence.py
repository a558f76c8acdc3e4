"""What is measured of one skill against a request. The curves turn these measurements into points.

Trigger: the phrases that the skill lists, found as whole words.
Intent: the TF-IDF cosine between the request and the skill's weighted fields, the lexicon's among them.
Domain: the files, formats, products and recent topic around the request.
Job: whether the message asks for the kind of work that the skill does, whatever its subject.
Background: how well the skill matches this project's messages anyway.
"""

from math import log, log1p, sqrt

from router.index.profile import LEARNT, TAUGHT
from router.language.frequency import frequency
from router.scoring.match import Evidence, Hit, Match, dot, mass
from router.scoring.query import Term

# Summed rarity from which a phrase of several words is distinctive: two ordinary subject words.
DISTINCTIVE = 7.0
WHOLE = 0.999
LEXICON_IN_DOMAIN = 0.7
# Below this chance of a shared job there is no evidence.
FAINT_JOB = 0.004
# Of the other curves' measurements, those that tell one skill for a job from another.
_BORROWED = (("trigger", "verb"), ("trigger", "concept_is_best"), ("intent", "closeness"), ("intent", "lexicon"))
_CONTEXT = ("recent_files", "recent_topic", "recent_files_lead", "recent_topic_lead")
# A mean cosine that any skill has with a project's messages, by chance.
CHANCE_COSINE = 0.003

# A phrase's strength, the share of it that is there, its kind, its number among the skill's, and the terms found.
Found = tuple[float, float, str, int, list[Term]]


def found_phrases(match: Match) -> list[Found]:
    """Strongest first."""
    profile = match.profile
    terms_in: dict[int, list[Term]] = {}
    for term, _, _ in match.stems:
        for number in profile.phrases_holding(term.key):
            terms_in.setdefault(number, []).append(term)
    found = []
    for number, terms in terms_in.items():
        weight = rarity = 0.0
        for term in terms:
            weight += term.weight
            rarity += frequency(term.text).rarity
        share = rarity / profile.phrase_rarities[number]
        found.append((weight * share, share, profile.phrase_kinds[number], number, terms))
    if learnt := [hit for hit in match.stems if hit[2] & LEARNT]:
        # Earlier requests are not kept as phrases, so this one is graded by how much of it was learnt.
        share = mass(learnt) / match.query.mass
        found.append((mass(learnt) * share, share, "learnt", -1, [term for term, _, _ in learnt]))
    return sorted(found, reverse=True)


def trigger_evidence(match: Match) -> Evidence:
    found = found_phrases(match)
    if not found and not match.gained:
        return {}
    query = match.query
    concepts = match.through_lexicon(query.concepts)
    whole = list(filter(_is_whole, found))
    phrased = {term.text for _, _, _, _, terms in found for term in terms}
    pairs = [hit for hit in match.pairs if not phrased.isdisjoint(query.stems_of[hit[0]])]
    return {
        "best_phrase": log1p(found[0][0]) if found else 0,
        "all_phrases": log1p(sum([strength for strength, _, _, _, _ in found])),
        "whole_phrase": log1p(whole[0][0]) if whole else 0,
        "name": max([share for _, share, kind, _, _ in found if kind == "name"], default=0),
        # How much the skill dwells on the words of those phrases.
        "phrase_words": match.closeness_of([hit for hit in match.stems if hit[0].text in phrased] + pairs),
        "verb": sum([weight for term, weight, _ in match.headline if term.text == query.verb]),
        # The lexicon's ways of asking are the phrases of every skill that is about their concept.
        "concepts": log1p(sum(concepts)),
        "concept_is_best": max(concepts, default=0) / (query.best_concept + 1),
        # A skill that lists everything matches something in every message.
        "description_size": log(len(match.profile.description_stems) + 5),
        "taught_size": match.profile.taught,
        "certain": any(_is_certain(phrase, match) for phrase in whole),
    }


def _is_whole(phrase: Found) -> bool:
    _, share, _, _, terms = phrase
    return share > WHOLE and len(terms) > 1


def _is_certain(phrase: Found, match: Match) -> bool:
    """A whole distinctive phrase that the skill quotes or lists, word after word, earns all four points."""
    _, _, kind, number, terms = phrase
    if kind == "learnt":
        return sum([term.weight for term in terms]) >= DISTINCTIVE
    if kind not in ("listed", "taught") or match.profile.phrase_rarities[number] < DISTINCTIVE:
        return False
    _, _, stems, _ = match.profile.phrases[number]
    return f" {' '.join(stems)} " in match.query.stem_text


def intent_evidence(match: Match) -> Evidence:
    if not match.stems and not match.gained:
        return {}
    query, hits = match.query, match.stems + match.pairs
    held = dict(match.weights)
    for term, weight in match.gained.items():
        held[term] = 1 - (1 - held.get(term, 0)) * (1 - min(1, weight))
    shares = [term.weight * weight for term, weight in held.items()]
    return {
        "closeness": match.closeness,
        "lexicon": match.lexicon,
        "combined": match.combined,
        "log_combined": log(match.combined + 0.02),
        "taught": dot([hit for hit in hits if hit[2] & TAUGHT]) / query.norm,
        # More text means more chance matches, so that neither teaching nor the lexicon is a head start.
        "taught_size": match.profile.taught,
        "lexicon_size": max(match.profile.concepts.values(), default=0),
        "covered": sum([term.weight for term, _, _ in match.stems]) / query.mass,
        "pairs_covered": len(match.pairs) / (len(query.pairs) + 1),
        # One shared word may be a homonym; what is left without it says whether the subject is shared.
        "beyond_best_word": log1p(max(0, sum(shares) - max(shares))),
        "foreign_products": log1p(sum([weight for term, weight in query.as_products if term not in held])),
    }


def domain_hits(match: Match) -> dict[str, list[Hit]]:
    query = match.query
    hits = {"products": [hit for hit in match.stems if hit[0] in query.products]}
    for source, terms in query.around.items():
        hits[source] = match.hits(terms) if terms else []
    return hits


def domain_evidence(match: Match) -> Evidence:
    query = match.query
    scale = sqrt(5 / (match.profile.norm + 1))
    hits = domain_hits(match)
    evidence = dict.fromkeys(hits, 0.0)
    for source, found in hits.items():
        concepts = query.concepts_around.get(source)
        gained = sum(match.through_lexicon(concepts)) if concepts else 0
        if found or gained > 1:  # A faint concept with no shared word is noise.
            evidence[source] = log1p(scale * dot(found) + LEXICON_IN_DOMAIN * gained)
    # Context speaks for a message that says little, and fades when the message has a subject of its own.
    vagueness = 12 / (12 + query.mass)
    if query.names_a_product and not hits["products"]:
        vagueness = 0  # The message has moved on to another skill's product.
    evidence["recent_files"] *= vagueness
    evidence["recent_topic"] *= vagueness
    return evidence if any(evidence.values()) else {}


def job_evidence(match: Match, others: dict[str, Evidence]) -> Evidence:
    if match.job_fit < FAINT_JOB:
        return {}
    query, profile = match.query, match.profile
    job = max(match.jobs, key=match.jobs.__getitem__)
    # A skill for one product suits its job only where that product is in play.
    in_play = absent = 0.0
    for stem, proper in profile.name_stems.items():
        if stem in query.in_play:
            in_play = max(in_play, proper)
        else:
            absent = max(absent, proper)
    evidence = {
        "job_asked": log(query.jobs[job]),
        "job_fit": log(match.job_fit),
        "general": profile.scope["general"],
        "stack": profile.scope["stack"],
        "product_in_play": in_play,
        "product_absent": absent,
    }
    for curve, name in _BORROWED:
        evidence[name] = others[curve].get(name, 0)
    # Context counts as far as the job is shared, so that it never fires a skill alone.
    for name in _CONTEXT:
        evidence[name] = others["domain"].get(name, 0) * sqrt(match.job_fit)
    # A debugging skill shares no word with most requests for it. A committing skill does.
    for name, share in match.jobs.items():
        evidence[f"is_{name}"] = share / match.job_fit
    return evidence


def background_evidence(match: Match) -> Evidence:
    query = match.query
    familiar = sum([term.weight * (weight * query.shares[term]) for term, weight, _ in match.stems])
    return {
        "usual_cosine": log1p(query.memory.background.usual_cosine(match.profile.name) / CHANCE_COSINE),
        "familiar_words": familiar / (dot(match.stems) or 1),
    }
