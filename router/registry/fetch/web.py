"""The only place that speaks HTTP."""

import time

import httpx

from router import __version__
from router.errors import UserError

MOST_REDIRECTS = 5


class Outage(UserError):
    """The server did not give an answer. It says nothing of whether a skill exists."""


def without_secrets(url: str) -> str:
    scheme, separator, rest = url.partition("?")[0].rpartition("://")
    authority, slash, path = rest.partition("/")
    return f"{scheme}{separator}{authority.rpartition('@')[2]}{slash}{path}"


def download(
    url: str, most_bytes: int, seconds: float, query: dict[str, str] | None = None
) -> tuple[bytes, str] | None:
    """The content and the address that it came from, or None if the server says that there is no such thing."""
    shown = without_secrets(url)
    try:
        address = httpx.URL(url).copy_merge_params(query) if query else httpx.URL(url)
        return _follow(address, shown, most_bytes, seconds)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError) as error:
        raise UserError(f"{shown} is not a web address: {error}") from error
    except httpx.HTTPError as error:
        cause = "timed out" if isinstance(error, httpx.TimeoutException) else f"could not be reached: {error}"
        raise Outage(f"{shown} {cause}") from error


def _follow(address: httpx.URL, shown: str, most_bytes: int, seconds: float) -> tuple[bytes, str] | None:
    def keep_encryption(request: httpx.Request) -> None:
        if address.scheme == "https" and request.url.scheme != "https":
            raise UserError(f"{shown} redirects to an address that is not encrypted")

    deadline, content = time.monotonic() + seconds, bytearray()
    client = httpx.Client(
        headers={"User-Agent": f"skill-matcher/{__version__}"},
        timeout=seconds,
        follow_redirects=True,
        max_redirects=MOST_REDIRECTS,
        event_hooks={"request": [keep_encryption]},
    )
    with client, client.stream("GET", address) as response:
        if response.status_code in (404, 410):
            return None
        if response.status_code != 200:
            raise Outage(f"{shown} answered HTTP {response.status_code}")
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > most_bytes:
                raise UserError(f"{shown} is larger than {most_bytes // 1_000_000} MB")
            if time.monotonic() > deadline:
                raise Outage(f"{shown} timed out")
        return bytes(content), str(response.url)
