"""Servers on loopback that a test scripts byte by byte."""

import contextlib
import socket
import threading


@contextlib.contextmanager
def raw_server(talk):
    """Calls `talk(socket, head)` for each connection, once the request's head has come. Yields the address."""

    def serve(peer):
        with peer, contextlib.suppress(OSError):
            talk(peer, read_head(peer))

    def accept():
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            with contextlib.suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)


def read_head(peer):
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        if not (byte := peer.recv(1)):
            raise OSError("The connection ended.")
        head += byte
    return head.decode("latin-1")


def port_of(url):
    return int(url.rpartition(":")[2])
