"""The packages that `sm find` has just shown, so that `sm install` can take one by its bare name."""

import time
from dataclasses import dataclass, field

from router.errors import UserError
from router.registry.package import folder_name, is_skill_name, parse_name
from router.storage import home
from router.storage.cache import read_cached, write_cached
from router.storage.log import log_failure
from router.text import quoted

SECONDS = 3_600
_FILE = "found"


@dataclass
class LastFind:
    packages: list[str] = field(default_factory=list)
    index: str = ""  # The file that they came from, if not from the synced index.

    def meanings_of(self, name: str) -> list[str]:
        """Empty unless it is the bare name of something that was shown."""
        if not is_skill_name(name):
            return []
        shown = [pkg for pkg in self.packages if folder_name(parse_name(pkg).skill) == folder_name(name)]
        if shown and "." in name:  # No row may take the place of the site that was meant.
            shown.append(f"https://{name}")
        return shown

    def package_for(self, name: str) -> str:
        """The one package that a bare name stands for, or ""."""
        meanings = self.meanings_of(name)
        if len(meanings) > 1:
            choices = ", ".join(map(quoted, meanings))
            raise UserError(f"{name} could be any of these, so it was not installed. Name one: {choices}.")
        return meanings[0] if meanings else ""


def remember(found: LastFind) -> None:
    try:
        write_cached((time.time(), found.packages, found.index), _FILE)
    except OSError as error:
        log_failure(error)


def read_last_find() -> LastFind:
    at, packages, index = read_cached(home("cache", _FILE)) or (0, [], "")
    return LastFind(packages, index) if 0 <= time.time() - at < SECONDS else LastFind()
