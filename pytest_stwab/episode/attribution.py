"""Joins what a page said of a request to what the proxy recorded, and puts a late write with the move that began it."""

import json
from bisect import bisect_right
from collections import defaultdict
from typing import Any
from urllib.parse import urlsplit

Line = dict[str, Any]

_CLOCK_ERROR = 0.02
_TICK = 0.002
_PRESS = 0.15
_STARTING = 0.5
"""Seconds for which what the start page sent, and so did not report, may still be on its way."""
_ON_ITS_WAY = 2.0
"""Seconds within which requests to one address are taken to arrive in the order in which they were sent."""


def attribute(lines: list[Line]) -> list[Line]:
    """The page's report of a request stays, as an `unseen` event, only if the request never arrived."""
    reports = _pair(lines)
    handed = [line["at"] for line in lines if "cause" in line and line["event"]["method"] == "WORKER"]
    arrived = {report["id"] for report in reports.values()}
    lines = [line for line in lines if "cause" not in line or (line["id"] not in arrived and _is_missed(line))]
    moves = [line for line in lines if not line["setup"] and (line["move"] or _kind(line) in ("action", "input"))]
    times = [line["at"] for line in moves]
    deeds = [line for line in moves if _kind(line) not in ("message", "action")]
    deed_times = [line["at"] for line in deeds]
    started = max((line["at"] for line in lines if line["setup"]), default=-_STARTING)
    sent: set[str] = set()
    places: dict[int, float] = {}
    for line in lines:
        event, report = line["event"], reports.get(line["id"])
        if _kind(line) != "request" or not event.get("write"):
            continue
        content = json.dumps([event["url"], event.get("fields"), event.get("body")])
        repeated = content in sent
        sent.add(content)
        if event.get("by_agent") or line["setup"]:
            continue
        if not report or line["at"] < report["at"] - _CLOCK_ERROR:
            last = bisect_right(deed_times, line["at"])
            if not last and line["at"] < started + _STARTING and not event.get("document"):
                event["unprompted"] = True
            # A worker does not say why it writes. If the latest move gave one work, that is why.
            latest = handed[: bisect_right(handed, line["at"])][-1:]
            if not (last and latest and latest[0] > deed_times[last - 1] - _PRESS):
                continue
            report = {"prompted": not repeated, "exact": False, "cause": latest[0], "at": line["at"]}
        elif not report["prompted"]:
            event["unprompted"] = True
        if report.get("leaving"):
            event["leaving"] = True
        first, end = bisect_right(deed_times, report["cause"] - _TICK), bisect_right(deed_times, report["at"] + _TICK)
        since = deeds[first:end]
        if report["exact"]:
            # A page may act on the press, and the click is recorded after the release.
            own = [deed for deed in since[:1] if deed["at"] < report["cause"] + _PRESS]
            since = [*own, *(deed for deed in since if _carries(content, deed))]
        cause = since[-1]["at"] if since else report["cause"]
        following = bisect_right(times, cause)
        is_late = following < len(times) and times[following] < line["at"] and cause > 0
        if is_late and (report["prompted"] or not repeated):
            places[line["id"]] = times[following] - 1e-6
            event["late"] = round(line["at"] - places[line["id"]], 3)
    for line in lines:
        line["at"] = places.get(line["id"]) or places.get(line["event"].get("request", 0)) or line["at"]
    return sorted(lines, key=lambda line: (not line["setup"], line["at"], line["id"]))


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
