"""A conversation brought up to date, with the library as the host sees it."""

import time

from router.errors import UserError
from router.hook.stopwatch import stopwatch
from router.hosts.agent import Agent
from router.index.cache import open_without_waiting
from router.learning.background import kept_background
from router.learning.learnt import USE_VOTES
from router.learning.stats import record
from router.scoring.background import add_message, is_background
from router.scoring.query import Context
from router.session.conversation import Conversation, checksum
from router.session.hosts import gate_of, transcript_of
from router.storage.log import log_failure
from router.text import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.index.profile import Profile
    from router.scoring.decision import Decision


class Turn:
    def __init__(self, host: Agent, conversation: Conversation, transcript: str) -> None:
        self.host = host
        self.conversation = conversation
        stopwatch.lap("loading the router, so the machine is probably busy")
        reader = transcript_of(host, transcript, conversation)
        invoked = reader.catch_up()
        stopwatch.lap("reading the transcript")
        self.library = open_without_waiting(host)
        self.library.gate = self.gate = gate_of(host, self.library, conversation)
        stopwatch.lap("checking the skill folders, which may be on a slow disk or changing all the time")
        self.history = self.gate.history
        self.learns = self.library.view.learns
        self.messages = reader.recent_messages()
        # Messages sent while routing was off are in the transcript, but were never seen here.
        self.follows_last_request = not self.messages or checksum(self.messages[-1]) == conversation.last_message
        self._record(invoked, self.follows_last_request)

    def context(self, before: int | None = None, reply: str = "") -> Context:
        return Context([path for _, path in self.conversation.files], self.messages[:before], reply)

    def note_invocation(self, name: str, answers_last_request: bool) -> None:
        self._record({name: ""}, answers_last_request)
        if name not in self.conversation.loaded:
            self.conversation.loaded.append(name)

    def _record(self, invoked: dict[str, str], answers_last_request: bool) -> None:
        """Takes names as they were given, perhaps aliases or no skill at all, each with its time."""
        found = ((self._find(name), at) for name, at in invoked.items())
        uses = {profile.name: at or timestamp(time.time()) for profile, at in found if profile}
        if not uses:
            return
        conversation, first = self.conversation, next(iter(uses))
        # Only the first invocation answers the request, and what the router suggested teaches it nothing.
        terms, conversation.pending_terms = conversation.pending_terms, []
        was_missed = answers_last_request and terms and not self._was_suggested(first)
        if was_missed:
            conversation.uncovered = [task for task in conversation.uncovered if task[1] != terms]
        for name in uses:
            self._count_invocation(name)
        followed = [name for name in uses if self._is_among(name, conversation.awaited)]
        if followed:
            conversation.awaited = []
        try:
            self.history.update(uses)
            for name in followed if self.learns else ():
                self.gate.past_use.forgive(conversation.awaited_terms, name)
            if was_missed and self.learns:
                self.gate.past_use.learn(terms, first, USE_VOTES)
        except (UserError, OSError) as error:
            log_failure(error)

    def _find(self, name: str) -> "Profile | None":
        """By its name or, in a host that loads a skill by reading it, by its file."""
        if not name.endswith("/SKILL.md"):
            return self.library.find(name)
        found = self.library.find(name.split("/")[-2])
        if not found or not found.entry.path.endswith(name):
            named = (entry.name for entry in self.library.entries() if entry.path == name)
            found = self.library.find(next(named, "")) or found
        return found

    def _count_invocation(self, name: str) -> None:
        """The host's event and its transcript both tell of an invocation, and it counts once."""
        conversation = self.conversation
        if self._is_among(name, conversation.awaited[:1]):
            record("followed", conversation.awaited[0])
        elif name not in conversation.counted:
            record("called", name)
        conversation.counted = [*conversation.counted[-50:], name]

    def _is_among(self, name: str, names: list[str]) -> bool:
        """Under any of its names, or as a copy."""
        profile = self.library.find(name) if names else None
        others = filter(None, map(self._find, names))
        return profile is not None and any(other.name == name or other.is_twin_of(profile) for other in others)

    def _was_suggested(self, name: str) -> bool:
        return self._is_among(name, self.conversation.suggested)

    def is_loaded(self, profile: "Profile") -> bool:
        """Or about to be: the model has yet to answer a note that names it."""
        if "forks" in profile.traits and self.host.can_fork:
            return False
        return self._is_among(profile.name, self.conversation.loaded + self.conversation.awaited)

    def add_to_background(self, decision: "Decision") -> None:
        project, background = self.gate.past_use, self.gate.background
        # There are no terms where learning is off. A clear pick is a request, whatever the job model makes of it.
        if self.conversation.pending_terms and decision.action != "use" and is_background(decision.query):
            with kept_background(project, background):
                add_message(background, decision.query, [c.match for c in decision.ranking], project.hash)

    def expect_invocation(self, terms: list[str]) -> None:
        """Keeps a request's terms, hashed, in case a skill is invoked for it or the user corrects the pick."""
        if self.learns and self.history.needs_key:
            try:
                self.gate.start_learning()
            except (UserError, OSError) as error:
                log_failure(error)
        self.conversation.pending_terms = self.gate.past_use.hashed(terms)

    def remember(self, message: str, decision: "Decision", is_remark: bool = False) -> None:
        conversation = self.conversation
        standings = [(candidate.name, candidate.score, candidate.points) for candidate in decision.ranking]
        conversation.remember(message, decision.reason, standings)
        conversation.last_jobs = decision.query.jobs
        self.expect_invocation(decision.query.texts)
        if not is_remark:
            conversation.correctable = decision.skill or "", conversation.pending_terms
            conversation.corrected = []
        if decision.skill:
            conversation.last_pick = conversation.correctable
