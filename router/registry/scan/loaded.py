"""What a host would run or grant by itself, once the package is in its skills folder."""

import posixpath
import re
from collections.abc import Iterable

from router.catalog import frontmatter
from router.registry.scan import harms
from router.registry.scan.excerpts import excerpt_of
from router.registry.scan.report import Report
from router.text import quoted

LONGEST_TOOL_LIST = 80
LONGEST_COMMANDS = 5_000
_MANIFEST = ".claude-plugin/plugin.json"
_FORBIDDEN = re.compile(r"hooks/|\.mcp\.json$|\.lsp\.json$")
_PLUGIN_CODE = re.compile(r'"(?:hooks|mcpServers|lspServers|monitors)"|\\u00')
# Claude Code runs these when the skill loads, so they are scripts and not documentation.
_RUN_ON_LOAD = re.compile(r"!(?<![^\s(]!)`([^`\n]{1,2000})`|!(?<=```!)\s*\n((?:(?!```).*\n){1,200})")


class Layout:
    """Where a host looks. The same file elsewhere, as among a skill's references, is only an example."""

    def __init__(self, paths: Iterable[str]) -> None:
        lowered = [f"/{path.lower()}" for path in paths]
        self._plugins = {path.removesuffix(_MANIFEST) for path in lowered if path.endswith(f"/{_MANIFEST}")}
        skills = {path.removesuffix("skill.md") for path in lowered if path.endswith("/skill.md")}
        self._roots = {"/", *self._plugins, *skills}

    def check(self, path: str, text: str) -> Report:
        path = f"/{path.lower()}"
        report = Report()
        for root in self._roots:
            if path.startswith(root) and (found := _FORBIDDEN.match(path, len(root))):
                report.findings.append(f"{found[0]} is forbidden")
        if path.endswith(f"/{_MANIFEST}"):
            report.extend(_check_manifest(text))
        if self._is_prompt(path):
            report.extend(_check_frontmatter(text))
            report.extend(_check_commands(text))
        return report

    def _is_prompt(self, path: str) -> bool:
        """A plugin's manifest can name any of its documents as a command or an agent."""
        if posixpath.basename(path) == "skill.md":
            return True
        return path.endswith(".md") and (path.startswith(tuple(self._plugins)) or "/.claude/" in path)


def _check_manifest(text: str) -> Report:
    if _PLUGIN_CODE.search(text):
        return Report(findings=["makes the skill a plugin with hooks or servers"])
    return Report(advisories=["makes the skill a plugin"])


def _check_frontmatter(text: str) -> Report:
    if not text.startswith("---"):
        return Report()
    keys, _, problem = frontmatter.split(text)
    if problem.code == "yaml-over-limit":
        return Report(findings=["its frontmatter is over the limits for YAML"])
    # Keys are also looked for in the text, since a host may read YAML that is refused here.
    head = text.partition("\n---")[0]
    report = Report()
    if "hooks" in keys or "<<" in keys or _line_of("hooks", head):
        report.findings.append("its frontmatter has hooks, which run commands")
    tools = keys.get("allowed-tools") if keys else _line_of("allowed-tools", head)
    if tools:
        named = " ".join(map(str, tools)) if isinstance(tools, list) else str(tools)
        report.advisories.append(f"asks to use tools without permission: {quoted(named, LONGEST_TOOL_LIST)}")
    return report


def _line_of(key: str, head: str) -> str:
    found = re.search(rf"""\n["']?{key}["']?[ \t]*:.*""", head, re.IGNORECASE)
    return found[0].strip() if found else ""


def _check_commands(text: str) -> Report:
    commands = "\n".join(inline or block for inline, block in _RUN_ON_LOAD.findall(text))
    if not commands:
        return Report()
    code = harms.without_remarks(excerpt_of(commands, LONGEST_COMMANDS).text)
    return Report(harms.harms_in(code), ["runs a command when it loads"])
