"""What a project's team shares, as it counts here: nothing until the project is trusted."""

from dataclasses import dataclass, field

from router.catalog import UNTAUGHT, Lesson
from router.catalog.walk import Walk
from router.errors import UserError
from router.hosts import trust
from router.hosts.host import Host
from router.learning import mutes, team_lessons
from router.learning.lessons import merged
from router.learning.team_files import is_trusted, team_folder
from router.storage import home
from router.system.paths import joinpath

# Past this, as with the skills' own files, an edit in place is left to the detached check.
MOST_WATCHED_LESSONS = 300
MOST_PROBLEMS = 6


@dataclass
class Team:
    is_trusted: bool = False  # False too where there is nothing to trust.
    muted: list[str] = field(default_factory=list)
    lessons: dict[str, Lesson] = field(default_factory=dict)  # By name, for the skills that are installed.
    problems: list[str] = field(default_factory=list)


def read_team(host: Host, walk: Walk) -> Team:
    """Has the walk watch the paths that the answer rests on."""
    folder = team_folder(host)
    if not folder:
        return Team()
    stamps = [walk.watch(joinpath(folder, name)) for name in (mutes.FILE, team_lessons.FOLDER)]
    if not any(stamps):
        return Team()
    if not _watch_trust(host, walk):
        return Team(problems=[f"The lessons and mutes in {folder} count once the project is trusted: sm trust."])
    muted = mutes.read_team_mutes(host, list(walk.entries))
    team = Team(is_trusted=True, muted=sorted(set(muted.items.values())), problems=muted.problems)
    try:
        team.lessons, problems = _read_lessons(host, walk)
    except UserError as error:
        problems = [str(error)]
    team.problems = (team.problems + problems)[:MOST_PROBLEMS]
    return team


def _watch_trust(host: Host, walk: Walk) -> bool:
    """A host rewrites its record all the time, so that is watched only until it trusts the project.

    From then on it is asked once in each conversation.
    """
    walk.watch(home(trust.FILE))
    if is_trusted(host):
        return True
    if host.trust_file:
        walk.watch(host.trust_file)
    return is_trusted(host)  # It may have been given just before the watch began.


def _read_lessons(host: Host, walk: Walk) -> tuple[dict[str, Lesson], list[str]]:
    paths = team_lessons.lesson_paths(host)
    wanted = [(name, path) for name in sorted(walk.entries) for path in paths.get(name.lower(), [])]
    lessons: dict[str, Lesson] = {}
    problems = []
    for name, path in wanted:
        if len(wanted) <= MOST_WATCHED_LESSONS:
            walk.watch(path)
        file = team_lessons.read_lesson_file(host, path)
        lessons[name] = merged(lessons.get(name, UNTAUGHT), team_lessons.lesson_in(file))
        problems += file.problems
    return lessons, problems
