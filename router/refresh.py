"""The detached process that brings the index up to date while messages go on being answered."""

import os

from router.home import log_failure
from router.hosts import host_named
from router.index.builder import refresh_index
from router.index.cache import open_after_building
from router.registry.shelf import copies
from router.registry.shelving import current_shelf
from router.session.conversation import expire_conversations


def main(arguments: list[str]) -> None:
    try:
        os.nice(5)
        host = host_named(*arguments[:2])
        refresh_index(host, wait=False)
        if "shelf" in arguments[2:]:
            current_shelf(copies(), open_after_building(host), wait=False)
        expire_conversations()
    except TimeoutError:
        pass  # Another builder is at work.
    except Exception as error:
        log_failure(error)
