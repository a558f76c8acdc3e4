"""Where registries are reached: config.yaml, or the environment, which wins."""

import os

from router.registry.package import parse_name
from router.settings import read_settings
from router.storage.home import home
from router.storage.json_values import text, texts


class Addresses:
    """Raises UserError while config.yaml cannot be read, so that no default stands in for what it says."""

    def __init__(self) -> None:
        settings = read_settings(home("config.yaml"))
        self.index, self.search = (
            _unless_off(os.environ.get(f"SM_{key.upper()}", text(settings[key])))
            for key in ("index_url", "search_url")
        )
        self.sources = texts(settings["sources"])

    def with_login(self, site: str) -> str:
        """Rows and the lock hold no credentials, so those of a private site come from `sources` again."""
        return next((given.address for given in map(parse_name, self.sources) if given.source == site), site)


def _unless_off(address: str) -> str:
    return "" if address.lower() in ("off", "false", "no", "none", "null", "~") else address
