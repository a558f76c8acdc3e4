"""The detached process that brings the index up to date while messages go on being answered."""

from router.hosts import host_named
from router.index.build.builder import refresh_index
from router.index.library import open_after_building
from router.registry.find.row_index import copies
from router.registry.find.row_indexing import current_row_index
from router.session.conversation import expire_conversations
from router.storage.log import log_failure
from router.system.spawn import lower_priority


def main(arguments: list[str]) -> None:
    try:
        lower_priority()
        host = host_named(*arguments[:2])
        refresh_index(host, wait=False)
        if "shelf" in arguments[2:]:
            current_row_index(copies(), open_after_building(host), wait=False)
        expire_conversations()
    except TimeoutError:
        pass  # Another builder is at work.
    except Exception as error:
        log_failure(error)
