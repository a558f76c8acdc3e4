"""The detached process that brings the index up to date while messages go on being answered."""

import os

from router.home import log_failure
from router.hosts import host_named
from router.index.builder import refresh_index
from router.session.conversation import expire_conversations


def main(arguments: list[str]) -> None:
    try:
        os.nice(5)
        refresh_index(host_named(*arguments), wait=False)
        expire_conversations()
    except TimeoutError:
        pass  # Another builder is at work.
    except Exception as error:
        log_failure(error)
