"""Adds, changes and removes the marked block. Files are edited as bytes, and keep all of theirs."""

from router.errors import UserError
from router.hosts.block import END, KEY, OUTDATED_ADVICE, START, marks
from router.setup.edits import Edit, read_for_edit
from router.setup.record import Original, Record

_WHAT = "the on/off block"
_ADVICE = (
    b"When a `[skill-matcher]` note names a skill, invoke it if it does the job being asked for. If it does not,",
    b"go on without it and do not mention the note. Silence from the router never forbids a skill.",
)
_UPDATED_ADVICE = dict(zip(OUTDATED_ADVICE, _ADVICE, strict=True))


def write_block(path: str, on: bool) -> Edit:
    content = read_for_edit(path)
    before, inside, after = _split(path, content or b"")
    flag = KEY + (b": on" if on else b": off")
    if inside is not None:
        # Whatever else the user wrote inside the block stays.
        lines = [START, flag, *_other_lines(inside), END]
        return Edit(path, _WHAT, before + _newline_of(inside).join(lines) + after)
    newline = _newline_of(before)
    gap = newline if before else b""
    original = Original(existed=content is not None, lacked_final_newline=before[-1:] not in (b"", b"\n"))
    return Edit(path, _WHAT, before + gap + newline.join([START, flag, *_ADVICE, END, b""]), original=original)


def remove_block(path: str, record: Record) -> Edit:
    content = read_for_edit(path)
    before, inside, after = _split(path, content or b"")
    if inside is None:
        return Edit(path, _WHAT, content, is_removal=True)
    original = record.original_of(path)
    newline = _newline_of(inside)
    users_lines = [line for line in _other_lines(inside) if line.strip() and line not in _ADVICE]
    if users_lines:
        return Edit(path, _WHAT, before + newline.join(users_lines) + after, is_removal=True)
    after = after.removeprefix(b"\r").removeprefix(b"\n")
    without_gap = before.removesuffix(newline)
    if without_gap.endswith(b"\n") or (original.lacked_final_newline and not after):
        before = without_gap
    if before or after or original.existed:
        return Edit(path, _WHAT, before + after, is_removal=True)
    return Edit(path, _WHAT, None, is_removal=True)


def _newline_of(content: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in content else b"\n"


def _other_lines(inside: bytes) -> list[bytes]:
    """All but the flag, with the advice brought up to date."""
    lines = inside.strip(b"\r\n").splitlines()
    return [_UPDATED_ADVICE.get(line, line) for line in lines if KEY + b":" not in line.lower()]


def _split(path: str, content: bytes) -> tuple[bytes, bytes | None, bytes]:
    """What is before the block, between its marks (None if there is no block), and after it."""
    if b"\0" in content or content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again; it was left as it was.")
    starts = marks(content, START)
    ends = marks(content, END)
    if not starts and not ends:
        return content, None, b""
    if len(starts) != 1 or len(ends) != 1 or ends < starts:
        raise UserError(
            f"{path} must have one {START.decode()} line followed by one {END.decode()} line. "
            "Mend or delete the block; the file was left as it was."
        )
    return content[: starts[0]], content[starts[0] + len(START) : ends[0]], content[ends[0] + len(END) :]
