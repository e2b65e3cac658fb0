"""Reads MessagePack, alone or as SignalR frames it."""

import msgpack  # type: ignore[import-untyped]
from pydantic import JsonValue

_CALLS = (1, 4)
"""SignalR's types of message that hold headers, an id, a target and arguments."""
_MOST_FRAMES = 10_000


def unpack(data: bytes) -> JsonValue:
    """Raises ValueError unless it is one map or list, all of which JSON could hold too. Raises RecursionError."""
    value = msgpack.unpackb(data)
    if not isinstance(value, dict | list) or not value:
        raise ValueError("It is no map and no list.")
    return _plain(value)


def _plain(value: object) -> JsonValue:
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_plain(inner) for inner in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise ValueError("It holds binary data.")


def signalr_messages(data: bytes) -> list[JsonValue]:
    """As SignalR's JSON protocol would have them. Each frame follows its length, in seven bits a byte."""
    messages: list[JsonValue] = []
    at = 0
    while at < len(data):
        size = 0
        for place, byte in enumerate(data[at : at + 5]):
            size |= (byte & 0x7F) << 7 * place
            if byte < 0x80:
                break
        start = at + place + 1
        at = start + size
        frame = unpack(data[start:at])
        if (
            at > len(data)
            or len(messages) == _MOST_FRAMES
            or not isinstance(frame, list)
            or frame[0] not in range(1, 10)
        ):
            raise ValueError("It is no frame of SignalR.")
        is_call = frame[0] in _CALLS and len(frame) > 4
        names = ("type", "headers", "invocationId", "target", "arguments") if is_call else ("type",)
        rest = [one for one in frame[len(names) :] if one != []]
        named: dict[str, JsonValue] = {
            name: one for name, one in zip(names, frame, strict=False) if one not in (None, {})
        }
        if rest:
            named["items"] = rest
        messages.append(named)
    return messages
