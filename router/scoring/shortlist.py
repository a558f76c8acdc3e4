"""Picks the few skills worth scoring in full: a shortlist from the index, and finalists from that."""

from math import sqrt

from router.catalog import bare_name
from router.index.lexicon import Concepts
from router.index.library import Library
from router.index.profile import Profile
from router.scoring.gate import Gate
from router.scoring.match import Match, dot
from router.scoring.query import Query
from router.storage.tables import Postings

SHORTLISTED, FINALISTS = 10, 5
# Others join the finalists if they are among the closest in wording or in job, and have this share of the best.
MOST_BY_WORDING, NEAR = 3, 0.5
# How far down the postings' order to look for skills that can be used.
MOST_TRIED = 200
# Of the message, and of each thing around it.
MOST_CONCEPTS, MOST_CONCEPTS_AROUND = 4, 2
MOST_LEARNT = 3
MOST_BY_JOB = 4
FAINT_JOB = 0.05
# Context and concepts are weak evidence, so only their strongest holders gain from them here.
HOLDERS_AROUND, HOLDERS_ABOUT = 20, 30
_SURROUNDINGS = 0.5
_CONCEPTS = 0.5


def shortlist(query: Query, library: Library, gate: Gate, most: int) -> tuple[list[Match], Profile | None]:
    """The likeliest skills, and the one that would have led them if the gate had let it."""
    profiles: list[Profile] = []
    barred = None
    for profile in filter(None, map(library.profile, _by_words_and_concepts(query, library))):
        if gate.competes(profile):
            profiles.append(profile)
            if len(profiles) == most:
                break
        elif not profiles and not barred and Match(query, profile).headline:
            barred = profile

    names = {profile.name for profile in profiles}
    for_the_job = filter(None, map(library.profile, _by_job(query, library)[: min(MOST_BY_JOB, most - 1)]))
    profiles += [profile for profile in for_the_job if profile.name not in names and gate.competes(profile)]

    names = {profile.name for profile in profiles + library.unindexed}
    voted_for = [name for name, votes in query.learnt.items() if name not in names and max(votes.values()) > 0]
    learnt = sorted(voted_for, key=lambda name: (-sum(query.learnt[name].values()), name))
    used_before = filter(None, map(library.find, learnt[:MOST_LEARNT]))
    profiles += [profile for profile in used_before if profile.name not in names and gate.competes(profile)]

    unindexed = [Match(query, profile) for profile in library.unindexed if gate.competes(profile)]
    unindexed.sort(key=lambda match: -dot(match.stems) / sqrt(match.profile.norm + 1) - sum(match.jobs.values()))
    return [Match(query, profile) for profile in profiles] + unindexed[:most], barred


def finalists(matches: list[Match]) -> list[Match]:
    """The index knows only each word's strongest holders, and no pairs, so its order is not the last word."""
    kept = {*matches[:FINALISTS], *[match for match in matches if match.is_learnt]}
    # A skill that the user has ruled out for such requests must not keep another from being scored.
    by_wording = {match: match.combined * (1 - match.refuted) for match in matches}
    by_job = {match: match.broad_fit * (1 - match.refuted) for match in matches}
    kept.update(_near_the_best(by_wording, MOST_BY_WORDING, 0), _near_the_best(by_job, MOST_BY_JOB, FAINT_JOB))
    names = {bare_name(match.profile.name) for match in kept}  # A copy stays too, for it may win the tiebreak.
    return [match for match in matches if bare_name(match.profile.name) in names]


def _near_the_best(values: dict[Match, float], most: int, least: float) -> list[Match]:
    best = sorted(values, key=values.__getitem__, reverse=True)[:most]
    return [match for match in best if values[match] > max(least, NEAR * values[best[0]])]


def _by_words_and_concepts(query: Query, library: Library) -> list[int]:
    """The numbers of skills, the likeliest first."""
    share = _SURROUNDINGS * 20 / (20 + query.mass)
    by_words = [(term.weight, term.holders) for term in query.stems]
    around = [(share * term.weight, term.holders) for found in query.around.values() for term in found]
    concepts = _strongest(query.concepts, MOST_CONCEPTS, 1)
    for found in query.concepts_around.values():
        concepts += _strongest(found, MOST_CONCEPTS_AROUND, share)
    totals: dict[int, float] = {}
    _add(totals, by_words)
    _add(totals, around, HOLDERS_AROUND)
    about = [(weight, library.index.skills_about(concept)) for weight, concept in concepts]
    by_concept: dict[int, float] = {}
    _add(by_concept, about, HOLDERS_ABOUT)
    # The best skill by concepts gains this share of what the best by words has.
    scale = _CONCEPTS * max(totals.values(), default=1) / max(by_concept.values(), default=1)
    for number, total in by_concept.items():
        totals[number] = totals.get(number, 0) + scale * total
    return sorted(totals, key=totals.__getitem__, reverse=True)[:MOST_TRIED]


def _strongest(concepts: Concepts, most: int, share: float) -> list[tuple[float, int]]:
    strongest = sorted(concepts, key=concepts.__getitem__, reverse=True)[:most]
    return [(share * concepts[concept], concept) for concept in strongest]


def _by_job(query: Query, library: Library) -> list[int]:
    """A skill for the job may share no word with the message."""
    asked = [(chance, library.index.skills_doing(job)) for job, chance in query.jobs.items() if chance >= FAINT_JOB]
    totals: dict[int, float] = {}
    _add(totals, asked)
    return sorted(totals, key=totals.__getitem__, reverse=True)


def _add(totals: dict[int, float], postings: list[tuple[float, Postings]], most_holders: int | None = None) -> None:
    for scale, (_, _, numbers, weights) in postings:
        for number, weight in zip(numbers[:most_holders], weights, strict=False):
            if number in totals:
                totals[number] += scale * weight
            else:
                totals[number] = scale * weight
