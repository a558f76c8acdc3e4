"""Which skills Claude Code will let the model invoke: its switches, and its listing in this conversation."""

import os

from router.catalog.entry import MANUAL_ONLY, SWITCHED_OFF, Entry
from router.hosts.claude.places import NOTICE_SECONDS, Claude
from router.index.library import Library
from router.index.profile import Profile
from router.session.conversation import Conversation
from router.session.gate import PersonalGate
from router.session.history import moment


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
        return moment(changed) > conversation.listed_at and moment(changed + NOTICE_SECONDS) > conversation.turn_at


def barrier_in_settings(entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
    overridable = entry.origin != "plugin"
    is_kind_off = entry.origin in switches["origins_off"] and entry.name != "plugin-authoring"
    if is_kind_off or (overridable and entry.name in switches["off"]):
        return SWITCHED_OFF
    if overridable and entry.name in switches["manual"]:
        return MANUAL_ONLY
    rule = next((rule for rule in switches["denied"] if _denies(rule, entry, alias)), "")
    return f"is refused by the permission rule {rule}" if rule else ""


def _denies(rule: str, entry: Entry, alias: str) -> bool:
    if not rule.startswith("Skill(") or rule == "Skill(*)":
        return True  # The rule is against the tool itself.
    pattern = rule[len("Skill(") : -1].removeprefix("/")
    if pattern.startswith("skill:") and fits(entry.name, pattern.removeprefix("skill:")):
        return True  # A rule on the tool's input, which is the name in the router's note.
    names = [entry.name]
    if alias:
        names.append(alias)
        if entry.origin == "plugin":
            names.append(f"{entry.name.partition(':')[0]}:{alias}")
    if pattern.endswith((" *", ":*")):  # Any other star is a letter of the name.
        return any(name.startswith(pattern[:-2]) for name in names)
    return pattern in names


def fits(name: str, pattern: str) -> bool:
    """Whether the name matches, where * stands for any text. fnmatch would import re."""
    first, *others = pattern.split("*")
    if not others or not name.startswith(first):
        return name == pattern
    at = len(first)
    for part in others[:-1]:
        if (at := name.find(part, at)) < 0:
            return False
        at += len(part)
    return name.endswith(others[-1], at)
