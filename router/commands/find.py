"""`sm find`."""

import os
import sys

import click

from router.commands.common import current_scorer, host_option, index_option, json_option, report
from router.commands.common_rows import current_rows
from router.hosts.host import Host
from router.registry import journal
from router.registry.find.freshness import sync_if_old
from router.registry.find.last_find import LastFind, remember
from router.registry.find.live import expire_answers
from router.registry.find.phrase import MOST_WORDS, normalised
from router.registry.find.search import LONGEST_SHOWN, Hit, Search, decide
from router.registry.find.verdict import OUTAGE, Verdict
from router.registry.package import parse_name
from router.registry.policy import DENY, read_policy
from router.system.paths import abspath
from router.system.sm_command import sm_command
from router.text import quoted

SHOWN = 5


@click.command()
@click.argument("words", metavar="PHRASE", nargs=-1, required=True)
@index_option
@click.option("--offline", is_flag=True, help="Never use the network.")
@host_option
@json_option
def find(words: tuple[str, ...], index: str, offline: bool, host: Host, as_json: bool) -> None:
    """Look for a skill that is not installed, by 2 to 4 English words. Never installs.

    Example: sm find "helm chart"
    """
    phrase = normalised(" ".join(words))
    if not phrase:
        raise click.UsageError('give a phrase of 2 to 4 English words, such as "helm chart"')
    options = ["--index", abspath(index), *host.options] if index else host.options
    policy = read_policy()
    scorer = current_scorer(host)
    row_index = current_rows(index, scorer.library)
    expire_answers()
    result = decide(Search(phrase, host, scorer, policy, options), row_index, offline)
    verdict = result.verdict
    journal.record(policy, "find", verdict.pkg, phrase, verdict.kind)
    if not index and not offline:
        sync_if_old()
    notes = []
    if len(" ".join(words).split()) > MOST_WORDS:
        notes.append(f"A phrase has at most {MOST_WORDS} words, so the search was for {quoted(phrase)}.")
    if not index and not row_index.index.size:
        notes.append("No registry is synced; sm sync does that.")
    notes += result.notes
    shown = [hit for at, hit in enumerate(result.hits) if at < SHOWN or hit.offer.row.pkg == verdict.pkg]
    last_find = LastFind([hit.offer.row.pkg for hit in shown], abspath(index) if index else "")
    remember(last_find)
    lines = [line for hit in shown for line in _row_lines(hit)] + notes
    if os.isatty(1):
        lines += _for_a_person(verdict, last_find, host)
    else:
        lines += _for_a_model(verdict)
    report(as_json, _facts(phrase, shown, notes, verdict), lines)
    sys.exit(verdict.kind == OUTAGE)


def _for_a_model(verdict: Verdict) -> list[str]:
    return [verdict.line, f"On no run: {verdict.on_no}"] if verdict.on_no else [verdict.line]


def _for_a_person(verdict: Verdict, shown: LastFind, host: Host) -> list[str]:
    """No command here carries a yes: sm install asks, once it has scanned the package."""
    pkg = quoted(verdict.pkg)
    match verdict.kind:
        case "ask" | "auto":
            return [f"The best match is {pkg}.", _to_install(verdict.pkg, shown, host)]
        case "live":
            found = f"A live search found {pkg}. Its description and its scan come before the install."
            return [found, _to_install(verdict.pkg, shown, host)]
        case "present" if verdict.command:
            return [f"You already have {verdict.detail}.", f"To read it: {verdict.command}"]
        case "present":
            return [f"You already have {verdict.detail}."]
        case "plugin":
            return [f"The plugin {pkg} fits.", f"To install it, type in {host.title}: {verdict.command}"]
        case "refused":
            return [f"{pkg} fits, but your policy refuses it: {verdict.detail}."]
        case "weak":
            command = sm_command("install", "NAME", *host.options)
            return [
                "None of these fits well. Other words may find more.",
                f"To install one all the same: {command}",
            ]
        case "outage":
            return [f"The registry did not answer: {verdict.detail}. Try again in a moment."]
    return ["No skills found. Other words may find one."]


def _to_install(pkg: str, shown: LastFind, host: Host) -> str:
    name = parse_name(pkg).skill
    if shown.meanings_of(name) == [pkg]:
        return f"To install it: {sm_command('install', name, *host.options)}"
    index_options = ["--index", shown.index] if shown.index else []
    return f"To install it: {sm_command('install', pkg, *index_options, *host.options)}"


def _row_lines(hit: Hit) -> list[str]:
    row = hit.offer.row
    facts = hit.offer.facts
    if hit.relevance is not None:
        facts += f", relevance {hit.relevance:.2f}"
    if hit.offer.decision == DENY:
        facts += ", denied"
    # Quoted and indented, so that no description can pass for the deciding line.
    description = quoted(row.description, LONGEST_SHOWN) if row.is_described else "(no description)"
    return [f"- {hit.offer.quoted_pkg} ({facts})", f"    {description}"]


def _facts(phrase: str, hits: list[Hit], notes: list[str], verdict: Verdict) -> dict[str, object]:
    return {
        "phrase": phrase,
        "rows": [_row_facts(hit) for hit in hits],
        "notes": notes,
        "decision": verdict.kind,
        "line": verdict.line,
        "pkg": verdict.pkg or None,
        "command": verdict.command or None,
        "on_no": verdict.on_no or None,
    }


def _row_facts(hit: Hit) -> dict[str, object]:
    row = hit.offer.row
    return {
        "pkg": row.pkg,
        "name": row.name,
        "description": row.description,
        "installs": row.installs,
        "estimated": row.estimated,
        "scan": row.scan,
        "publisher": hit.offer.package.publisher,
        "relevance": None if hit.relevance is None else round(hit.relevance, 3),
        "confidence": round(hit.confidence, 2),
        "policy": hit.offer.decision,
    }
