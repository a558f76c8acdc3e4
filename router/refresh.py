"""The detached process that brings the index up to date while messages go on being answered."""

import os

from router.home import log_failure
from router.hosts.claude.places import Places
from router.index.builder import refresh_index


def main(arguments: list[str]) -> None:
    try:
        os.nice(5)
        refresh_index(Places(arguments[0]), wait=False)
    except Exception as error:
        log_failure(error)
