"""Reads rules.yaml: a list of rules, which may be grouped under a skill's name or under `always` and `never`."""

import re
from dataclasses import dataclass, replace

import yaml

from router.rules.draft import PRIORITIES, Allowance, BadRule, Draft, Reading, TooManyPatterns, shown
from router.rules.yaml_recovery import sound_part
from router.storage.yaml_text import line_of
from router.text import truth_of

_SPELLINGS = {
    "skill": "skill skills use",
    "always": "always",
    "never": "never",
    "action": "action mode effect then when",
    "words": "words word keywords keyword phrases phrase",
    "patterns": "patterns pattern regex regexes regexp regexps",
    "files": "files file globs glob paths path",
    "except": "except exclude excludes exclusions",
    "priority": "priority",
    "group": "rules rule match if triggers",
    "remark": "description name id comment note reason version",
}
_MEANINGS = {key: meaning for meaning, keys in _SPELLINGS.items() for key in keys.split()}
_TRIGGERS = ("words", "patterns", "files")
_KEYS = "always, never, words, patterns, files, except and priority"
_VERDICTS = ("always", "never")


@dataclass(frozen=True)
class _Entry:
    meaning: str  # One of _SPELLINGS, or empty.
    key: yaml.Node
    value: yaml.Node


def read_rules_yaml(source: str) -> Reading:
    reading = Reading()
    root, reading.problems = sound_part(source)
    try:
        if root:
            _read(root, Draft(line_of(root), Allowance()), reading)
    except TooManyPatterns as error:
        reading.problems.append((error.line, str(error)))
    return reading


def _read(node: yaml.Node, outer: Draft, reading: Reading) -> None:
    """`outer` holds what the enclosing keys have said, and the line where this part begins."""
    rule = Draft(outer.line, outer.allowance, list(outer.skills), outer.is_never, outer.priority)
    rule.exclusions = list(outer.exclusions)
    try:
        if isinstance(node, yaml.MappingNode):
            _read_mapping(node, rule, reading)
        elif rule.skills and _is_text(node):
            _add_triggers("words", node, rule)
            _finish(rule, reading)
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                rule.line = line_of(item)
                _read(item, rule, reading)
        elif node.value:
            raise BadRule(line_of(node), f"{shown(node.value)} is not a rule, whose keys are {_KEYS}")
    except BadRule as error:
        reading.problems.append((error.line, f"{error}. That rule is skipped"))


def _read_mapping(node: yaml.MappingNode, rule: Draft, reading: Reading) -> None:
    entries = [_Entry(_MEANINGS.get(str(key.value).lower(), ""), key, value) for key, value in node.value]
    entries = [entry for entry in entries if entry.meaning != "remark"]
    has_triggers = any(entry.meaning in _TRIGGERS for entry in entries)
    naming = [entry for entry in entries if entry.meaning == "skill" and _is_text(entry.value)]
    if len(naming) > 1:
        raise BadRule(line_of(naming[1].key), "the rule has its skill already: begin another with a dash")
    if naming:
        rule.skills = _names(naming[0].value)
    knows_skill = bool(rule.skills)
    has_verdict = any(
        entry.meaning in _VERDICTS and entry.value.value and _is_text(entry.value) for entry in entries
    )
    is_one_rule = knows_skill or has_triggers or has_verdict

    groups = []
    for entry in entries:
        if not entry.meaning and (is_one_rule or not isinstance(entry.key, yaml.ScalarNode)):
            raise BadRule(line_of(entry.key), f"{shown(str(entry.key.value))} is not one of the keys {_KEYS}")
        if _is_group(entry, knows_skill, has_triggers):
            groups.append(entry)
        else:
            _take(entry, rule, knows_skill)
    if has_triggers or (rule.skills and not groups):
        _finish(rule, reading)
    for group in groups:
        inner = replace(rule)
        if not rule.skills or len(groups) > 1:
            inner.line = line_of(group.key)
        if group.meaning in _VERDICTS:
            inner.is_never = group.meaning == "never"
        elif not group.meaning:
            inner.skills = [group.key.value]
        _read(group.value, inner, reading)


def _is_group(entry: _Entry, knows_skill: bool, has_triggers: bool) -> bool:
    """Whether the value holds rules or triggers of its own. A key without a meaning is a skill's name."""
    if entry.meaning in ("", "group"):
        return True
    if entry.meaning not in ("skill", "action", *_VERDICTS):
        return False
    if not _is_text(entry.value):
        return True
    # As in `never: [draft, sketch]` under a skill's name.
    lists_words = knows_skill and not has_triggers and truth_of(entry.value.value) is None
    return entry.meaning in _VERDICTS and lists_words


def _take(entry: _Entry, rule: Draft, knows_skill: bool) -> None:
    if entry.meaning in _VERDICTS:
        _take_verdict(entry, rule, knows_skill)
    elif entry.meaning == "action":
        rule.is_never = _choice(entry, _VERDICTS) == "never"
    elif entry.meaning == "priority":
        rule.priority = PRIORITIES.index(_choice(entry, PRIORITIES))
    elif entry.meaning != "skill":
        _add_triggers(entry.meaning, entry.value, rule)


def _take_verdict(entry: _Entry, rule: Draft, knows_skill: bool) -> None:
    """`never: NAME`, or `never: true` beside the skill's name."""
    truth = truth_of(entry.value.value)
    if truth is not None:
        rule.is_never = truth == (entry.meaning == "never")
    elif rule.skills:
        wanted = f"`{entry.meaning}: true`" if knows_skill else "one rule for always and another for never"
        raise BadRule(line_of(entry.key), f"the rule has its skill already: write {wanted}")
    else:
        rule.is_never = entry.meaning == "never"
        rule.skills = _names(entry.value)


def _choice(entry: _Entry, choices: tuple[str, ...]) -> str:
    chosen = str(entry.value.value).lower()
    if chosen not in choices:
        raise BadRule(line_of(entry.value), f"{entry.key.value} must be one of {', '.join(choices)}")
    return chosen


def _add_triggers(meaning: str, node: yaml.Node, rule: Draft) -> None:
    for text, line in _items(node, splits_at_commas=meaning != "patterns"):
        if meaning == "words":
            rule.add_word(text, line)
        elif meaning == "patterns":
            rule.add_pattern(_as_meant(text), line, text)
        elif meaning == "files":
            rule.add_glob(text, line)
        else:
            rule.add_exclusion(text, line)


def _as_meant(pattern: str) -> str:
    """YAML reads "\\b" in double quotes as a backspace. Slashes round a pattern go, but "/api/" is a path."""
    pattern = pattern.replace("\b", r"\b")
    slashed = re.fullmatch(r"/(.+)/i|/(.*[\\|*+?^$\[ ].*)/", pattern)
    return slashed[1] or slashed[2] if slashed else pattern


def _finish(rule: Draft, reading: Reading) -> None:
    if not rule.skills:
        raise BadRule(rule.line, "the rule names no skill: add `always: NAME` or `never: NAME`")
    if not rule.has_triggers:
        raise BadRule(rule.line, "the rule has no words, patterns or files")
    reading.add(rule)


def _is_text(node: yaml.Node) -> bool:
    """One value, or a list of them."""
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return all(isinstance(item, yaml.ScalarNode) for item in items)


def _names(node: yaml.Node) -> list[str]:
    return [name for name, _ in _items(node, splits_at_commas=True)]


def _items(node: yaml.Node, splits_at_commas: bool) -> list[tuple[str, int]]:
    """Each with its line. One value may hold several: on lines of their own, or without quotes between commas."""
    if not _is_text(node):
        raise BadRule(line_of(node), "text or a list is wanted here; put quotes round a value that holds a colon")
    if isinstance(node, yaml.SequenceNode):
        return [(item.value.rstrip("\n"), line_of(item)) for item in node.value]
    assert isinstance(node, yaml.ScalarNode)
    texts = node.value.splitlines()
    if splits_at_commas and not node.style:
        texts = [text.strip() for text in re.split(r",(?![^{]*\})", node.value)]
    return [(text, line_of(node)) for text in texts if text]
