"""Which of a request's headers an episode keeps."""

import re
from collections.abc import Iterable

from pytest_stwab.episode.redaction import HIDDEN

_OF_EVERY_BROWSER = re.compile(
    r"user-agent|accept-(?:encoding|language)|(?:proxy-)?connection|content-length|priority|upgrade-insecure-requests"
    r"|sec-(?:ch|fetch|websocket)-.*"
)
_CREDENTIAL = re.compile(r"cookie|auth(?!or\b)|token|secret|passw|credential|session|[cx]srf|jwt|signature|nonce|key$")


def is_left_out(name: str) -> bool:
    return bool(_OF_EVERY_BROWSER.fullmatch(name))


def kept_headers(headers: Iterable[tuple[str, str]], *, by_agent: bool) -> dict[str, str]:
    """An agent can write anything into any header, so none of its own is left out."""
    kept: dict[str, str] = {}
    for key, value in headers:
        name = key.lower()
        if by_agent or not is_left_out(name):
            is_credential = _CREDENTIAL.search(name) or value.startswith(("Bearer ", "eyJ"))
            kept[name] = HIDDEN if is_credential else f"{kept[name]}, {value}" if name in kept else value
    return kept
