"""Separates what a person wrote from the logs, code, diffs and quotations pasted around it."""

# The hook's own notices, which would otherwise name their skill again when pasted back.
NOTICE_MARKS = ("[skill-matcher]", "Using skill: ", " — invoking", "UserPromptSubmit says")
# A request stands at one end of a long unmarked paste, so the middle is not read.
LONGEST_UNMARKED = 12_000
_ADDED_BY_THE_HOST = ("system-reminder", "ide_selection", "ide_opened_file")
_PASTE_STARTS = (
    *("> ", ">>> ", "$ ", "@@ ", "+++ ", "--- ", "diff --git", "//", "/*", "#!", "#include", "{", "}", "<"),
    *("Traceback (most", 'File "', "Caused by:", "npm ERR", "npm WARN", "⎿", "●", "│", "|"),
)
_CODE_STARTS = ("def ", "class ", "function ", "const ", "let ", "var ", "return ", "if ", "for ", "at ")
_LOG_LEVELS = frozenset(("TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "FAIL", "FAILED"))
_SYMBOLS = str.maketrans("", "", "{}[]()<>=;|\\_$&*+#")


def split_pastes(message: str) -> tuple[list[str], list[str]]:
    """The lines that were written, and the text that was pasted."""
    pasted: list[str] = []
    for tag in _ADDED_BY_THE_HOST:
        message = _cut_spans(message, tag, pasted)
    wrapped: list[str] = []
    message = _cut_spans(message, "pasted_content", wrapped)
    if message.strip():
        pasted += wrapped
    else:
        message = "\n".join(wrapped)  # A request that was dictated, or written elsewhere, arrives as a paste.
    for fence in ("```", "~~~"):
        pieces = message.split(fence)
        pasted += pieces[1::2]
        message = "\n".join(pieces[::2])
    message = message.strip()
    lines = message[:LONGEST_UNMARKED].splitlines()
    if len(message) > LONGEST_UNMARKED:
        head, tail = message[: LONGEST_UNMARKED // 2].splitlines(), message[-LONGEST_UNMARKED // 2 :].splitlines()
        lines = (head[:-1] or head) + (tail[1:] or tail)  # Less the two lines that the cut runs through.
    written = []
    in_diff = False
    for line in lines:
        in_diff = line.startswith("@@ ") or (in_diff and line[:1] in ("", " ", "+", "-", "\\"))
        if any(mark in line for mark in NOTICE_MARKS):
            continue
        if in_diff or (len(lines) > 1 and _looks_pasted(line)):
            pasted.append(line)
        elif line.strip():
            written.append(line)
    return written, pasted


def _cut_spans(message: str, tag: str, cut: list[str]) -> str:
    kept, *spans = message.split(f"<{tag}")
    outside = [kept]
    for span in spans:
        inside, _, after = span.partition(f"</{tag}")
        cut.append(inside.partition(">")[2])
        outside.append(after.partition(">")[2])
    return "\n".join(outside)


def _looks_pasted(line: str) -> bool:
    text = line.strip()
    if not text:
        return False
    first, *others = text.split(None, 4)
    if first in ("-", "*", "•") or first.rstrip(".)").isdigit():
        return False  # An item of a list, however it is indented.
    return (
        line.startswith(("    ", "\t"))
        or text.startswith(_PASTE_STARTS)
        or text.endswith(("{", "}", ");", "];"))
        or (text.startswith(_CODE_STARTS) and ("=" in text or "(" in text) and text[-1] in ":;)")
        or first.endswith(("Error:", "Exception:", "error:", "Warning:", "warning:"))
        or (first.lstrip("[")[:2].isdigit() and (first.count(":") > 1 or first.count("-") > 1))
        or any(word.strip("[]:") in _LOG_LEVELS for word in (first, *others[:3]))
        or len(text.translate(_SYMBOLS)) < 0.85 * len(text)
    )
