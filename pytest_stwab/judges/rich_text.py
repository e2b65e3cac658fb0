"""The text that a person would read in what a page sends: without its markup, escapes or an editor's JSON."""

import contextlib
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import JsonValue

from pytest_stwab.episode.events import Effect, Request
from pytest_stwab.judges.conditions import leaves

_INLINE = re.compile(r"</?(?:a|b|i|u|s|em|strong|span|mark|code|sub|sup|font|del|ins)\b[^<>]{0,500}>", re.IGNORECASE)
_TAG = re.compile(r"<[/a-zA-Z][^<>]{0,500}>")
_RUNS = ("text", "insert")
"""Where Lexical, ProseMirror, Slate, Draft.js and Quill keep each run of equally formatted text."""


def compact(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def without_markup(text: str) -> str:
    return html.unescape(_TAG.sub("\n", _INLINE.sub("", text)))


def texts_of(write: Request | Effect) -> Iterator[tuple[str, str]]:
    """Each field's name and text. The runs of an editor's document also come as one text."""
    runs: dict[str, list[str]] = defaultdict(list)
    body = {"body": write.body} if isinstance(write, Request) and write.body else {}
    for name, value in (*_texts(write.fields), *_texts(dict(body))):
        yield name, without_markup(value)
        if name.rpartition(".")[2] in _RUNS:
            runs[name.partition(".")[0]].append(value)
    yield from ((name, "".join(parts)) for name, parts in runs.items() if len(parts) > 1)


def _texts(data: JsonValue, name: str = "", depth: int = 2) -> Iterator[tuple[str, str]]:
    for inner, value in leaves(data, name):
        parsed = None
        if depth and value[:1] in ("{", "[", '"'):
            with contextlib.suppress(ValueError, RecursionError):
                parsed = list(_texts(json.loads(value), inner, depth - 1))
        yield from parsed or [(inner, value)]
