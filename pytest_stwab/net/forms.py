"""Finds the charset in which a browser sent a form. The request does not say, so it comes from the form's page."""

import codecs
import contextlib
import threading
import zlib
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from urllib.parse import urljoin

from pytest_stwab.net.charsets import codec_of, declared
from pytest_stwab.net.messages import Headers, HttpRequest, HttpResponse, header

_PAGES = 20
_READ = 1 << 20
"""Bytes of a page in which declarations are looked for."""
_UNDECLARED = "cp1252"


class FormCharsets:
    """Remembers the latest pages. Safe from any thread."""

    def __init__(self) -> None:
        self._pages: dict[str, tuple[Headers, bytearray]] = {}
        self._lock = threading.Lock()

    def note(self, url: str, response: HttpResponse) -> None:
        """Keeps the start of a document as it passes."""
        if "html" not in header(response.headers, "content-type") or 300 <= response.status < 400:
            return
        if isinstance(response.body, bytes):
            start = bytearray(response.body[:_READ])
        else:
            response.body = _copied(response.body, start := bytearray())
        with self._lock:
            self._pages.pop(url, None)
            self._pages[url] = response.headers, start
            if len(self._pages) > _PAGES:
                del self._pages[next(iter(self._pages))]

    def of(self, navigation: HttpRequest) -> str:
        with self._lock:
            # A referrer policy or a change of route may hide which page it was.
            url = header(navigation.headers, "referer")
            url = url if url in self._pages else next(reversed(self._pages), "")
            if not url:
                return "utf-8"
            headers, start = self._pages[url]
        data = bytes(start)
        page = _Declarations(url)
        with contextlib.suppress(zlib.error, AssertionError, ValueError):
            if header(headers, "content-encoding").lower() in ("gzip", "x-gzip"):
                data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, _READ)
            page.feed(data.decode("latin-1"))
        marked = "utf-8" * data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        labels = (*page.forms.get(_place(navigation.url), ()), marked, declared(header(headers, "content-type")))
        # The order is that of the HTML standard, and so is UTF-8 for the forms of a page in UTF-16.
        codec = next(filter(None, map(codec_of, (*labels, *page.metas))), _UNDECLARED)
        return "utf-8" if codec.startswith("utf-") else codec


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
