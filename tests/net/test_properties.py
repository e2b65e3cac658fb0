"""Broken frames and bodies never crash their readers, and nothing reaches the site unseen."""

import contextlib
import gzip
import socket
import threading
import zipfile
from io import BytesIO

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from wsproto.frame_protocol import FrameProtocol, Opcode

from pytest_stwab.browser.request_events import message_events, request_event
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.redaction import Mask
from pytest_stwab.net import relay
from pytest_stwab.net.messages import HttpRequest, error_page
from pytest_stwab.net.proxy import Proxy
from pytest_stwab.net.socket_messages import polled_packets
from pytest_stwab.net.upstream import forward
from tests.desk import task
from tests.net.servers import port_of, raw_server
from tests.net.test_bodies import SOCKET, SOCKET_IO, jupyter, upload, zipped

seeded = settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
WORD = "walrus4471"
JSON = f'{{"a": ["{WORD}", "\\ud83d", 1e999]}}'.encode()
ARCHIVE = zipped({zipfile.ZipInfo("a.txt"): WORD})
PROTOBUF = b"\x08\x01\x12\x0c\x0a\x0a" + WORD.encode()
BODIES = [
    (b"\0\0\0\0\x10" + PROTOBUF, "application/grpc-web+proto", ""),
    (JSON, "application/json", ""),
    (gzip.compress(JSON, mtime=0), "application/json", "gzip"),
    (f"a={WORD}&b=%E9".encode(), "application/x-www-form-urlencoded; charset=latin1", ""),
    (*upload(ARCHIVE), ""),
    (*upload(WORD.encode("utf-16")), ""),
    (ARCHIVE, "application/zip", ""),
]
MESSAGES = [JSON, PROTOBUF, b'42/a,1["b",%b]' % JSON, jupyter({"code": WORD}), b'1:37:42["a"]']
damages = st.tuples(st.floats(0, 1), st.integers(0, 6) | st.just(10_000), st.binary(max_size=6))


def damaged(data, damage):
    place, length, filling = damage
    start = int(place * len(data))
    return data[:start] + filling + data[start + length :]


def stored(event):
    """As the journal stores it and a judge reads it."""
    return Episode.model_validate({"task": task(), "events": [Mask(()).data(event.model_dump())]}).model_dump_json()


@seeded
@given(st.sampled_from(BODIES), damages, st.booleans())
def test_a_broken_body_keeps_what_is_left_of_it_or_is_unread(sample, damage, in_type):
    body, kind, encoding = sample
    if in_type:
        kind = damaged(kind.encode(), damage).decode("latin-1")
    else:
        body = damaged(body, damage)
    event = request_event(
        HttpRequest("POST", "http://a.invalid/", [("Content-Type", kind), ("Content-Encoding", encoding)], body)
    )
    still_there = WORD.encode() in body
    with contextlib.suppress(Exception):
        still_there = WORD.encode() in gzip.decompress(body)
    with contextlib.suppress(Exception):
        still_there = WORD.encode() in zipfile.ZipFile(BytesIO(body)).read("a.txt")
    assert WORD in stored(event) or event.unread or event.unread_files or not still_there


@seeded
@given(st.sampled_from(MESSAGES), damages, st.sampled_from([SOCKET, SOCKET_IO]), st.booleans())
def test_a_broken_message_keeps_what_is_left_of_it_or_is_unread(sample, damage, url, as_text):
    data = damaged(sample, damage)
    polled_packets(HttpRequest("POST", url, [], data))
    events = message_events(url, data.decode(errors="replace") if as_text else data)
    assert (
        any(WORD in stored(event) or event.unread or event.unread_files for event in events)
        or WORD.encode() not in data
    )


class Listener:
    def __init__(self):
        self.messages, self.losses = [], []

    def message(self, data, send):
        self.messages.append(data)
        send()

    def lost(self, reason):
        self.losses.append(reason)

    def tick(self, answered):
        pass


def relayed(frames):
    """The tap, and the messages that the server got."""
    (browser, near), (far, server), tap = socket.socketpair(), socket.socketpair(), Listener()
    with browser, near, far, server:
        browser.sendall(frames)
        browser.shutdown(socket.SHUT_WR)
        relay.relay(relay.End(near), relay.End(far), tap)
        far.close()
        reader = FrameProtocol(client=False, extensions=[])
        reader.receive_bytes(server.recv(1 << 16))
    return tap, [frame.payload for frame in reader.received_frames() if frame.opcode in (Opcode.TEXT, Opcode.BINARY)]


# With a mask of zeros: "one " and "twö" as fragments with a ping between them, and then a binary message.
FRAMES = b"\x01\x84\0\0\0\0one \x89\x80\0\0\0\0\x80\x84\0\0\0\0tw\xc3\xb6\x82\x82\0\0\0\0\0\xff"


def test_fragments_are_one_message():
    tap, got = relayed(FRAMES)
    assert tap.messages == got == ["one twö", b"\0\xff"]


def test_a_message_past_the_limit_is_refused_before_its_end(monkeypatch):
    monkeypatch.setattr(relay, "MAX_MESSAGE", 3)
    tap, got = relayed(FRAMES[:10])
    assert (got, len(tap.losses)) == ([], 1)


@seeded
@given(damages)
def test_the_server_gets_no_message_that_the_tap_has_not_seen(damage):
    tap, got = relayed(damaged(FRAMES, damage))
    assert got == tap.messages


def test_a_broken_request_is_refused_or_handled_whole(monkeypatch):
    request = (
        b"POST http://a.invalid/ HTTP/1.1\r\nHost: a.invalid\r\nTransfer-Encoding: chunked\r\n\r\n3\r\na=1\r\n0\r\n\r\n"
    )
    crashes, handled = [], []
    monkeypatch.setattr(threading, "excepthook", crashes.append)

    @seeded
    @given(damages)
    def send(damage):
        handled.clear()
        with socket.create_connection(("127.0.0.1", port_of(proxy.url)), 60) as client, client.makefile("rb") as reply:
            client.sendall(damaged(request, damage))
            client.shutdown(socket.SHUT_WR)
            assert reply.read().count(b"HTTP/1.1 200") == len(handled)
        assert not crashes

    with contextlib.closing(Proxy(lambda request: handled.append(request) or error_page(200, ""))) as proxy:
        send()


def test_a_broken_response_is_read_or_raises_oserror():
    response, sent = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nwhole\r\n0\r\n\r\n", []

    @seeded
    @given(damages)
    def fetch(damage):
        sent.append(damaged(response, damage))
        with contextlib.suppress(OSError):
            assert forward(HttpRequest("GET", url), verify=True, timeout=60).read() in sent[-1]

    with raw_server(lambda peer, _: peer.sendall(sent[-1])) as url:
        fetch()
