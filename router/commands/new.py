"""`sm new`."""

import os
import re

import click

from router.commands.common import current_library, host_options, json_option, report
from router.errors import UserError
from router.hosts.host import Host
from router.hosts.own_files import OWN_NAMES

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
@click.option("--project", is_flag=True, help="In this project's skills folder, not the user's.")
@host_options
@json_option
def new(name: str, description: str, examples: tuple[str, ...], project: bool, host: Host, as_json: bool) -> None:
    """Start a new skill. Its examples are taught to the router, and stay out of the file.

    \b
    Example: sm new weekly-report --description "Write the team's weekly status report."
    """
    import yaml

    from router.learning.history import History
    from router.learning.learnt import Learnt
    from router.learning.lessons import change_lessons, lesson_from, read_lessons

    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or len(name) > 64 or name in OWN_NAMES:
        raise UserError(
            "A skill's name is 1 to 64 lower-case letters, digits and single hyphens, such as weekly-report; "
            f"{', '.join(OWN_NAMES)} are taken."
        )
    subject = name.replace("-", " ")
    # The host ends the frontmatter at three dashes, even inside a line.
    description = re.sub("-{3,}", "—", description)
    description = " ".join(description.split()) or f'{subject.capitalize()}. Use when asked for "{subject}".'
    if len(description) > LONGEST_DESCRIPTION:
        raise UserError(
            f"A description may have {LONGEST_DESCRIPTION:,} characters; this has {len(description):,}."
        )
    lesson = lesson_from({"examples": list(examples)}, "--example")
    if any(lesson):
        read_lessons()  # A store that cannot take the examples is found before anything is written.
    folder = f"{host.folder_for_new_skills(project)}/{name}"
    taken = folder if os.path.lexists(folder) else getattr(host.walk().entries.get(name), "path", "")
    if taken:
        raise UserError(f"{name} already exists, at {taken}. Choose another name; nothing was changed.")
    keys = yaml.safe_dump(
        {"name": name, "description": description}, sort_keys=False, allow_unicode=True, width=9999
    )
    os.makedirs(folder)
    with open(path := f"{folder}/SKILL.md", "x", encoding="utf-8") as file:
        file.write(f"---\n{keys}---\n{BODY.format(title=subject.capitalize())}")
    host = host.seen_again()
    if not (entry := host.walk().entries.get(name)):
        raise UserError(f"Created {path}, but {host.title} does not load skills from there. No example was taught.")
    if any(lesson):
        change_lessons([(entry, lesson)])
    if key := History().key:
        Learnt(key, host.root).adopt(name)
    current_library(host)
    report(
        as_json, {"skill": name, "path": path}, [f"Created {path}", "Write its steps there. It routes from now on."]
    )
