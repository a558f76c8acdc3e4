"""How a message is put, whatever it is about: a new task reads differently from a follow-up."""

from math import log, log1p

from router.language.request import Request
from router.language.wordlists import entries, phrase_length
from router.scoring.match import Evidence
from router.scoring.query import Query

_CODE_MARKS = ("_", "`", "--", "()")


def manner_evidence(request: Request, query: Query, library_size: int) -> Evidence:
    words = request.words

    def count(*wanted: str) -> int:
        return min(2, sum([word in wanted for word in words]))

    follow_ups = [at for at in range(len(words)) if phrase_length("follow_up", words, at)]
    return {
        "length": log1p(len(query.stems)),
        "substance": log1p(query.mass),
        "follow_up": min(2, len(follow_ups)),
        "opens_as_follow_up": 0 in follow_ups,
        "points_back": count("that", "it", "those", "them"),
        "definite": words.count("the") / (len(words) + 3),
        "indefinite": count("a", "an", "some"),
        "about_the_asker": min(1, count("my", "our", "me")),
        "about_the_model": count("you", "your", "u"),
        "chat": sum([word in entries("chat") for word in words]) / (len(words) + 1),
        "code": min(2, sum([any(map(token.__contains__, _CODE_MARKS)) for token in request.tokens])),
        "orders": bool(query.verb),
        "complains": not entries("trouble").isdisjoint(words),
        # Among more skills, the best of them matches better by chance.
        "library": log(library_size + 3),
    }
