"""How an installation stands, as facts and in lines for people to read."""

from collections import Counter
from dataclasses import dataclass

from router import __version__
from router.doctor.failures import LOG, last_logged
from router.doctor.finding import Finding
from router.doctor.hook import hindrances
from router.doctor.teaching import waiting_skills
from router.doctor.trust import untrusted
from router.hosts import block
from router.hosts.host import Agent
from router.hosts.trust import Trust
from router.index.library import Library
from router.index.profile import Profile
from router.learning.history import read_history
from router.learning.lessons import untaught_line
from router.learning.mutes import shown_mute
from router.scoring.scorer import Scorer
from router.session.personal import problems_of
from router.setup.hook_file import registrations
from router.setup.hosts import setup_of
from router.setup.plan import discovers
from router.setup.plugin import enabled_plugin, read_build
from router.storage import home
from router.text import count, shortened

MOST_FLAWED_SHOWN = 5
LONGEST_LINE = 800


@dataclass(frozen=True)
class Status:
    """Its fields are the keys of `sm status --json`."""

    version: str
    routing: str
    flag_file: str
    host: str
    hook_files: list[str]
    hook_runs: bool  # Whether it is registered, and nothing is known to stop it.
    warnings: list[Finding]  # About the hook, and about the project's trust.
    discover: bool
    skills: int
    origins: dict[str, int]
    untaught: int
    untaught_skipped: int  # Those of them that are muted or held back.
    muted: list[str]
    muted_by_project: list[str]
    learn: bool
    skill_problems: list[str]
    problems: list[str]
    home: str
    last_error: str | None


def read_status(host: Agent, scorer: Scorer) -> Status:
    library = scorer.library
    entries = library.entries()
    history = read_history()
    trust = Trust(host)
    waiting = waiting_skills(scorer, trust)
    hooks, _ = registrations(setup_of(host))
    hook_files = list(dict(hooks))
    has_hook = bool(hooks)
    if plugin := enabled_plugin(host):
        hook_files.append(f"the plugin {plugin.identifier}")
        has_hook = has_hook or read_build(plugin).is_usable
    in_the_way = hindrances(host)
    is_stopped = any(finding.is_error and finding.kind == "hook" for finding in in_the_way)
    return Status(
        version=__version__,
        routing=_on_or_off(block.is_on(host)),
        flag_file=block.file_in_force(host),
        host=host.name,
        hook_files=hook_files,
        hook_runs=has_hook and not is_stopped,
        warnings=[*in_the_way, *untrusted(host, entries, trust)],
        discover=any(discovers(command) for _, command in hooks),
        skills=library.size,
        origins=dict(Counter(entry.origin for entry in entries).most_common()),
        untaught=waiting.total,
        untaught_skipped=waiting.muted + waiting.held_back,
        muted=sorted(history.muted),
        muted_by_project=library.view.team_muted,
        learn=library.view.learns and not history.problem,
        skill_problems=_flawed_files(library, trust),
        problems=problems_of(scorer, history),
        home=home(),
        last_error=last_logged() or None,
    )


def _flawed_files(library: Library, trust: Trust) -> list[str]:
    """A line for each skill whose file has a fault, from the index alone: sm doctor reads every file."""
    # A command file needs no frontmatter.
    flawed = [profile for profile in library.profiles() if profile.problem and not profile.entry.is_command]
    return [f"{profile.entry.path}: {_problem(profile, trust)}" for profile in flawed]


def _problem(profile: Profile, trust: Trust) -> str:
    if trust.may_show(profile.entry):
        return profile.problem
    from router.catalog.skill import read_skill  # It imports yaml.

    return read_skill(profile.entry.path).fault.discreet


def status_lines(status: Status, host: Agent) -> list[str]:
    routing = status.routing
    if block.has_block(status.flag_file):
        routing += f" (flag in {status.flag_file})"
    library = count(status.skills, "skill")
    if status.origins:
        by_origin = [f"{number:,} {origin}" for origin, number in status.origins.items()]
        library += f" ({', '.join(by_origin)})"
    lines = [
        f"Routing  {routing}",
        f"Hook     {_hook(status, host)}",
        f"Library  {library}",
        f"Teaching {host.spelled(untaught_line(status.untaught, status.untaught_skipped))}",
        f"Learning {_on_or_off(status.learn)}",
        f"Discover {_on_or_off(status.discover)}",
    ]
    muted = list(map(shown_mute, status.muted))
    muted += [f"{shown_mute(mute)} (project)" for mute in status.muted_by_project]
    if muted:
        lines.append(f"Muted    {shortened(', '.join(muted), LONGEST_LINE)}")
    lines.append(f"Data     {status.home}")
    return lines + [shortened(line, LONGEST_LINE).replace("\n", "\\n") for line in _warnings(status)]


def _hook(status: Status, host: Agent) -> str:
    if not status.hook_files:
        return " ".join(["not installed: run sm init", *host.options])
    files = ", ".join(status.hook_files)
    return files if status.hook_runs else f"{files} (it cannot run; see below)"


def _warnings(status: Status) -> list[str]:
    lines = []
    for finding in status.warnings:
        where = "" if finding.problem.startswith(finding.path) else f" ({finding.path})"
        lines.append(f"Warning: {finding.problem}{where}. {finding.remedy}")
    lines += [f"Warning: {problem}" for problem in status.skill_problems[:MOST_FLAWED_SHOWN]]
    if len(status.skill_problems) > MOST_FLAWED_SHOWN:
        lines.append(f"sm status --json lists {len(status.skill_problems) - MOST_FLAWED_SHOWN} more.")
    if status.last_error:
        lines.append(f"Last error in {home(LOG)}: {status.last_error}")
    return lines


def _on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"
