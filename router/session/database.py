"""Opens the small SQLite files that several hooks may write at once."""

# See router/index/store.py for why this is not the sqlite3 package.
from _sqlite3 import connect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

LOCK_SECONDS = 2.0


def open_database(path: str, setup: str) -> "Connection":
    database = connect(path, timeout=LOCK_SECONDS, isolation_level=None)
    try:
        database.executescript(setup)
    except BaseException:
        database.close()
        raise
    return database
