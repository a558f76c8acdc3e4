"""Keeps the login and the query of an address out of messages and command lines."""

import re
from urllib.parse import unquote

from router.text import without_login

SHORTEST_SECRET = 6  # Hiding a shorter word wherever it occurs would garble a message, and so give it away.
_URL = re.compile(r"\w+://[^\s'\"]+")
_SOUND_START = re.compile(r"\w+://(?:[^/?#]*@)?(?:[\w.-]*|\[[\w:.]+\])(?::\d*)?(?:[/?#]|$)")


def without_secrets(url: str) -> str:
    """As without_login, also for what is too malformed to say where its login ends."""
    if _SOUND_START.match(url):
        return without_login(url)
    return url.rpartition("@")[2].partition("?")[0]


def login_of(address: str) -> tuple[str, str]:
    """The user and the password of a web address. Either may be the token."""
    found = re.match(r"(?i)https?://([^/?#]*)@", address)
    if not found:
        return "", ""
    user, _, password = found[1].partition(":")
    return unquote(user), unquote(password)


def origin_of(address: str) -> str:
    """The scheme, the host and the port: a login holds for these and no others."""
    return "/".join(without_login(address).lower().split("/")[:3])


def redacted(message: str, address: str) -> str:
    """Another program's message, without the secrets of this address or of any URL in it."""
    message = _URL.sub(lambda url: without_secrets(url[0]), message)
    query_values = [pair.rpartition("=")[2] for pair in address.partition("?")[2].split("&")]
    for secret in (*login_of(address), *query_values):
        if len(secret) >= SHORTEST_SECRET:
            message = message.replace(secret, "***")
    return message
