"""The only place that speaks HTTP. It does without httpx's client, which logs each URL with its secrets."""

import base64
import email.utils
import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import httpx

from router import __version__
from router.errors import UserError
from router.registry.fetch.connection import open_transport, proxy_for
from router.registry.fetch.credentials import redacted, without_secrets
from router.text import count, quoted

MOST_REDIRECTS = 5
MOST_RETRIES = 2
LONGEST_CAUSE = 200
_HEADERS = {"User-Agent": f"skill-matcher/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}


class Outage(UserError):
    """The server did not give an answer. It says nothing of whether a skill exists."""

    def __init__(self, message: str, status: int = 0, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


def download(
    url: str, most_bytes: int, seconds: float, query: dict[str, str] | None = None, label: str = ""
) -> tuple[bytes, str] | None:
    """The content and the address that it came from, or None if the server says that there is no such thing.

    `label` stands for the address in errors, for one that is somebody else's text.
    """
    request = _Download(url, query or {}, most_bytes, time.monotonic() + seconds, label or without_secrets(url))
    for _ in range(MOST_RETRIES):
        try:
            return request.run()
        except Outage as outage:
            if outage.retry_after is None or outage.retry_after > request.seconds_left / 2:
                raise
            time.sleep(outage.retry_after)
    return request.run()


@dataclass
class _Download:
    url: str
    query: dict[str, str]
    most_bytes: int
    deadline: float
    label: str

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.001)

    def run(self) -> tuple[bytes, str] | None:
        try:
            address = httpx.URL(self.url)
            return self._follow(address.copy_merge_params(self.query) if self.query else address)
        except (httpx.InvalidURL, UnicodeError):
            # httpx's words would repeat the part that it could not read, which may be a password.
            raise UserError(f"{self.label} is not a web address, or redirects to what is none") from None

    def _follow(self, address: httpx.URL) -> tuple[bytes, str] | None:
        for _ in range(MOST_REDIRECTS + 1):
            with self._get(address) as response:
                if response.status_code in (404, 410):
                    return None
                if not response.has_redirect_location:
                    return self._content(response), str(address)
                address = self._redirected(address, response.headers["location"])
        raise Outage(f"{self.label} redirects more than {MOST_REDIRECTS} times")

    def _redirected(self, address: httpx.URL, location: str) -> httpx.URL:
        following = address.join(location)
        if address.scheme == "https" and following.scheme != "https":
            raise UserError(f"{self.label} redirects to an address that is not encrypted")
        if (following.host, following.port) == (address.host, address.port) and not following.userinfo:
            return following.copy_with(userinfo=address.userinfo)
        return following

    @contextmanager
    def _get(self, address: httpx.URL) -> Iterator[httpx.Response]:
        if address.scheme not in ("http", "https") or not address.host:
            raise httpx.InvalidURL("not HTTP")
        headers = dict(_HEADERS)
        if address.userinfo:
            login = base64.b64encode(f"{address.username}:{address.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        timeout = httpx.Timeout(self.seconds_left).as_dict()
        request = httpx.Request("GET", address, headers=headers, extensions={"timeout": timeout})
        proxy = proxy_for(address)
        route = f" through the proxy {without_secrets(proxy)}" if proxy else ""
        try:
            with (
                open_transport(address, proxy) as transport,
                closing(transport.handle_request(request)) as response,
            ):
                yield response
        except (UserError, httpx.InvalidURL):
            raise
        except httpx.TimeoutException:
            raise Outage(f"{self.label} timed out{route}") from None
        except Exception as error:  # Not all are httpx's own: it lets those of a SOCKS handshake through.
            cause = quoted(redacted(str(error), self.url), LONGEST_CAUSE)
            raise Outage(f"{self.label} could not be reached{route}: {cause}") from None

    def _content(self, response: httpx.Response) -> bytes:
        if response.status_code != 200:
            raise self._refusal(response)
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > self.most_bytes:
                raise UserError(f"{self.label} is larger than {self.most_bytes // 1_000_000} MB")
            if time.monotonic() > self.deadline:
                raise Outage(f"{self.label} timed out")
        return bytes(content)

    def _refusal(self, response: httpx.Response) -> Outage:
        message = f"{self.label} answered HTTP {response.status_code}"
        wait = _seconds_in(response.headers.get("retry-after", ""))
        if wait is None or response.status_code not in (429, 503):
            return Outage(message, response.status_code)
        cause = "too many requests" if response.status_code == 429 else "unavailable"
        return Outage(f"{message} ({cause}); try again in {count(wait, 'second')}", response.status_code, wait)


def _seconds_in(retry_after: str) -> int | None:
    """The header holds a number of seconds or a date."""
    if retry_after.isdecimal():
        return int(retry_after[:9])
    try:
        return max(0, math.ceil(email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time()))
    except (ValueError, OverflowError):
        return None
