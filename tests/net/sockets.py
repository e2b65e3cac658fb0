"""A site of one page, which stores what it is sent on WebSockets and in requests."""

import contextlib
import socket
import threading
from types import SimpleNamespace

import h11
from wsproto import ConnectionType, WSConnection
from wsproto import events as ws
from wsproto.extensions import PerMessageDeflate
from wsproto.utilities import ProtocolError


@contextlib.contextmanager
def socket_site(page, tls=None):
    """Greets a socket with "Ready", and answers each message with "Got N". Compresses if the client offers to."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        site = SimpleNamespace(url=f"http{'s' * bool(tls)}://127.0.0.1:{listener.getsockname()[1]}", got=[], opened=0)

        def accept():
            with contextlib.suppress(OSError):
                while True:
                    threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()

        def serve(sock):
            with (
                contextlib.suppress(OSError, ProtocolError, h11.ProtocolError),
                tls.wrap_socket(sock, server_side=True) if tls else sock as peer,
            ):
                start = peer.recv(1 << 16)
                if b"sec-websocket-key" in start.lower():
                    _talk(peer, start, site)
                elif start:
                    _answer(peer, start, page, site)

        threading.Thread(target=accept, daemon=True).start()
        try:
            yield site
        finally:
            with contextlib.suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)


def _answer(peer, data, page, site):
    http = h11.Connection(h11.SERVER)
    http.receive_data(data)
    while not isinstance(event := http.next_event(), h11.EndOfMessage):
        if event is h11.NEED_DATA:
            http.receive_data(peer.recv(1 << 16))
        elif isinstance(event, h11.Data):
            site.got.append(bytes(event.data))
    peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + page.encode())


def _talk(peer, data, site):
    connection, pieces = WSConnection(ConnectionType.SERVER), []
    while data:
        connection.receive_data(data)
        for event in connection.events():
            if isinstance(event, ws.Request):
                site.opened += 1
                replies = [ws.AcceptConnection(extensions=[PerMessageDeflate()]), ws.Ping(b"?"), ws.Message("Ready")]
                peer.sendall(b"".join(map(connection.send, replies)))
            elif isinstance(event, ws.CloseConnection):
                peer.sendall(connection.send(event.response()))
                return
            elif isinstance(event, ws.Message):
                pieces.append(event.data)
                if event.message_finished:
                    site.got.append(("" if isinstance(event.data, str) else b"").join(pieces))
                    pieces = []
                    peer.sendall(connection.send(ws.Message(f"Got {len(site.got)}")))
        data = peer.recv(1 << 16)
