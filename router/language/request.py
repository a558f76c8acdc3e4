"""The request inside a message: what is asked, apart from what is only mentioned or not wanted.

It may hold several tasks (`parts_of`), or be a plain "yes" to one that the agent offered (`accepted_offer`).
"""

from itertools import groupby

from router.language.negation import wanted_clauses
from router.language.pastes import split_pastes
from router.language.terms import clauses, is_unspaced_alphabet, normalised, stands_alone, words
from router.language.wordlists import entries
from router.storage.cache import Memo

LONGEST_REQUEST = 3_000
LONGEST_MENTION = 1_500
MOST_REMEMBERED, LONGEST_REMEMBERED = 30, 20_000
# A few quoted words are a name or a term of art; more are somebody else's text.
LONGEST_QUOTED_NAME = 4
_QUOTES = {'"': '"', "“": "”", "„": "“", "«": "»", "`": "`", "'": "'", "‘": "’"}
_PUNCTUATION = ".,;:!?()[]<>*" + "".join(_QUOTES) + "".join(_QUOTES.values())
_SENTENCE_ENDS = (".", "?", "!", "。")
# A message with more sentences than this is a document, in which one sentence is no task.
MOST_PARTS = 6
_LINKS = frozenset(("and", "then", "also", "plus", "afterwards", "&", "+"))
_UNSPACED_LINKS = ("然后", "然後", "另外", "顺便", "順便", "接着", "それから", "その後", "あと、", "그리고")
# How much of the agent's last reply is searched for an offer.
END_OF_REPLY = 300
_GO_AHEAD = frozenset(
    """y yes yeah yep yup sure ok okay please pls lets do it that so go ahead for sounds good
    好 的 啊 是 可 以 行 要""".split()
)
_OFFERS = ("me to ", "shall i ", "should i ", "要我")


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.clauses = wanted_clauses(clauses(text))
        self.words = [word for clause in self.clauses for word in clause]
        self.is_question = text.rstrip("!. ").endswith("?")


class Request:
    """A message, read once for the rules and the scorer."""

    def __init__(self, message: str) -> None:
        self.opening = message.lstrip()[:200]
        written, pasted = split_pastes(message)
        self.tokens: list[str] = []  # As typed, for spotting a skill called by name.
        self.files: list[str] = []
        self.sentences: list[Sentence] = []
        self.written = normalised(_shortened("\n".join(written), LONGEST_REQUEST))
        for line in self.written.split("\n"):
            self._read_line(_tokens(line), pasted)
        self.mentioned = _shortened("\n".join(pasted), LONGEST_MENTION)
        self.clauses = [clause for sentence in self.sentences for clause in sentence.clauses]
        self.words = [word for clause in self.clauses for word in clause]

    def _read_line(self, tokens: list[str], mentioned: list[str]) -> None:
        sentence: list[str] = []
        for token in _without_quotations(tokens, mentioned):
            self.tokens.append(token)
            bare = token.lstrip("([<@`'\"").rstrip(_PUNCTUATION)
            if _is_location(bare):
                self.files.append(bare)
                # A stand-in keeps the grammar ("a.csv has gaps" is no question) and adds no term.
                sentence.append("something," + token[len(token.rstrip(_PUNCTUATION)) :])
            else:
                sentence.append(token)
            if token.endswith(_SENTENCE_ENDS):
                self.sentences.append(Sentence(" ".join(sentence)))
                sentence = []
        if sentence:
            self.sentences.append(Sentence(" ".join(sentence)))


_READ: dict[str, Request] = Memo(Request, MOST_REMEMBERED)


def read_request(message: str) -> Request:
    """A message is read again as context for the next three, so a resident process remembers it."""
    return _READ[message] if len(message) <= LONGEST_REMEMBERED else Request(message)


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]}\n{text[-limit // 2 :]}"


def _tokens(line: str) -> list[str]:
    """Parted at spaces and, in a script that has none, at a sentence's end and around each English term."""
    if line.isascii():
        return line.split()
    runs = ["".join(run) for _, run in groupby(line, _is_unspaced)]
    return " ".join(runs).replace("。", "。 ").split()


def _is_unspaced(character: str) -> bool:
    return stands_alone(character) or is_unspaced_alphabet(character) or character in "。、「」『』"


def _without_quotations(tokens: list[str], quotations: list[str]) -> list[str]:
    kept: list[str] = []
    start, closing = 0, ""
    for token in tokens:
        if not closing and token[0] in _QUOTES:
            start, closing = len(kept), _QUOTES[token[0]]
        kept.append(token)
        if closing and len(token) > 1 and token.rstrip(".,;:!?)").endswith(closing):
            if len(kept) - start > LONGEST_QUOTED_NAME:
                quotations.append(" ".join(kept[start:]))
                kept[start:] = [","]
            closing = ""
    return kept


def _is_location(token: str) -> bool:
    """A URL, a path or a file's name, but not "CI/CD", "e.g." or "Node.js"."""
    if not token.isascii():
        return "://" in token or token.count("/") > 1
    stem, _, extension = token.rpartition(".")
    if "/" in token or "\\" in token:
        return "." in token or token[0] in "/~" or token[-1] == "/" or token.startswith("src/") or ":" in token
    is_product = extension.lower() in ("js", "net") and stem[:1].isupper()
    return len(stem) > 1 and 1 < len(extension) < 6 and extension[0].islower() and not is_product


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
