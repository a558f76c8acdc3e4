"""Follows which skills the model loads and which notes it declines, and learns from both."""

import time

from router.errors import UserError
from router.hook.routing import Prompt
from router.hook.turn import Turn
from router.index.library import Library, open_without_waiting, sweep_if_due
from router.index.profile import Profile
from router.jobs.turns import read_message
from router.language.request import Request
from router.learning.history import read_history
from router.learning.learnt import USE_VOTES
from router.learning.stats import record
from router.scoring.decision import Decision
from router.scoring.query import Context
from router.scoring.reasons import Reason
from router.session.personal import personal_scorer
from router.storage.log import log_failure
from router.text import timestamp


def open_turn(prompt: Prompt) -> Turn:
    """Reads what is new in the transcript, opens the library, and records the skills invoked meanwhile."""
    prompt.stopwatch.lap("start")
    invoked = prompt.transcript.catch_up()
    prompt.stopwatch.lap("transcript")
    library = open_without_waiting(prompt.host)
    prompt.later_work.append(lambda: sweep_if_due(library, prompt.host))
    prompt.stopwatch.lap("folders")
    history = read_history()
    scorer = personal_scorer(prompt.host, library, history, prompt.conversation)
    turn = Turn(prompt, scorer, history, prompt.transcript.recent_messages())
    _record_invocations(turn, invoked, turn.follows_last_request)
    return turn


def note_typed_command(turn: Turn, name: str, arguments: str) -> None:
    """`/name REQUEST` answers its own request, and `/name` the message before, unless work on that has begun."""
    last = turn.conversation.last
    terms = turn.scorer.query(read_message(Request(arguments)), Context()).texts
    if terms:
        last.pending_terms = turn.hashed(terms)
    note_invocation(turn, name, bool(terms) or (turn.follows_last_request and not last.used_tools))


def note_invocation(turn: Turn, name: str, answers_last_request: bool) -> None:
    """A name that is no skill's is not kept: it may be the first word of a message."""
    _record_invocations(turn, {name: ""}, answers_last_request)
    loaded = turn.conversation.notes.loaded
    if name not in loaded and _find(turn.library, name):
        loaded.append(name)


def _record_invocations(turn: Turn, invoked: dict[str, str], answers_last_request: bool) -> None:
    """Takes names as they were given, perhaps aliases or no skill at all, each with its time."""
    conversation, notes = turn.conversation, turn.conversation.notes
    uses = {}
    for name, at in invoked.items():
        if profile := _find(turn.library, name):
            uses[profile.name] = at or timestamp(time.time())
        elif name in notes.loaded and turn.library.is_complete:
            notes.loaded.remove(name)
    if not uses:
        return
    # Only the first invocation answers the request, and what the router suggested teaches it nothing.
    first = next(iter(uses))
    terms = conversation.last.pending_terms
    conversation.last.pending_terms = []
    was_missed = answers_last_request and terms and not _is_among(turn.library, first, notes.suggested)
    if was_missed:
        conversation.offers.uncovered = [task for task in conversation.offers.uncovered if task[1] != terms]
    for name in uses:
        _count_invocation(turn, name)
    followed = [name for name in uses if _is_among(turn.library, name, notes.awaited)]
    if followed:
        notes.awaited = []
    learnt = turn.scorer.memory.learnt
    try:
        turn.history.update(uses)
        turn.scorer.memory.last_used = turn.history.last_used
        if turn.learns:
            for name in followed:
                learnt.forgive(notes.awaited_terms, name)
            if was_missed:
                learnt.learn(terms, first, USE_VOTES)
    except (UserError, OSError) as error:
        log_failure(error)


def _count_invocation(turn: Turn, name: str) -> None:
    """The host's event and its transcript both tell of an invocation, and it counts once."""
    notes = turn.conversation.notes
    if _is_among(turn.library, name, notes.awaited[:1]):
        record("followed", notes.awaited[0])
    elif name not in notes.counted:
        record("called", name)
    notes.counted = [*notes.counted[-50:], name]


def _find(library: Library, name: str) -> Profile | None:
    """By its name or, in a host that loads a skill by reading it, by its file."""
    if not name.endswith("/SKILL.md"):
        return library.find(name)
    by_folder = library.find(name.split("/")[-2])
    if by_folder and by_folder.entry.path.endswith(name):
        return by_folder
    by_path = next((entry.name for entry in library.entries() if entry.path == name), "")
    return library.find(by_path) or by_folder


def _is_among(library: Library, name: str, names: list[str]) -> bool:
    """Under any of its names, or as a copy."""
    profile = library.find(name) if names else None
    if not profile:
        return False
    others = filter(None, (_find(library, other) for other in names))
    return any(other.name == name or other.is_twin_of(profile) for other in others)


def is_loaded(turn: Turn, profile: Profile) -> bool:
    """Or about to be: the model has yet to answer a note that names it."""
    if "forks" in profile.traits and turn.host.can_fork:
        return False
    notes = turn.conversation.notes
    return _is_among(turn.library, profile.name, notes.loaded + notes.awaited)


def leave_out_loaded(turn: Turn, decision: Decision) -> None:
    fresh = [pick for pick in decision.picks if not is_loaded(turn, pick.profile)]
    if decision.picks and decision.picks[0] not in fresh:
        turn.conversation.last.reason = str(Reason("loaded", reason=decision.reason))
        decision.rivals = []
    decision.picks = fresh
    decision.rivals = [rival for rival in decision.rivals if not is_loaded(turn, rival.profile)]


def await_verdict(turn: Turn, decision: Decision) -> None:
    conversation = turn.conversation
    names = [named.name for named in decision.picks + decision.rivals]
    conversation.notes.await_verdict(names, conversation.last.pending_terms, conversation.progress.turn)


def settle_note(turn: Turn) -> None:
    """A note that the model has answered without loading anything was declined."""
    notes, progress = turn.conversation.notes, turn.conversation.progress
    if not notes.is_answered and progress.turn == notes.awaited_since:
        return  # The transcript shows nothing since.
    named = notes.awaited
    notes.awaited = []
    # Where the host does not know a skill yet, the model reads its file.
    paths = {profile.entry.path for profile in map(turn.library.find, named) if profile}
    was_read = any(path in paths for _, path in progress.files)
    if not named or not notes.is_answered or was_read:
        return
    record("declined", named[0])
    if turn.learns:
        learnt, terms = turn.scorer.memory.learnt, notes.awaited_terms
        learnt.decline_in_memory(terms, named)
        turn.prompt.later_work.append(lambda: learnt.decline(terms, named))
