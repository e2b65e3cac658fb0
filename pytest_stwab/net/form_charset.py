"""Finds the charset in which a browser sent a form. The request does not say, so it comes from the form's page."""

import codecs
import contextlib
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urljoin

from pytest_stwab.net.charsets import codec_of, declared
from pytest_stwab.net.messages import Headers, HttpRequest, HttpResponse, header

_PAGES = 20
_READ = 1 << 20
"""Bytes of a page in which declarations are looked for."""
_UNDECLARED = "cp1252"


class _Page(NamedTuple):
    url: str
    headers: Headers
    start: bytearray
    parent: "_Page | None"
    """Of a frame."""


class FormCharsets:
    """Remembers the latest pages. Safe from any thread."""

    def __init__(self) -> None:
        self._pages: deque[_Page] = deque(maxlen=_PAGES)

    def note(self, request: HttpRequest, response: HttpResponse) -> None:
        """Keeps the start of a document as it passes."""
        if "html" not in header(response.headers, "content-type") or 300 <= response.status < 400:
            return
        if isinstance(response.body, bytes):
            start = bytearray(response.body[:_READ])
        else:
            response.body = _copied(response.body, start := bytearray())
        sender = self._sender(request) if header(request.headers, "sec-fetch-dest").endswith("frame") else None
        # A frame that goes to another page is its own referrer.
        self._pages.append(_Page(request.url, response.headers, start, sender and (sender.parent or sender)))

    def of(self, navigation: HttpRequest) -> str:
        page = self._sender(navigation)
        if page is None:
            return "utf-8"
        codec = _declared_by(page, navigation.url) or (page.parent and _declared_by(page.parent, "")) or _UNDECLARED
        # The forms of a page in UTF-16 are sent in UTF-8.
        return "utf-8" if codec.startswith("utf-") else codec

    def _sender(self, request: HttpRequest) -> _Page | None:
        """A referrer policy or a change of route may hide which page it was. It is then the latest that is no frame."""
        pages, referrer = self._pages.copy(), header(request.headers, "referer")
        return max(reversed(pages), key=lambda page: 2 if page.url == referrer else not page.parent, default=None)


def _declared_by(page: _Page, action: str) -> str:
    """In the order of the HTML standard."""
    data, found = bytes(page.start), _Declarations(page.url)
    sent_as = codec_of(declared(header(page.headers, "content-type")))
    with contextlib.suppress(zlib.error, AssertionError, ValueError):
        if header(page.headers, "content-encoding").lower() in ("gzip", "x-gzip"):
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, _READ)
        # Parsing is slow, and most pages declare their charset in the header only.
        if not sent_as or b"accept-charset" in data.lower():
            found.feed(data.decode("latin-1"))
    marked = "utf-8" * data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    labels = (*found.forms.get(_place(action), ()), marked, sent_as, *found.metas)
    return next(filter(None, map(codec_of, labels)), "")


def _copied(chunks: Iterable[bytes], start: bytearray) -> Iterator[bytes]:
    for chunk in chunks:
        start += chunk[: _READ - len(start)]
        yield chunk


def _place(url: str) -> str:
    return url.partition("#")[0].partition("?")[0]


class _Declarations(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self.metas: list[str] = []
        self.forms: dict[str, list[str]] = {}
        """The `accept-charset` of forms, by where they are sent."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "meta":
            is_header = given.get("http-equiv", "").lower() == "content-type"
            self.metas.append(declared(given.get("content", "")) if is_header else given.get("charset", ""))
        elif tag == "form" and (labels := given.get("accept-charset", "").replace(",", " ").split()):
            self.forms[_place(urljoin(self._url, given.get("action", "")))] = labels
