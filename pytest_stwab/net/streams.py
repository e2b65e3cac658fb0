"""Reads from a socket, with or without TLS, without waiting for it."""

import selectors
import socket
import ssl

CHUNK = 1 << 16
NOT_YET = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


def wait_for(*socks: socket.socket, seconds: float, writing: bool = False) -> bool:
    """Whether one of them can be read, or with `writing` also written, within that time."""
    if any(isinstance(sock, ssl.SSLSocket) and sock.pending() for sock in socks):
        return True
    with selectors.DefaultSelector() as selector:
        for sock in socks:
            selector.register(sock, selectors.EVENT_READ | selectors.EVENT_WRITE * writing)
        return bool(selector.select(seconds))


def take(sock: socket.socket) -> bytes | None:
    """What has arrived: empty at the end, and None if nothing has. Under TLS a readable socket may hold no data."""
    sock.setblocking(False)
    try:
        return sock.recv(CHUNK)
    except NOT_YET:
        return None
    finally:
        sock.setblocking(True)
