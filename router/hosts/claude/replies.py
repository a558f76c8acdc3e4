"""What the hook says to Claude Code."""

from router.text import printable

# The host replaces a longer note with a file and a preview. It counts UTF-16 units.
LONGEST_NOTE = 9_900
_EVENT = '"hookEventName": "UserPromptSubmit"'


class Reply:
    def __init__(self, notice: str = "", note: str = "", answer: str = "") -> None:
        """A line for the user and a note for the model; or an answer that is shown in place of a model call."""
        self.notices = [notice] if notice else []
        self.note = note
        self.answer = answer
        self.outcome = ("none", "")  # For `sm stats`: the action, and the skill that was named.

    def as_json(self) -> str:
        if not self.notices and not self.answer:
            return ""
        # The json package's own string encoder. The package itself imports re, and takes the hook's whole budget.
        from _json import encode_basestring_ascii as quoted

        shown = quoted(printable("\n".join(filter(None, [self.answer, *self.notices]))))
        if self.answer:
            output = f'{{{_EVENT}, "suppressOriginalPrompt": true}}'
            return f'{{"decision": "block", "reason": {shown}, "hookSpecificOutput": {output}}}\n'
        context = f', "additionalContext": {quoted(f"[skill-matcher] {self.note}")}' if self.note else ""
        return f'{{"systemMessage": {shown}, "hookSpecificOutput": {{{_EVENT}{context}}}}}\n'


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
