"""What keeps Codex from running a registered hook."""

import base64
import hashlib
import json
import os
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from router.catalog.walk import Walk, path_in
from router.doctor.finding import Finding, named
from router.doctor.layers import Layer, deciding, managed_preferences
from router.hosts.host import Agent
from router.settings import LARGEST_FILE
from router.setup.codex import EVENT_KEYS
from router.setup.hook_file import is_ours
from router.setup.hosts import setup_of
from router.storage.files import read_text
from router.storage.json_values import items, mapping, text
from router.system.paths import joinpath, realpath

# The second is the older name, which Codex still takes.
_SWITCHES = ("features.hooks", "features.codex_hooks")
_PROFILE_SUFFIX = ".config.toml"


def obstacles(host: Agent) -> Iterator[Finding]:
    requirements = [_read(joinpath(_system_folder(), "requirements.toml"), is_managed=True)]
    requirements.append(_from_device("requirements_toml_base64"))
    locking = deciding(requirements, "allow_managed_hooks_only")
    if locking.value("allow_managed_hooks_only") is True:
        yield locking.error("allow_managed_hooks_only is set, so only your organisation's hooks run")

    below_profile = [_read(joinpath(_system_folder(), "config.toml")), _user_config(host)]
    above_profile = [*_project_configs(host), *_managed_configs(host), *requirements]
    if disabling := _disabling([*below_profile, *above_profile]):
        key = next(key for key in _SWITCHES if disabling.value(key) is False)
        yield disabling.error(f"{key} is false, so no hook runs")
    else:
        # Which profile a conversation will use cannot be known here.
        for path in sorted(Path(host.config).glob(f"*{_PROFILE_SUFFIX}")):
            if _disabling([*below_profile, _read(str(path)), *above_profile]):
                profile = named(path.name.removesuffix(_PROFILE_SUFFIX))
                problem = f"features.hooks is false in a profile, so no hook runs under --profile {profile}"
                yield Finding("hook", str(path), problem, "If that is not meant, remove that setting.")

    for hook_file in setup_of(host).hook_files():
        content = Walk().read_json(hook_file)
        unknown = sorted(content.keys() - {"hooks", "description"})
        if unknown and any(_our_hooks(content)):
            problem = f"Codex ignores the whole file for its key {named(unknown[0])}"
            yield Finding("hook", hook_file, problem, "Remove that key.", is_error=True)


def _disabling(layers: list[Layer]) -> Layer | None:
    """Of layers given weakest first, the one that has the last word on hooks, if that word is no."""
    for layer in reversed(layers):
        for key in _SWITCHES:
            if layer.value(key) is False:
                return layer
            if layer.value(key) is True:
                return None
    return None


def _system_folder() -> str:
    if sys.platform == "win32":
        return joinpath(os.environ.get("PROGRAMDATA", r"C:\ProgramData"), "OpenAI", "Codex")
    return "/etc/codex"


def _user_config(host: Agent) -> Layer:
    return _read(joinpath(host.config, "config.toml"))


def _project_configs(host: Agent) -> list[Layer]:
    """From the root down. Codex reads none of a folder that it does not trust."""
    folders = [folder for folder in reversed(host.project_folders) if _is_trusted(host, folder)]
    return [_read(joinpath(folder, ".codex", "config.toml")) for folder in folders]


def _managed_configs(host: Agent) -> list[Layer]:
    folder = host.config if sys.platform == "win32" else _system_folder()
    return [_read(joinpath(folder, "managed_config.toml"), is_managed=True), _from_device("config_toml_base64")]


def _read(path: str, is_managed: bool = False) -> Layer:
    try:
        return Layer(path, tomllib.loads(read_text(path, LARGEST_FILE)), is_managed)
    except (ValueError, RecursionError):
        return Layer(path, {})  # Codex refuses to start on a damaged file, and names it.


def _from_device(key: str) -> Layer:
    """On macOS, device management sends a whole TOML file as one value."""
    profile = managed_preferences("com.openai.codex")
    try:
        return Layer(profile.path, tomllib.loads(base64.b64decode(text(profile.value(key))).decode()), True)
    except ValueError:
        return Layer(profile.path, {})


def _is_trusted(host: Agent, folder: str) -> bool:
    trusted = set(map(realpath, host.folders_trusted()))
    return realpath(folder) in trusted or realpath(host.root) in trusted


def pending_steps(host: Agent) -> Iterator[Finding]:
    """The review is Codex's own safeguard, so it is checked here and never answered for the user."""
    setup = setup_of(host)
    recorded = mapping(_user_config(host).value("hooks.state"))
    states = {_resolved(key): mapping(state) for key, state in recorded.items() if path_in(key)}
    for path in setup.hook_files():
        hooks = _our_hooks(Walk().read_json(path))
        found = [(states.get(_resolved(f"{path}:{place}"), {}), digest) for place, digest in hooks]
        is_in_project = path != setup.hook_file(False)
        if found and is_in_project and not _is_trusted(host, os.path.dirname(os.path.dirname(path))):
            problem, remedy = "Codex does not trust this project", "Start it here, and trust the folder."
        elif any(state.get("trusted_hash") != digest for state, digest in found):
            problem, remedy = "the hook waits for your review", "Start Codex, type /hooks, and trust it."
        elif any(state.get("enabled") is False for state, _ in found):
            problem, remedy = "the hook is switched off in Codex", "Start Codex, type /hooks, and enable it."
        else:
            continue
        yield Finding("hook", path, f"{problem}, so routing does not work", remedy, is_error=True)


def _our_hooks(content: dict[str, object]) -> Iterator[tuple[str, str]]:
    """The place and the hash under which Codex records its trust in each."""
    for event, key in EVENT_KEYS.items():
        for group_at, group in enumerate(items(mapping(content.get("hooks")).get(event))):
            for hook_at, hook in enumerate(map(mapping, items(mapping(group).get("hooks")))):
                if is_ours(hook):
                    entry = {"event_name": key, "hooks": [{"async": False, **hook}]}
                    canonical = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
                    digest = hashlib.sha256(canonical.encode(errors="replace")).hexdigest()
                    yield f"{key}:{group_at}:{hook_at}", f"sha256:{digest}"


def _resolved(key: str) -> str:
    """Codex may have reached the file's folder through other links than this process has."""
    return joinpath(realpath(os.path.dirname(key)), os.path.basename(key))
