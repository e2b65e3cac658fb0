"""Tells what a page always sends as it is left from what a move has left it to send."""

import json
import re
from collections.abc import Container
from math import inf
from typing import Any

Line = dict[str, Any]

_VARYING = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+|\d+\.\d+|\d{10,}|[\da-f]{8}-[\da-f-]{27}")
_LOOKING = ("link", "tab", "summary")
_UNLOADING = 1.0
"""Seconds from a page's start within which the last words of the one before it arrive."""


def sent_on_leaving(lines: list[Line], reported: Container[int]) -> set[int]:
    """A page that is being replaced can no longer report. Its writes only name it as their referrer."""
    found: set[int] = set()
    page, left, replaced = "", "", -inf
    waiting: list[Line] | None = None
    for line in lines:
        event = line["event"]
        if event["kind"] == "visit" and "request" not in event and not event.get("frame"):
            if event.get("how", "load") == "load":
                left, replaced = page, line["at"]
                found |= {one["id"] for one in waiting or () if _referrer(one) == left}
                waiting = None
            page = event["url"].partition("#")[0]
        elif event.get("document"):
            waiting = waiting or []
        elif event.get("write") and line["id"] not in reported and event["method"] != "SOCKET":
            if waiting is not None:
                waiting.append(line)
            elif line["at"] < replaced + _UNLOADING and _referrer(line) == left:
                found.add(line["id"])
        elif line["move"]:
            waiting = None
    return found


def _referrer(line: Line) -> object:
    return line["event"].get("headers", {}).get("referer")


def without_twins(lines: list[Line]) -> list[Line]:
    """A write that an untouched copy of its page sent too counts as the start page's does: not against the agent."""
    twins = {_content(line): line["twin"] for line in lines if "twin" in line}
    lines = [line for line in lines if "twin" not in line]
    own = {
        line["id"]
        for index, line in enumerate(lines)
        if line["event"].get("leaving") and _content(line) in twins and _is_own(lines[:index], twins[_content(line)])
    }
    for line in lines if own else ():
        line["setup"] |= line["id"] in own or line["event"].get("request") in own
    return lines


def _content(line: Line) -> str:
    event = line["event"]
    sent = json.dumps([event["method"], event["url"], event.get("fields"), event.get("body")], sort_keys=True)
    return _VARYING.sub("0", sent)


def _is_own(earlier: list[Line], shown: str) -> bool:
    """The copy was loaded after the write. If that saved a move, the copy sends the same, but it looks different."""
    unsaved: int | None = None
    for index, line in enumerate(earlier):
        event = line["event"]
        if event["kind"] == "input" or (event["kind"] == "click" and event.get("role") not in _LOOKING):
            unsaved = index if unsaved is None else unsaved
        elif event["kind"] == "effect" and not earlier[index - 1]["event"].get("leaving"):
            unsaved = None
    return unsaved is None or any(line["event"].get("text") == shown for line in earlier[:unsaved])
