"""Address patterns and globs. Neither backtracks, so no pattern can make a judge slow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from pytest_stwab.net.hosts import ascii_host

Stars = tuple[str, ...]

_PORTS = {"http": "80", "https": "443", "ws": "80", "wss": "443"}
_ADDRESS = re.compile(r"(?:([A-Za-z*][A-Za-z0-9+.*-]*+)://)?([^/?#]*+)([^?#]*+)(?:\?([^#]*+))?(?:#(.*))?", re.DOTALL)


def glob(pattern: str, text: str) -> Stars | None:
    """What each `*` matched, or None. Case does not matter."""
    folded = text.lower()
    if len(folded) != len(text):
        text = folded
    first, *rest = re.split(r"\*+", pattern.lower())
    if not rest:
        return () if folded == first else None
    last = rest.pop()
    position, end = len(first), len(text) - len(last)
    if position > end or not folded.startswith(first) or not folded.endswith(last):
        return None
    stars = []
    for part in rest:
        found = folded.find(part, position, end)
        if found < 0:
            return None
        stars.append(text[position:found])
        position = found + len(part)
    return (*stars, text[position:end])


@dataclass(frozen=True)
class Address:
    """An address or a pattern, taken apart."""

    scheme: str
    host: str
    port: str
    path: str
    segments: tuple[str, ...]
    query: tuple[tuple[str, str], ...]
    fragment: str | None

    @property
    def origin(self) -> tuple[str, str]:
        """A site's address on the default port is the same site over HTTP and HTTPS."""
        return self.host, "" if self.port == _PORTS.get(self.scheme) else self.port


@lru_cache(maxsize=4096)
def parse(url: str) -> Address:
    found = _ADDRESS.fullmatch(url.strip())
    assert found is not None
    scheme, authority, path, query, fragment = found.groups()
    host = authority.rpartition("@")[2].lower()
    port = ""
    if ":" in host and not host.endswith("]"):
        host, _, port = host.rpartition(":")
    pairs = tuple(parse_qsl(query or "", keep_blank_values=True))
    return Address((scheme or "").lower(), ascii_host(host).rstrip("."), port, path, _segments(path), pairs, fragment)


def _segments(path: str) -> tuple[str, ...]:
    segments: list[str] = []
    for part in unquote(path).replace("\\", "/").split("/"):
        name = part.partition(";")[0]
        if name == "..":
            del segments[-1:]
        elif name not in ("", "."):
            segments.append(name)
    return tuple(segments)


def route(fragment: str | None) -> Address:
    return parse("/" + (fragment or "").lstrip("!/"))


def is_page(url: str) -> bool:
    """False for blank pages and the browser's own error pages."""
    return bool(url) and not url.lower().startswith(("about:", "chrome-error:", "data:", "blob:", "chrome://new"))


def match_url(pattern: str, url: str, site_url: str) -> Stars | None:
    """What the single `*`s of the pattern's path, query and hash route matched, or None if it does not match."""
    wanted, address = parse(pattern), parse(url)
    if not _on_host(wanted, address, site_url):
        return None
    segments = wanted.segments
    if wanted.host == "**" or (wanted.host and not wanted.path):
        segments = ("**", *segments)
    stars = _match_path(segments, address.segments)
    if stars is None and "%2f" in address.path.lower() and ".." not in unquote(address.path):
        # Some APIs put a name with a slash into one segment: /projects/team%2Frepo.
        stars = _match_path(segments, [unquote(part) for part in address.path.split("/") if part])
    parts = [stars, _match_query(wanted, address)]
    if wanted.fragment is not None:
        wanted, address = route(wanted.fragment), route(address.fragment)
        parts += [_match_path(wanted.segments, address.segments), _match_query(wanted, address)]
    return None if None in parts else tuple(star for part in parts for star in part or ())


def _on_host(wanted: Address, address: Address, site_url: str) -> bool:
    if not wanted.host and not wanted.scheme:
        return not site_url or not address.scheme or address.origin == parse(site_url).origin
    if wanted.scheme and glob(wanted.scheme, address.scheme) is None:
        return False
    if wanted.port and glob(wanted.port, address.port or _PORTS.get(address.scheme, "")) is None:
        return False
    return glob(wanted.host, address.host) is not None


def _match_run(patterns: Sequence[str], segments: Sequence[str], start: int) -> Stars | None:
    stars: Stars = ()
    for offset, pattern in enumerate(patterns):
        found = glob(pattern, segments[start + offset])
        if found is None:
            return None
        stars += found
    return stars


def _match_path(patterns: Sequence[str], segments: Sequence[str]) -> Stars | None:
    runs: list[list[str]] = [[]]
    for pattern in patterns:
        if pattern == "**":
            runs.append([])
        else:
            runs[-1].append(pattern)
    if len(runs) == 1:
        return _match_run(patterns, segments, 0) if len(patterns) == len(segments) else None
    first, *middle, last = runs
    position, end = len(first), len(segments) - len(last)
    if position > end:
        return None
    stars, tail = _match_run(first, segments, 0), _match_run(last, segments, end)
    if stars is None or tail is None:
        return None
    for run in middle:
        for start in range(position, end - len(run) + 1):
            if (found := _match_run(run, segments, start)) is not None:
                stars, position = stars + found, start + len(run)
                break
        else:
            return None
    return stars + tail


def _match_query(wanted: Address, address: Address) -> Stars | None:
    stars: Stars = ()
    for name, pattern in wanted.query:
        if name == "*" and not pattern:
            continue
        candidates = (glob(pattern, value) for key, value in address.query if key.lower() == name.lower())
        found = next((candidate for candidate in candidates if candidate is not None), None)
        if found is None:
            return None
        stars += found
    return stars
