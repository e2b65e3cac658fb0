"""Host names, in the one spelling that a browser sends."""

import ipaddress
from urllib.parse import urlsplit

import idna


def ascii_host(host: str) -> str:
    """`bücher.example` as `xn--bcher-kva.example`. Unlike `idna.encode`, this lets a pattern's `*` through."""
    if host.isascii():
        return host
    try:
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
    except UnicodeError:
        return host
    return ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)


def ascii_url(url: str) -> str:
    authority = urlsplit(url).netloc
    login, at, place = authority.rpartition("@")
    host, colon, port = place.partition(":")
    return url.replace(authority, f"{login}{at}{ascii_host(host)}{colon}{port}", 1)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
