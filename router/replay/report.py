"""Words a replay's findings: briefly for a person, and whole as JSON."""

from collections import Counter
from dataclasses import asdict

from router.replay.findings import Findings, SkillFindings
from router.replay.learning import Gains
from router.replay.outcomes import Outcome, Replayed, Verdict
from router.text import count, shortened, with_tilde

MOST_NAMED, MOST_MISSED, MOST_NOISY = 8, 8, 5
FIXES_PER_SKILL = 2
LONGEST_SHOWN = 100
_NO_EVIDENCE = {
    Verdict.SUGGESTED: "followed a note of the router's",
    Verdict.NO_REQUEST: "came with no request",
    Verdict.CALLED_BY_NAME: "asked for by name",
    Verdict.LATER_STEP: "came later in the work",
    Verdict.BARRED: "muted, ruled out, manual-only or not loaded",
}


def report_lines(findings: Findings) -> list[str]:
    shows_projects = len({found.project for found in findings.skills}) > 1
    sections = [
        _named(findings),
        _invoked(findings),
        _missed(findings.skills, shows_projects),
        _noisy(findings.skills, shows_projects),
    ]
    lines = [f"Replayed {count(findings.messages, 'message')} in {count(findings.conversations, 'conversation')}."]
    for section in filter(None, sections):
        lines += ["", *section]
    return lines


def learning_line(gains: Gains | None) -> str:
    if gains is None:
        return "Nothing was stored. With --learn, the router learns from these conversations; --json has them all."
    if gains == Gains():
        return "There was nothing new to learn."
    return (
        f"Learnt {count(gains.invocations, 'invocation')}, what is usual in {count(gains.backgrounds, 'project')}, "
        f"and the last use of {count(gains.last_uses, 'skill')}. Words are stored hashed; sm forget clears them."
    )


def as_facts(findings: Findings, conversations: list[Replayed], gains: Gains | None) -> dict[str, object]:
    return {
        **asdict(findings),
        "learnt": asdict(gains) if gains else None,
        "transcripts": [_conversation_facts(conversation) for conversation in conversations],
    }


def _conversation_facts(conversation: Replayed) -> dict[str, object]:
    source = conversation.source
    messages = [_message_facts(outcome) for outcome in conversation.outcomes]
    return {"path": source.path, "host": source.host, "folder": source.folder, "messages": messages}


def _message_facts(outcome: Outcome) -> dict[str, object]:
    return {
        "at": outcome.identity[0],
        "message": outcome.request,
        "is_command": outcome.is_command,
        "named": outcome.named,
        "rivals": outcome.rivals,
        "score": outcome.score,
        "reason": outcome.reason,
        "rules": outcome.rules,
        "invoked": {use.skill: use.verdict.value for use in outcome.uses},
    }


def _named(findings: Findings) -> list[str]:
    if not findings.named:
        return ["It would have named no skill."]
    times: Counter[str] = Counter()
    for found in findings.skills:
        if found.named:
            times[found.skill] += found.named
    lines = [f"It would have named a skill for {count(findings.named, 'message')}:"]
    lines += [f"  {number:5,}  {skill}" for skill, number in times.most_common(MOST_NAMED)]
    return lines + _more(len(times) - MOST_NAMED)


def _invoked(findings: Findings) -> list[str]:
    verdicts = findings.verdicts
    caught = verdicts[Verdict.CAUGHT]
    missed = verdicts[Verdict.MISSED]
    lines = []
    if caught or missed:
        total = count(caught + missed, "real invocation")
        lines.append(f"Of {total}, it would have caught {caught:,} and missed {missed:,}.")
    others = [f"{verdicts[verdict]:,} {why}" for verdict, why in _NO_EVIDENCE.items() if verdicts[verdict]]
    if others:
        lines.append(f"Invocations that prove nothing: {'; '.join(others)}.")
    return lines or ["No installed skill was invoked in them."]


def _missed(skills: list[SkillFindings], shows_projects: bool) -> list[str]:
    missed = sorted((found for found in skills if found.missed), key=lambda found: -len(found.missed))
    if not missed:
        return []
    lines = ["Missed. If the message was one for the skill, teach it:"]
    for found in missed[:MOST_MISSED]:
        lines.append(
            f"  {_label(found, shows_projects)}: {len(found.missed)} of {len(found.missed) + found.caught}"
        )
        fixes = dict.fromkeys(miss.fix for miss in found.missed if miss.fix)
        lines += [f"    {fix}" for fix in sorted(fixes, key=len)[:FIXES_PER_SKILL]]
        if not fixes:
            lines.append(f"    no example would help: {shortened(found.missed[0].message, LONGEST_SHOWN)}")
    return lines + _more(len(missed) - MOST_MISSED)


def _noisy(skills: list[SkillFindings], shows_projects: bool) -> list[str]:
    noisy = [found for found in skills if found.is_noisy]
    if not noisy:
        return []
    lines = ["Perhaps noisy: often named, seldom invoked. If you would not have wanted it, mute it:"]
    for found in noisy[:MOST_NOISY]:
        used_in = found.named_in - found.unused_in
        lines += [
            f"  {_label(found, shows_projects)}: named in {found.named_in:,} conversations, invoked in {used_in:,}",
            f"    as for: {shortened(found.unused_example, LONGEST_SHOWN)}",
            f"    {found.noise_fix}",
        ]
        if found.unused_rule:
            lines.append(f"    or change the rule: {found.unused_rule}")
    return lines + _more(len(noisy) - MOST_NOISY)


def _label(found: SkillFindings, shows_projects: bool) -> str:
    return f"{found.skill} in {with_tilde(found.project)}" if shows_projects else found.skill


def _more(skills: int) -> list[str]:
    return [f"  and {count(skills, 'more skill')}"] if skills > 0 else []
