"""Puts a score into words: the points, and the evidence behind each part."""

from router.index.lexicon import Concepts
from router.index.profile import TAUGHT
from router.jobs import JOBS, reading
from router.language.terms import stems
from router.scoring.evidence import FAINT_JOB, WHOLE, domain_evidence, domain_hits, found_phrases
from router.scoring.match import Hit, Match
from router.scoring.query import Query

MOST_SHOWN = 5
# A shared job is mentioned from this chance, and a word from this share of the project's messages.
NOTEWORTHY, USUAL = 0.02, 0.2
_KINDS = {"name": "its name ", "taught": "taught "}
_SOURCES = {
    "products": "names",
    "files": "files in the message:",
    "pasted": "pasted or quoted:",
    "recent_files": "recent files:",
    "recent_topic": "recent topic:",
}


def points_line(name: str, score: float, points: dict[str, float]) -> str:
    return f"{name} {score:.1f} = " + " + ".join(f"{part} {value:.1f}" for part, value in points.items())


def evidence_of(match: Match) -> dict[str, str]:
    """Each part's evidence; a part that has none is left out."""
    query = match.query
    trigger, intent = _trigger(match), _intent(match)
    if match.job_fit >= (NOTEWORTHY if intent else FAINT_JOB):
        job = max(match.jobs, key=match.jobs.__getitem__)
        trigger.append(f"{reading(job)} ({query.jobs[job]:.0%})")
        intent.append(f"it is a skill to {JOBS[job]} ({match.profile.jobs[job]:.0%})")
    evidence = {"trigger": trigger, "intent": intent, "domain": _domain(match)}
    if match.near_miss:
        evidence["corrected"] = [f'it is like the taught near miss "{match.near_miss}"']
    elif match.refuted:
        evidence["corrected"] = [
            f"/sm wrong or the model's declining, on like requests, takes off {match.refuted:.0%}"
        ]
    if usual := [hit for hit in match.stems if query.shares[hit[0]] >= USUAL]:
        evidence["background"] = [f"usual in this project, and so worth less: {_strongest(usual, query)}"]
    return {part: "; ".join(said) for part, said in evidence.items() if said}


def _trigger(match: Match) -> list[str]:
    said = []
    for _, share, kind, number, terms in found_phrases(match)[:3]:
        if kind == "learnt":
            said.append(f"learnt from use: {_spelled([term.text for term in terms], match.query)}")
        else:
            _, text, _, _ = match.profile.phrases[number]
            extent = "" if share > WHOLE else "part of "
            said.append(f'{extent}{_KINDS.get(kind, "")}"{text}"')
    if match.gained:
        said.append(f"the lexicon's concept {_concept(match, match.query.concepts)}")
    return said


def _intent(match: Match) -> list[str]:
    query = match.query
    said = []
    if match.stems:
        said.append(f"cosine {match.cosine:.2f}, from {_strongest(match.stems, query)}")
    if taught := [hit for hit in match.stems if hit[2] & TAUGHT]:
        said.append(f"taught: {_strongest(taught, query)}")
    if match.gained:
        gained = sorted(match.gained, key=lambda term: -term.weight * match.gained[term])
        said.append(f"lexicon: {_spelled([term.text for term in gained if ' ' not in term.text], query)}")
    if said:
        said += [f"{typed} read as {meant}" for typed, meant in query.corrections.items()]
    return said


def _domain(match: Match) -> list[str]:
    query, counted = match.query, domain_evidence(match)
    said = []
    for source, hits in domain_hits(match).items():
        if counted.get(source):
            shared = _strongest(hits, query) or f"the concept {_concept(match, query.concepts_around[source])}"
            said.append(f"{_SOURCES[source]} {shared}")
    return said


def _strongest(hits: list[Hit], query: Query) -> str:
    return _spelled([term.text for term, _, _ in sorted(hits, key=lambda hit: -hit[0].weight * hit[1])], query)


def _spelled(found: list[str], query: Query) -> str:
    """Stems, as the user wrote them."""
    spelling = {stem: word for word in reversed(query.words) for stem in stems([word])}
    return ", ".join(spelling.get(stem, stem) for stem in found[:MOST_SHOWN])


def _concept(match: Match, concepts: Concepts) -> str:
    links = match.profile.concepts
    strongest = max(links, key=lambda concept: links[concept] * concepts.get(concept, 0))
    return f'"{match.query.lexicon.name(strongest)}"'


def evidence_lines(match: Match, points: dict[str, float]) -> list[str]:
    """A part that earned nothing is left out."""
    return [f"    {part}: {said}" for part, said in evidence_of(match).items() if points.get(part) != 0]


def reading_line(query: Query) -> str:
    label = max(query.jobs, key=query.jobs.__getitem__)
    return f"The message {reading(label)} ({query.jobs[label]:.0%})."
