"""Sends a request on to the server that it is meant for."""

import contextlib
import functools
import socket
import ssl
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

import h11

from pytest_stwab.net.hosts import ascii_url
from pytest_stwab.net.hosts import is_loopback as is_loopback
from pytest_stwab.net.messages import (
    HOP_BY_HOP,
    HttpRequest,
    HttpResponse,
    from_wire,
    header,
    origin_of,
    to_wire,
    without,
)
from pytest_stwab.net.outbound import Outbound, outbound_for
from pytest_stwab.net.relay import End
from pytest_stwab.net.streams import CHUNK, NOT_YET, take, wait_for

MAX_HEAD = 1 << 20
"""Bytes of a request's or a response's headers."""
_CONNECT_LIMIT = 30.0
_HEAD_GRACE = 60.0
"""Seconds for which a response is still awaited when the browser has gone, since its status is evidence."""
_BODY_GRACE = 5.0

Head = h11.Response | h11.InformationalResponse


class Unreachable(OSError):
    """No connection could be made, so the server never saw the request."""


class Identity(NamedTuple):
    """The paths of a client certificate and of its key, and the key's password."""

    cert: str
    key: str | None = None
    password: str = ""


@functools.cache
def tls_context(verify: bool | str, identity: Identity | None = None) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=verify if isinstance(verify, str) else None)
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if identity:
        context.load_cert_chain(*identity)
    return context


class _Call:
    """One request and its response on a socket. Its methods raise OSError and h11's errors."""

    def __init__(self, sock: socket.socket, timeout: float | None, abandoned: Callable[[], bool]) -> None:
        self.http = h11.Connection(h11.CLIENT, MAX_HEAD)
        self.sock = sock
        self._timeout, self._abandoned = timeout, abandoned
        self._silence = 0.0

    def ask(self, head: h11.Request, body: bytes) -> Head:
        """Listens while it sends, because a server may refuse a large body and never read the rest."""
        events = (head, h11.Data(body), h11.EndOfMessage())
        unsent = memoryview(b"".join(self.http.send(event) or b"" for event in events))
        answer = None
        while unsent and not (answer and answer.status_code >= 300):
            if not self._is_ready(_HEAD_GRACE, writing=True):
                continue
            self.sock.setblocking(False)
            try:
                unsent = unsent[self.sock.send(unsent[:CHUNK]) :]
            except NOT_YET:
                pass
            except OSError:
                break
            if unsent and self._receive() == b"":
                break
            answer = answer or self._head()
        while not (answer := answer or self._head()):
            if self._is_ready(_HEAD_GRACE) and self._receive() == b"" and not self.http.trailing_data[0]:
                raise OSError("it closed the connection")
        return answer

    def _head(self) -> Head | None:
        while isinstance(event := self.http.next_event(), h11.InformationalResponse) and event.status_code != 101:
            pass
        return event if isinstance(event, Head) else None

    def body(self) -> Iterator[bytes]:
        with self.sock:
            try:
                while not isinstance(event := self.http.next_event(), h11.EndOfMessage):
                    if isinstance(event, h11.Data):
                        yield bytes(event.data)
                    elif self._is_ready(_BODY_GRACE):
                        self._receive()
                    else:
                        yield b""
            except h11.ProtocolError as error:
                raise OSError(f"The response broke off: {error}") from error

    def _receive(self) -> bytes | None:
        if (data := take(self.sock)) is not None:
            self.http.receive_data(data)
        return data

    def _is_ready(self, grace: float, *, writing: bool = False) -> bool:
        ready = wait_for(self.sock, seconds=0.25, writing=writing)
        self._silence = 0 if ready else self._silence + 0.25
        if self._silence >= (self._timeout or grace) and (self._timeout or self._abandoned()):
            raise TimeoutError(f"nothing came for {self._silence:.0f} s")
        return ready


def _connect(
    url: str, outbound: Outbound | None, tunnel: bool, tls: ssl.SSLContext | None, seconds: float
) -> socket.socket:
    _, host, port = origin_of(url)
    # Browsers resolve *.localhost themselves, and not every system resolver does.
    first = (outbound.host, outbound.port) if outbound else ("localhost" if host.endswith(".localhost") else host, port)
    with contextlib.ExitStack() as unless_connected:
        sock = unless_connected.enter_context(socket.create_connection(first, seconds))
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if outbound and tunnel:
            place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
            head = h11.Request(method="CONNECT", target=place, headers=[("Host", place), *outbound.headers])
            if (status := _Call(sock, seconds, lambda: False).ask(head, b"").status_code) >= 300:
                raise OSError(_refusal(status))
            sock.settimeout(seconds)
        if tls:
            sock = tls.wrap_socket(sock, server_hostname=host)
        unless_connected.pop_all()
    return sock


def _refusal(status: int) -> str:
    return f"it answered {status}" + (". Give its login as http://USER:PASSWORD@HOST:PORT" if status == 407 else "")


def _head_of(request: HttpRequest, upgrade: bool, outbound: Outbound | None) -> h11.Request:
    """With `outbound`, in the form that a proxy takes."""
    parts = urlsplit(ascii_url(request.url))
    place = parts.netloc.rpartition("@")[2]
    # A socket gets no compression, so that its messages can be read, and a body only gzip, which `bodies` can read.
    replaced = ("host", "accept-encoding", "content-length", "expect", "sec-websocket-extensions")
    encoding = "identity" if header(request.headers, "accept-encoding").startswith("identity") else "gzip"
    headers = [("Host", place), *without(request.headers, *HOP_BY_HOP, *replaced), ("Accept-Encoding", encoding)]
    headers += [("Connection", "Upgrade"), ("Upgrade", "websocket")] if upgrade else [("Connection", "close")]
    if request.body or request.method not in ("GET", "HEAD", "OPTIONS"):
        headers.append(("Content-Length", str(len(request.body))))
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    if outbound:
        target, headers = f"http://{place}{target}", [*headers, *outbound.headers]
    return h11.Request(method=request.method, target=target.encode(), headers=to_wire(headers))


def forward(
    request: HttpRequest, *, verify: bool | str, identity: Identity | None = None, timeout: float | None = None
) -> HttpResponse:
    """`verify` may be the path of a CA file. Raises OSError, and Unreachable if the server never saw the request.

    With no `timeout`, the server may take as long as the request's sender waits.
    Each request has a connection of its own: a kept one can close just as a write is sent, which is unsafe to repeat.
    """
    scheme, host, port = origin_of(request.url)
    upgrade = header(request.headers, "upgrade").lower() == "websocket"
    tunnel = upgrade or scheme == "https"
    outbound = None
    try:
        outbound = outbound_for(request.url)
        tls = tls_context(verify, identity) if scheme == "https" else None
        sock = _connect(request.url, outbound, tunnel, tls, timeout or _CONNECT_LIMIT)
    except (OSError, ValueError, h11.ProtocolError) as error:
        way = f" through {outbound}" if outbound else ""
        raise Unreachable(f"Cannot connect to {host}:{port}{way}: {error}") from error
    call = _Call(sock, timeout, request.abandoned)
    try:
        head = call.ask(_head_of(request, upgrade, None if tunnel else outbound), request.body)
    except h11.LocalProtocolError:
        sock.close()
        # Its text would quote the header, which may be a credential.
        raise OSError(f"The request to {host} has a line break or the like in its address or a header.") from None
    except (OSError, h11.ProtocolError) as error:
        sock.close()
        raise OSError(f"{host} gave no valid response: {error}") from error
    if head.status_code == 407 and outbound:
        sock.close()
        raise Unreachable(f"Cannot connect to {host}:{port} through {outbound}: {_refusal(407)}")
    headers = from_wire(head.headers.raw_items())
    if head.status_code == 101:
        return HttpResponse(101, headers, socket=End(sock, call.http.trailing_data[0]))
    return HttpResponse(head.status_code, headers, call.body())
