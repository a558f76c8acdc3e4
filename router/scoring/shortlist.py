"""Picks the few skills worth scoring in full."""

from math import sqrt

from router.index.library import Library
from router.index.profile import Profile
from router.lexicon.store import Concepts
from router.scoring.match import Match, dot
from router.scoring.query import Query
from router.storage.tables import Postings

FINALISTS = 10
# How far down the postings' order to look for skills that can be used.
MOST_TRIED = 200
MOST_CONCEPTS = 12
MOST_LEARNT = 3
MOST_BY_JOB = 4
FAINT_JOB = 0.05
_SURROUNDINGS = 0.5
_CONCEPTS = 0.5


def shortlist(query: Query, library: Library, most: int = FINALISTS) -> list[Match]:
    share = _SURROUNDINGS * 20 / (20 + query.mass)
    terms = [(term, term.weight) for term in query.stems]
    terms += [(term, share * term.weight) for found in query.around.values() for term in found]
    concepts: Concepts = dict(query.concepts)
    for found in query.concepts_around.values():
        for concept, weight in found.items():
            concepts[concept] = concepts.get(concept, 0) + share * weight
    strongest = sorted(concepts, key=concepts.__getitem__, reverse=True)[:MOST_CONCEPTS]
    totals = _totals([(weight, library.index.skills_holding(term.key)) for term, weight in terms])
    by_concept = _totals([(concepts[concept], library.index.skills_about(concept)) for concept in strongest])
    # The best skill by concepts gains this share of what the best by words has.
    scale = _CONCEPTS * max(totals.values(), default=1) / max(by_concept.values(), default=1)
    for number, total in by_concept.items():
        totals[number] = totals.get(number, 0) + scale * total
    profiles: list[Profile] = []
    for number in sorted(totals, key=totals.__getitem__, reverse=True)[:MOST_TRIED]:
        profile = library.profile(number)
        if profile and library.competes(profile):
            profiles.append(profile)
            if len(profiles) == most:
                break
        elif profile and not profiles and not query.left_out and Match(query, profile).headline:
            query.left_out = f"{profile.name} {library.gate.barrier(profile)}"
    profiles += _best_at_the_job(query, library, profiles, min(MOST_BY_JOB, most - 1))
    names = {profile.name for profile in profiles + library.unindexed}
    learnt = sorted(query.learnt.keys() - names, key=lambda name: (-sum(query.learnt[name].values()), name))
    profiles += [
        p for p in map(library.find, learnt[:MOST_LEARNT]) if p and p.name not in names and library.competes(p)
    ]
    unindexed = [Match(query, profile) for profile in library.unindexed if library.competes(profile)]
    unindexed.sort(key=lambda match: -dot(match.stems) / sqrt(match.profile.norm + 1) - sum(match.jobs.values()))
    return [Match(query, profile) for profile in profiles] + unindexed[:most]


def _best_at_the_job(query: Query, library: Library, chosen: list[Profile], most: int) -> list[Profile]:
    """A skill for the job may share no word with the message."""
    asked = [(chance, library.index.skills_doing(job)) for job, chance in query.jobs.items() if chance >= FAINT_JOB]
    totals = _totals(asked)
    found = []
    for number in sorted(totals, key=totals.__getitem__, reverse=True)[:most]:
        profile = library.profile(number)
        if profile and library.competes(profile) and all(profile.name != other.name for other in chosen):
            found.append(profile)
    return found


def _totals(postings: list[tuple[float, Postings]]) -> dict[int, float]:
    totals: dict[int, float] = {}
    so_far = totals.get
    for scale, (_, _, numbers, weights) in postings:
        for number, weight in zip(numbers, weights, strict=True):
            totals[number] = so_far(number, 0) + scale * weight
    return totals
