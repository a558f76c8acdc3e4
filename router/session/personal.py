"""The scorer as it is for this user, in one host, project and conversation."""

from router.errors import UserError
from router.hosts.claude import Claude
from router.hosts.host import Host
from router.index.library import Library, open_without_waiting
from router.learning.history import History
from router.learning.memory import read_memory
from router.scoring.gate import Gate
from router.scoring.scorer import Scorer
from router.session.conversation import Conversation
from router.session.listed_skills import Unloaded, add_fileless
from router.storage.files import remove
from router.storage.log import log_failure


def personal_scorer(host: Host, library: Library, history: History, conversation: Conversation) -> Scorer:
    if library.view.is_team_trusted and not _is_still_trusted(host, conversation):
        library = _opened_afresh(host, library)
    unloaded = None
    if isinstance(host, Claude):
        add_fileless(library, conversation.listing)
        unloaded = Unloaded(host, conversation).barrier
    gate = Gate(host, library.view.switches, history.muted, unloaded, library.view.team_muted)
    return Scorer(library, gate, read_memory(history, host.root, library.view.learns))


def _is_still_trusted(host: Host, conversation: Conversation) -> bool:
    """No view watches the host's large record for trust being taken back. It is read once in a conversation."""
    from router.hosts.trust import Trust  # Only a team's files need it.

    status = conversation.status
    try:
        status.is_trusted = status.is_trusted or Trust(host).is_trusted
    except UserError:
        return False
    return status.is_trusted


def _opened_afresh(host: Host, library: Library) -> Library:
    try:
        remove(library.view.path)
    except OSError as error:
        log_failure(error)
    return open_without_waiting(host)


def problems_of(scorer: Scorer, history: History) -> list[str]:
    """With the user's files, and the team's."""
    return list(filter(None, [*scorer.library.problems(), history.problem, scorer.memory.learnt.problem]))
