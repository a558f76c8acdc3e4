"""Proxies, certificates, rate limits and logins, against loopback servers."""

import logging
import socket
import ssl
import subprocess
import threading
from email.utils import formatdate

import pytest

from router.errors import UserError
from router.registry.fetch import connection
from router.registry.fetch.web import download
from tests.registry.world import Registry, package, zipped

pytestmark = pytest.mark.usefixtures("inside")
NEW_PLACE = "/.well-known/agent-skills/index.json"


def page(url):
    return download(url, 1_000, 10)[0]


def problem(url):
    with pytest.raises(UserError) as refusal:
        page(url)
    return str(refusal.value)


@pytest.fixture
def other():
    server = Registry()
    yield server
    server.close()


def test_a_proxy_is_used_unless_no_proxy_covers_the_host(registry, other, inside):
    url = f"{registry.url}/a"
    registry.pages["/a"] = "direct"
    other.pages[url] = "proxied"
    inside.setenv("HTTP_PROXY", other.url.removeprefix("http://"))

    for exempt in ("", "fd00::/8", "10.0.0.0/8,.corp.invalid,[::1]"):
        inside.setenv("NO_PROXY", exempt)
        assert page(url) == b"proxied"
    for exempt in ("fd00::/8, 127.0.0.0/8", "127.0.0.1", "a.invalid,*", registry.url.removeprefix("http://")):
        inside.setenv("NO_PROXY", exempt)
        assert page(url) == b"direct"


def test_a_proxy_that_fails_is_named_without_its_login(registry, other, inside):
    other.close()
    for scheme in ("http", "socks5", "socks4"):
        inside.setenv("ALL_PROXY", f"{scheme}://me:SECRET@127.0.0.1:{other.server_port}")
        message = problem(registry.url)
        assert f"proxy {scheme}://127.0.0.1:{other.server_port}" in message and "SECRET" not in message


def test_a_socks_proxy_carries_the_request(registry, inside):
    pytest.importorskip("socksio")

    def serve():
        with listener, listener.accept()[0] as client:
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6), b"HTTP/1.0 200 OK\r\n\r\nproxied"):
                client.recv(4_096)
                client.sendall(reply)

    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=serve, daemon=True).start()
    inside.setenv("ALL_PROXY", f"socks5://127.0.0.1:{listener.getsockname()[1]}")

    assert page(registry.url) == b"proxied"


def test_certificates_come_from_the_system_or_from_the_named_file(registry, other, inside, tmp_path):
    certificate, key = tmp_path / "company.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    other.get_request = lambda: (context.wrap_socket(other.socket.accept()[0], server_side=True), ("", 0))
    other.pages = registry.pages = {"/a": "trusted", "/down": (302, "", {"location": f"{registry.url}/a"})}
    secure = other.url.replace("http:", "https:")
    assert "certificate" in problem(f"{secure}/a")

    inside.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert problem(f"{secure}/a").startswith(f"SSL_CERT_FILE names {tmp_path}/gone.pem, which cannot be used")
    assert page(f"{registry.url}/a") == b"trusted"
    inside.setenv("SSL_CERT_FILE", str(certificate))
    assert page(f"{secure}/a") == b"trusted"
    assert "not encrypted" in problem(f"{secure}/down")

    inside.delenv("SSL_CERT_FILE")
    # A test may not add to the system's store, so it changes what loading that store does.
    inside.setattr(ssl.SSLContext, "set_default_verify_paths", lambda self: self.load_verify_locations(certificate))
    assert page(f"{secure}/a") == b"trusted"
    connection._context.cache_clear()


def test_a_rate_limit_is_waited_out_if_short_and_named_if_long(registry):
    replies = [(429, "", {"retry-after": "0"}), (429, "", {"retry-after": formatdate(0, usegmt=True)}), "done"]
    registry.pages["/short"] = lambda: replies.pop(0)
    registry.pages["/long"] = 429, "", {"retry-after": "120"}

    assert page(f"{registry.url}/short") == b"done"
    assert problem(f"{registry.url}/long").endswith("HTTP 429 (too many requests); try again in 120 seconds")
    assert registry.requests.count("/long") == 1


def test_a_refusal_of_the_new_place_does_not_hide_the_old(registry, get):
    registry.pages[NEW_PLACE] = 403, ""
    with pytest.raises(UserError, match="answered HTTP 403"):
        get(registry.url)

    registry.publish_legacy(package())

    assert set(get(registry.url).files) == set(package())


def test_a_sites_login_and_token_stay_with_it_and_out_of_logs(registry, other, get, caplog):
    caplog.set_level(logging.DEBUG)
    site = registry.url.replace("//", "//me:SECRET@") + "?token=SECRET"
    content = zipped(package())
    other.pages["/file"] = content
    registry.login = "Basic bWU6U0VDUkVU"
    registry.pages["/away"] = 302, "", {"location": f"{other.url}/file"}

    for url in ("files/one", f"{registry.url}/away", f"{other.url}/file"):
        registry.publish(content, url=url)
        assert get(site).name == "helm-chart"

    assert all(request.endswith("?token=SECRET") for request in registry.requests)
    assert (other.requests, other.logins) == (["/file", "/file"], [])
    registry.pages[NEW_PLACE] = 500, ""
    with pytest.raises(UserError, match="HTTP 500") as refusal:
        get(site)
    assert "SECRET" not in str(refusal.value) + caplog.text + problem("http://me:SECRET/SECRET@127.0.0.1:1/a")


def test_a_site_that_lists_two_skills_of_one_name_gives_neither(registry, get):
    registry.publish(zipped(package()))
    skills = registry.pages[NEW_PLACE]["skills"]
    skills.append(skills[0] | {"url": "files/two"})

    with pytest.raises(UserError, match='has 2 different skills named "helm-chart"'):
        get(f"{registry.url}@helm-chart")


def test_a_sites_skill_answers_to_its_own_name_and_to_no_near_one(registry, get):
    registry.publish(zipped(package("C++")), name="c")

    assert get(f"{registry.url}@c++").name == get(f"{registry.url}@c").name == "c"
    with pytest.raises(UserError, match="the skill that it sent is named"):
        get(f"{registry.url}@c%23")
