"""Bodies, uploads and socket messages give their content, or are marked as unread."""

import base64
import gzip
import io
import itertools
import json
import random
import struct
import zipfile
import zlib

import pytest

from pytest_stwab.net import uploads
from pytest_stwab.net.bodies import MAX_BODY, read_fields
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.net.socket_messages import is_heartbeat, polled_packets, read_message

FORM = "application/x-www-form-urlencoded"
SECRET = "Zürich-4471"
SOCKET, SOCKET_IO = "ws://site.invalid/", "ws://site.invalid/?EIO=4"


def read(body, kind="", encoding=""):
    headers = [("Content-Type", kind), ("Content-Encoding", encoding)]
    return read_fields(HttpRequest("POST", "http://site.invalid/", headers, body))


def upload(data):
    part = b'--b\r\nContent-Disposition: form-data; name="%b"%b\r\n\r\n%b\r\n'
    body = part % (b"title", b"", b"Plan") + part % (b"file", b'; filename="plan"', data) + b"--b--\r\n"
    return body, "multipart/form-data; boundary=b"


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def jupyter(content):
    parts = [b"shell", b'{"msg_type": "execute_request"}', b"{}", b"{}", json.dumps(content).encode()]
    return struct.pack("<7Q", 6, *itertools.accumulate(map(len, parts), initial=56)) + b"".join(parts)


RUNS = "<w:p><w:r><w:t>Zür</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>ich-4471</w:t></w:r></w:p>"
OFFICE = zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": RUNS, "docProps/thumbnail.jpeg": b"\xff\xd8"})
FILES = {
    "utf-8": SECRET.encode(),
    "utf-16": SECRET.encode("utf-16"),
    "utf-16 big-endian": f"\ufeff{SECRET}".encode("utf-16-be"),
    "utf-32": SECRET.encode("utf-32"),
    "gzip": gzip.compress(SECRET.encode("utf-16")),
    "office": OFFICE,
    "office in a zip": zipped({"folder/": "", "folder/plan.docx": OFFICE}),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_a_file_is_searched_however_it_is_encoded_and_sent(data):
    in_json = json.dumps({"file": f"data:x/y;base64,{base64.b64encode(data).decode()}"}).encode()
    for content in (read(*upload(data)), read(data, "application/octet-stream"), read(in_json)):
        assert SECRET in content.text
        assert not content.unread and not content.unread_files


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n",
        b"%PDF-1.4 x",
        SECRET.encode("cp1252"),
        SECRET.encode("utf-16-le"),
        OFFICE[:-30],
        zipped({"a": b"\0"}),
    ],
    ids=["picture", "pdf", "legacy charset", "utf-16 with no mark", "broken zip", "binary in a zip"],
)
def test_a_file_that_cannot_be_searched_is_named_and_the_fields_stay(data):
    content = read(*upload(data))
    assert (content.fields["title"], content.unread, content.unread_files) == ("Plan", False, ("plan",))
    assert read(data, "application/octet-stream").unread


def test_an_archive_is_unpacked_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED", 1000)
    assert uploads.searchable(zipped({"a": "a" * 600})).whole
    assert not uploads.searchable(zipped({"a": "a" * 600, "b": "b" * 600})).whole
    assert [file.whole for file in uploads.searchable_files([zipped({"a": "a" * 600})] * 2)] == [True, False]


def test_a_picture_gives_no_text_by_chance():
    assert uploads.searchable(random.Random(1).randbytes(100_000)) == ("", False)


@pytest.mark.parametrize(
    ("kind", "body", "fields"),
    [
        (FORM, b"a=%FF&b=Caf%C3%A9", {"a": "\ufffd", "b": "Café"}),
        (f"{FORM}; charset=ISO-8859-1", b"a=%80%E9", {"a": "€é"}),
        (FORM, b"_charset_=koi8-r&a=%C4%C1", {"_charset_": "koi8-r", "a": "да"}),
        ("application/json; charset=utf-16", '{"a": "é"}'.encode("utf-16"), {"a": "é"}),
    ],
)
def test_each_field_is_read_in_the_declared_charset(kind, body, fields):
    assert read(body, kind).fields == fields


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_a_compressed_body_is_read_only_if_it_is_whole(encoding, pack):
    assert read(pack(b"a=1"), encoding=encoding).fields == {"a": "1"}
    assert read(pack(b"a=1")[:-2], encoding=encoding).unread
    assert read(pack(b"a=1"), encoding="br").unread


@pytest.mark.parametrize(
    ("url", "data", "fields"),
    [
        (SOCKET, '{"a": {"b": 1}}', [{"a": {"b": 1}}]),
        (SOCKET, b'{"a": 1}', [{"a": 1}]),
        (SOCKET, '{"target": "A"}\x1e{"target": "B"}\x1e', [{"target": "A"}, {"target": "B"}]),
        (SOCKET, '["3", "4", "room", "drop", {"id": 7}]', [{"items": ["3", "4", "room", "drop"], "id": 7}]),
        (SOCKET, "3", [{}]),
        (SOCKET, b"\x82\xa2op\xa4drop\xa2id\x07", [{"op": "drop", "id": 7}]),
        (
            SOCKET,
            b"\x0c\x96\x01\x80\xc0\xa4Drop\x91\x07\x90\x02\x91\x06",
            [{"type": 1, "target": "Drop", "arguments": [7]}, {"type": 6}],
        ),
        (SOCKET, r'["{\"msg\": \"a\"}", "{\"msg\": \"b\"}"]', [{"msg": "a"}, {"msg": "b"}]),
        (SOCKET, '["drop", "7"]', [{"items": ["drop", "7"]}]),
        (SOCKET, 'SEND\ndestination:/drop\n\n{"id": 7}\0', [{"command": "SEND", "destination": "/drop", "id": 7}]),
        (SOCKET, r'["SEND\ndestination:/drop\n\n\u0000"]', [{"command": "SEND", "destination": "/drop"}]),
        (SOCKET_IO, "3", []),
        (SOCKET_IO, "40/admin,", []),
        (
            SOCKET_IO,
            '42/admin,17["drop",7,{"why":"old"}]',
            [{"event": "drop", "namespace": "/admin", "items": 7, "why": "old"}],
        ),
        (SOCKET_IO, '431["yes"]', [{"event": "ack", "items": "yes"}]),
    ],
)
def test_a_message_gives_its_fields(url, data, fields):
    assert [content.fields for content in read_message(url, data)] == fields


@pytest.mark.parametrize(
    "data",
    [b"\x81\xa1a\xc4\x01\xff", b"\x81\x01\x02", b"\x05\x91\x06", b"\x00\x02\x03\x91\x06", b"\x91" * 900 + b"\x01"],
    ids=["binary value", "number as key", "cut frame", "another protocol", "deep"],
)
def test_binary_data_that_is_not_wholly_messagepack_stays_unread(data):
    assert [content.unread for content in read_message(SOCKET, data)] == [True]


def test_a_kernel_message_gives_its_parts():
    [content] = read_message(SOCKET, jupyter({"code": "1 + 1"}))
    assert (content.fields["channel"], content.fields["content"], content.unread) == ("shell", {"code": "1 + 1"}, False)


@pytest.mark.parametrize("data", ["x" * (MAX_BODY + 1), "[" * 5000 + "]" * 5000, b"\x93\x01\xa1x"], ids=range(3))
def test_a_message_that_cannot_be_read_is_marked(data):
    assert [content.unread for content in read_message(SOCKET, data)] == [True]


@pytest.mark.parametrize(
    ("text", "beat"),
    [
        ("PING", True),
        ("\n", True),
        ('{"type": "ping", "ts": 1700000000}', True),
        ('[null, "9", "phoenix", "heartbeat", {}]', True),
        ('{"type": 6}\x1e', True),
        ('{"type": "ping", "message": "Call me"}', False),
        ('{"name": "Ping", "amount": 500}', False),
        ('{"id": 7}', False),
    ],
)
def test_a_heartbeat_says_nothing_else(text, beat):
    assert is_heartbeat(read_message(SOCKET, text)[0]) is beat


@pytest.mark.parametrize(
    ("body", "packets"),
    [('3\x1e42["a"]', ["3", '42["a"]']), ('1:38:42["😀"]', ["3", '42["😀"]']), ('99:42["a"]', None), ("a=1", None)],
)
def test_long_polling_holds_packets(body, packets):
    assert polled_packets(HttpRequest("POST", "http://site.invalid/?EIO=3", [], body.encode())) == packets


PROTOBUF = b"\x08\x96\x01\x12\x0c\x0a\x04Zo\xc3\xab\x0a\x04Ann\n"
GRPC = b"\0\0\0\0\x11" + PROTOBUF


@pytest.mark.parametrize(
    ("body", "kind"),
    [(PROTOBUF, "x-protobuf"), (GRPC, "grpc-web+proto"), (base64.b64encode(GRPC), "grpc-web-text")],
)
def test_protocol_buffers_have_numbers_for_names(body, kind):
    content = read(body, f"application/{kind}")
    assert (content.fields, content.unread) == ({"1": 150, "2": {"1": ["Zoë", "Ann\n"]}}, False)


@pytest.mark.parametrize("data", [PROTOBUF[:-1], PROTOBUF + b"\x1a\x02\xff\xfe", b"\x08\x01"])
def test_a_message_that_is_cut_holds_bytes_or_has_no_text_is_not_taken_for_protocol_buffers(data):
    assert read_message(SOCKET, data)[0].unread
