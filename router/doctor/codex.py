"""What keeps Codex from running a registered hook."""

import hashlib
import json
import os
from collections.abc import Iterator

from router.catalog.walk import Walk, path_in
from router.doctor.finding import Finding
from router.hosts.codex.discovery import read_config
from router.setup.codex import EVENT_KEYS
from router.setup.hook_file import is_ours
from router.setup.host_setup import HostSetup
from router.storage.json_values import items, mapping


def obstacles(setup: HostSetup) -> Iterator[Finding]:
    config = read_config(setup.host, Walk())
    if mapping(config.get("features")).get("hooks") is False:
        problem = "features.hooks is false, so no hook runs"
        yield Finding("hook", f"{setup.host.config}/config.toml", problem, "Remove that setting.", is_error=True)
    for path in setup.hook_files():
        content = Walk().read_json(path)
        if any(_our_hooks(content)) and (unknown := sorted(content.keys() - {"hooks", "description"})):
            problem = f"Codex ignores the whole file for its key {unknown[0]}"
            yield Finding("hook", path, problem, "Remove that key.", is_error=True)


def pending_steps(setup: HostSetup) -> Iterator[Finding]:
    """The review is Codex's own safeguard, so it is checked here and never answered for the user."""
    states = mapping(mapping(read_config(setup.host, Walk()).get("hooks")).get("state"))
    by_place = {_resolved(key): mapping(state) for key, state in states.items() if path_in(key)}
    trusted = set(map(os.path.realpath, setup.host.folders_trusted()))
    for path in setup.hook_files():
        hooks = _our_hooks(Walk().read_json(path))
        found = [(by_place.get(_resolved(f"{path}:{place}"), {}), digest) for place, digest in hooks]
        owners = map(os.path.realpath, (os.path.dirname(os.path.dirname(path)), setup.host.root))
        if found and path != setup.hook_file(False) and trusted.isdisjoint(owners):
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
    return os.path.join(os.path.realpath(os.path.dirname(key)), os.path.basename(key))
