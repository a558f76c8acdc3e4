"""`/sm mute` and `/sm unmute`, and how they are taken back."""

from dataclasses import asdict, dataclass

from router.errors import UserError
from router.hook.turn import Turn
from router.learning.mutes import apply_mutes, change_mutes, mute_lines, shown_mute


@dataclass
class Muting:
    """What one control changed. A conversation's record holds it as a dict."""

    added: list[str]
    removed: list[str]
    project: str  # Empty for the user's own list.


def set_muted(turn: Turn, names: list[str], muted: bool, in_project: bool) -> str:
    if not names:
        lines = mute_lines(turn.history.muted, turn.library.view.team_muted, turn.library.names())
        return "\n".join([*lines, f"Name the skills: /sm {'mute' if muted else 'unmute'} NAME..."])
    change = change_mutes(turn.host, turn.library, names, muted, in_project)
    if change.added or change.removed:
        muting = Muting(change.added, change.removed, turn.host.root if in_project else "")
        turn.conversation.corrections.add_change("muting", asdict(muting))
    return "\n".join(change.lines)


def undo_muting(turn: Turn, muting: Muting) -> str:
    if muting.project not in ("", turn.host.root):
        raise UserError(f"The last change was to the mutes of {muting.project}, and can be undone only there.")
    in_project = bool(muting.project)
    apply_mutes(turn.host, turn.library.names(), add=muting.removed, remove=muting.added, project=in_project)
    verb = "mute" if muting.added else "unmute"
    where = " in this project" if in_project else ""
    return f"Undid the {verb} of {', '.join(map(shown_mute, muting.added or muting.removed))}{where}."
