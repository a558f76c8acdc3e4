"""What the hook says to Claude Code."""

from router.text import json_string, printable

# The host replaces a longer note with a file and a preview. It counts UTF-16 units.
LONGEST_NOTE = 9_900


class Reply:
    def __init__(self, notice: str = "", note: str = "", answer: str = "", event: str = "UserPromptSubmit") -> None:
        """A line for the user and a note for the model; or an answer that is shown in place of a model call."""
        self.notices = [notice] if notice else []
        self.note = note
        self._event = f'"hookEventName": "{event}"'
        self.answer = answer
        self.outcome = ("none", "")  # For `sm stats`: the action, and the skill that was named.

    def as_json(self) -> str:
        if not self.notices and not self.answer and not self.note:
            return ""
        shown = json_string(printable("\n".join(filter(None, [self.answer, *self.notices]))))
        if self.answer:
            output = f'{{{self._event}, "suppressOriginalPrompt": true}}'
            return f'{{"decision": "block", "reason": {shown}, "hookSpecificOutput": {output}}}\n'
        context = f', "additionalContext": {json_string(f"[skill-matcher] {self.note}")}' if self.note else ""
        notice = f'"systemMessage": {shown}, ' if self.notices else ""
        return f'{{{notice}"hookSpecificOutput": {{{self._event}{context}}}}}\n'


def fits_in_a_note(note: str) -> bool:
    return len(note.encode("utf-16", "replace")) <= 2 * LONGEST_NOTE


def quoted_name(name: str) -> str:
    """A skill's name as one quoted string, whatever it holds."""
    return '"{}"'.format(name.replace("\\", "\\\\").replace('"', '\\"'))


def invoke_note(name: str) -> str:
    return (
        f"This message matches the skill named {quoted_name(name)}. "
        "Invoke it with the Skill tool, then go on with the request."
    )
