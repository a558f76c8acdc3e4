"""The settings and permission rules that keep Claude Code's model from a skill."""

from router.catalog.entry import MANUAL_ONLY, SWITCHED_OFF, Entry


def barrier_in_settings(entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
    overridable = entry.origin != "plugin"
    is_kind_off = entry.origin in switches["origins_off"] and entry.name != "plugin-authoring"
    if is_kind_off or (overridable and entry.name in switches["off"]):
        return SWITCHED_OFF
    if overridable and entry.name in switches["manual"]:
        return MANUAL_ONLY
    rule = next((rule for rule in switches["denied"] if _denies(rule, entry, alias)), "")
    return f"is refused by the permission rule {rule}" if rule else ""


def _denies(rule: str, entry: Entry, alias: str) -> bool:
    if not rule.startswith("Skill(") or rule == "Skill(*)":
        return True  # The rule is against the tool itself.
    pattern = rule[len("Skill(") : -1].removeprefix("/")
    if pattern.startswith("skill:") and fits(entry.name, pattern.removeprefix("skill:")):
        return True  # A rule on the tool's input, which is the name in the router's note.
    names = [entry.name]
    if alias:
        names.append(alias)
        if entry.origin == "plugin":
            names.append(f"{entry.name.partition(':')[0]}:{alias}")
    if pattern.endswith((" *", ":*")):  # Any other star is a letter of the name.
        return any(name.startswith(pattern[:-2]) for name in names)
    return pattern in names


def fits(name: str, pattern: str) -> bool:
    """Whether the name matches, where * stands for any text. fnmatch would import re."""
    first, *others = pattern.split("*")
    if not others or not name.startswith(first):
        return name == pattern
    at = len(first)
    for part in others[:-1]:
        if (at := name.find(part, at)) < 0:
            return False
        at += len(part)
    return name.endswith(others[-1], at)
