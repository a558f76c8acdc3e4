"""How an address is reached: through which proxy, and trusting which certificates."""

import functools
import ipaddress
import os
import ssl
import urllib.request

import certifi
import httpx
import truststore

from router.errors import UserError
from router.registry.fetch.credentials import without_secrets


def proxy_for(url: httpx.URL) -> str:
    """Empty for none. httpx's own reading of NO_PROXY fails on an IPv6 range, and matches no IPv4 range."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return ""
    if any(_covers(entry.strip(), url.host) for entry in proxies.get("no", "").split(",")):
        return ""
    if "://" not in proxy:
        return f"http://{proxy}"
    return proxy.replace("socks://", "socks5://", 1)  # As desktops write it.


def _covers(entry: str, host: str) -> bool:
    if entry == "*":
        return True
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return False


def open_transport(url: httpx.URL, proxy: str) -> httpx.HTTPTransport:
    # Loading certificates is slow, and plain HTTP uses none.
    verify = _certificates() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not proxy:
        return httpx.HTTPTransport(verify=verify)
    unusable = f"The proxy {without_secrets(proxy)} cannot be used"
    try:
        proxy_certificates = _certificates() if proxy.startswith("https:") else None
        return httpx.HTTPTransport(verify=verify, proxy=httpx.Proxy(proxy, ssl_context=proxy_certificates))
    except (ValueError, httpx.InvalidURL):
        raise UserError(f"{unusable}: it must be an http, https or socks5 address.") from None
    except ImportError:
        raise UserError(f"{unusable}: SOCKS needs the socksio package, which is not installed.") from None


def _certificates() -> ssl.SSLContext:
    return _context(os.environ.get("SSL_CERT_FILE", ""), os.environ.get("SSL_CERT_DIR", ""))


@functools.cache
def _context(file: str, folder: str) -> ssl.SSLContext:
    if file or folder:
        try:
            return ssl.create_default_context(cafile=file or None, capath=folder or None)
        except OSError as error:
            cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
            raise UserError(f"SSL_CERT_FILE names {file}, which cannot be used: {cause}.") from error
    # The system's store has a company's own authority. certifi serves a system that has no store.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context
