"""Where registries are reached: config.yaml, or the environment, which wins."""

import os
from dataclasses import dataclass

from router.registry.package import parse_name
from router.settings import read_settings
from router.storage import home
from router.storage.json_values import text, texts


@dataclass(frozen=True)
class Addresses:
    index: str  # These two are empty when they are turned off.
    search: str
    sources: list[str]

    def with_login(self, site: str) -> str:
        """Rows and the lock hold no credentials, so those of a private site come from `sources` again."""
        return next((given.address for given in map(parse_name, self.sources) if given.source == site), site)


def read_addresses() -> Addresses:
    """Raises UserError while config.yaml cannot be read, so that no default stands in for what it says."""
    settings = read_settings(home("config.yaml"))
    return Addresses(
        index=_unless_off(os.environ.get("SM_INDEX_URL", text(settings["index_url"]))),
        search=_unless_off(os.environ.get("SM_SEARCH_URL", text(settings["search_url"]))),
        sources=texts(settings["sources"]),
    )


def _unless_off(address: str) -> str:
    return "" if address.lower() in ("off", "false", "no", "none", "null", "~") else address
