"""Has the model ask about a registry's skill, for a task that nothing installed covers. No network is used."""

from router.hook.replies import Reply
from router.hook.turn import Turn
from router.language.request import Request
from router.registry.find.confidence import best_for_message
from router.registry.find.row_index import RowIndex, copies, open_row_index
from router.scoring.query import Query, plain_query
from router.scoring.recurrence import Task, goes_on_with, task_of
from router.system.spawn import start_builder

MOST_QUESTIONS = 3


def suggest_package(request: Request, query: Query, turn: Turn) -> Reply | None:
    """Call for a message that no skill covers, once the turn has remembered it."""
    conversation = turn.conversation
    files = copies()
    if not files or len(conversation.offers.asked) >= MOST_QUESTIONS:
        return None
    row_index = open_row_index(files, turn.library)
    if not row_index:
        start_builder([*turn.host.arguments, "shelf"])
        return None
    likely = [row_index.row_of(profile) for _, profile in best_for_message(request, row_index.library)]
    rows = [row for row in likely if row.is_described]
    if not rows:
        return None
    names = {row.name for row in rows}
    task = task_of(request, query, turn.scorer.memory.learnt.hash)
    if _was_asked_about(task, names, row_index, turn):
        return None
    # The policy and the log take longer to load than a message does to route, and few messages get this far.
    from router.registry.find.question import put_question

    question = put_question(rows, turn.library, turn.host.options)
    if not question:
        return None
    # There are pending terms only where there is a key. A hash without one gives its word away.
    may_keep_task = turn.learns and bool(conversation.last.pending_terms)
    conversation.offers.asked.append((vars(task) if may_keep_task else {}, names))
    notice, note = question
    return Reply(notice, note + turn.host.about_commands)


def _was_asked_about(task: Task, names: set[str], row_index: RowIndex, turn: Turn) -> bool:
    """A task goes on over several messages, and each may find another row."""
    for stored, earlier_names in turn.conversation.offers.asked:
        if names & earlier_names:
            return True
        earlier = [Task(**stored)] if stored else _tasks_of_rows(earlier_names, row_index, turn)
        if any(goes_on_with(one, task) for one in earlier):
            return True
    return False


def _tasks_of_rows(names: set[str], row_index: RowIndex, turn: Turn) -> list[Task]:
    """Where nothing of a message was kept, the rows that it found say what its task was."""
    tasks = []
    for name in names:
        for number in row_index.index.spelled(name.lower())[:1]:
            request = Request(f"{name}. {row_index.row(number).description}")
            query = plain_query(request, turn.library)
            tasks.append(task_of(request, query, turn.scorer.memory.learnt.hash))
    return tasks
