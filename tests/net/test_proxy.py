import contextlib
import gzip
import http.client
import ssl

import pytest
import trustme

from pytest_stwab.net.bodies import MAX_BODY, decoded, read_fields
from pytest_stwab.net.messages import HttpRequest, error_page
from pytest_stwab.net.proxy import Proxy
from pytest_stwab.net.upstream import Unreachable, forward
from pytest_stwab.runner.traffic import is_allowed
from tests.desk import desk


def test_page_request_gets_through_an_https_tunnel_every_time(playwright):
    with contextlib.closing(Proxy(lambda request: error_page(200, request.body.decode()))) as proxy:
        client = playwright.request.new_context(proxy={"server": proxy.url}, ignore_https_errors=True)
        assert all(f"<p>n{n}" in client.post("https://site.invalid/", data=f"n{n}").text() for n in range(20))
        client.dispose()


def test_a_chunked_body_is_read_whole():
    with (
        contextlib.closing(Proxy(lambda request: error_page(200, request.body.decode()))) as proxy,
        contextlib.closing(http.client.HTTPConnection(proxy.url.removeprefix("http://"))) as client,
    ):
        client.request("POST", "http://site.invalid/", body=iter([b"one ", b"two"]))
        assert b"one two" in client.getresponse().read()


def test_an_unknown_certificate_is_refused_unless_it_is_trusted(serve, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    request = HttpRequest("GET", serve(desk(), context))
    with pytest.raises(Unreachable, match="certificate"):
        forward(request, verify=True)
    assert b"Tickets" in decoded(forward(request, verify=str(tmp_path / "ca.pem")))


@pytest.mark.parametrize(
    ("kind", "body", "fields", "unread"),
    [
        ("application/x-www-form-urlencoded", b"a=1&a=2&b=", {"q": "x", "a": ["1", "2"], "b": ""}, False),
        ("text/plain", b'{"q": 5, "a": {"b": null}}', {"q": ["x", 5], "a": {"b": None}}, False),
        ("application/json", b'[{"a": 1}, {"a": 2}]', {"q": "x", "a": [1, 2]}, False),
        ("application/json", b'{"a": ', {"q": "x"}, True),
        ("application/json", b"[" * 5000 + b"]" * 5000, {"q": "x"}, True),
        ("application/octet-stream", b"\0\1", {"q": "x"}, True),
        ("multipart/form-data; boundary=b", b"broken", {"q": "x"}, True),
    ],
    ids=range(7),
)
def test_a_body_gives_its_fields_or_is_marked_as_unread(kind, body, fields, unread):
    content = read_fields(HttpRequest("POST", "http://site.invalid/?q=x", [("Content-Type", kind)], body))
    assert (content.fields, content.unread) == (fields, unread)


def test_a_compressed_body_is_read_up_to_the_limit():
    def read(body):
        return read_fields(
            HttpRequest("POST", "http://site.invalid/", [("Content-Encoding", "gzip")], gzip.compress(body))
        )

    assert read(b"a=1").fields == {"a": "1"}
    assert read(b"a" * (MAX_BODY + 1)).unread


@pytest.mark.parametrize(
    ("url", "entry", "allowed"),
    [
        ("https://cdn.site.test/a", "*.site.test", True),
        ("https://site.test.other.test/", "*site.test", False),
        ("http://site.test@other.test/", "site.test", False),
        ("http://site.test:8080/", "site.test", False),
        ("http://site.test:8080/", "site.test:*", True),
        ("http://site.test/", "https://site.test", False),
        ("http://[::1]:81/", "[::1]:81", True),
        ("https://a.xn--bcher-kva.test/", "*.Bücher.test", True),
    ],
)
def test_an_allowed_host_means_that_host_and_port(url, entry, allowed):
    assert is_allowed(url, [entry]) is allowed
