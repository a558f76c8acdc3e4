"""Getting the user's yes for a package, in `sm install` and `sm update`."""

import math
import os
from dataclasses import dataclass

import click

from router.hosts import host_named
from router.hosts.host import Host
from router.registry import journal
from router.registry.install import held
from router.registry.install.lock import Installed
from router.registry.install.review import Review
from router.registry.policy import AUTO, Policy
from router.registry.wording import one_line
from router.system.sm_command import sm_command
from router.text import count, printable, quoted

MOST_ADVISORIES = 15
SHORTEST_HASH = 12
LONGEST_DESCRIPTION = 200

force_option = click.option("--force", is_flag=True, help="Answer yes where the policy asks. A deny still holds.")
expect_option = click.option(
    "--expect",
    metavar="HASH",
    help="Go on only if the content is still this; with `clean`, if it has no advisories.",
)
project_folder_option = click.option(
    "--project-folder",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="As --project, for the project at DIR.",
)


@dataclass
class Flags:
    """What the command line says about asking."""

    force: bool
    expect: str | None
    as_json: bool

    @property
    def expected(self) -> str:
        return (self.expect or "").lower().removeprefix("sha256:")

    def surprise_in(self, content_hash: str, has_advisories: bool) -> str:
        """How the content differs from what the user agreed to, or ""."""
        if self.expect is None:
            return ""
        if self.expected == "clean":
            return "the scan has advisories that the user has not seen" if has_advisories else ""
        if len(self.expected) >= SHORTEST_HASH and content_hash.startswith(self.expected):
            return ""
        return "the content is not what was agreed to"


@dataclass
class Question:
    verb: str
    subject: str  # The command's argument, with no login in it.
    options: list[str]
    lines: list[str]  # What the user is to see first.
    took_login: bool


@dataclass
class Answer:
    is_yes: bool
    lines: list[str]  # What is still to be shown.
    command: str = ""  # For a yes, where nobody could be asked.


@dataclass
class Outcome:
    """What became of one package."""

    status: str
    facts: dict[str, object]
    lines: list[str]

    @property
    def as_json(self) -> dict[str, object]:
        return {"status": self.status, **self.facts}

    @property
    def is_failure(self) -> bool:
        return self.status in ("failed", "needs_confirmation")


def host_at(host: Host, project_folder: str | None) -> Host:
    if not project_folder:
        return host
    there = host_named(host.name, project_folder)
    there.is_default = host.is_default
    return there


def options_for(installed: Installed) -> list[str]:
    """What makes a command mean this place from any folder. Even the default host depends on the folder."""
    options = ["--host", installed.host]
    if installed.project:
        options += ["--project-folder", installed.project]
    return options


def description_of(review: Review) -> list[str]:
    bundle = review.bundle
    size = math.ceil(sum(map(len, bundle.files.values())) / 1024)
    popularity = review.row.popularity if review.row else "installs unknown"
    return [
        f"{one_line(str(review.package))}: {quoted(bundle.skill.description, LONGEST_DESCRIPTION)}",
        f"  Publisher {review.package.publisher}, {popularity}; {count(len(bundle.files), 'file')}, {size:,} kB.",
        *_scan_lines(review.advisories),
    ]


def _scan_lines(advisories: list[str]) -> list[str]:
    if not advisories:
        return ["  Scan: nothing to deny, and no advisories."]
    lines = ["  Scan: nothing to deny, with these advisories:"]
    lines += [f"    {one_line(advisory)}" for advisory in advisories[:MOST_ADVISORIES]]
    if len(advisories) > MOST_ADVISORIES:
        lines.append(f"    and {len(advisories) - MOST_ADVISORIES:,} more, which --json lists")
    return lines


def facts_of(review: Review) -> dict[str, object]:
    return {
        "pkg": str(review.package),
        "name": review.bundle.name,
        "hash": review.bundle.hash,
        "commit": review.bundle.commit or None,
        "advisories": review.advisories,
    }


def ask(question: Question, review: Review, policy: Policy, flags: Flags) -> Answer:
    """Yes if the policy, a flag or the user at a terminal says so."""
    surprise = surprise_in(review, flags)
    if not surprise and (flags.force or review.decision == AUTO):
        return Answer(True, question.lines)
    journal.record(policy, "question", str(review.package), outcome=question.verb)
    why = surprise or review.reason
    if can_ask(flags):
        return _ask_at_terminal(question, why, review, policy)
    if question.took_login:
        held.hold(review.package, review.bundle)
    command = sm_command(
        question.verb, question.subject, "--force", "--expect", review.bundle.hash, *question.options
    )
    ending = [f"Needs confirmation: {why}. Nothing was changed.", f"On the user's yes run: {command}"]
    return Answer(False, question.lines + ending, command)


def surprise_in(review: Review, flags: Flags) -> str:
    return flags.surprise_in(review.bundle.hash, bool(review.advisories))


def can_ask(flags: Flags) -> bool:
    return os.isatty(0) and os.isatty(1) and not flags.as_json


def _ask_at_terminal(question: Question, why: str, review: Review, policy: Policy) -> Answer:
    click.echo(printable("\n".join(question.lines)))
    if click.confirm(f"{question.verb.capitalize()} {review.bundle.name} ({why})?"):
        return Answer(True, [])
    journal.record(policy, "no", str(review.package))
    return Answer(False, ["Nothing was changed."])
