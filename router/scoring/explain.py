"""Puts a score into words: the points, and the evidence behind each part."""

from router.language.terms import stems
from router.scoring.domain import domain_hits
from router.scoring.match import Hit, Match
from router.scoring.trigger import found_phrases

MOST_SHOWN = 5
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
    spelling = {stem: word for word in reversed(match.query.words) for stem in stems([word])}

    def spelled(hits: list[Hit]) -> str:
        strongest = sorted(hits, key=lambda hit: -hit[0].weight * hit[1])[:MOST_SHOWN]
        return ", ".join(spelling.get(term.text, term.text) for term, _, _ in strongest)

    phrases = [
        f'{"" if share > 0.999 else "part of "}{"its name " if phrase[0] == "name" else ""}"{phrase[1]}"'
        for _, share, phrase in found_phrases(match)[:3]
    ]
    evidence = {
        "trigger": ", ".join(phrases),
        "intent": f"cosine {match.cosine:.2f}, from {spelled(match.stems)}" if match.stems else "",
        "domain": "; ".join(f"{_SOURCES[s]} {spelled(hits)}" for s, hits in domain_hits(match).items() if hits),
    }
    return {part: said for part, said in evidence.items() if said}


def evidence_lines(match: Match) -> list[str]:
    return [f"    {part}: {said}" for part, said in evidence_of(match).items()]
