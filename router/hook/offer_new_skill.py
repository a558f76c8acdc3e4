"""Offers, once, to make a skill of a task that keeps coming up with no skill to cover it."""

from router.errors import UserError
from router.hook.replies import Reply
from router.hook.turn import Turn
from router.language.request import Request
from router.language.terms import stems
from router.learning.learnt import USE_VOTES
from router.scoring.match import LIKE_BEFORE
from router.scoring.query import Query
from router.scoring.recurrence import WINDOW, Task, is_correction, task_of, two_alike
from router.storage.log import log_failure

LONGEST_NAME = 4  # In words.
MOST_CHARACTERS = 64


def make_offer(request: Request, query: Query, turn: Turn) -> Reply:
    """Call for a message that no skill covers, once the turn has remembered it."""
    offer = _offer_new_skill(request, query, turn)
    if not offer and turn.prompt.discovers:
        from router.hook.offer_package import suggest_package  # Discovery is off unless it was asked for.

        offer = suggest_package(request, query, turn)
    return offer or Reply()


def _offer_new_skill(request: Request, query: Query, turn: Turn) -> Reply | None:
    offers = turn.conversation.offers
    terms = turn.conversation.last.pending_terms
    if offers.has_offered_new_skill or not terms or is_correction(request):
        return None
    task = task_of(request, query, turn.scorer.memory.learnt.hash)
    earlier = [Task(**stored) for stored, _ in offers.uncovered]
    earlier_terms = [hashed for _, hashed in offers.uncovered]
    offers.uncovered = [*offers.uncovered, (vars(task), terms)][-WINDOW:]

    alike = list(two_alike(earlier, task))
    if not alike or _was_offered_before(query):
        return None
    subject, name = _subject_and_name(request, query, [earlier[at] for at in alike], turn)
    if not name or turn.library.find(name):
        return None
    offers.has_offered_new_skill = True
    _learn_for(name, [terms, *(earlier_terms[at] for at in alike)], turn)
    question = (
        f"I noticed you've asked for {subject} 3 times this session. "
        f"Want me to create a {name} skill so it auto-triggers next time?"
    )
    return Reply(question, f'Do the task, then end your reply with: "{question}" {_on_yes(name, turn)}')


def _learn_for(name: str, requests: list[list[str]], turn: Turn) -> None:
    """If sm new makes the skill, it has these requests from the start. They also keep the offer from returning."""
    learnt = turn.scorer.memory.learnt
    try:
        for terms in requests:
            learnt.learn(terms, learnt.placeholder(name), USE_VOTES)
    except (UserError, OSError) as error:
        log_failure(error)


def _was_offered_before(query: Query) -> bool:
    """Such requests already count for some skill: one that was offered, or one that the user turned to."""
    for votes in query.learnt.values():
        voted_for = sum([term.weight for term in query.stems if votes.get(term.text, 0) > 0])
        if voted_for >= LIKE_BEFORE * query.mass:
            return True
    return False


def _subject_and_name(request: Request, query: Query, earlier: list[Task], turn: Turn) -> tuple[str, str]:
    """From the words that the requests share or, where they share too few, from their concept."""
    shared = _shared_words(request, query, earlier, turn)[:LONGEST_NAME]
    common = [concept for concept in query.concepts if all(concept in task.concepts for task in earlier)]
    if len(shared) > 1 or not common:
        return f"“{' '.join(shared)}”", _name_from(shared)
    concept = query.lexicon.name(
        max(common, key=lambda c: query.concepts[c] * sum(task.concepts[c] for task in earlier))
    )
    named = [word for word in Request(concept).words if word.isascii() and stems([word])]
    return f"“{concept}”", _name_from(named)


def _shared_words(request: Request, query: Query, earlier: list[Task], turn: Turn) -> list[str]:
    """The request's words that an earlier task has too, one for each stem."""
    said = [query.corrections.get(word, word) for word in request.words if word.isascii()]
    by_stem = {}
    for word in dict.fromkeys(said):
        for stem in stems([word]):
            hashed = turn.scorer.memory.learnt.hash(stem)
            if any(hashed in task.stems for task in earlier):
                by_stem[hashed] = word
    return list(by_stem.values())


def _name_from(words: list[str]) -> str:
    return "-".join(words[:LONGEST_NAME])[:MOST_CHARACTERS].strip("-")


def _on_yes(name: str, turn: Turn) -> str:
    from router.system.sm_command import sm_command  # It loads re, which an uncovered message need not wait for.

    creator = turn.library.find("skill-creator")
    if creator and not turn.scorer.gate.barrier(creator):
        how = f"use the {creator.name} skill to make a skill named {name}, and give it the three requests"
    else:
        how = (
            f"run `{sm_command('new', name, *turn.host.options)} --description 'WHAT IT DOES AND WHEN' "
            "--example 'REQUEST'`, with one "
            "--example for each of the three requests, then write your steps into the file that it names"
        )
    return (
        f"Only on a clear yes to that question, {how}. Otherwise do not raise it again.{turn.host.about_commands}"
    )
