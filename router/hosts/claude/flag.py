"""The marked block in CLAUDE.md, and the on/off flag inside it. Files are edited as bytes, and so keep theirs."""

import os

from router.errors import UserError
from router.home import write_atomically
from router.hosts.claude.places import Places

START, END = b"<!-- skill-matcher:start -->", b"<!-- skill-matcher:end -->"
_KEY = b"skill-matcher routing:"
_OFF = (b"off", b"false", b"no", b"disabled", b"0")
_ADVICE = (
    b"When a `[skill-matcher]` note names a skill, invoke that skill. Otherwise work as usual:",
    b"silence from the router never forbids a skill.",
)


def read(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()


def file_in_force(places: Places) -> str:
    """The nearest CLAUDE.md that has the block, else the user's."""
    paths = (f"{folder}/CLAUDE.md" for folder in places.project_folders)
    readable = (path for path in paths if os.access(path, os.R_OK))
    return next((path for path in readable if START in read(path)), f"{places.config}/CLAUDE.md")


def is_on(places: Places) -> bool:
    return _says_on(read(file_in_force(places)))


def switch(places: Places, on: bool) -> str:
    """Returns the file that holds the flag."""
    path = file_in_force(places)
    write_atomically(path, with_block(path, on))
    return path


def with_block(path: str, on: bool | None = None) -> bytes:
    """The file's content with the block in it. Given no flag, it keeps the one that is there."""
    content = read(path)
    before, inside, after = _split(path, content)
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    flag = _KEY + (b" on" if (_says_on(content) if on is None else on) else b" off")
    if inside is None:
        return content + (newline if content else b"") + newline.join([START, flag, *_ADVICE, END, b""])
    # Whatever else the user wrote inside the block stays.
    others = [line for line in inside.strip(b"\r\n").splitlines() if _KEY not in line.lower()]
    return before + newline.join([START, flag, *others, END]) + after


def without_block(path: str) -> bytes:
    before, inside, after = _split(path, read(path))
    if inside is None:
        return before
    after = after.removeprefix(b"\r").removeprefix(b"\n")
    return before + after if after else before.removesuffix(b"\n").removesuffix(b"\r")


def _says_on(content: bytes) -> bool:
    block = content.partition(START)[2].partition(END)[0].lower()
    value = block.partition(_KEY[:-1])[2].partition(b"\n")[0]
    return next(iter(value.translate(None, b":*`'\".").split()), b"") not in _OFF


def _split(path: str, content: bytes) -> tuple[bytes, bytes | None, bytes]:
    if b"\0" in content:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again; it was left as it was.")
    if START not in content and END not in content:
        return content, None, b""
    before, _, rest = content.partition(START)
    inside, found, after = rest.partition(END)
    if not found or content.count(START) > 1:
        raise UserError(
            f"{path} must have one {START.decode()} line followed by one {END.decode()} line. "
            "Mend or delete the block; the file was left as it was."
        )
    return before, inside, after
