"""What the hook says to a host."""

from router.hosts.agent import Agent
from router.text import json_string, printable


class Reply:
    def __init__(self, notice: str = "", note: str = "", answer: str = "") -> None:
        """A line for the user and a note for the model; or an answer that is shown in place of a model call."""
        self.notices = [notice] if notice else []
        self.note = note
        self.answer = answer
        self.outcome = ("none", "")  # For `sm stats`: the action, and the skill that was named.

    def as_json(self, host: Agent, event: str) -> str:
        """Codex ignores the whole reply if it has a key that Codex does not know."""
        shown = printable(host.spelled("\n".join(filter(None, [self.answer, *self.notices]))))
        fields, specific = [], [f'"hookEventName": {json_string(event)}']
        if self.answer:
            fields.append(f'"decision": "block", "reason": {json_string(shown)}')
            specific += ['"suppressOriginalPrompt": true'] * host.hides_blocked_prompt
        else:
            fields += [f'"systemMessage": {json_string(shown)}'] if shown else []
            specific += [f'"additionalContext": {json_string(f"[skill-matcher] {self.note}")}'] if self.note else []
        if len(specific) > 1:
            fields.append(f'"hookSpecificOutput": {{{", ".join(specific)}}}')
        return f"{{{', '.join(fields)}}}\n" if fields else ""
