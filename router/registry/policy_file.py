"""Reads policy.yaml strictly: a key that is misspelt, doubled or of the wrong type is an error at its line."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping

import yaml

from router.errors import UserError
from router.registry.package import parse_name
from router.settings import LARGEST_FILE
from router.storage.files import read_text
from router.storage.yaml_text import read_nodes
from router.system.paths import expanduser, joinpath
from router.text import truth_of, without_login

# A setting's name in a Policy is the last part of its key.
KEYS = (
    "trust.allowlist",
    "trust.auto_install",
    "trust.deny_skills",
    "trust.deny_publishers",
    "trust.auto_threshold.min_installs",
    "trust.auto_threshold.require_clean_scan",
    "scan.deny_if_contains",
    "scan.max_archive_kb",
    "log.path",
    "log.retention_days",
)
_PUBLISHER = re.compile(r"[\w.:/@*~-]+", re.ASCII)
_PACKAGE = re.compile(r"[\w.:/@*~%+#-]+(?:@\w[\w.: -]*)?", re.ASCII)  # A skill's name may hold spaces.


def read_settings(path: str, defaults: Mapping[str, object]) -> dict[str, object]:
    settings: dict[str, object] = {}
    try:
        for key, node in _leaves(read_nodes(read_text(path, LARGEST_FILE)), ""):
            name = key.rpartition(".")[2]
            if name in settings:
                raise _fault(node, f"{key} is given twice")
            settings[name] = _value(key, node, defaults[name])
    except ValueError as error:
        raise UserError(f"{path}, {error}. Nothing is installed until it is mended.") from error
    if "path" in settings:
        settings["path"] = joinpath(os.path.dirname(path), expanduser(str(settings["path"])))
    return settings


def _fault(node: yaml.Node, problem: str) -> ValueError:
    return ValueError(f"line {node.start_mark.line + 1}: {problem}")


def _is_empty(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.value in ("", "~", "null")


def _leaves(node: yaml.Node | None, prefix: str) -> Iterator[tuple[str, yaml.Node]]:
    if node is None or _is_empty(node):
        return
    if not isinstance(node, yaml.MappingNode):
        raise _fault(node, f"{prefix.rstrip('.') or 'the file'} must hold `key: value` lines")
    for name, value in node.value:
        key = f"{prefix}{name.value}"
        if key in KEYS:
            yield key, value
        elif any(known.startswith(f"{key}.") for known in KEYS):
            yield from _leaves(value, f"{key}.")
        elif key != "version":
            raise _fault(name, f"{key} is not a setting; the settings are {', '.join(KEYS)}")


def _value(key: str, node: yaml.Node, default: object) -> object:
    if isinstance(default, list):
        return [] if _is_empty(node) else _items(key, node)
    if _is_empty(node):
        return default
    given = node.value if isinstance(node, yaml.ScalarNode) else ""
    if isinstance(default, bool):
        if truth_of(given) is None:
            raise _fault(node, f"{key} must be true or false")
        return truth_of(given)
    if isinstance(default, int):
        if not given.replace("_", "").isdecimal():
            raise _fault(node, f"{key} must be a whole number, in digits only")
        return int(given.replace("_", ""))
    if not given:
        raise _fault(node, f"{key} must be a path")
    return given


def _items(key: str, node: yaml.Node) -> list[str]:
    if isinstance(node, yaml.SequenceNode):
        return [_item(key, item) for item in node.value]
    if isinstance(node.value, str) and node.value.startswith("-"):
        raise _fault(node, f"each item of {key} needs a space after its dash")
    if "," in (item := _item(key, node)):
        raise _not_one(key, node)
    return [item]


def _not_one(key: str, node: yaml.Node) -> ValueError:
    return _fault(node, f"{_shown(node)} is not one name; write {key} as a list, such as [one, another]")


def _item(key: str, node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        raise _fault(node, f"each item of {key} must be text")
    text: str = node.value
    if key == "scan.deny_if_contains":
        if text.startswith("*.") or text.endswith("/*"):
            raise _fault(node, f"{text} is a pattern; write .ext for a kind of file, or name/ for a folder")
        return text
    if "*" in text.strip().removesuffix("/*").removesuffix("@*"):
        raise _fault(node, f"{text} is a pattern, and {key} takes whole names")
    if key == "trust.deny_skills":
        _check_package(key, node)
    elif not _PUBLISHER.fullmatch(text.strip()):
        raise _not_one(key, node)
    return text.strip()


def _check_package(key: str, node: yaml.ScalarNode) -> None:
    name = node.value.strip()
    # A skill may be named in any script, and re's \w leaves out the vowel signs of many.
    shape = "".join("a" if unicodedata.category(character)[0] in "LMN" else character for character in name)
    if not _PACKAGE.fullmatch(shape):
        raise _not_one(key, node)
    try:
        parse_name(name)
    except UserError as error:
        raise _fault(node, f"{_shown(node)} is not a package, such as owner/repo@skill") from error


def _shown(node: yaml.Node) -> str:
    return without_login(str(node.value))
