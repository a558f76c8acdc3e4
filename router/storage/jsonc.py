"""JSON that people write: it may have comments, as Gemini CLI's settings may, and an edit keeps its layout."""

import json
import re
from collections.abc import Iterator
from typing import Any

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)
_GAP = re.compile(r"[\s:]*")
_SPACE = " \t\r\n"
_DROPPED = object()


def without_comments(text: str) -> str:
    """Comments become spaces, so that positions and line numbers hold."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)


def edited(text: str, wanted: object) -> str:
    """Valid JSON, changed only where its value differs. Removing what was added gives the same text back."""
    plain = without_comments(text)
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    return text[:start] + _rewritten(text[start:end], wanted, "\r\n" if "\r\n" in text else "\n") + text[end:]


def _rewritten(source: str, wanted: Any, margin: str) -> str:
    """`margin` is the line break and the indent of the line that the value starts on."""
    old = json.loads(without_comments(source))
    if old == wanted:
        return source
    if type(old) is not type(wanted) or not isinstance(old, dict | list):
        return _written(wanted, margin)
    members, tail = _members(source)
    if isinstance(old, dict):
        fates = [
            wanted.get(json.loads(without_comments(label).rstrip(_SPACE + ":")), _DROPPED)
            for _, label, _, _ in members
        ]
        added = [(f"{_written(key, '')}: ", value) for key, value in wanted.items() if key not in old]
    else:
        waiting = list(wanted)
        fates = list(_fates_of_items(old, waiting))
        added = [("", value) for value in waiting]
    kept, comments, inner = [], "", f"{margin}  "
    for (lead, label, value, trail), fate in zip(members, fates, strict=True):
        if own_line := re.search(r"\r?\n[ \t]*\Z", lead):
            inner = own_line[0]
        if fate is _DROPPED:
            comments = _joined(_joined(comments, lead).rstrip(_SPACE), trail).rstrip(_SPACE)
        else:
            kept.append(_joined(comments, lead) + label + _rewritten(value, fate, inner) + trail)
            comments = ""
    for label, value in added:  # After any comment on the last member, which stays on its line.
        closing = tail.rstrip(_SPACE)
        kept.append(_joined(comments, closing + inner) + label + _written(value, inner))
        comments, tail = "", tail[len(closing) :] or ("" if members or closing else margin)
    inside = ",".join(kept) + _joined(comments, tail)
    return source[0] + (inside if inside.strip() else "") + source[-1]


def _members(source: str) -> tuple[list[tuple[str, str, str, str]], str]:
    """For each: what leads up to it, its key and colon, its value, and what precedes its comma. Then the rest."""
    plain, decoder, members, at = without_comments(source), json.JSONDecoder(), [], 1

    def past_gap(position: int) -> int:
        return next(_GAP.finditer(plain, position)).end()

    while (start := past_gap(at)) < len(plain) - 1:
        value = past_gap(decoder.raw_decode(plain, start)[1]) if plain[0] == "{" else start
        end = decoder.raw_decode(plain, value)[1]
        has_comma = plain[comma := past_gap(end)] == ","
        members.append((source[at:start], source[start:value], source[value:end], source[end:comma] * has_comma))
        at = comma + 1 if has_comma else end
    return members, source[at:-1]


def _fates_of_items(old: list[object], waiting: list[object]) -> Iterator[object]:
    """What each item becomes. Those still waiting afterwards are new."""
    for at, item in enumerate(old):
        stays = waiting[:1] == [item] or len(waiting) >= len(old) - at
        yield waiting.pop(0) if stays else _DROPPED


def _joined(comments: str, following: str) -> str:
    """A // comment that has lost its line break must not swallow what follows."""
    is_open = without_comments(f"{comments}.").endswith(" ")
    return comments + "\n" * (is_open and not following.startswith(("\r", "\n"))) + following


def _written(value: object, margin: str) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False).replace("\n", margin)
