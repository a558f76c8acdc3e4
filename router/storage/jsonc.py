"""JSON that people write: it may have comments, as Gemini CLI's settings may, and an edit keeps its layout."""

import json
import re
from typing import Any, NamedTuple

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)
_GAP = re.compile(r"[\s:]*")
_LAST_INDENT = re.compile(r"\r?\n[ \t]*\Z")
_SPACE = " \t\r\n"
_DROPPED = object()


class Emptied(NamedTuple):
    """In the value given to `edited`: an empty object or list, with this white space between its brackets."""

    value: object
    space: str


class _Member(NamedTuple):
    """The text of one entry of an object or a list."""

    lead: str  # White space and comments before it.
    label: str  # Its key and colon.
    value: str
    trail: str  # What precedes its comma.

    @property
    def key(self) -> str:
        key: str = json.loads(without_comments(self.label).rstrip(_SPACE + ":"))
        return key


def without_comments(text: str) -> str:
    """Comments become spaces, so that positions and line numbers hold."""
    return _STRING_OR_COMMENT.sub(_blanked, text)


def edited(text: str, wanted: object) -> str:
    """Valid JSON, changed only where its value differs. Removing what was added gives the same text back."""
    start, end = _span(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    return text[:start] + _rewritten(text[start:end], wanted, newline) + text[end:]


def inner_space(text: str, keys: list[str]) -> str:
    """What is between the brackets of the object or list under these keys, if that is only white space."""
    start, end = _span(text)
    source = text[start:end]
    for key in keys:
        source = {member.key: member.value for member in _members(source)[0]}[key]
    inside = source[1:-1]
    return "" if inside.strip() else inside


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0]


def _span(text: str) -> tuple[int, int]:
    plain = without_comments(text)
    return len(plain) - len(plain.lstrip()), len(plain.rstrip())


def _rewritten(source: str, wanted: Any, margin: str) -> str:
    """`margin` is the line break and the indent of the line that the value starts on."""
    if isinstance(wanted, Emptied):
        emptied = _rewritten(source, wanted.value, margin)
        has_comment = bool(emptied[1:-1].strip())
        return emptied if has_comment else emptied[0] + wanted.space + emptied[-1]
    old = json.loads(without_comments(source))
    if old == wanted:
        return source
    if type(old) is not type(wanted) or not isinstance(old, dict | list):
        return _written(wanted, margin)
    return source[0] + _rewritten_members(source, old, wanted, margin) + source[-1]


def _rewritten_members(source: str, old: Any, wanted: Any, margin: str) -> str:
    members, tail = _members(source)
    fates, added = _fates_in_object(members, wanted) if isinstance(old, dict) else _fates_in_list(old, wanted)
    kept = []
    comments = ""  # Those of dropped members, which pass to whatever follows.
    indent = f"{margin}  "
    for member, fate in zip(members, fates, strict=True):
        if own_line := _LAST_INDENT.search(member.lead):
            indent = own_line[0]
        lead = _joined(comments, member.lead)
        if fate is _DROPPED:
            comments = _joined(lead.rstrip(_SPACE), member.trail).rstrip(_SPACE)
        else:
            kept.append(lead + member.label + _rewritten(member.value, fate, indent) + member.trail)
            comments = ""
    for label, value in added:  # After any comment on the last member, which stays on its line.
        last_comment = tail.rstrip(_SPACE)
        kept.append(_joined(comments, last_comment + indent) + label + _written(value, indent))
        comments = ""
        tail = tail.removeprefix(last_comment)
        if not (tail or members or last_comment):
            tail = margin
    inside = ",".join(kept) + _joined(comments, tail)
    return inside if inside.strip() else ""


def _members(source: str) -> tuple[list[_Member], str]:
    """Those of an object or a list, and what follows the last."""
    plain = without_comments(source)
    decoder = json.JSONDecoder()
    members = []

    def past_gap(position: int) -> int:
        return next(_GAP.finditer(plain, position)).end()

    at = 1
    while (start := past_gap(at)) < len(plain) - 1:
        value = past_gap(decoder.raw_decode(plain, start)[1]) if plain[0] == "{" else start
        end = decoder.raw_decode(plain, value)[1]
        comma = past_gap(end)
        has_comma = plain[comma] == ","
        trail = source[end:comma] if has_comma else ""
        members.append(_Member(source[at:start], source[start:value], source[value:end], trail))
        at = comma + 1 if has_comma else end
    return members, source[at:-1]


def _fates_in_object(members: list[_Member], wanted: dict[str, Any]) -> tuple[list[Any], list[tuple[str, Any]]]:
    """What each member becomes, and the label and value of each new one."""
    in_force = {member.key: member for member in members}
    fates = []
    for member in members:
        if member.key in wanted and in_force[member.key] is not member:  # A repeated key: only the last counts.
            fates.append(json.loads(without_comments(member.value)))
        else:
            fates.append(wanted.get(member.key, _DROPPED))
    return fates, [(f"{_written(key, '')}: ", value) for key, value in wanted.items() if key not in in_force]


def _fates_in_list(old: list[Any], wanted: list[Any]) -> tuple[list[Any], list[tuple[str, Any]]]:
    waiting = list(wanted)
    fates = []
    for at, item in enumerate(old):
        stays = waiting[:1] == [item] or len(waiting) >= len(old) - at
        fates.append(waiting.pop(0) if stays else _DROPPED)
    return fates, [("", value) for value in waiting]


def _joined(comments: str, following: str) -> str:
    """A // comment that has lost its line break must not swallow what follows."""
    is_open = without_comments(f"{comments}.").endswith(" ")
    if is_open and not following.startswith(("\r", "\n")):
        return f"{comments}\n{following}"
    return comments + following


def _written(value: object, margin: str) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False).replace("\n", margin)
