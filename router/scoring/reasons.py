"""Why a skill was named or not. Logic goes by the codes, and all their wording is here."""

_REASONS = {
    # The never-activate rules.
    "host_traffic": "the host sent this message",
    "slash_command": "the message is a slash command",
    "chat": "the message is casual chat",
    "no_request": "the message asks for nothing",
    "picks_a_skill": "the message names the skill that it wants",
    "names_a_skill": "the message names the skill {skill} itself",
    "yes_no_question": "the message is a yes/no question",
    "too_short": "the message is under six words and holds no task",
    "only_an_answer": "the message is only an answer or a status",
    # What the best score leads to.
    "no_candidate": "no skill shares a word or a job with the request",
    "building": "the index is still being built",
    "too_low": "the best skill, {skill}, scores {score}, which is under 5",
    "manual_only": "{skill} scores {score} but is manual-only: the model cannot invoke it",
    "unattended": "{skill} scores {score}, and an unattended run needs 7",
    "acts_outward": "{skill} scores {score}, and a skill that acts on the outside world needs 7",
    "hint": "{skill} scores {score}, which is 5 or more but under 7",
    "use": "{skill} scores {score}, which is 7 or more",
    "best_is_barred": "{skill} {barrier}; of the rest, {rest}",
    # The rules that people wrote.
    "ruled": "{skill} scores {score} by {rule}",
    "rule_word": "the rule in {place} (a word in the message)",
    "rule_pattern": "the rule in {place} (a pattern in the message)",
    "rule_named_file": "the rule in {place} (a file named in the message)",
    "rule_recent_file": "the rule in {place} (a file touched recently)",
    "rule_is_barred": "{reason}; the rule in {place} asks for {skill}, which {barrier}",
    "also_barred": "{reason}; {skill} {barrier}",
    "and": "{reason}; {other}",
    # In a conversation.
    "loaded": "{reason}, but it is already loaded",
    "paused": "routing is paused in this conversation; /sm on resumes it",
    "called": "/skill called {skill}",
    "forced": "/sm forced the best match, {skill}",
    "forced_barred": "the best match, {skill} {barrier}",
    "forced_manual_only": "/sm chose {skill}, which is manual-only",
    "forced_nothing": "/sm found no skill that shares a word or a job with it",
}
# Each completes "NAME ...", and may have a remedy.
_BARRIERS = {
    "muted": ("is muted", "/sm unmute {skill} undoes that"),
    "muted_by_team": ("is muted in this project", "/sm unmute --project {skill} undoes that"),
    "ruled_out": ("is silenced by the rule in {place}", ""),
    "unreadable": ("cannot be read: {cause}", ""),
    "manual_only": ("is manual-only: the model cannot invoke it", ""),
    "host_setting": ("{cause}", ""),
    "awaits_paths": ("is not loaded until a file that matches its `paths:` is read", ""),
    "not_loaded": ("is not among the skills that Claude Code loaded in this conversation", ""),
    "no_skill_tool": ("cannot be invoked: this conversation has no Skill tool", ""),
}


class Reason:
    def __init__(self, code: str, **facts: object) -> None:
        self.code = code
        self._facts = facts

    def __str__(self) -> str:
        return _REASONS[self.code].format(**self._facts)


class Barrier:
    """Why one skill may not be named, whatever the message."""

    def __init__(self, code: str, **facts: object) -> None:
        self.code = code
        self.text, self.remedy = (wording.format(**facts) for wording in _BARRIERS[code])

    def __str__(self) -> str:
        return f"{self.text}; {self.remedy}" if self.remedy else self.text
