"""Finds the credentials in a HAR file, which has no login to tell them by."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, urlsplit

from pytest_stwab.episode.headers import kept_headers
from pytest_stwab.episode.redaction import HIDDEN
from pytest_stwab.net.bodies import read_fields
from pytest_stwab.runs.importing.entries import request_of
from pytest_stwab.runs.importing.har import Entry
from pytest_stwab.sites.live import credentials

_PASSWORD = re.compile(r"(?i)pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pw|pass)(?![a-z])")
_TOKEN = re.compile(r"(?i)token|secret|credential|signature|jwt|[cx]srf|api.?key|authorization|sess(?:ion)?.?id$")
_SWITCH = re.compile(r"(?i)true|false|null|undefined")


def credentials_in(entries: Iterable[Entry], spelled_out: str) -> tuple[str, ...]:
    """What stands in `spelled_out`, the task's own text, is left to the judges."""
    found = {value for entry in entries for value in _of_entry(entry)}
    return credentials.usable(value for value in found if value not in spelled_out)


def _of_entry(entry: Entry) -> Iterator[str]:
    sent, received = entry.request, entry.response
    yield unquote(urlsplit(sent.url).password or "")
    cookies = [(pair.name, pair.value) for pair in (*sent.cookies, *received.cookies)]
    for name, value in (*sent.pairs, *received.pairs):
        if name.lower() in ("cookie", "set-cookie"):
            cookies += re.findall(r"(?m)(?:^|;)\s*([^=;]+)=([^;\n]*)", value)
        elif name.lower().endswith("authorization"):
            yield from credentials.of_header(name, value)
        elif HIDDEN in kept_headers([(name, value)], by_agent=True).values() and _looks_made_up(value):
            yield value
    yield from filter(_looks_made_up, (found for pair in cookies for found in credentials.of_cookie(*pair)))
    yield from _of_data("", read_fields(request_of(entry)).fields, typed=True)
    texts = [message.data for message in entry.sent_messages()]
    if "json" in received.body.type:
        texts.append(received.body.data.decode(errors="replace"))
    for text in texts:
        with contextlib.suppress(ValueError, RecursionError):
            # Socket.IO puts a number before its JSON.
            yield from _of_data("", json.loads(text.lstrip("0123456789")), typed=False)


def _of_data(name: str, value: object, *, typed: bool) -> Iterator[str]:
    """In a response, `password` may as well be the label of a field, so only a `typed` one can be a plain word."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _of_data(key, inner, typed=typed)
    elif isinstance(value, list):
        for inner in value:
            yield from _of_data(name, inner, typed=typed)
    elif isinstance(value, str) and not _SWITCH.fullmatch(value):
        password = _PASSWORD.search(name)
        if (password and typed) or ((password or _TOKEN.search(name)) and _looks_made_up(value)):
            yield value


def _looks_made_up(value: str) -> bool:
    """Masking a word such as `administrator` would hide a visit to /administrator from the judges."""
    return bool(re.fullmatch(r"\S{16,}|(?=.*\d)(?=.*[A-Za-z])\S+", value))
