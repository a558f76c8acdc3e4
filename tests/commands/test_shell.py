"""`sm` as a program among others: help, completion and plain output."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import click

from router.cli import sm
from tests.sandbox import SM

NAMES = sm.list_commands(click.Context(sm))


def test_every_command_is_listed_and_has_an_example_that_parses(box):
    overview = box.sm("--help").stdout
    for name in NAMES:
        command = sm.get_command(click.Context(sm), name)
        example = re.search(r"Example: .*?\bsm ([^)\n]*)", command.help)[1]

        assert re.search(rf"^  {name} +\w", overview, re.MULTILINE)
        assert shlex.split(example)[0] == name
        command.make_parser(click.Context(command)).parse_args(shlex.split(example)[1:])


def test_bash_completes_commands_options_and_skills(box):
    def completions(line):
        words = f"COMP_WORDS=({line}); COMP_CWORD={len(line.split()) - 1}"
        script = f'eval "$(sm completion bash)"; {words}; _sm_completion sm; echo "${{COMPREPLY[@]}}"'
        env = box.env | {"PATH": f"{Path(SM).parent}:{box.env['PATH']}"}
        return subprocess.check_output(["bash", "-c", script], env=env, cwd=box.project, text=True).split()

    box.two_skills()

    assert completions("sm in") == ["init", "install"]
    assert completions("sm init --host g") == ["gemini"]
    assert completions("sm read ch") == ["changelog"]


def test_output_holds_no_escape_codes(box):
    box.two_skills().skill("loud", '"Ring the \\e[31mbell\\a of the tower."')

    for arguments in (["init"], ["list"], ["list", "--index"], ["doctor"], ["stats"], ["match", "ring the bell"]):
        done = box.sm(*arguments)
        assert done.stdout and not re.search(r"[\x00-\x08\x0b-\x1f]", done.stdout + done.stderr)


def test_a_closed_pipe_is_no_error_to_print(box):
    box.two_skills()
    closed, pipe = os.pipe()
    os.close(closed)

    for arguments in (["read", "changelog"], ["skill", "changelog"], ["teach", "--export"], ["list"]):
        done = subprocess.run([SM, *arguments], env=box.env, cwd=box.project, stdout=pipe, stderr=subprocess.PIPE)
        assert done.stderr == b""
    os.close(pipe)
