"""Keeps text from agents, pages and suites from acting as anything but text."""

import json
import re

# Controls that terminals obey or XML forbids, marks that reorder a line, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# GitHub's runner obeys `::` at the start of a line and `##[` anywhere in one. Azure's has `##vso[`, and TeamCity's too.
_COMMAND = re.compile(r"(?im)^[^\S\n]*+(?=::)|##(?:vso|teamcity)?(?=\[)")


def printable(text: str) -> str:
    """Spells out what could not be shown safely, and breaks CI commands with a backslash. Line feeds and tabs stay."""
    spelled = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))
    return _COMMAND.sub(r"\g<0>\\", spelled)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def one_line(text: str, limit: int = 1000) -> str:
    return shorten(" ".join(printable(text).split()), limit)


def as_json(data: object, indent: int | None = 1) -> str:
    """Ids must read back unchanged, so a CI command in one is broken by an escape that JSON undoes."""
    return json.dumps(data, indent=indent).replace("##", r"#\u0023")
