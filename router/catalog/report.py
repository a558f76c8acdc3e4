"""The catalogue in lines for people to read."""

import os
import sys

from router.catalog import shown_name
from router.catalog.catalogue import Broken, Listing, SkillInfo
from router.text import count, printable, shortened, with_tilde

WIDEST_NAME = 36
MOST_NAMES = 300
SHORTEST_DESCRIPTION = 30
LONGEST_REASON = 500
# By whether the user, and the model, may invoke the skill.
_TAGS = {
    (True, True): "",
    (False, True): "(model only) ",
    (True, False): "(user only) ",
    (False, False): "(off) ",
}


def listing_lines(listing: Listing, width: int, most: int = sys.maxsize) -> list[str]:
    """Skills under the folder that holds them, then what is broken. Past `most` skills, only names are shown."""
    held_back = set(listing.held_back)
    lines = []
    for heading, skills in _by_folder(listing).items():
        lines.append(heading)
        if len(listing) <= most:
            lines += _skill_lines(skills, held_back, width)
        else:
            lines.append(_names_line(skills))
    if listing.broken:
        lines += _broken_lines(listing.broken, most)
    if held_back:
        lines.append(f"The text of {count(len(held_back), 'skill')} is held back until you run sm trust here.")
    total = count(len(listing), "skill")
    lines.append(f"{total}, {len(listing.broken):,} broken." if listing.broken else f"{total}.")
    # A path or a reason with a line break in it could pass for a line of ours.
    return [printable(line.replace("\n", "\\n")) for line in lines]


def _by_folder(listing: Listing) -> dict[str, list[SkillInfo]]:
    folders: dict[str, list[SkillInfo]] = {}
    for skill in listing.skills:
        is_command = os.path.basename(skill.path) != "SKILL.md"
        folder = skill.dir if is_command else os.path.dirname(skill.dir)
        folders.setdefault(f"{with_tilde(folder)} ({skill.origin})", []).append(skill)
    return folders


def _skill_lines(skills: list[SkillInfo], held_back: set[str], width: int) -> list[str]:
    column = min(WIDEST_NAME, max(len(shown_name(skill.name)) for skill in skills))
    lines = []
    for skill in skills:
        start = f"  {shown_name(skill.name):{column}}  {_TAGS[skill.user_invocable, skill.model_invocable]}"
        description = "(held back)" if skill.path in held_back else skill.description
        lines.append(start + shortened(description, max(SHORTEST_DESCRIPTION, width - len(start) - 1)))
    return lines


def _names_line(skills: list[SkillInfo]) -> str:
    names = [shown_name(skill.name) for skill in skills[:MOST_NAMES]]
    if len(skills) > MOST_NAMES:
        names.append(f"and {len(skills) - MOST_NAMES:,} more")
    return f"  {', '.join(names)}"


def _broken_lines(broken: tuple[Broken, ...], most: int) -> list[str]:
    lines = [f"  {with_tilde(one.path)}: {shortened(one.reason, LONGEST_REASON)}" for one in broken[:most]]
    if len(broken) > most:
        lines.append(f"  and {len(broken) - most:,} more")
    return ["Broken", *lines]
