"""A conversation brought up to date, with the library as the host sees it."""

import time

from router.hosts.claude.availability import ClaudeGate
from router.hosts.claude.fileless import add_fileless
from router.hosts.claude.places import Places
from router.hosts.claude.transcript import catch_up, recent_messages
from router.index.cache import open_without_waiting
from router.index.library import Library
from router.scoring.decision import Decision
from router.scoring.query import Context
from router.session.conversation import Conversation
from router.session.history import moment, record_uses


def as_the_host_sees(library: Library, places: Places, conversation: Conversation) -> Library:
    add_fileless(library, conversation)
    library.gate = ClaudeGate(library, places, conversation)
    return library


class Turn:
    def __init__(self, places: Places, conversation: Conversation, transcript: str) -> None:
        self.places = places
        self.conversation = conversation
        invoked = catch_up(conversation, transcript)
        self.library = as_the_host_sees(open_without_waiting(places), places, conversation)
        self.messages = recent_messages(conversation, transcript)
        self._record(invoked)

    def context(self, before: int | None = None) -> Context:
        return Context([path for _, path in self.conversation.files], self.messages[:before])

    def note_invocation(self, name: str) -> None:
        self.conversation.loaded.append(name)
        self._record({name: ""})

    def _record(self, invoked: dict[str, str]) -> None:
        """Takes names as they were given, perhaps aliases or no skill at all, each with its time."""
        found = ((self.library.find(name), at) for name, at in invoked.items())
        if uses := {profile.name: at or moment(time.time()) for profile, at in found if profile}:
            record_uses(uses)

    def is_loaded(self, name: str) -> bool:
        """Whether the model already has this skill, under any of its names or as a copy."""
        profile = self.library.find(name)
        loaded = filter(None, map(self.library.find, self.conversation.loaded))
        return profile is not None and any(other.name == name or other.is_twin_of(profile) for other in loaded)

    def remember(self, message: str, decision: Decision) -> None:
        standings = [(candidate.name, candidate.score, candidate.points) for candidate in decision.ranking]
        self.conversation.remember(message, decision.reason, standings)
        if decision.skill and decision.skill not in self.conversation.loaded:
            self.conversation.loaded.append(decision.skill)
