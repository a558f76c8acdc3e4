"""Reads a plain "yes" as the request that it accepts."""

from router.language.request import Request
from router.language.terms import words

END_OF_REPLY = 300
_GO_AHEAD = frozenset(
    """y yes yeah yep yup sure ok okay please pls lets do it that so go ahead for sounds good
    好 的 啊 是 可 以 行 要""".split()
)
_OFFERS = ("me to ", "shall i ", "should i ", "要我")


def accepted_offer(request: Request, reply: str) -> Request | None:
    """What the agent's closing question offered to do, if it offered one thing and the message only agrees."""
    said = words(request.written) if reply else []
    if not said or not _GO_AHEAD.issuperset(said):
        return None
    sentences = Request(reply[-END_OF_REPLY:]).sentences
    question = sentences[-1].text.lower() if sentences and sentences[-1].is_question else ""
    if " or " in question or "还是" in question or "還是" in question:
        return None
    offers = [question.partition(opening)[2] for opening in _OFFERS if opening in question]
    return Request(offers[0].rstrip("?吗嗎 ")) if offers else None
