"""What a project's team shares, as it counts here: nothing until the project is trusted."""

import os
from dataclasses import dataclass, field

from router.catalog.walk import Walk
from router.hosts import trust
from router.hosts.host import Host
from router.learning import mutes
from router.learning.team_files import is_trusted, team_folder
from router.storage.home import home


@dataclass
class Team:
    is_trusted: bool = False  # False too where there is nothing to trust.
    muted: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_team(host: Host, walk: Walk) -> Team:
    """Has the walk watch every path that the answer rests on."""
    folder = team_folder(host)
    if not folder or not os.path.isdir(folder):
        return Team()
    stamps = [walk.watch(os.path.join(folder, name)) for name in (mutes.FILE,)]
    if not any(stamps):
        return Team()
    walk.watch(home(trust.FILE))
    if not is_trusted(host):
        return Team(problems=[f"The lessons and mutes in {folder} count once the project is trusted: sm trust."])
    muted = mutes.read_team_mutes(host, list(walk.entries))
    return Team(True, sorted(set(muted.items.values())), muted.problems)
