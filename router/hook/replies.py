"""What the hook says to a host."""

from router.hosts.host import Agent
from router.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from router.scoring.decision import Decision

_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in range(32)}


class Reply:
    def __init__(self, notice: str = "", note: str = "", answer: str = "") -> None:
        """A line for the user and a note for the model; or an answer that is shown in place of a model call."""
        self.notices = [notice] if notice else []
        self.note = note
        self.answer = answer
        self.decision: Decision | None = None  # Kept whole, since freeing it can wait until the reply is sent.
        self.later_work: list[Callable[[], None]] = []

    @property
    def outcome(self) -> tuple[str, str]:
        """For `sm stats`: the action, and the skill that was named."""
        return (self.decision.action, self.decision.skill or "") if self.decision else ("none", "")

    def as_json(self, host: Agent, event: str) -> str:
        """Codex ignores the whole reply if it has a key that Codex does not know."""
        shown = printable(host.spelled("\n".join(filter(None, [self.answer, *self.notices]))))
        fields: dict[str, object] = {}
        specific: dict[str, object] = {}
        if self.answer:
            fields = {"decision": "block", "reason": shown}
            if host.hides_blocked_prompt:
                specific = {"suppressOriginalPrompt": True}
        else:
            if shown:
                fields = {"systemMessage": shown}
            if self.note:
                specific = {"additionalContext": f"[skill-matcher] {self.note}"}
        if specific:
            fields["hookSpecificOutput"] = {"hookEventName": event, **specific}
        return f"{_to_json(fields)}\n" if fields else ""


def _to_json(value: object) -> str:
    """Importing json for this would make every routed message a quarter slower."""
    if isinstance(value, dict):
        return "{" + ", ".join([f'"{key}": {_to_json(inner)}' for key, inner in value.items()]) + "}"
    if value is True:
        return "true"
    escaped = str(value).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped if escaped.isprintable() else escaped.translate(_JSON_ESCAPES)}"'
