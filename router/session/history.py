"""When each skill was last invoked, by the model or by the user. This is the user's data."""

import os
import time
from _sqlite3 import Error as DatabaseError

from router.home import home, log_failure, private_path
from router.session.database import open_database

FILE = "history.sqlite"
_SETUP = "CREATE TABLE IF NOT EXISTS uses (skill TEXT PRIMARY KEY, at TEXT); PRAGMA user_version = 1;"


def moment(seconds: float) -> str:
    """A time as transcripts write it, which sorts as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03}Z"


def record_uses(uses: dict[str, str]) -> None:
    try:
        open_database(private_path(FILE), _SETUP).executemany(
            "INSERT INTO uses VALUES (?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)", uses.items()
        )
    except (OSError, DatabaseError) as error:
        log_failure(error)


def last_used() -> dict[str, str]:
    if not os.path.exists(home(FILE)):
        return {}
    try:
        return dict(open_database(home(FILE), "").execute("SELECT skill, at FROM uses"))
    except DatabaseError as error:
        log_failure(error)
        return {}
