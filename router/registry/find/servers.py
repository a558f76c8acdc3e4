"""Keeps the credentials in a server's address, and whatever the server says, out of our own words."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from router.errors import UserError
from router.text import quoted, without_login

LONGEST_CAUSE = 400


def safe_label(address: str, setting: str) -> str:
    """The address without its login, query or fragment. Raises UserError as check_login does."""
    check_login(address, setting)
    return without_login(address).partition("?")[0].partition("#")[0]


def check_login(address: str, setting: str) -> None:
    """Raises UserError, without repeating the address, if a credential could not be told from the rest of it."""
    if _is_ambiguous(address):
        raise UserError(
            f"{setting} is not a well-formed web address. Write https://USER:PASSWORD@HOST/PATH, "
            "with any /, ?, # or @ in the login percent-encoded"
        )


def _is_ambiguous(address: str) -> bool:
    try:
        parts = urlsplit(address)
        _ = parts.port  # Raises ValueError where a password was taken for the port.
    except ValueError:
        return True
    if "@" not in parts.path + parts.query + parts.fragment:
        return False
    # Either the path has an @ of its own, or a login was cut short at a / and its start taken for the host.
    host = parts.hostname or ""
    return "." not in host and host != "localhost"


@contextmanager
def quoting_failures() -> Iterator[None]:
    """The cause of a failed request may repeat what the server sent."""
    try:
        yield
    except UserError as error:
        raise UserError(quoted(str(error), LONGEST_CAUSE)) from error
