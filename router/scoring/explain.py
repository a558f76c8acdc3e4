"""Puts a score into words: the points, and the evidence behind each part."""

from router.index.profile import TAUGHT
from router.jobs.kinds import JOBS, reading
from router.language.terms import stems
from router.lexicon.store import Concepts
from router.scoring.domain import domain_evidence, domain_hits
from router.scoring.job import FAINT
from router.scoring.match import Hit, Match
from router.scoring.query import Query
from router.scoring.trigger import found_phrases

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
    spelling = {stem: word for word in reversed(query.words) for stem in stems([word])}

    def spelled(texts: list[str]) -> str:
        return ", ".join(spelling.get(text, text) for text in texts[:MOST_SHOWN])

    def strongest(hits: list[Hit]) -> str:
        return spelled([term.text for term, _, _ in sorted(hits, key=lambda hit: -hit[0].weight * hit[1])])

    trigger = [
        f"learnt from use: {spelled([*stems_of])}"
        if kind == "learnt"
        else f'{"" if share > 0.999 else "part of "}{_KINDS.get(kind, "")}"{text}"'
        for _, share, (kind, text, stems_of, _) in found_phrases(match)[:3]
    ]
    intent = [f"cosine {match.cosine:.2f}, from {strongest(match.stems)}"] if match.stems else []
    if taught := [hit for hit in match.stems if hit[2] & TAUGHT]:
        intent.append(f"taught: {strongest(taught)}")
    if match.gained:
        trigger.append(f"the lexicon's concept {_concept(match, query.concepts)}")
        gained = sorted(match.gained, key=lambda term: -term.weight * match.gained[term])
        intent.append(f"lexicon: {spelled([term.text for term in gained if ' ' not in term.text])}")
    intent += [f"{typed} read as {meant}" for typed, meant in query.corrections.items()] if intent else []
    if match.job_fit >= (NOTEWORTHY if intent else FAINT):
        job = max(match.jobs, key=match.jobs.__getitem__)
        trigger.append(f"{reading(job)} ({query.jobs[job]:.0%})")
        intent.append(f"it is a skill to {JOBS[job]} ({match.profile.jobs[job]:.0%})")
    counted = domain_evidence(match)
    domain = [
        f"{_SOURCES[source]} {strongest(hits) or f'the concept {_concept(match, query.concepts_around[source])}'}"
        for source, hits in domain_hits(match).items()
        if counted.get(source)
    ]
    evidence = {"trigger": "; ".join(trigger), "intent": "; ".join(intent), "domain": "; ".join(domain)}
    if match.refuted:
        evidence["corrected"] = (
            f"/sm wrong or the model's declining, on like requests, takes off {match.refuted:.0%}"
        )
    if usual := [hit for hit in match.stems if query.shares[hit[0]] >= USUAL]:
        evidence["background"] = f"usual in this project, and so worth less: {strongest(usual)}"
    return {part: said for part, said in evidence.items() if said}


def _concept(match: Match, concepts: Concepts) -> str:
    links = match.profile.concepts
    return (
        f'"{match.query.lexicon.name(max(links, key=lambda concept: links[concept] * concepts.get(concept, 0)))}"'
    )


def evidence_lines(match: Match, points: dict[str, float]) -> list[str]:
    """A part that earned nothing is left out."""
    return [f"    {part}: {said}" for part, said in evidence_of(match).items() if points.get(part) != 0]


def reading_line(query: Query) -> str:
    label = max(query.jobs, key=query.jobs.__getitem__)
    return f"The message {reading(label)} ({query.jobs[label]:.0%})."
