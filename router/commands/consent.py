"""Getting the user's yes for a package, in `sm install` and `sm update`."""

import os
from typing import TYPE_CHECKING

import click

from router.system.processes import sm_command
from router.text import count, printable, shortened

if TYPE_CHECKING:
    from router.registry.install.review import Review
    from router.registry.policy import Policy

MOST_ADVISORIES = 15
SHORTEST_HASH = 12

force_option = click.option("--force", is_flag=True, help="Answer yes where the policy asks. A deny still holds.")
expect_option = click.option(
    "--expect",
    metavar="HASH",
    help="Go on only if the content is still this; with `clean`, if it has no advisories.",
)


def description_of(review: "Review") -> list[str]:
    bundle, advisories = review.bundle, review.advisories
    size = -(-sum(map(len, bundle.files.values())) // 1024)
    popularity = review.row.popularity if review.row else "installs unknown"
    return [
        f'{review.package}: "{shortened(bundle.skill.description, 200)}"',
        f"  Publisher {review.package.publisher}, {popularity}; {count(len(bundle.files), 'file')}, {size:,} kB.",
        "  Scan: nothing to deny" + (", with these advisories:" if advisories else ", and no advisories."),
        *(f"    {advisory}" for advisory in advisories[:MOST_ADVISORIES]),
        *([f"    and {len(advisories) - MOST_ADVISORIES} more"] if len(advisories) > MOST_ADVISORIES else []),
    ]


def facts_of(review: "Review") -> dict[str, object]:
    bundle = review.bundle
    facts = {"pkg": str(review.package), "name": bundle.name, "hash": bundle.hash, "commit": bundle.commit or None}
    return {**facts, "advisories": review.advisories}


class Question:
    """`is_yes` if the policy, a flag or the user at a terminal says so. If not, `lines` say how to answer."""

    def __init__(
        self, review: "Review", policy: "Policy", lines: list[str], force: bool, expect: str | None
    ) -> None:
        from router.registry.policy import AUTO

        self._review, self._policy = review, policy
        self.lines = lines
        self.command = ""
        given = (expect or "").lower().removeprefix("sha256:")
        is_as_expected = len(given) >= SHORTEST_HASH and review.bundle.hash.startswith(given)
        self._surprise = ""
        if given == "clean":
            self._surprise = "the scan has advisories that the user has not seen" * bool(review.advisories)
        elif expect is not None and not is_as_expected:
            self._surprise = "the content is not what was agreed to"
        self.is_yes = not self._surprise and (force or review.decision == AUTO)

    def put(self, verb: str, arguments: list[str], as_json: bool) -> None:
        from router.registry import journal

        if self.is_yes:
            return
        review = self._review
        journal.record(self._policy, "question", str(review.package), outcome=verb)
        why = self._surprise or review.reason
        if os.isatty(0) and os.isatty(1) and not as_json:
            click.echo(printable("\n".join(self.lines)))
            self.is_yes = click.confirm(f"{verb.capitalize()} {review.bundle.name} ({why})?")
            self.lines = [] if self.is_yes else ["Nothing was changed."]
            if not self.is_yes:
                journal.record(self._policy, "no", str(review.package))
            return
        answer = ["--force", "--expect", review.bundle.hash]
        self.command = sm_command(verb, *arguments[:1], *answer, *arguments[1:])
        self.lines = [
            *self.lines,
            f"Needs confirmation: {why}. Nothing was changed.",
            f"On the user's yes run: {self.command}",
        ]
