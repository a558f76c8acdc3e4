"""The never-activate rules: messages that stay unrouted whatever they score."""

from itertools import pairwise

from router.language.negation import DETERMINERS, opens_an_order
from router.language.request import Request, Sentence
from router.language.terms import stands_alone, stems
from router.language.terms import words as words_of
from router.language.wordlists import entries, without

SHORT_MESSAGE = 6
_HOST_TAGS = (
    *("<task-notification", "<local-command-", "<command-name", "<command-message", "<bash-"),
    *("<teammate-message", "<cross-session-message", "<channel>", "<channel "),
)
_AUXILIARIES = frozenset(
    """is isnt are arent am was wasnt were does doesnt did didnt has hasnt should shall
    can could will would wont may might""".split()
)
# "Do my invoices" and "have a look" are orders; "do we need it" and "have you seen it" are questions.
_ALSO_IMPERATIVE = frozenset(("do", "dont", "have"))
_SUBJECTS = frozenset(("i", "you", "u", "we", "they", "these", "those"))
_SUBJECT_OPENERS = frozenset("it this that there the my our your he she anyone anything something".split())
_POLITE_OPENINGS = (
    *(f"{modal} {who} " for modal in ("can", "could", "would", "will") for who in ("you", "u", "we")),
    *("can i get ", "can i have ", "could i get ", "could i have ", "can someone ", "do you mind "),
    *("is there a way ", "is there any way ", "is it possible ", "would it be possible ", "are you able "),
)
_OPEN_QUESTION_WORDS = frozenset(("how", "what", "whats", "why", "which", "where", "who"))
_WANTING_WORDS = frozenset(("need", "needs", "want", "help", "give", "get", "please", "pls"))
_LEAD_INS = frozenset(("and", "but", "so", "also", "wait", "actually", "now", "quick", "question"))
_CALLING_WORDS = frozenset(("use", "using", "invoke", "load", "call", "run", "via"))
_ANY_SKILL = frozenset(("right", "best", "appropriate", "relevant", "correct", "proper", "matching", "suitable"))
_SKILL_IN_OTHER_LANGUAGES = (
    "スキル",
    "技能",
    "这个技能",
    "這個技能",
    "스킬",
    "навык",
    "скилл",
    "habilidad",
    "compétence",
)
_WEB_WORDS = frozenset(("route", "endpoint", "page", "path", "url", "api", "folder", "directory"))
_THANKS = ("thanks for ", "thank you for ", "thx for ", "cheers for ")
_PRAISE = frozenset("good great nice fine perfect awesome amazing excellent brilliant lovely fantastic".split())
_LINKING_VERBS = frozenset(("is", "are", "was", "were", "looks", "look", "works", "worked", "reads"))
_QUESTION_TAGS = (["right"], ["correct"], ["isnt", "it"], ["yes"], ["no"])


def is_host_traffic(message: str) -> bool:
    return message.lstrip().startswith(_HOST_TAGS)


def slash_command(message: str) -> str:
    """The name of the command that a message opens with, or "". A path is not a command."""
    first = (message.lstrip()[:200].split() or [""])[0]
    return first[1:] if first.startswith("/") and "/" not in first[1:] else ""


def silence_rule_for(request: Request, has_job: bool = False) -> str:
    """The code of the rule that keeps this message unrouted, or "". These rules need no index.

    `has_job` is the job model's verdict, which knows what a paste or a "yes" asks for where the words do not say.
    """
    if is_host_traffic(request.opening):
        return "host_traffic"
    if slash_command(request.opening):
        return "slash_command"
    said = [sentence for sentence in request.sentences if not all(map(_is_chat, sentence.clauses))]
    if not said and has_job and not _subject(words_of(request.written)):
        return ""
    if not said:
        return "chat" if request.words else "no_request"
    if _picks_a_skill_itself(request.words):
        return "picks_a_skill"
    if all(_is_yes_no_question(sentence) for sentence in said):
        return "yes_no_question"
    is_order = has_job and request.words[0] not in (*DETERMINERS, "that")
    if length_of(request) < SHORT_MESSAGE and not is_order and not _has_task(request.words):
        return "too_short"
    return ""


def names_called(request: Request) -> list[str]:
    """Words that the message uses as a skill's name. Each counts only if such a skill exists."""
    typed = [token.strip(".,;:!?()*'\"`").lower() for token in request.tokens]
    called = []
    for at, (word, after) in enumerate(pairwise([*typed, ""])):
        if word[:1] in ("/", "$"):
            if after not in _WEB_WORDS:
                called.append(word[1:])
        elif word == "skill" or word.removeprefix("の").startswith(_SKILL_IN_OTHER_LANGUAGES):
            # The name may be typed with spaces for its hyphens.
            called += ["-".join(typed[start:at]) for start in range(max(0, at - 4), at)] + [after]
        elif "-" in word or ":" in word:
            called.append(word)  # Whatever is said of it, in whatever language, the model sees the name.
    return called


def _picks_a_skill_itself(words: list[str]) -> bool:
    """As in "use the brand skill" and "wrong skill". No other will do, even if that one is not installed."""
    for at in (at for at, word in enumerate(words) if word == "skill"):
        before = words[max(0, at - 5) : at]
        if before[-1:] == ["wrong"]:
            return True
        is_called = any(word in _CALLING_WORDS and article in ("the", "my") for word, article in pairwise(before))
        if is_called and before[-1] not in _ANY_SKILL and before[-1] not in entries("stop"):
            return True
    return False


def length_of(request: Request) -> float:
    """In words, or what amounts to them in a script without spaces."""
    ideographs = sum(stands_alone(word[0]) for word in request.words)
    return max(len(request.tokens), len(request.words) - 0.3 * ideographs)


def _subject(words: list[str]) -> list[str]:
    return stems(without("chat", words))


def is_remark(request: Request) -> bool:
    """Whether the message only reacts ("no, that is wrong"), with no subject of its own."""
    return not request.files and not _subject(without("trouble", request.words))


def _is_chat(clause: list[str]) -> bool:
    """Small talk, or thanks or praise for something that it names."""
    if not entries("trouble").isdisjoint(clause):
        return False
    is_thanks = " ".join(clause[:4]).startswith(_THANKS) or (
        clause[0] in _PRAISE and clause[1:2] in (["work"], ["job"])
    )
    is_praise = clause[-1] in _PRAISE and not _LINKING_VERBS.isdisjoint(clause[-3:]) and "not" not in clause
    if (is_thanks or is_praise) and not _asks_for_more(clause):
        return True
    return not _subject(clause)


def _asks_for_more(clause: list[str]) -> bool:
    is_asking = not (_OPEN_QUESTION_WORDS | _WANTING_WORDS | {"can", "could", "now", "if"}).isdisjoint(clause)
    return is_asking or _orders(clause) or any(opens_an_order(clause, at) for at in range(len(clause)))


def _has_task(words: list[str]) -> bool:
    """An order, a complaint, a question, or a thing spelled out in full: "birthday party invitation"."""
    is_listed = any(without(listed, words) != words for listed in ("task_verbs", "trouble"))
    is_asking = words[0] == "do" or not (_OPEN_QUESTION_WORDS | _WANTING_WORDS).isdisjoint(words)
    return is_listed or is_asking or len(_subject(words)) > 2


def _is_yes_no_question(sentence: Sentence) -> bool:
    if sentence.is_question and sentence.clauses[-1] in _QUESTION_TAGS:
        return not any(map(_orders, sentence.clauses[:-1])) and _OPEN_QUESTION_WORDS.isdisjoint(sentence.words)
    words = sentence.words
    start = next((at for at, word in enumerate(words) if word not in entries("chat") and word not in _LEAD_INS), 0)
    first, second, *rest = [*words[start:], "", ""]
    if " ".join([first, second, *rest[:3]]).startswith(_POLITE_OPENINGS):
        return False
    if first not in _AUXILIARIES and not (first in _ALSO_IMPERATIVE and second in _SUBJECTS):
        return False
    if not sentence.is_question and second not in _SUBJECTS | _SUBJECT_OPENERS:
        return False  # The subject was left out: "would like a deck", "am seeing errors".
    # "Is it slow, and why?", "is it A or B?" and "is it slow, if so fix it" want more than a yes or a no.
    wants_more = ("or" in rest and "not" not in rest) or not _OPEN_QUESTION_WORDS.isdisjoint(rest)
    return not wants_more and not any(_orders(clause) for clause in sentence.clauses[1:])


def _orders(clause: list[str]) -> bool:
    lead = next((word for word in clause if word not in ("if", "so", "not", "then", "please", "and")), "")
    return lead in entries("task_verbs") or " ".join(clause).startswith(_POLITE_OPENINGS)
