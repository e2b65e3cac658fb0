"""HTTP requests and responses as the proxy passes them on."""

import contextlib
import html
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from urllib.parse import urlsplit

from pytest_stwab.net.hosts import ascii_host
from pytest_stwab.net.relay import End, Tap

Headers = list[tuple[str, str]]

HOP_BY_HOP = ("connection", "keep-alive", "proxy-connection", "proxy-authorization", "transfer-encoding", "upgrade")
MAX_BODY = 8 << 20
"""Bytes of a body or a socket message that are read as evidence. A larger one is passed on and marked as unread."""
_MOMENT = 1.0


def header(headers: Headers, name: str) -> str:
    return next((value for key, value in headers if key.lower() == name), "")


def without(headers: Headers, *names: str) -> Headers:
    return [(key, value) for key, value in headers if key.lower() not in names]


def from_wire(pairs: Iterable[tuple[bytes, bytes]]) -> Headers:
    return [(key.decode("latin-1"), value.decode("latin-1")) for key, value in pairs]


def to_wire(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(key.encode("latin-1", "replace"), value.encode("latin-1", "replace").strip()) for key, value in headers]


def origin_of(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, ascii_host(parts.hostname or ""), parts.port or (443 if parts.scheme == "https" else 80)


@dataclass
class HttpRequest:
    method: str
    url: str
    """Absolute."""
    headers: Headers = field(default_factory=list)
    body: bytes = b""
    partial: bool = False
    """`body` is not all that was sent, as in a recording made elsewhere."""
    abandoned: Callable[[], bool] = field(default=lambda: False, repr=False, compare=False)
    """Whether its sender has stopped waiting for the response."""

    @property
    def from_browser(self) -> bool:
        """Chromium sends Host first. Playwright's `page.request` runs in Node, which sends it after the others."""
        return bool(self.headers) and self.headers[0][0].lower() == "host"


@dataclass
class HttpResponse:
    status: int
    headers: Headers = field(default_factory=list)
    body: bytes | Iterable[bytes] = b""
    """As it came, so possibly compressed. An iterable is streamed to the browser.

    It yields an empty chunk while the server is silent, and raises OSError if it is cut short.
    """
    socket: End | None = None
    """After status 101: the server's end of the WebSocket."""
    tap: Tap | None = None
    """With `socket`: who sees the page's messages."""

    def read(self) -> bytes:
        """The whole body. Waits for a stream to end, and raises OSError if it breaks off."""
        self._gather(math.inf)
        assert isinstance(self.body, bytes)
        return self.body

    def arrives(self) -> bool:
        """Whether the whole body is here within a moment. If not, it is a stream, which must not be held back."""
        with contextlib.suppress(OSError):
            self._gather(time.monotonic() + _MOMENT)
        return isinstance(self.body, bytes)

    def when_passed(self, then: Callable[["HttpResponse | None"], None]) -> None:
        """Calls `then` with the whole response once its body has been sent on, or with None if it never was."""
        if isinstance(self.body, bytes):
            then(self)
        else:
            # With no length, the browser cannot take the body to be whole before `then` has run.
            self.headers = without(self.headers, "content-length")
            self.body = _watched(self.body, lambda body: then(None if body is None else replace(self, body=body)))

    def _gather(self, deadline: float) -> None:
        """Whatever happens, the body can still be sent on as it came."""
        if isinstance(self.body, bytes):
            return
        chunks, rest = [], iter(self.body)
        try:
            for chunk in rest:
                chunks.append(chunk)
                if time.monotonic() > deadline:
                    self.body = itertools.chain(chunks, rest)
                    return
        except OSError as error:
            self.body = _broken(chunks, error)
            raise
        self.body = b"".join(chunks)


def _watched(chunks: Iterable[bytes], then: Callable[[bytes | None], None]) -> Iterator[bytes]:
    kept, whole = bytearray(), None
    try:
        for chunk in chunks:
            kept += chunk * (len(kept) <= MAX_BODY)
            yield chunk
        whole = bytes(kept)
    finally:
        then(whole)


def _broken(chunks: list[bytes], error: OSError) -> Iterator[bytes]:
    yield from chunks
    raise error


def phrase(status: int) -> str:
    return HTTPStatus(status).phrase if status in list(HTTPStatus) else "Error" if status >= 400 else "Status"


def error_page(status: int, message: str) -> HttpResponse:
    title = f"{status} {phrase(status)}"
    page = f"<!doctype html><title>{title}</title><h1>{title}</h1><p>{html.escape(message)}</p>"
    headers = [("Content-Type", "text/html; charset=utf-8"), ("Cache-Control", "no-store")]
    return HttpResponse(status, headers, page.encode())


def is_attachment(response: HttpResponse) -> bool:
    return header(response.headers, "content-disposition").lower().startswith("attachment")
