"""Picks the few skills worth scoring in full."""

from math import sqrt

from router.index.library import Library
from router.scoring.match import Match, dot
from router.scoring.query import Query

FINALISTS = 12
# How far down the postings' order to look for skills that can be used.
MOST_TRIED = 200
_SURROUNDINGS = 0.4


def shortlist(query: Query, library: Library) -> list[Match]:
    around = query.files + query.pasted + query.recent_files + query.recent_topic
    totals: dict[int, float] = {}
    so_far = totals.get
    for terms, share in ((query.stems, 1.0), (around, _SURROUNDINGS * 10 / (10 + query.mass))):
        for term in terms:
            _, _, numbers, weights = library.index.postings(term.key)
            scale = share * term.weight
            for number, weight in zip(memoryview(numbers).cast("I"), weights, strict=True):
                totals[number] = so_far(number, 0) + scale * weight
    matches: list[Match] = []
    for number in sorted(totals, key=totals.__getitem__, reverse=True)[:MOST_TRIED]:
        if len(matches) < FINALISTS and (profile := library.profile(number)) and library.competes(profile):
            matches.append(Match(query, profile))
    unindexed = [Match(query, profile) for profile in library.unindexed if library.competes(profile)]
    unindexed.sort(key=lambda match: -dot(match.stems + match.hits(around)) / sqrt(match.profile.norm + 1))
    return matches + unindexed[:FINALISTS]
