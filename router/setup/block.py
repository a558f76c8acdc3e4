"""The marked block in CLAUDE.md or its like, with the on/off flag. Files are edited as bytes, and keep theirs."""

import os

from router.errors import UserError
from router.hosts import AGENTS, agent_named
from router.hosts.agent import Agent
from router.storage.files import check_writable, read_or_empty, write_atomically

START, END = b"<!-- skill-matcher:start -->", b"<!-- skill-matcher:end -->"
_KEY = b"skill-matcher routing:"
_OFF = (b"off", b"false", b"no", b"disabled", b"0")
_ADVICE = (
    b"When a `[skill-matcher]` note names a skill, invoke it if it does the job being asked for. If it does not,",
    b"go on without it and do not mention the note. Silence from the router never forbids a skill.",
)
# Blocks in users' files hold this until they are next written. It overrules the note's way out.
_OUTDATED_ADVICE = (
    b"When a `[skill-matcher]` note names a skill, invoke that skill. Otherwise work as usual:",
    b"silence from the router never forbids a skill.",
)


def has_block(path: str) -> bool:
    return os.access(path, os.R_OK) and bool(_marks(read_or_empty(path), START))


def is_outdated(path: str) -> bool:
    return _OUTDATED_ADVICE[0] in read_or_empty(path).splitlines()


def _memory_files(host: Agent) -> list[str]:
    """The nearest first, and the user's last."""
    return [f"{folder}/{host.memory_file}" for folder in (*host.project_folders, host.config)]


def blocks(host: Agent) -> list[str]:
    return list(filter(has_block, _memory_files(host)))


def _flag_files(host: Agent) -> list[str]:
    """Those with the block or, if none has it, the user's."""
    return blocks(host) or _memory_files(host)[-1:]


def file_in_force(host: Agent) -> str:
    """The file whose block says off, else the outermost with a block, else the user's."""
    return min(reversed(_flag_files(host)), key=is_on_in)


def is_on(host: Agent) -> bool:
    """Off in any block wins, so that `sm off` also holds in a project that has its own."""
    return all(map(is_on_in, _memory_files(host)))


def is_on_in(path: str) -> bool:
    return not os.access(path, os.R_OK) or _says_on(read_or_empty(path))


def switch(host: Agent, on: bool) -> list[str]:
    """In this host, and in every other that has the block. Returns the files that hold the flag."""
    others = [blocks(agent_named(name, host.project)) for name in AGENTS if name != host.name]
    # The outermost block is enough for off, and a project's file is often under version control.
    paths = [path for own in (_flag_files(host), *others) for path in (own if on else own[-1:])]
    changes = {path: content for path in paths if (content := with_block(path, on)) != read_or_empty(path)}
    check_writable(list(changes))
    for path, content in changes.items():
        write_atomically(path, content)
    return paths


def with_block(path: str, on: bool) -> bytes:
    """The file's content with the block in it."""
    content = read_or_empty(path)
    before, inside, after = _split(path, content)
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    flag = _KEY + (b" on" if on else b" off")
    if inside is None:
        return content + (newline if content else b"") + newline.join([START, flag, *_ADVICE, END, b""])
    # Whatever else the user wrote inside the block stays.
    return before + newline.join([START, flag, *_without_flag(inside), END]) + after


def _without_flag(inside: bytes) -> list[bytes]:
    """The block's other lines, with the advice brought up to date."""
    current = dict(zip(_OUTDATED_ADVICE, _ADVICE, strict=True))
    return [current.get(line, line) for line in inside.strip(b"\r\n").splitlines() if _KEY not in line.lower()]


def without_block(path: str) -> bytes:
    before, inside, after = _split(path, read_or_empty(path))
    if inside is None:
        return before
    if own := [line for line in _without_flag(inside) if line.strip() and line not in _ADVICE]:
        return before + (b"\r\n" if b"\r\n" in inside else b"\n").join(own) + after
    after = after.removeprefix(b"\r").removeprefix(b"\n")
    return before + after if after else before.removesuffix(b"\n").removesuffix(b"\r")


def _marks(content: bytes, mark: bytes) -> list[int]:
    """Where a mark stands as a line of its own; prose that only mentions it is no block."""
    found, offset = [], 0
    for line in content.splitlines(keepends=True) if mark in content else ():
        if line.removeprefix(b"\xef\xbb\xbf").strip() == mark:
            found.append(offset + line.index(mark))
        offset += len(line)
    return found


def _says_on(content: bytes) -> bool:
    starts = _marks(content, START)
    block = content[starts[0] :].partition(END)[0].lower() if starts else b""
    value = block.partition(_KEY[:-1])[2].partition(b"\n")[0]
    words = bytes(code if chr(code).isascii() and chr(code).isalnum() else 32 for code in value).split()
    return not words or words[0] not in _OFF


def _split(path: str, content: bytes) -> tuple[bytes, bytes | None, bytes]:
    if b"\0" in content:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again; it was left as it was.")
    starts, ends = _marks(content, START), _marks(content, END)
    if not starts and not ends:
        return content, None, b""
    if len(starts) != 1 or len(ends) != 1 or ends < starts:
        raise UserError(
            f"{path} must have one {START.decode()} line followed by one {END.decode()} line. "
            "Mend or delete the block; the file was left as it was."
        )
    return content[: starts[0]], content[starts[0] + len(START) : ends[0]], content[ends[0] + len(END) :]
