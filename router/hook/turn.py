"""A conversation brought up to date, with the library as the host sees it."""

from router.errors import UserError
from router.hook.routing import Prompt
from router.index.profile import Profile
from router.jobs.turns import Message
from router.learning.history import History
from router.learning.memory import read_memory
from router.scoring.decision import Decision, decide
from router.scoring.query import Context
from router.scoring.scorer import Scorer
from router.session.conversation import LastMessage, checksum
from router.storage.log import log_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.hosts.trust import Trust
    from router.rules.matching import Firing


class Turn:
    def __init__(self, prompt: Prompt, scorer: Scorer, history: History, messages: list[str]) -> None:
        self.prompt = prompt
        self.host = prompt.host
        self.conversation = prompt.conversation
        self.scorer = scorer
        self.library = scorer.library
        self.history = history
        self.messages = messages  # The user's latest, from the transcript.
        self.learns = self.library.view.learns
        # Messages sent while routing was off are in the transcript, but were never seen here.
        self.follows_last_request = not messages or checksum(messages[-1]) == self.conversation.last.checksum
        self._trust: Trust | None = None

    @property
    def is_attended(self) -> bool:
        return self.host.is_attended(self.conversation.progress.looks_attended)

    @property
    def may_interrupt(self) -> bool:
        return self.library.is_complete and self.is_attended

    def may_show(self, profile: Profile) -> bool:
        """Whether the skill's own text may be quoted."""
        status = self.conversation.status
        if status.is_trusted or not self.host.may_come_from_project(profile.entry):
            return True
        from router.hosts.trust import Trust  # Only a project's skill needs it.

        self._trust = self._trust or Trust(self.host)
        may_show = self._trust.may_show(profile.entry)
        status.is_trusted = may_show and profile.entry.origin == "project"
        return may_show

    def context(self, before: int | None = None, reply: str = "") -> Context:
        return Context([path for _, path in self.conversation.progress.files], self.messages[:before], reply)

    def decide(self, message: Message, last_reply: str, firings: "list[Firing]") -> Decision:
        context = self.context(reply=last_reply)
        if not firings:
            return decide(message, context, self.scorer, self.is_attended)
        from router.scoring.under_rules import decide_under  # Only a message that sets off a rule pays for it.

        return decide_under(firings, message, context, self.scorer, self.is_attended)

    def hashed(self, terms: list[str]) -> list[str]:
        """Empty where learning is off. The first time, it makes this install's key."""
        if self.learns and self.history.needs_key:
            try:
                self.history.update()
                self.scorer.memory = read_memory(self.history, self.host.root, self.learns)
            except (UserError, OSError) as error:
                log_failure(error)
        return self.scorer.memory.learnt.hashed(terms)

    def remember(self, decision: Decision, is_remark: bool = False, said: str = "") -> None:
        """Keeps the scores, and the hashed terms in case a skill is invoked or the user corrects the pick."""
        last = self.conversation.last = LastMessage(said or self.prompt.text, decision.reason)
        last.ranking = [(candidate.name, candidate.score, candidate.points) for candidate in decision.ranking]
        last.ranking += [(name, 0.0, {}) for name in decision.ruled_out]  # No points: they were not scored.
        last.jobs = decision.query.jobs
        last.pending_terms = self.hashed(decision.query.texts)
        corrections = self.conversation.corrections
        if not is_remark:
            corrections.request = decision.skill or "", last.pending_terms
            corrections.counted = []
        if decision.skill:
            corrections.last_pick = corrections.request

    def add_to_background(self, decision: Decision) -> None:
        # There are no terms where learning is off. A clear pick is a request, whatever the job model makes of it.
        if not self.conversation.last.pending_terms or decision.action == "use":
            return
        self.prompt.later_work.append(lambda: self._save_to_background(decision))

    def _save_to_background(self, decision: Decision) -> None:
        if self.scorer.add_to_background(decision.scored):
            self.scorer.memory.save_background()
