"""`sm new`."""

import os
import re

import click
import yaml

from router.commands.common import current_library, host_options, json_option, report
from router.errors import UserError
from router.hosts.host import Host
from router.hosts.own_files import OWN_NAMES
from router.hosts.trust import require_inside
from router.learning.history import read_history
from router.learning.learnt import Learnt
from router.learning.lessons import change_lessons, lesson_from, read_lessons
from router.system.files import require_nameable

LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1_024
BODY = """
# {title}

## Steps

1. Find out what the task needs: its inputs, and the result that is wanted.
2. Do it. (Replace this line with the steps that have worked before.)
3. Check the result, and say what was done.
"""


@click.command()
@click.argument("name")
@click.option("--description", default="", help="What the skill does, and when to use it.")
@click.option("--example", "examples", multiple=True, help="A message that should trigger it. Repeatable.")
@click.option("--project", is_flag=True, help="In the repository's skills folder, not the user's.")
@host_options
@json_option
def new(name: str, description: str, examples: tuple[str, ...], project: bool, host: Host, as_json: bool) -> None:
    """Start a new skill. Its examples are taught to the router, and stay out of the file.

    \b
    Example: sm new weekly-report --description "Write the team's weekly status report."
    """
    _check_name(name)
    description = _description_for(name, description)
    lesson = lesson_from({"examples": list(examples)}, "--example")
    if any(lesson):
        read_lessons()  # A store that cannot take the examples is found before anything is written.
    path = _write_skill(_free_folder(name, host, project), name, description)
    host = host.seen_again()
    if not (entry := host.walk().entries.get(name)):
        raise UserError(f"Created {path}, but {host.title} does not load skills from there. No example was taught.")
    if any(lesson):
        change_lessons([(entry, lesson)])
    if key := read_history().key:
        Learnt(key, host.root).adopt(name)
    current_library(host)
    lines = [f"Created {path}", "Write its steps there. It routes from now on."]
    report(as_json, {"skill": name, "path": path}, lines)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or len(name) > LONGEST_NAME or name in OWN_NAMES:
        raise UserError(
            f"A skill's name is 1 to {LONGEST_NAME} lower-case letters, digits and single hyphens, "
            f"such as weekly-report; {', '.join(OWN_NAMES)} are taken."
        )


def _description_for(name: str, given: str) -> str:
    subject = name.replace("-", " ")
    # The host ends the frontmatter at three dashes, even inside a line.
    description = " ".join(re.sub("-{3,}", "—", given).split())
    if len(description) > LONGEST_DESCRIPTION:
        raise UserError(
            f"A description may have {LONGEST_DESCRIPTION:,} characters; this has {len(description):,}."
        )
    return description or f'{subject.capitalize()}. Use when asked for "{subject}".'


def _free_folder(name: str, host: Host, in_project: bool) -> str:
    require_nameable(name)
    folder = f"{host.folder_for_new_skills(in_project)}/{name}"
    if in_project:
        require_inside(host.home_of_new_skills, folder)
    namesake = host.walk().entries.get(name)
    if namesake or os.path.lexists(folder):
        taken = namesake.path if namesake else folder
        raise UserError(f"{name} already exists, at {taken}. Choose another name; nothing was changed.")
    return folder


def _write_skill(folder: str, name: str, description: str) -> str:
    keys = {"name": name, "description": description}
    frontmatter = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=9999)
    path = f"{folder}/SKILL.md"
    os.makedirs(folder)
    with open(path, "x", encoding="utf-8", newline="\n") as file:
        file.write(f"---\n{frontmatter}---\n{BODY.format(title=name.replace('-', ' ').capitalize())}")
    return path
