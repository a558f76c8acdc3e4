"""The scorer as it is for this user, in one host, project and conversation."""

from router.hosts.claude.adapter import Claude
from router.hosts.host import Host
from router.index.library import Library
from router.learning.history import History
from router.learning.memory import read_memory
from router.scoring.gate import Gate
from router.scoring.scorer import Scorer
from router.session.conversation import Conversation
from router.session.listed_skills import Unloaded, add_fileless


def personal_scorer(host: Host, library: Library, history: History, conversation: Conversation) -> Scorer:
    unloaded = None
    if isinstance(host, Claude):
        add_fileless(library, conversation.listing)
        unloaded = Unloaded(host, conversation).barrier
    gate = Gate(host, library.view.switches, history.muted, unloaded, library.view.team_muted)
    return Scorer(library, gate, read_memory(history, host.root, library.view.learns))


def problems_of(scorer: Scorer, history: History) -> list[str]:
    """With the user's own files."""
    return list(filter(None, [*scorer.library.problems(), history.problem, scorer.memory.learnt.problem]))
