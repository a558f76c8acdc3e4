"""Splits a request that may hold several tasks into its parts."""

from router.language.request import Request
from router.language.wordlists import entries

# A message with more sentences than this is a document, in which one sentence is no task.
MOST_PARTS = 6
_LINKS = frozenset(("and", "then", "also", "plus", "afterwards", "&", "+"))
_UNSPACED_LINKS = ("然后", "然後", "另外", "顺便", "順便", "接着", "それから", "その後", "あと、", "그리고")


def parts_of(request: Request) -> list[str]:
    """Its sentences and list items, each cut again where another order is joined on. Empty if there is only one."""
    parts = [part for sentence in request.sentences if sentence.words for part in _orders_in(sentence.text)]
    parts = [part for part in parts if any(map(str.isalpha, part))]
    return parts if 1 < len(parts) <= MOST_PARTS else []


def _orders_in(sentence: str) -> list[str]:
    for link in _UNSPACED_LINKS:
        sentence = sentence.replace(link, " ; ")
    parts: list[list[str]] = [[]]
    tokens = sentence.split()
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        word = token.lower().rstrip(",")
        is_link = word in _LINKS and (word in ("then", "also") or following.lower() in entries("task_verbs"))
        if not is_link:
            parts[-1].append(token)
        if is_link or token.endswith(";") or (token.endswith(",") and following.lower() in entries("task_verbs")):
            parts.append([])
    return [" ".join(part) for part in parts if not _LINKS.issuperset(part)]
