"""Has the model ask about a registry's skill, for a task that nothing installed covers. No network is used."""

from router.errors import UserError
from router.hook.replies import Reply
from router.hook.turn import Turn
from router.language.request import Request
from router.registry.find.confidence import best_for_message
from router.registry.find.row_index import copies, open_row_index
from router.registry.package import folder_name
from router.registry.row import Row
from router.scoring.query import Query
from router.scoring.recurrence import Task, goes_on_with, task_of

MOST_QUESTIONS = 3


def suggest_package(request: Request, query: Query, turn: Turn) -> Reply | None:
    conversation = turn.conversation
    if len(conversation.asked) >= MOST_QUESTIONS or not (files := copies()):
        return None
    if not (row_index := open_row_index(files, turn.library)):
        from router.system.processes import start_builder

        start_builder([*turn.host.arguments, "shelf"])
        return None
    rows = [row_index.row_of(profile) for _, profile in best_for_message(request, row_index.library)]
    if not (rows := [row for row in rows if row.is_described]):
        return None
    # A task goes on over several messages, and each may find another row.
    task, names = task_of(request, query, turn.gate.past_use.hash), {row.name for row in rows}
    if any(
        names & earlier_names or goes_on_with(Task(**earlier), task)
        for earlier, earlier_names in conversation.asked
    ):
        return None
    from router.registry import journal
    from router.registry.declines import declined
    from router.registry.find.offer import Offer
    from router.registry.find.protocol import question_note
    from router.registry.policy import DENY, Policy

    try:
        policy, hidden = Policy(), declined()
    except UserError:
        return None  # sm doctor names the damaged file.
    offers = [Offer(row, policy, _phrase(row), turn.host.options) for row in rows]
    # After a no, the next-best row for the same task would be nagging.
    if any(
        offer.package.identity in hidden or turn.library.find(folder_name(offer.package.skill)) for offer in offers
    ):
        return None
    if not (offer := next((offer for offer in offers if offer.decision != DENY), None)):
        return None
    conversation.asked.append((vars(task), names))
    journal.record(policy, "question", offer.row.pkg, outcome="hook")
    return Reply(
        f"No installed skill fits; the registry has {offer.row.pkg}.",
        question_note(offer) + turn.host.about_commands,
    )


def _phrase(row: Row) -> str:
    """From `pkg`, which was checked: a row's name is anybody's text, and this goes into a command."""
    return row.pkg.rpartition("@")[2].replace("-", " ")[:60]
