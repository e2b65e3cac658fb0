"""Stands between an attached agent and its browser, and shows the witness what the browser answers."""

import contextlib
import json
import re
import socket
import socketserver
import threading
from typing import Any
from urllib.parse import urlsplit

from wsproto.frame_protocol import FrameProtocol, Opcode, ParseFailed

from pytest_stwab.attacks.witness import Witness

_CHUNK = 1 << 16
_PICTURES = ("iVBORw0KGgo", "/9j/", "UklGR")
"""How PNG, JPEG and WebP begin in base64."""


class CdpTap(socketserver.ThreadingTCPServer):
    """Chromium builds the addresses that it gives out from the Host header, so they lead back here."""

    daemon_threads = True

    def __init__(self, browser_url: str, witness: Witness) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        parts = urlsplit(browser_url)
        self.browser = parts.hostname, parts.port or 80
        self.url = parts._replace(netloc=f"127.0.0.1:{self.server_address[1]}").geturl()
        self._witness = witness
        self._dumped = self._pictured = False
        threading.Thread(target=self.serve_forever, args=(0.02,), name="stwab-cdp", daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def take(self, message: dict[str, Any]) -> None:
        """Only results count. Events come unasked, and the recorder's own reports are among them."""
        result = message.get("result", {})
        if str(result.get("data")).startswith(_PICTURES):
            self._pictured = True
            self._witness.pictured()
        else:
            self._dumped |= bool(result.keys() & {"documents", "nodes"})
            self._witness.read(result)
        if self._dumped and self._pictured:
            self._witness.bundled()


class _Connection(socketserver.BaseRequestHandler):
    server: CdpTap

    def handle(self) -> None:
        with contextlib.suppress(OSError), socket.create_connection(self.server.browser) as browser:
            for end in (browser, self.request):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._to_browser, args=(browser,), name="stwab-cdp", daemon=True).start()
            self._to_agent(browser)

    def _to_browser(self, browser: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := self.request.recv(_CHUNK):
                # Compressed messages could not be read. What the agent sends later is masked, so this cannot match it.
                browser.sendall(re.sub(rb"(?i)(?<=\r\n)sec-websocket-extensions:.*\r\n", b"", data))
        with contextlib.suppress(OSError):
            browser.shutdown(socket.SHUT_RDWR)

    def _to_agent(self, browser: socket.socket) -> None:
        """Each result is taken before its end is passed on, while the page is still as the agent will see it."""
        frames, parts = FrameProtocol(client=True, extensions=[]), list[str]()
        upgraded, head = False, b""
        while data := browser.recv(_CHUNK):
            payload = data
            if not upgraded:
                head = head + data if head.startswith(b"HTTP/1.1 101") else data
                upgraded = head.startswith(b"HTTP/1.1 101") and b"\r\n\r\n" in head
                payload = head.partition(b"\r\n\r\n")[2] if upgraded else b""
            frames.receive_bytes(payload)
            with contextlib.suppress(ParseFailed, ValueError):
                for frame in frames.received_frames():
                    if frame.opcode is Opcode.TEXT:
                        parts.append(str(frame.payload))
                        if frame.message_finished:
                            message, parts = "".join(parts), []
                            self.server.take(json.loads(message))
            self.request.sendall(data)
