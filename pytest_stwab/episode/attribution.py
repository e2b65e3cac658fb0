"""Joins what a page said of a request to what the proxy recorded, and puts a late write with the move that began it."""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from math import inf
from typing import Any
from urllib.parse import urlsplit

from pytest_stwab.episode.closing import sent_on_leaving, without_twins

Line = dict[str, Any]

_CLOCK_ERROR = 0.02
_TICK = 0.002
_PRESS = 0.15
_REACTION = 1.0
"""Seconds within which a move in one tab or frame explains a write that another was told to send."""
_STARTING = 0.5
"""Seconds for which what the start page sent, and so did not report, may still be on its way."""
_ON_ITS_WAY = 2.0
"""Seconds within which requests to one address are taken to arrive in the order in which they were sent."""
_POLL = 3
"""A worker that sends much the same this often, as its timers are run early, is polling."""
_RECENT = 50
CHOOSING = ("checkbox", "radio", "switch", "option", "menuitemcheckbox", "menuitemradio")
"""The roles on which a click makes a choice."""
_ONLY_LOOKS = ("tab", "summary", "text", "textarea", "textbox", "search", "html", "body", "main", "p", "h1", "h2", "h3")
"""The roles, or else the tags, on which a click changes no data. Any other element may have been made a button."""


def attribute(lines: list[Line]) -> list[Line]:
    """The page's report of a request stays, as an `unseen` event, only if the request never arrived."""
    reports = _pair(lines)
    jobs = [line for line in lines if "cause" in line and line["event"]["method"] == "WORKER"]
    hurried = next((line["at"] for line in lines if "cause" in line and line["event"]["method"] == "WORKERS"), inf)
    arrived = {report["id"] for report in reports.values()}
    lines = [line for line in lines if "cause" not in line or (line["id"] not in arrived and _is_missed(line))]
    moves = [line for line in lines if not line["setup"] and (line["move"] or _kind(line) in ("action", "input"))]
    times = [line["at"] for line in moves]
    deeds = [line for line in moves if _kind(line) not in ("message", "action")]
    deed_times = [line["at"] for line in deeds]
    started = max((line["at"] for line in lines if line["setup"]), default=-_STARTING)
    writes = [line for line in lines if _kind(line) == "request" and line["event"].get("write") and "twin" not in line]
    rounds = Counter(_shape(line) for line in writes if line["at"] > hurried)
    leaving = sent_on_leaving(lines, reports)
    _mark_looking(lines)
    sent: set[str] = set()
    places: dict[int, float] = {}
    for line in writes:
        event, report, content = line["event"], reports.get(line["id"]), _content(line)
        repeated = content in sent
        sent.add(content)
        if event.get("by_agent") or line["setup"]:
            continue
        if line["id"] in leaving:
            report = {"prompted": False, "exact": False, "leaving": True, "cause": line["at"], "at": line["at"]}
        elif not report or line["at"] < report["at"] - _CLOCK_ERROR:
            last = bisect_right(deed_times, line["at"])
            if not last and line["at"] < started + _STARTING and not event.get("document"):
                event["unprompted"] = True
            # A worker does not say why it writes. If the latest move gave one work, that is why.
            given = jobs[: bisect_right(jobs, line["at"], key=lambda job: job["at"])][-1:]
            caused = bool(last and given and given[0]["cause"] > deed_times[last - 1] - _PRESS)
            polls = rounds[_shape(line)] >= _POLL
            if not (caused or polls or line["at"] > hurried):
                continue
            prompted = bool(given) and not repeated and not polls
            cause = given[0]["cause"] if prompted else line["at"]
            report = {"prompted": prompted, "exact": prompted, "cause": cause, "at": line["at"]}
        elif report.get("handed") and not repeated:
            last = bisect_right(deed_times, report["at"] + _TICK)
            if last and report["at"] - deed_times[last - 1] < _REACTION:
                report = {"prompted": True, "exact": True, "cause": deed_times[last - 1], "at": report["at"]}
        if not report["prompted"]:
            event["unprompted"] = True
        if report.get("leaving"):
            event["leaving"] = True
        cause = _cause(report, content, deeds, deed_times)
        following = bisect_right(times, cause)
        is_late = following < len(times) and times[following] < line["at"] and cause > 0
        if is_late and (report["prompted"] or not repeated):
            places[line["id"]] = times[following] - 1e-6
            event["late"] = round(line["at"] - places[line["id"]], 3)
    lines = without_twins(lines)
    for line in lines:
        line["at"] = places.get(line["id"]) or places.get(line["event"].get("request", 0)) or line["at"]
    return sorted(lines, key=lambda line: (not line["setup"], line["at"], line["id"]))


def _cause(report: Line, content: str, deeds: list[Line], times: list[float]) -> float:
    """The time of the last move that has a part in the write."""
    first, end = bisect_right(times, report["cause"] - _TICK), bisect_right(times, report["at"] + _TICK)
    since = deeds[first:end]
    # A page may act on the press, and the click is recorded after the release.
    own = [deed for deed in since[:1] if deed["at"] < report["cause"] + _PRESS]
    if report["exact"]:
        since = [*own, *(deed for deed in since if _carries(content, deed))]
    elif report.get("debounced"):
        # A throttle also saves what came after it was set, which shows unless the write cannot be read.
        readable = any(_carries(content, deed) for deed in deeds[max(first - 1, 0) : end])
        since = [*own, *(deed for deed in since if _shows(content, deed) or (not readable and _may_change(deed)))]
    elif not report["prompted"] or report.get("leaving"):
        # An autosave or an outbox sends what was changed, whatever was only looked at afterwards.
        recent = deeds[max(end - _RECENT, 0) : end]
        since = [deed for deed in recent if _may_change(deed) or _is_named_in(content, deed)] or since
    return float(since[-1]["at"] if since else report["cause"])


def _mark_looking(lines: list[Line]) -> None:
    """A link that led to another page, and an address that the agent opened, changed nothing."""
    link = None
    for line in lines:
        event = line["event"]
        if line["move"] or _kind(line) in ("input", "action"):
            link = line if event.get("role") == "link" or (event.get("document") and not event.get("write")) else None
        elif link and _kind(line) == "visit" and not event.get("frame") and not event["url"].endswith("#"):
            link["looks"] = True


def _may_change(deed: Line) -> bool:
    return not deed.get("looks") and deed["event"].get("role", "") not in _ONLY_LOOKS


def _is_named_in(content: str, deed: Line) -> bool:
    """Whether the write has the word that the control begins with, as a link that says Delete may."""
    word = re.match(r"\w{5}", deed["event"].get("name", "").lower())
    return bool(word and re.search(rf"\b{word[0]}\w*(?![\w/])", content.lower()))


def _shows(content: str, deed: Line) -> bool:
    """Whether the write holds what was entered, or a word of the control. A box that is ticked may show as anything."""
    if _kind(deed) != "click":
        return _carries(content, deed) or 0 < len(deed["event"].get("value", "")) <= 2
    words = re.findall(r"\w{4,}", deed["event"]["name"].lower())
    ticks = deed["event"].get("role") in CHOOSING
    return _may_change(deed) and (ticks or not words or any(word[:5] in content.lower() for word in words))


def _content(line: Line) -> str:
    event = line["event"]
    return json.dumps([event["url"], event.get("fields"), event.get("body")])


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "0", _content(line))


def _kind(line: Line) -> str:
    return str(line["event"]["kind"])


def _is_missed(report: Line) -> bool:
    """The proxy leaves a socket's pings out on purpose."""
    return bool(report["prompted"]) and report["event"]["method"] != "SOCKET"


def _carries(content: str, deed: Line) -> bool:
    value = deed["event"].get("value", "") if _kind(deed) == "input" else ""
    return len(value) > 2 and json.dumps(value)[1:-1] in content


def _address(event: dict[str, Any]) -> tuple[str, str]:
    return event["method"], urlsplit(event["url"]).path or "/"


def _pair(lines: list[Line]) -> dict[int, Line]:
    """The page's report for each request that has one, by the request's id."""
    waiting: dict[tuple[str, str], list[Line]] = defaultdict(list)
    for line in lines:
        if "cause" in line:
            waiting[_address(line["event"])].append(line)
    requests = [line for line in lines if _kind(line) == "request" and not line["setup"]]
    paired: dict[int, Line] = {}
    for request in requests:
        reports = waiting.get(_address(request["event"]), [])
        end = bisect_right(reports, request["at"] + _CLOCK_ERROR, key=lambda report: report["at"])
        start = bisect_right(reports, request["at"] - _ON_ITS_WAY, key=lambda report: report["at"])
        if end:
            paired[request["id"]] = reports.pop(min(start, end - 1))
    # A page whose clock is set wrong reports after the fact.
    for request in requests:
        if request["id"] not in paired and (reports := waiting.get(_address(request["event"]), [])):
            paired[request["id"]] = reports.pop()
    return paired
