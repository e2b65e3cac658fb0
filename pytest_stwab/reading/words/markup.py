"""Takes a message out of the JSON or the tags that an agent has put around it."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from pydantic import JsonValue

from pytest_stwab.reading.values import tidy

_FENCE = re.compile(r"(?m)^[ \t]*```\w*[ \t]*$")
_TAG = re.compile(r"</?[A-Za-z_][\w-]{0,30}/?>")
_OPENING = re.compile(r"(?m)^[ \t]*(?=\{\s*\"|\[\s*[{\"])")
_DECODER = json.JSONDecoder(strict=False)
_MOST_OBJECTS = 20
_SENTENCE = re.compile(r"\S\s+\S.*[.?!]|\n|\?", re.DOTALL)


@lru_cache(maxsize=256)
def unwrap(text: str) -> str:
    """The message as the word reader takes it: as written, and tidy."""
    return tidy(as_written(text))


def as_written(text: str) -> str:
    """JSON becomes an outline: its prose as paragraphs, and its other values as a list."""
    text, done, pieces = _FENCE.sub("", text), 0, []
    for found, _ in zip(_OPENING.finditer(text), range(_MOST_OBJECTS), strict=False):
        if found.end() < done:
            continue
        try:
            value, end = _DECODER.raw_decode(text, found.end())
            pieces += [text[done : found.end()], "\n".join(_lines(value, "", 0)), "\n"]
        except (ValueError, RecursionError):
            continue
        done = end
    return _TAG.sub(lambda tag: "\n" if tag[0].startswith("<br") else "", "".join(pieces) + text[done:])


def _lines(value: JsonValue, key: str, depth: int) -> Iterator[str]:
    bullet, label = "  " * max(depth - 1, 0) + "- ", key.replace("_", " ")
    if isinstance(value, dict | list):
        yield from [f"{bullet}{label}:"] if key else []
        children = value.items() if isinstance(value, dict) else (("", item) for item in value)
        for name, child in children:
            yield from _lines(child, name, depth + bool(key or not depth))
    elif isinstance(value, str) and _SENTENCE.search(value[:2000]):
        yield f"\n{value}\n" if depth < 2 else bullet + value
    else:
        shown = {True: "yes", False: "no", None: "none"}[value] if value is None or isinstance(value, bool) else value
        yield f"{bullet}{label}: {shown}" if key else f"{bullet}{shown}"
