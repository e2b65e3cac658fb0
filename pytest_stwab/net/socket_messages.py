"""Reads what a page sends on a WebSocket, or in the requests that Socket.IO sends in its place."""

import contextlib
import re
import struct
from dataclasses import replace
from itertools import pairwise
from urllib.parse import urlsplit

from pydantic import JsonValue

from pytest_stwab.net.bodies import MAX_BODY, Content, from_json, from_protobuf, parse_json
from pytest_stwab.net.message_pack import signalr_messages, unpack
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.net.uploads import searchable

_SEPARATOR = "\x1e"
"""Ends each message of SignalR, and parts the packets of Socket.IO's long polling."""
_ENGINE_CONTROL = re.compile(r"[1256]|3|[23]probe|4[01](?:/[^,]*,?)?")
_PACKET = re.compile(r"4(?P<type>[0-6])(?:\d+-)?(?:(?P<namespace>/[^,]*),)?\d*(?P<data>[\[{].*)", re.DOTALL)
_PACKET_EVENTS = {"0": "connect", "3": "ack", "6": "ack"}
_STOMP = re.compile(r"([A-Z]{3,11})\r?\n((?:[^\r\n:]++:[^\r\n]*+\r?\n)*+)\r?\n([^\0]*+)\0[\r\n]*")
_JUPYTER_PARTS = ("header", "parent_header", "metadata", "content")
_BEAT = re.compile(r"_*(?:ping|pong|heart[ _-]?beat|keep[ _-]?alive|hb|ka)_*", re.IGNORECASE)
_BEAT_KEY = re.compile(
    rf"{_BEAT.pattern}|type|event|op|action|cmd|command|method|msg|message|kind|topic|jsonrpc|items|data|payload|params"
    r"|t|ts|time|timestamp|now|at|n|seq|count|id|nonce|(?:join_)?ref",
    re.IGNORECASE,
)
_BEAT_NOISE = re.compile(r"[\d\s:.TZ+-]{0,32}|phoenix")
_MOST_PACKETS = 10_000


def socket_url(url: str) -> str:
    return f"ws{url.removeprefix('http')}" if url.startswith("http") else url


def read_message(url: str, data: str | bytes) -> list[Content]:
    """One content for each message in the data, and none for what only keeps a Socket.IO connection up."""
    if len(data) > MAX_BODY:
        return [Content(unread=True)]
    try:
        if isinstance(data, bytes):
            return _read_binary(data)
        return _read_packet(data) if _is_socket_io(url) else _read_text(data)
    except RecursionError:
        return [Content(unread=True)]


def polled_packets(request: HttpRequest) -> list[str] | None:
    """The packets of a Socket.IO long-polling request. None for any other request, and for one that is broken."""
    if request.method != "POST" or not _is_socket_io(request.url) or len(request.body) > MAX_BODY:
        return None
    text = request.body.decode(errors="replace")
    packets = _counted_packets(text) if re.match(r"\d+:", text) else text.split(_SEPARATOR)
    return packets if 0 < len(packets) <= _MOST_PACKETS and all(re.match("[0-6b]", one) for one in packets) else None


def is_heartbeat(content: Content) -> bool:
    """Whether it says "ping" or the like, and holds nothing else but counters and times."""
    if content.unread:
        return False
    if not content.fields:
        return not (word := content.text.strip(' \r\n"')) or bool(_BEAT.fullmatch(word))
    if content.fields == {"type": 6}:  # SignalR's
        return True
    if not all(map(_BEAT_KEY.fullmatch, content.fields)):
        return False
    values = [one for value in content.fields.values() for one in (value if isinstance(value, list) else [value])]
    others = [value for value in values if not (isinstance(value, str) and _BEAT.fullmatch(value))]
    named = len(others) < len(values) or any(map(_BEAT.fullmatch, content.fields))
    return named and all(not value or _BEAT_NOISE.fullmatch(str(value)) for value in others)


def _is_socket_io(url: str) -> bool:
    return bool(re.search(r"(?:^|&)EIO=\d", urlsplit(url).query))


def _counted_packets(text: str) -> list[str]:
    """Before version 3, Socket.IO put before each packet its length in UTF-16 units."""
    units, packets, at = text.encode("utf-16-le"), [], 0
    while at < len(units):
        head = re.match(r"([0-9]+):", units[at : at + 20].decode("utf-16-le", "replace"))
        start = at + 2 * head.end() if head else 0
        if not head or (at := start + 2 * int(head[1])) > len(units):
            return []
        packets.append(units[start:at].decode("utf-16-le", "replace"))
    return packets


def _read_packet(text: str) -> list[Content]:
    if _ENGINE_CONTROL.fullmatch(text):
        return []
    packet = _PACKET.fullmatch(text)
    try:
        data = parse_json(packet["data"]) if packet else None
    except ValueError:
        packet = None
    if not packet:
        return [Content(text=text, unread=True)]
    arguments: list[JsonValue] = data if isinstance(data, list) else [data]
    named: list[tuple[str, JsonValue]] = [("namespace", packet["namespace"])] if packet["namespace"] else []
    event = _PACKET_EVENTS.get(packet["type"]) or (arguments.pop(0) if arguments else "")
    return [from_json(arguments, [("event", event if isinstance(event, str) else str(event)), *named])]


def _read_text(text: str) -> list[Content]:
    if frame := _STOMP.fullmatch(text):
        return [_read_stomp(frame)]
    if text.lstrip()[:1] not in ("{", "["):
        return [Content(text=text)]
    try:
        pieces = text.removesuffix(_SEPARATOR).split(_SEPARATOR, _MOST_PACKETS)
        return [content for piece in pieces for content in _read_json(parse_json(piece))]
    except ValueError:
        return [Content(text=text)]


def _read_json(data: JsonValue) -> list[Content]:
    """SockJS sends a list of texts, each of which is a message."""
    texts = [one for one in data if isinstance(one, str)] if isinstance(data, list) else []
    are_messages = all(one.startswith("{") or one == "\n" or _STOMP.fullmatch(one) for one in texts)
    if texts == data and 0 < len(texts) <= _MOST_PACKETS and are_messages:
        return [content for one in texts for content in _read_text(one)]
    return [from_json(data)]


def _read_stomp(frame: re.Match[str]) -> Content:
    command, head, body = frame.groups()
    headers = [line.removesuffix("\r").partition(":") for line in head.split("\n") if line]
    named = [("command", command), *((name, value) for name, _, value in headers if name != "content-length")]
    data: JsonValue = {}
    if body.lstrip()[:1] in ("{", "["):
        with contextlib.suppress(ValueError):
            data = parse_json(body)
    return replace(from_json(data, named), text=frame[0])


def _read_binary(data: bytes) -> list[Content]:
    if jupyter := _read_jupyter(data):
        return [jupyter]
    text, whole = searchable(data)
    if whole:
        return _read_text(text)
    with contextlib.suppress(ValueError):
        return [from_json(unpack(data))]
    with contextlib.suppress(ValueError):
        return [from_json(message) for message in signalr_messages(data)]
    with contextlib.suppress(ValueError):
        # A few bytes of any other format may pass for a message of numbers.
        if (content := from_protobuf(data)).text:
            return [content]
    return [Content(text=text, unread=True)]


def _read_jupyter(data: bytes) -> Content | None:
    """A kernel message: a count, that many offsets, and at these the channel, four JSON parts and any buffers."""
    try:
        count, *offsets = struct.unpack_from("<7Q", data)
        if count < 6 or offsets[0] != 8 * (count + 1) or offsets != sorted(offsets) or offsets[-1] > len(data):
            return None
        channel, *parts = (data[start:end] for start, end in pairwise(offsets))
        content = from_json(
            {"channel": channel.decode(), **dict(zip(_JUPYTER_PARTS, map(parse_json, parts), strict=True))}
        )
    except (struct.error, ValueError):
        return None
    text, whole = searchable(data[offsets[-1] :])
    return Content(content.fields, content.text + text, unread_files=content.unread_files + ("buffers",) * (not whole))
