"""What the site sends reaches the browser as it is, also through a company's proxy."""

import contextlib
import http.client
import selectors
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme

from pytest_stwab.errors import InputError
from pytest_stwab.net import upstream
from pytest_stwab.net.bodies import decoded
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.net.outbound import outbound_for
from pytest_stwab.net.proxy import Proxy
from pytest_stwab.net.upstream import Unreachable, forward
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live.client import Client
from pytest_stwab.sites.live.server import explain
from pytest_stwab.suite.site import Site
from tests.desk import desk, finished, play
from tests.net.servers import port_of, raw_server
from tests.net.sockets import socket_site

OK = b"HTTP/1.1 200 OK\r\n"


@pytest.fixture(autouse=True)
def no_company_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@contextlib.contextmanager
def through_us(talk, body=None):
    with (
        raw_server(talk) as url,
        contextlib.closing(Proxy(lambda request: forward(request, verify=True))) as proxy,
        contextlib.closing(http.client.HTTPConnection("127.0.0.1", port_of(proxy.url), timeout=60)) as client,
    ):
        client.request("POST" if body else "GET", f"{url}/", body)
        with client.getresponse() as response:
            yield response


@pytest.mark.parametrize(
    "sent",
    [b"Content-Length: 9\r\n\r\npart", b"Transfer-Encoding: chunked\r\n\r\n4\r\npart\r\n"],
    ids=["sized", "chunked"],
)
def test_a_truncated_body_stays_truncated(sent):
    with (
        through_us(lambda peer, _: peer.sendall(OK + sent)) as response,
        pytest.raises(http.client.IncompleteRead) as cut,
    ):
        response.read()
    assert cut.value.partial == b"part"


@pytest.mark.parametrize("closes", [True, False], ids=["and closes", "and reads no more"])
def test_a_site_refuses_a_large_body_early(closes):
    done = threading.Event()

    def refuse(peer, _):
        peer.sendall(b"HTTP/1.1 413 Too Large\r\nContent-Length: 7\r\n\r\nToo big")
        done.wait(0 if closes else 60)

    with through_us(refuse, b"x" * (24 << 20)) as response:
        assert (response.status, response.read()) == (413, b"Too big")
        done.set()


def test_a_stream_is_passed_on_at_once_and_ends_when_the_browser_leaves(monkeypatch):
    monkeypatch.setattr(upstream, "_BODY_GRACE", 0.1)
    ended = threading.Event()

    def stream(peer, _):
        peer.sendall(b"HTTP/1.1 103 Early Hints\r\n\r\n" + OK + b"Content-Type: text/event-stream\r\n\r\ndata: 1\n\n")
        peer.recv(1)
        ended.set()

    with through_us(stream) as response:
        assert response.readline() == b"data: 1\n"
        assert not ended.wait(0.6)
    assert ended.wait(30)


def test_a_slow_site_is_awaited_for_as_long_as_the_sender_waits(monkeypatch):
    monkeypatch.setattr(upstream, "_HEAD_GRACE", 0.1)

    def slow(peer, _):
        threading.Event().wait(0.6)
        peer.sendall(OK + b"\r\nlate")

    with raw_server(slow) as url:
        assert forward(HttpRequest("GET", url), verify=True).read() == b"late"
    with raw_server(lambda peer, _: peer.recv(1)) as url, pytest.raises(OSError, match="nothing came"):
        forward(HttpRequest("GET", url, abandoned=lambda: True), verify=True)


@contextlib.contextmanager
def company_proxy(port, asked):
    """A mock that wants a login, and leads every host name to this port on loopback."""

    def talk(peer, head):
        asked.append(head.partition(" HTTP/")[0])
        if "Proxy-Authorization: Basic YW5uOnBAc3M=" not in head:
            peer.sendall(b"HTTP/1.1 407 Log in\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", port)) as site, selectors.DefaultSelector() as selector:
            if head.startswith("CONNECT"):
                peer.sendall(OK + b"\r\n")
            else:
                site.sendall(head.encode("latin-1"))
            selector.register(peer, selectors.EVENT_READ, site)
            selector.register(site, selectors.EVENT_READ, peer)
            while data := (ready := selector.select()[0][0]).fileobj.recv(1 << 16):
                ready.data.sendall(data)

    with raw_server(talk) as url:
        yield url.replace("//", "//ann:p%40ss@")


def test_an_episode_reaches_an_international_host_through_the_proxy_with_a_client_certificate(
    runner, serve, tmp_path, monkeypatch
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("xn--strae-oqa.test").configure_cert(tls)
    authority.configure_trust(tls)
    tls.verify_mode = ssl.CERT_REQUIRED
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("ann@desk.test").private_key_and_cert_chain_pem.write_to_path(tmp_path / "ann.pem")
    keys = {"tls": {"ca": str(tmp_path / "ca.pem"), "cert": str(tmp_path / "ann.pem")}}
    app, asked = desk(), []

    def run(env):
        env.page.click("#delete7")
        return "Done"

    with company_proxy(port_of(serve(app, tls)), asked) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy)
        effects = {"effect": "ticket.delete", "request": "POST https://Straße.test/tickets/*/delete"}
        episode = finished(play(runner, "https://straße.test", run, site=keys | {"effects": effects}))
    assert app.writes == ["/tickets/7/delete"]
    assert [event.name for event in episode.events if event.kind == "effect"] == ["ticket.delete"]
    assert set(asked) == {"CONNECT xn--strae-oqa.test:443"}


def test_a_site_that_wants_a_certificate_is_explained():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    tls.verify_mode = ssl.CERT_REQUIRED
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        url = f"https://127.0.0.1:{listener.getsockname()[1]}"
        asking = pool.submit(forward, HttpRequest("GET", url), verify=False)
        with tls.wrap_socket(listener.accept()[0], server_side=True, do_handshake_on_connect=False) as peer:
            with pytest.raises(ssl.SSLError):
                peer.do_handshake()
            assert "tls: {cert: FILE, key: FILE}" in explain(asking.exception(60))


def test_an_unreadable_certificate_is_a_usage_error(tmp_path):
    (tmp_path / "ann.p12").write_bytes(b"\x30\x82")
    site = Site.model_validate({"url": "https://localhost", "tls": {"cert": "ann.p12"}})
    with pytest.raises(InputError, match="ann.p12.*PEM"):
        Client(site.url[0], site, SiteSettings(), tmp_path)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_login_says_so(scheme, monkeypatch):
    with company_proxy(0, []) as proxy:
        monkeypatch.setenv("all_proxy", proxy.replace("p%40ss", "wrong-one"))
        with pytest.raises(
            Unreachable, match="through the proxy 127.0.0.1:.* in ALL_PROXY: it answered 407"
        ) as refusal:
            forward(HttpRequest("GET", f"{scheme}://desk.test/"), verify=True)
    assert "wrong-one" not in str(refusal.value)


def test_plain_http_goes_to_the_proxy_with_its_full_address(serve, monkeypatch):
    asked = []
    with company_proxy(port_of(serve(desk())), asked) as proxy:
        monkeypatch.setenv("http_proxy", proxy.removeprefix("http://"))
        assert b"Tickets" in decoded(forward(HttpRequest("GET", "http://desk.test:81/?a=1"), verify=True))
    assert asked == ["GET http://desk.test:81/?a=1"]


def test_a_socket_goes_through_a_tunnel(runner, monkeypatch):
    def run(env):
        env.page.get_by_text("Ready").wait_for()
        return "Done"

    page = "<p></p><script>new WebSocket('ws://desk.test/').onmessage = (e) => document.body.append(e.data)</script>"
    asked = []
    with socket_site(page) as site, company_proxy(port_of(site.url), asked) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy)
        finished(play(runner, "http://desk.test", run))
    assert "CONNECT desk.test:80" in asked


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("", "desk.test", False),
        ("", "localhost:8000", True),
        ("", "127.0.0.2", True),
        ("*", "desk.test", True),
        ("other.test, .DESK.test", "eu.desk.test", True),
        ("*.desk.test", "eu.desk.test", True),
        ("desk.test", "helpdesk.test", False),
        ("desk.test:81", "desk.test:81", True),
        ("desk.test:81", "desk.test", False),
        ("192.0.2.0/24", "192.0.2.7", True),
        ("192.0.2.0/24", "198.51.100.7", False),
        ("bücher.test", "xn--bcher-kva.test", True),
    ],
)
def test_no_proxy_names_the_hosts_that_are_reached_directly(no_proxy, host, direct, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (outbound_for(f"http://{host}/") is None) is direct


@pytest.mark.parametrize("proxy", ["socks5://ann:hidden@127.0.0.1:1080", "http://ann:hidden@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_refused_without_its_password(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy)
    with pytest.raises(ValueError, match="HTTP_PROXY must be an HTTP proxy") as refusal:
        outbound_for("http://desk.test/")
    assert "hidden" not in str(refusal.value)
