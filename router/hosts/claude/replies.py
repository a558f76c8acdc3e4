"""The two replies that the hook gives Claude Code."""

# The json package's own string encoder. The package itself imports re, a third of the hook's time.
from _json import encode_basestring_ascii as quoted

from router.text import printable

_EVENT = '"hookEventName": "UserPromptSubmit"'


def go_on(notice: str, note: str = "") -> str:
    """Lets the prompt through, with a line for the user and a note for the model."""
    context = f', "additionalContext": {quoted(f"[skill-matcher] {note}")}' if note else ""
    return f'{{"systemMessage": {quoted(printable(notice))}, "hookSpecificOutput": {{{_EVENT}{context}}}}}\n'


def answer_directly(text: str) -> str:
    """Shows the text in place of a model call."""
    output = f'{{{_EVENT}, "suppressOriginalPrompt": true}}'
    return f'{{"decision": "block", "reason": {quoted(printable(text))}, "hookSpecificOutput": {output}}}\n'


def quoted_name(name: str) -> str:
    """A skill's name as one quoted string, whatever it holds."""
    return '"{}"'.format(name.replace("\\", "\\\\").replace('"', '\\"'))


def invoke_note(name: str) -> str:
    return (
        f"This message matches the skill named {quoted_name(name)}. "
        "Invoke it with the Skill tool, then go on with the request."
    )
