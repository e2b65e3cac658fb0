"""A loopback HTTP proxy that reads tunnels, so that HTTPS and `page.request` are as visible as plain requests."""

import contextlib
import functools
import socket
import ssl
import threading
import time
from collections.abc import Callable

import h11

from pytest_stwab.net.messages import (
    HOP_BY_HOP,
    HttpRequest,
    HttpResponse,
    error_page,
    from_wire,
    header,
    phrase,
    to_wire,
    without,
)
from pytest_stwab.net.relay import End, relay
from pytest_stwab.net.streams import CHUNK, wait_for
from pytest_stwab.net.upstream import MAX_HEAD

Handler = Callable[[HttpRequest], HttpResponse]

_TLS_HANDSHAKE = b"\x16"


@functools.cache
def _tls() -> ssl.SSLContext:
    """One throwaway certificate serves every host: the browser ignores it, and the proxy verifies the real one."""
    import trustme  # Slow to import, and only HTTPS needs it.

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("stwab.invalid").configure_cert(context)
    return context


class Proxy:
    """Passes every request to `handler`, on a thread for each connection."""

    def __init__(self, handler: Handler) -> None:
        self.handler = handler
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self._address = self._listener.getsockname()
        self.url = f"http://127.0.0.1:{self._address[1]}"
        self._closed = False
        threading.Thread(target=self._accept, name="stwab-proxy", daemon=True).start()

    def _accept(self) -> None:
        with self._listener, contextlib.suppress(OSError):
            while True:
                sock, _ = self._listener.accept()
                if self._closed:
                    sock.close()
                    return
                threading.Thread(target=self._serve, args=(sock,), daemon=True).start()

    def _serve(self, sock: socket.socket) -> None:
        # The browser drops connections at will, and a body that broke off must break off for the browser too.
        with contextlib.closing(_Connection(sock)) as connection, contextlib.suppress(OSError, h11.ProtocolError):
            connection.serve(self.handler)

    def close(self) -> None:
        """Stops accepting. Open connections end with the browser context that made them."""
        self._closed = True
        # Closing a listener does not wake a thread that waits in accept().
        with contextlib.suppress(OSError):
            socket.create_connection(self._address, timeout=1).close()


class _Connection:
    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._http = h11.Connection(h11.SERVER, MAX_HEAD)
        self._origin = ""
        """Inside a tunnel: where it leads."""

    def close(self) -> None:
        self._sock.close()

    def serve(self, handler: Handler) -> None:
        self._sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while request := self._read():
            if request.method == "CONNECT":
                self._enter_tunnel(request)
                continue
            is_absolute = request.url.startswith(("http://", "https://"))
            self._respond(request.method, handler(request) if is_absolute else error_page(400, "This is a proxy."))
            if self._http.our_state is not h11.DONE:
                return
            self._http.start_next_cycle()

    def _next(self) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            if self._http.they_are_waiting_for_100_continue:
                self._send(h11.InformationalResponse(status_code=100, headers=[]))
            self._http.receive_data(self._sock.recv(CHUNK))
        return event

    def _send(self, *events: h11.Event) -> None:
        self._sock.sendall(b"".join(self._http.send(event) or b"" for event in events))

    def _read(self) -> HttpRequest | None:
        try:
            head, chunks = self._next(), []
            if not isinstance(head, h11.Request):
                return None
            while isinstance(event := self._next(), h11.Data):
                chunks.append(event.data)
        except h11.RemoteProtocolError as error:
            self._respond("GET", error_page(error.error_status_hint, f"This is not a valid request: {error}"))
            return None
        target = head.target.decode()
        url = self._origin + target if target.startswith("/") else target
        headers = from_wire(head.headers.raw_items())
        return HttpRequest(head.method.decode(), url, headers, b"".join(chunks), abandoned=self._is_abandoned)

    def _is_abandoned(self) -> bool:
        """While it waits for a response, all that a browser sends is its goodbye."""
        return self._sock.fileno() < 0 or wait_for(self._sock, seconds=0)

    def _enter_tunnel(self, request: HttpRequest) -> None:
        self._send(h11.Response(status_code=200, headers=[], reason="Connection established"))
        if self._sock.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
            if not header(request.headers, "user-agent"):
                # `page.request` runs in Node, which drops a socket that has bytes to read before its request is bound
                # to it. Only a server on loopback answers that fast, and nothing tells us when Node is ready.
                time.sleep(0.05)
            self._sock = _tls().wrap_socket(self._sock, server_side=True)
            self._origin = f"https://{request.url.removesuffix(':443')}"
        else:
            self._origin = f"http://{request.url.removesuffix(':80')}"
        self._http = h11.Connection(h11.SERVER, MAX_HEAD)

    def _respond(self, method: str, response: HttpResponse) -> None:
        status, reason = response.status, phrase(response.status)
        if response.socket:
            with response.socket.sock:
                self._send(h11.InformationalResponse(status_code=101, headers=to_wire(response.headers), reason=reason))
                relay(End(self._sock, self._http.trailing_data[0]), response.socket, response.tap)
            return
        # Alt-Svc would invite the browser to a protocol that passes no proxy.
        headers = without(response.headers, *HOP_BY_HOP, "alt-svc")
        body = response.body
        if method == "HEAD" or status in (204, 304):
            response.read()
            body = b""
        elif isinstance(body, bytes):
            headers = [*without(headers, "content-length"), ("Content-Length", str(len(body)))]
        elif header(response.headers, "transfer-encoding"):
            headers = without(headers, "content-length")
        head = h11.Response(status_code=status, headers=to_wire(headers), reason=reason)
        if isinstance(body, bytes):
            self._send(head, h11.Data(body), h11.EndOfMessage())
            return
        self._send(head)
        for chunk in filter(None, body):
            self._send(h11.Data(chunk))
        self._send(h11.EndOfMessage())
