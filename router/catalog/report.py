"""The catalogue in lines for people to read."""

import os
import sys

from router.catalog.catalogue import Listing, SkillInfo
from router.text import count, shortened, with_tilde

WIDEST_NAME = 36
MOST_NAMES = 300


def listing_lines(listing: Listing, width: int, most: int = sys.maxsize) -> list[str]:
    """Skills under the folder that holds them, then what is broken. Past `most` skills, only names are shown."""
    folders: dict[str, list[SkillInfo]] = {}
    for skill in listing.skills:
        is_command = os.path.basename(skill.path) != "SKILL.md"
        folder = skill.dir if is_command else os.path.dirname(skill.dir)
        folders.setdefault(f"{with_tilde(folder)} ({skill.origin})", []).append(skill)
    lines = []
    for heading, skills in folders.items():
        column = min(WIDEST_NAME, max(len(skill.name) for skill in skills))
        lines.append(heading)
        if len(listing) <= most:
            lines += [_line(skill, column, width) for skill in skills]
        else:
            more = f", and {len(skills) - MOST_NAMES:,} more" if len(skills) > MOST_NAMES else ""
            lines.append(f"  {', '.join(skill.name for skill in skills[:MOST_NAMES])}{more}")
    if listing.broken:
        lines.append("Broken")
        lines += [f"  {with_tilde(broken.path)}: {broken.reason}" for broken in listing.broken[:most]]
    return [
        *lines,
        count(len(listing), "skill") + (f", {len(listing.broken):,} broken." if listing.broken else "."),
    ]


def _line(skill: SkillInfo, column: int, width: int) -> str:
    tags = {
        (True, True): "",
        (False, True): "(model only) ",
        (True, False): "(user only) ",
        (False, False): "(off) ",
    }
    start = f"  {skill.name:{column}}  {tags[skill.user_invocable, skill.model_invocable]}"
    return start + shortened(skill.description, max(30, width - len(start) - 1))
