"""Which skills Claude Code will let the model invoke: its switches, and its listing in this conversation."""

import os

from router.hosts.claude.adapter import NOTICE_SECONDS, Claude
from router.hosts.claude.permissions import fits
from router.index.library import Library
from router.index.profile import Profile
from router.session.conversation import Conversation
from router.session.gate import PersonalGate
from router.text import timestamp


class ClaudeGate(PersonalGate):
    def __init__(self, library: Library, host: Claude, conversation: Conversation) -> None:
        super().__init__(library, host, host.root)
        self._host = host
        self._conversation = conversation

    def barrier(self, profile: Profile) -> str:
        name, origin = profile.name, profile.entry.origin
        if own := super().barrier(profile):
            return own
        if f"\n{name}\n" in self._conversation.listing:
            return ""
        if profile.paths and origin != "plugin" and not self._has_seen_its_files(profile):
            return "is not loaded until a file that matches its `paths:` is read"
        if self._conversation.listing and "unlisted" not in profile.traits and not self._is_new(profile):
            return "is not among the skills that Claude Code loaded in this conversation"
        return ""

    def _has_seen_its_files(self, profile: Profile) -> bool:
        """The listing knows. Without one, the files that the model has touched must say."""
        conversation, project = self._conversation, f"{self._host.project}/"
        touched = [path.removeprefix(project) for path in conversation.touched if path.startswith(project)]
        patterns = [pattern.replace("**/", "*") for pattern in profile.paths]
        return not conversation.listing and any(fits(path, pattern) for path in touched for pattern in patterns)

    def _is_new(self, profile: Profile) -> bool:
        """Whether the skill came, or was switched on, too recently for the listing to show it."""
        if not profile.entry.path:
            return False
        paths = self._host.settings_files()
        if profile.entry.origin != "plugin":  # The host watches which plugins are enabled, but not their files.
            # A folder that is moved or linked into place leaves its files' times as they were.
            paths += [profile.entry.path, os.path.dirname(profile.entry.path)]
        changed = max((os.lstat(path).st_ctime for path in paths if os.path.lexists(path)), default=0)
        conversation = self._conversation
        return (
            timestamp(changed) > conversation.listed_at
            and timestamp(changed + NOTICE_SECONDS) > conversation.turn_at
        )
