"""The settings and permission rules that keep Claude Code's model from a skill."""

from router.catalog import MANUAL_ONLY, SWITCHED_OFF, Entry, is_plain_name
from router.text import quoted

LONGEST_SHOWN_RULE = 100


def barrier_in_settings(entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
    overridable = entry.origin != "plugin"
    is_kind_off = entry.origin in switches["origins_off"] and entry.name != "plugin-authoring"
    if is_kind_off or (overridable and entry.name in switches["off"]):
        return SWITCHED_OFF
    if overridable and entry.name in switches["manual"]:
        return MANUAL_ONLY
    for rule in switches["denied"]:
        if _denies_input(rule, entry, switches) or _denies_name(rule, entry, alias):
            return f"is refused by the permission rule {_shown(rule)}"
    return ""


def input_pattern(rule: str) -> str:
    """For a rule on the tool's input, which is the name in the router's note. Otherwise ""."""
    pattern = _pattern(rule)
    return pattern.removeprefix("skill:") if rule.startswith("Skill(") and pattern.startswith("skill:") else ""


def names_fitting(names: list[str], pattern: str) -> list[str]:
    """Only * is special, and stands for any text."""
    if "*" not in pattern:
        return [name for name in names if name == pattern]
    from fnmatch import fnmatchcase  # It imports re, which the hook does without.

    escaped = pattern.replace("[", "[[]").replace("?", "[?]")
    return [name for name in names if fnmatchcase(name, escaped)]


def _denies_input(rule: str, entry: Entry, switches: dict[str, list[str]]) -> bool:
    if rule not in switches:
        return False
    if entry.path:
        return entry.name in switches[rule]
    return bool(names_fitting([entry.name], input_pattern(rule)))  # The walk has not seen a skill with no file.


def _denies_name(rule: str, entry: Entry, alias: str) -> bool:
    if not rule.startswith("Skill(") or rule == "Skill(*)":
        return True  # The rule is against the tool itself.
    names = [entry.name]
    if alias:
        names.append(alias)
        if entry.origin == "plugin":
            names.append(f"{entry.name.partition(':')[0]}:{alias}")
    pattern = _pattern(rule)
    if pattern.endswith((" *", ":*")):  # Any other star is a letter of the name.
        return any(name.startswith(pattern[:-2]) for name in names)
    return pattern in names


def _pattern(rule: str) -> str:
    return rule[len("Skill(") : -1].removeprefix("/")


def _shown(rule: str) -> str:
    """A project's settings may hold any text."""
    is_plain = is_plain_name(rule.replace(" *", "").translate(str.maketrans("()*/", "----")))
    return rule if is_plain else quoted(rule, LONGEST_SHOWN_RULE)
