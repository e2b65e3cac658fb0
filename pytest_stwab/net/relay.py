"""Carries a WebSocket between the browser and the server, and shows each whole message of the page to a tap."""

import socket
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from wsproto.frame_protocol import CloseReason, Frame, FrameProtocol, Opcode, ParseFailed

from pytest_stwab.net.streams import take, wait_for

MAX_MESSAGE = 64 << 20
"""Bytes, or characters of text, in one message of a page. A larger one ends the socket."""


@dataclass(frozen=True)
class End:
    sock: socket.socket
    early: bytes = b""
    """What was read together with the handshake."""


class Tap(Protocol):
    def message(self, data: str | bytes, send: Callable[[], None]) -> str:
        """Calls `send`, or else returns why the socket must close instead."""

    def lost(self, reason: str) -> None:
        """The page sent something that could not be read. It has not reached the server."""

    def tick(self, answered: bool) -> None:
        """Called several times a second. `answered`: the server has just sent a message, or the socket has ended."""


class _Peer:
    def __init__(self, end: End, *, is_server: bool) -> None:
        self.sock = end.sock
        # No extension, because the handshake that we pass on offers none.
        self._frames = FrameProtocol(client=is_server, extensions=[])
        self._frames.receive_bytes(end.early)
        self.told_to_close = False
        self.gone = False

    def received(self) -> Iterator[Frame]:
        data = take(self.sock)
        self.gone = data == b""
        self._frames.receive_bytes(data or b"")
        return self._frames.received_frames()

    def send(self, frame: Frame) -> None:
        payload: Any = frame.payload
        if frame.opcode is Opcode.CLOSE:
            self.close(*payload)
        elif frame.opcode.iscontrol():
            self._write((self._frames.ping if frame.opcode is Opcode.PING else self._frames.pong)(payload))
        else:
            self._write(self._frames.send_data(payload, frame.message_finished))

    def close(self, code: int, reason: str) -> None:
        self._write(self._frames.close(code, reason))
        self.told_to_close = True

    def _write(self, data: bytearray) -> None:
        if not self.told_to_close:
            self.sock.sendall(data)


class _Relay:
    def __init__(self, browser: End, server: End, tap: Tap | None) -> None:
        self._browser, self._server = _Peer(browser, is_server=False), _Peer(server, is_server=True)
        self._tap = tap
        self._pieces: list[Any] = []
        self._size = 0

    def run(self) -> None:
        browser, server = self._browser, self._server
        while self._from_browser() and not browser.gone:
            answered = False
            for frame in server.received():
                browser.send(frame)
                answered = answered or not frame.opcode.iscontrol()
            if server.gone:
                return
            if self._tap:
                self._tap.tick(answered)
            wait_for(browser.sock, server.sock, seconds=0.25)

    def _from_browser(self) -> bool:
        try:
            for frame in self._browser.received():
                if self._tap is None or frame.opcode.iscontrol():
                    self._server.send(frame)
                else:
                    self._collect(frame, self._tap)
        except ParseFailed as error:
            if self._tap:
                self._tap.lost(str(error))
            self._browser.close(error.code, str(error))
            return False
        return True

    def _collect(self, frame: Frame, tap: Tap) -> None:
        self._pieces.append(frame.payload)
        self._size += len(frame.payload)
        if self._size > MAX_MESSAGE:
            raise ParseFailed(f"it passed the limit of {MAX_MESSAGE >> 20} MB", CloseReason.MESSAGE_TOO_BIG)
        if frame.message_finished:
            data = "".join(self._pieces) if frame.opcode is Opcode.TEXT else b"".join(self._pieces)
            self._pieces, self._size = [], 0
            if refusal := tap.message(data, lambda: self._server.send(Frame(frame.opcode, data, True, True))):
                # What the page has sent meanwhile is still read, up to its own close.
                self._browser.close(CloseReason.INTERNAL_ERROR, refusal)


def relay(browser: End, server: End, tap: Tap | None) -> None:
    """Returns when either side has gone. Raises OSError."""
    try:
        _Relay(browser, server, tap).run()
    except ParseFailed as error:
        raise OSError(f"The server broke the WebSocket protocol: {error}") from error
    finally:
        if tap:
            tap.tick(True)
