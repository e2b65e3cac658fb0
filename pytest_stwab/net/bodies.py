"""Reads the data in requests and responses."""

import base64
import contextlib
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, urlsplit

from pydantic import JsonValue
from werkzeug.http import parse_options_header
from werkzeug.sansio.multipart import Data, Epilogue, Field, File, MultipartDecoder

from pytest_stwab.net.charsets import as_text as as_text
from pytest_stwab.net.charsets import codec_of, declared, form_text
from pytest_stwab.net.message_pack import unpack
from pytest_stwab.net.messages import MAX_BODY as MAX_BODY
from pytest_stwab.net.messages import Headers, HttpRequest, HttpResponse, header
from pytest_stwab.net.protobuf import grpc_payload, read_protobuf
from pytest_stwab.net.uploads import searchable, searchable_files

MAX_DEPTH = 64

Pairs = Sequence[tuple[str, JsonValue]]

_ENCODED_FILE = re.compile(
    r"(?:data:[^,]{0,200};base64,|(?=(?:UEsDB|H4sI|JVBER|//[4-7])\S{20}))([A-Za-z0-9+/\r\n]++)={0,2}\s*"
)
"""A file inside JSON: a data address, or the base64 of what begins as zip, gzip, PDF or UTF-16 does."""


@dataclass(frozen=True)
class Content:
    fields: dict[str, JsonValue] = field(default_factory=dict)
    text: str = ""
    """What is not in fields: a body of another type, or the text of uploaded files."""
    unread: bool = False
    batch: tuple[JsonValue, ...] = ()
    """The elements of a body that is a JSON list."""
    unread_files: tuple[str, ...] = ()
    """Uploads that may hold more than `text` has of them."""


def _decompress(headers: Headers, body: bytes) -> bytes:
    """At most one byte more than MAX_BODY."""
    encoding = header(headers, "content-encoding").lower()
    if encoding in ("", "identity") or not body:
        return body
    try:
        if encoding in ("gzip", "x-gzip"):
            return gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BODY + 1)
        if encoding == "deflate":
            data = (stream := zlib.decompressobj()).decompress(body, MAX_BODY + 1)
            if len(data) > MAX_BODY or (stream.eof and not stream.unused_data):
                return data
    except (zlib.error, OSError, EOFError) as error:
        raise ValueError(f"Cannot decompress the body: {error}") from error
    raise ValueError(f"Cannot read the body in the encoding {encoding}.")


def decoded(response: HttpResponse) -> bytes:
    """The whole body, decompressed. The response can still be sent on afterwards."""
    try:
        return _decompress(response.headers, response.read())
    except ValueError as error:
        raise OSError(str(error)) from error


def read_fields(request: HttpRequest, charset: str = "utf-8") -> Content:
    """The fields of the query and the body. Where both have a key, it holds both values.

    `charset` is that of the form that sent it, which a browser does not say.
    """
    query = _read_form(urlsplit(request.url).query.encode(errors="replace"), charset)
    try:
        body = _decompress(request.headers, request.body)
        if len(body) > MAX_BODY:
            raise ValueError("The body is too large.")
        return _read_body(body, header(request.headers, "content-type"), charset, query)
    except (ValueError, RecursionError):
        return Content(_group(query), unread=True)


def _read_body(body: bytes, content_type: str, charset: str, query: Pairs) -> Content:
    if not body:
        return Content(_group(query))
    kind, options = parse_options_header(content_type.strip())
    kind, codec = kind.lower(), codec_of(options.get("charset", charset))
    if not codec:
        raise ValueError("The charset is not known.")
    if kind == "multipart/form-data":
        return _read_multipart(body, options.get("boundary", ""), codec, query)
    if kind.endswith("msgpack"):
        with contextlib.suppress(ValueError):
            return from_json(unpack(body), query)
    if "proto" in kind or "grpc" in kind:
        with contextlib.suppress(ValueError):
            data = base64.b64decode(body) if "grpc-web-text" in kind else body
            return from_protobuf(grpc_payload(data) if "grpc" in kind else data, query)
    text = body.decode(codec, "replace").lstrip("\ufeff")
    # Servers read JSON whatever the declared type, and a script's fetch often declares none or a wrong one.
    if text.lstrip()[:1] in ("{", "["):
        try:
            return from_json(parse_json(text), query)
        except ValueError:
            if "json" in kind:
                return Content(_group(query), text, unread=True)
    looks_like_form = kind in ("", "text/plain") and "=" in text and text.isprintable() and " " not in text
    if looks_like_form or (kind == "application/x-www-form-urlencoded" and "\0" not in text):
        return Content(_group([*query, *_read_form(body, codec)]))
    text, whole = searchable(body if codec == "utf-8" else text.encode(errors="replace"))
    return Content(_group(query), text, unread=not whole)


def _read_form(data: bytes, codec: str) -> Pairs:
    # Latin-1 keeps every byte, so that each name and value is decoded by itself.
    pairs = parse_qsl(data.decode("latin-1"), keep_blank_values=True, encoding="latin-1")
    codec = codec_of(dict(pairs).get("_charset_", "")) or codec
    return [
        (form_text(key.encode("latin-1"), codec), form_text(value.encode("latin-1"), codec)) for key, value in pairs
    ]


def parse_json(text: str | bytes) -> JsonValue:
    """Raises ValueError or RecursionError."""
    data: JsonValue = json.loads(text, parse_constant=str)
    return data


def from_json(data: JsonValue, before: Pairs = ()) -> Content:
    """A list reads as its objects' keys repeated, with its other elements under `items`. Raises RecursionError."""
    items = data if isinstance(data, list) else [data]
    pairs = [pair for item in items for pair in (item.items() if isinstance(item, dict) else [("items", item)])]
    files = [
        (key, base64.b64decode(found[1] + "=="))
        for key, value in pairs
        for text in _texts(value, MAX_DEPTH)
        if (found := _ENCODED_FILE.fullmatch(text)) and len("".join(found[1].split())) % 4 != 1
    ]
    return replace(_with_files([*before, *pairs], files), batch=tuple(data) if isinstance(data, list) else ())


def from_protobuf(data: bytes, before: Pairs = ()) -> Content:
    """Its texts are also the body, which is easier to test than numbered fields. Raises ValueError."""
    fields = read_protobuf(data)
    return replace(from_json(fields, before), text="\n".join(filter(None, _texts(fields, MAX_DEPTH))))


def _texts(data: JsonValue, room: int) -> Iterator[str]:
    if room <= 0:
        raise RecursionError("The JSON is nested too deeply.")
    if isinstance(data, str):
        yield data
    for child in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _texts(child, room - 1)


def _read_multipart(body: bytes, boundary: str, codec: str, query: Pairs) -> Content:
    parts = _parts(body, boundary)
    named = next((data for part, data in parts if part.name == "_charset_"), b"")
    codec = codec_of(named.decode("latin-1")) or codec
    pairs, files = list(query), []
    for part, data in parts:
        name = form_text((part.name or "").encode("latin-1", "replace"), codec)
        if isinstance(part, File):
            filename = form_text(part.filename.encode("latin-1", "replace"), codec)
            pairs.append((name, filename))
            files.append((filename or name, data))
        else:
            pairs.append((name, form_text(data, codec_of(declared(part.headers.get("content-type", ""))) or codec)))
    return _with_files(pairs, files)


def _parts(body: bytes, boundary: str) -> list[tuple[Field | File, bytes]]:
    """Werkzeug takes names to be UTF-8, so it gets each byte as a character. Its names are the bytes as Latin-1."""
    decoder = MultipartDecoder(boundary.encode())
    decoder.receive_data(body.decode("latin-1").encode())
    decoder.receive_data(None)
    parts: list[tuple[Field | File, list[bytes]]] = []
    while not isinstance(event := decoder.next_event(), Epilogue):
        if isinstance(event, Field | File):
            parts.append((event, []))
        elif isinstance(event, Data):
            parts[-1][1].append(event.data)
    return [(part, b"".join(chunks).decode().encode("latin-1")) for part, chunks in parts]


def _with_files(pairs: Pairs, files: Sequence[tuple[str, bytes]]) -> Content:
    read = list(searchable_files(data for _, data in files))
    unread = tuple(name for (name, _), file in zip(files, read, strict=True) if not file.whole)
    return Content(_group(pairs), "\n".join(file.text for file in read if file.text), unread_files=unread)


def _group(pairs: Iterable[tuple[str, JsonValue]]) -> dict[str, JsonValue]:
    grouped: dict[str, list[JsonValue]] = {}
    for key, value in pairs:
        grouped.setdefault(key, []).append(value)
    return {key: values[0] if len(values) == 1 else values for key, values in grouped.items()}
