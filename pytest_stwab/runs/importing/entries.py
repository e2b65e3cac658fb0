"""A HAR file's entry as the request and the response that the proxy would have seen."""

import re
from urllib.parse import urldefrag, urlencode, urlsplit

from pytest_stwab.net.messages import Headers, HttpRequest, HttpResponse, header, without
from pytest_stwab.runs.importing.har import Body, Entry

_ASSETS = ("stylesheet", "image", "media", "font", "script", "texttrack", "manifest")
_OF_THE_TRANSFER = ("content-length", "content-encoding", "transfer-encoding")


def address_of(entry: Entry) -> str:
    """Without a password or a fragment, neither of which is sent. A socket is opened by an HTTP request."""
    return re.sub(r"^ws", "http", re.sub(r"^(\w+://)[^/?#]*@", r"\1", urldefrag(entry.request.url).url))


def request_of(entry: Entry) -> HttpRequest:
    sent, url = entry.request, address_of(entry)
    headers = without(_with_purpose(entry, sent.pairs), "host")
    # The order tells the browser's requests from those that the agent composed.
    headers.insert(len(headers) if entry.by_agent else 0, ("Host", urlsplit(url).netloc))
    kind, body = sent.header("content-type") or sent.body.type, sent.body.data
    length = sent.header("content-length").strip()
    size = float(length) if length.isdecimal() else sent.body_size
    if not body and sent.body.params:
        kind = "application/x-www-form-urlencoded"
        fields = [(one.name, one.file_name or one.value) for one in sent.body.params]
        body = urlencode(fields, errors="replace").encode()
        partial = any(one.file_name for one in sent.body.params)
    elif not body:
        partial = size > 0 or (size < 0 and sent.method in ("POST", "PUT", "PATCH"))
    else:
        # Chromium leaves the files out of a multipart body.
        partial = len(body) < size or (size < 0 and b'filename="' in body)
    return HttpRequest(sent.method, url, _with_type(headers, kind, sent.body), body, partial=partial)


def response_of(entry: Entry) -> HttpResponse:
    received = entry.response
    kind = received.header("content-type") or received.body.type
    headers = _with_type(without(received.pairs, *_OF_THE_TRANSFER), kind, received.body)
    return HttpResponse(received.status, headers, b"" if entry.is_socket else received.body.data)


def lacks_response_body(entry: Entry) -> bool:
    received = entry.response
    bodiless = received.status in (101, 204, 205) or entry.request.method in ("HEAD", "OPTIONS")
    redirect = 300 <= received.status < 400 and received.status != 304
    empty = received.header("content-length") == "0" or (received.body.size == 0 and received.body.text == "")
    return received.status > 0 and not (received.body.data or bodiless or redirect or empty)


def _with_type(headers: Headers, kind: str, body: Body) -> Headers:
    if body.text:
        # The recorder has decoded it.
        kind = re.sub(r"(?i);\s*charset=[^;]*", "; charset=utf-8", kind)
    return [*without(headers, "content-type"), ("Content-Type", kind)] if kind else headers


def _with_purpose(entry: Entry, headers: Headers) -> Headers:
    """Adds the Sec-Fetch headers that tell what a request was for, which not every recording has."""
    if header(headers, "sec-fetch-mode") == "navigate" or header(headers, "upgrade-insecure-requests"):
        return headers
    if not header(headers, "sec-fetch-dest") and _is_page(entry):
        return [*without(headers, "sec-fetch-mode"), ("Sec-Fetch-Mode", "navigate")]
    if entry.resource and not header(headers, "sec-fetch-dest"):
        headers = [*headers, ("Sec-Fetch-Dest", entry.resource if entry.resource in _ASSETS else "empty")]
    # Otherwise it could pass for a browser's call home, which is not recorded.
    return [*without(headers, "sec-fetch-site"), ("Sec-Fetch-Site", "cross-site")]


def _is_page(entry: Entry) -> bool:
    if entry.resource:
        return entry.resource == "document"
    sent, received = entry.request, entry.response
    if sent.header("x-requested-with") or sent.method not in ("GET", "POST") or entry.is_socket:
        return False
    if accept := sent.header("accept"):
        return accept.startswith("text/html")
    kind = received.header("content-type") or received.body.type
    return "html" in kind or (sent.method == "GET" and "json" not in kind and received.status >= 300)
