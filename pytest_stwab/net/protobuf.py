"""Reads Protocol Buffers without their schema, so that a field's name is its number."""

import io
import re

from pydantic import JsonValue

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_MOST_BYTES = 1 << 20
_FIXED_SIZES = {1: 8, 5: 4}
_MOST_NESTED = 24
_LAST_NUMBER = 19_000


def read_protobuf(data: bytes) -> dict[str, JsonValue]:
    """Raises ValueError unless it is a message of numbers, texts and such messages."""
    if len(data) > _MOST_BYTES:
        raise ValueError("It is too large.")
    return _message(data, _MOST_NESTED)


def grpc_payload(body: bytes) -> bytes:
    """The one message that a browser can send in a call. Raises ValueError if it is compressed."""
    if body[:5] != b"\0" + max(len(body) - 5, 0).to_bytes(4):
        raise ValueError("It is no frame of gRPC.")
    return body[5:]


def _message(data: bytes, room: int) -> dict[str, JsonValue]:
    stream = io.BytesIO(data)
    fields: dict[str, list[JsonValue]] = {}
    while stream.tell() < len(data):
        number, kind = divmod(_varint(stream), 8)
        if not room or not 0 < number < _LAST_NUMBER or kind not in (0, 2, *_FIXED_SIZES):
            raise ValueError("It is no message.")
        values = fields.setdefault(str(number), [])
        if kind == 0:
            values.append(_varint(stream))
            continue
        size = _FIXED_SIZES.get(kind) or _varint(stream)
        if size > len(data) - stream.tell():
            raise ValueError("It ends within a field.")
        content = stream.read(size)
        # Only the schema says whether fixed bytes are a whole number or a fraction.
        values.append(_text_or_message(content, room - 1) if kind == 2 else content.hex())
    return {name: values[0] if len(values) == 1 else values for name, values in fields.items()}


def _text_or_message(data: bytes, room: int) -> JsonValue:
    """Some bytes could be either. A line break is also how a message with a first field of text begins."""
    text = data.decode(errors="replace")
    is_text = "\ufffd" not in text and not _CONTROL.search(text)
    try:
        return text if is_text and not text.startswith("\n") else _message(data, room)
    except ValueError:
        if is_text:
            return text
        raise


def _varint(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := stream.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise ValueError("A number does not end.")
