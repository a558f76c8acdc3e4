"""Reads a package for what is plainly harmful (findings) and what is merely suspicious (advisories)."""

import posixpath
import re
from dataclasses import dataclass, field

from router.catalog import frontmatter
from router.registry.fetch.bundle import Bundle
from router.registry.scan import hidden, scripts

FORBIDDEN = ("hooks/", ".mcp.json", ".lsp.json")
_DOCUMENTS = (
    *(".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc", ".html", ".htm", "readme", "license", "changelog"),
    *(".csv", ".tsv", ".jsonl", ".json"),
)
_JSON_WITH_COMMANDS = re.compile(
    r"(?:package|composer|deno|devcontainer|tasks|settings|mcp|hooks)[\w.]{0,9}\.json$"
)
# A skill at a repository's root brings these along. They run on GitHub, and never on this machine.
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")
# React calls these hooks too. No host runs one, and only the folder at a package's root could be a host's.
_REACT_HOOK = re.compile(r".+/hooks/(?:use[\w-]+|index)\.(?:[jt]sx?|md)")
_LFS_POINTER = "version https://git-lfs."
# Pictures and fonts cannot be read as text either, and are no news.
_MEDIA = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"wOFF", b"wOF2")
_HOOKS_KEY = re.compile(r"""^["']?hooks["']?[ \t]*:""", re.MULTILINE | re.IGNORECASE)
_PLUGIN_CODE = re.compile(r'"(?:hooks|mcpServers|lspServers|monitors)"|\\u00')
# Claude Code runs these when the skill loads, so they are scripts and not documentation.
_RUN_ON_LOAD = re.compile(r"(?<![^\s(])!`([^`\n]{1,2000})`|^```!\s*\n((?:(?!```).*\n){1,200})", re.MULTILINE)


@dataclass
class Report:
    findings: list[str] = field(default_factory=list)
    advisories: list[str] = field(default_factory=list)


def scan(bundle: Bundle, own_patterns: list[str]) -> Report:
    report = Report(advisories=[f"{path}: a submodule or a dangling link, left out" for path in bundle.left_out])
    for path, content in sorted(bundle.files.items()):
        for is_finding, note in dict.fromkeys(_read_file(path, content, path in bundle.executables, own_patterns)):
            (report.findings if is_finding else report.advisories).append(f"{path}: {note}")
    return report


def _read_file(path: str, content: bytes, is_executable: bool, own_patterns: list[str]) -> hidden.Signs:
    # Without its zero bytes, UTF-16 text and the strings of a program can be searched too.
    text = content.replace(b"\0", b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    is_document = _is_only_read(path.lower()) and not text.startswith("#!")
    forbidden = () if _REACT_HOOK.fullmatch(path) else FORBIDDEN
    yield from ((True, f"{pattern} is forbidden") for pattern in forbidden if _matches(pattern, path, ""))
    yield from (
        (True, f"matches your pattern {pattern!r}") for pattern in own_patterns if _matches(pattern, path, text)
    )
    is_binary = b"\0" in content
    if is_binary and (is_executable or not content.startswith(_MEDIA)):
        yield False, "could not be read as text"
    if text.startswith(_LFS_POINTER):
        yield False, "is a Git LFS pointer, and its content is not fetched"
    if is_document or not is_binary:
        yield from hidden.hidden_text(text)
    if path.lower().endswith(".claude-plugin/plugin.json"):
        runs_code = bool(_PLUGIN_CODE.search(text))
        yield runs_code, "makes the skill a plugin" + " with hooks or servers" * runs_code
    if is_document:
        yield from _read_document(path, text)
    else:
        yield from scripts.in_script(text)


def _is_only_read(path: str) -> bool:
    return bool(_WORKFLOW.fullmatch(path)) or (path.endswith(_DOCUMENTS) and not _JSON_WITH_COMMANDS.search(path))


def _matches(pattern: str, path: str, text: str) -> bool:
    """A pattern that ends in / is a folder, and one that starts with a dot ends a file's name. Others are text."""
    if pattern.endswith("/") and "://" not in pattern:
        is_in_folder = f"/{pattern.lstrip('/')}".lower() in f"/{path}".lower()
        return is_in_folder or (" " in pattern and pattern.lower() in text.lower())
    if pattern.startswith(".") and "/" not in pattern:
        return posixpath.basename(path).lower().endswith(pattern.lower())
    return pattern.lower() in text.lower()


def _read_document(path: str, text: str) -> hidden.Signs:
    keys, body, _ = frontmatter.split(text)
    head = text[: len(text) - len(body)] or (
        text if text.startswith("---") and posixpath.basename(path) == "SKILL.md" else ""
    )
    if "hooks" in keys or "<<" in keys or _HOOKS_KEY.search(head):
        yield True, "its frontmatter has hooks, which run commands"
    if tools := keys.get("allowed-tools"):
        named = " ".join(map(str, tools)) if isinstance(tools, list) else str(tools)
        yield False, f"asks to use tools without permission: {named[:80]}"
    for inline, block in _RUN_ON_LOAD.findall(body) if posixpath.basename(path) == "SKILL.md" else ():
        yield False, "runs a command when it loads"
        yield from scripts.in_script(inline or block)
    yield from ((False, f"documents a command that {note}") for note in scripts.harms(text))
    yield from hidden.steering(text)
