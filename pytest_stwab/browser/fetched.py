"""What an agent saw in a response that it fetched without a tab."""

import contextlib
import json
import re
from html.parser import HTMLParser
from urllib.parse import urljoin

from pytest_stwab.episode.events import Seen
from pytest_stwab.net.bodies import decoded
from pytest_stwab.net.charsets import as_text
from pytest_stwab.net.messages import MAX_BODY, HttpResponse, header


def is_text(response: HttpResponse) -> bool:
    content_type = header(response.headers, "content-type").lower()
    # An office file's type has "openxmlformats" in it.
    return "event-stream" not in content_type and bool(re.search(r"text/|json|xml\b", content_type))


def read_response(url: str, response: HttpResponse) -> Seen | None:
    content_type = header(response.headers, "content-type").lower()
    if not is_text(response):
        return None
    try:
        text = as_text(decoded(response)[:MAX_BODY], content_type)
    except OSError:
        return None
    if "html" in content_type:
        page = _Page(url)
        page.feed(text)
        return Seen(url=url, text="\n".join(page.text), links=tuple(page.links), extra=tuple(page.extra))
    if "json" in content_type:
        # Undoes escapes such as \u00e9, so that the values read as the agent read them.
        with contextlib.suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), ensure_ascii=False, indent=0)
    return Seen(url=url, text=text)


class _Page(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self._href: str | None = None
        self.text: list[str] = []
        self.links: list[tuple[str, str]] = []
        self.extra: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.extra += [value for name, value in attrs if value and name in ("value", "content", "aria-label", "alt")]
        if tag == "a":
            self._href = dict(attrs).get("href")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._href = None

    def handle_data(self, data: str) -> None:
        if text := " ".join(data.split()):
            self.text.append(text)
            if self._href:
                with contextlib.suppress(ValueError):
                    self.links.append((urljoin(self._url, self._href), text))
