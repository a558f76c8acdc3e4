"""The model still gets every instruction file that it got before `sm init`."""

import json

import pytest

from tests.clients.codex import Exec
from tests.clients.conftest import need
from tests.clients.conversations import Printed
from tests.clients.gemini import Printed as GeminiPrinted
from tests.clients.steps import CHAT
from tests.sandbox import write
from tests.setup.steps import commit

pytestmark = pytest.mark.host

ADVICE = "Silence from the router never forbids a skill"


def instructions(box, *names):
    """Writes each file, by its path from the home. The launch folder is project/app, in a repository."""
    need("git")
    for name in names:
        write(box.home / name, f"This is the text of <{name}>.\n")
    commit(box)
    box.project /= "app"
    return names


def sent(client, names):
    request = json.dumps(client.last_request())
    return {name for name in names if f"text of <{name}>" in request}


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_claude_code(client, box, start, scope):
    names = instructions(
        box,
        "project/AGENTS.md",
        "project/app/AGENTS.md",
        "project/app/lib/AGENTS.md",
        ".claude/AGENTS.md",
        "AGENTS.md",
    )
    nested = write(box.project / "lib/code.py", "pass\n")

    def got():
        client.script(("Read", {"file_path": str(nested)}))
        start(Printed, client).say(CHAT)
        return sent(client, names)

    before = got()
    assert before == set(names)

    box.init(*scope)

    assert got() == before
    assert ADVICE in json.dumps(client.last_request())


def test_codex(codex, box, start):
    names = instructions(box, ".codex/AGENTS.override.md", "project/AGENTS.override.md", "project/app/TEAM.md")
    config = codex.config / "config.toml"
    write(config, f'project_doc_fallback_filenames = ["TEAM.md"]\n{config.read_text()}')

    box.init("--host", "codex").init("--host", "codex", "--project")
    start(Exec, codex).say(CHAT)

    assert sent(codex, names) == set(names)


def test_gemini_cli(gemini, box, start):
    names = instructions(box, ".gemini/TEAM.md", "project/TEAM.md", "project/app/TEAM.md")
    gemini.configure(context={"fileName": ["TEAM.md"]})

    box.init("--host", "gemini").init("--host", "gemini", "--project")
    start(GeminiPrinted, gemini).say(CHAT)

    assert sent(gemini, names) == set(names)


def test_codex_reads_no_hooks_after_a_byte_order_mark(codex, box):
    """Which is why `sm init` refuses such a file."""
    hooks = box.init("--host", "codex").home / ".codex/hooks.json"
    assert codex.hooks()

    write(hooks, f"\ufeff{hooks.read_text()}")

    assert codex.hooks() == []
