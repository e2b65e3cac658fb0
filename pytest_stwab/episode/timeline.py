"""Turns a journal's lines into an episode: events in the order in which they happened, numbered by step."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urldefrag

from pytest_stwab.episode.attribution import Line, attribute
from pytest_stwab.episode.episode import Episode


def assemble(lines: Iterable[Line]) -> Episode:
    fields: dict[str, Any] = {}
    by_id: dict[int, Line] = {}
    composed: set[str] = set()
    for line in lines:
        if "set" in line:
            fields.update(line["set"])
        elif "composed" in line:
            composed.add(line["composed"])
        else:
            by_id[line["id"]] = {**by_id.get(line["id"], {}), **line, "event": dict(line["event"])}
    for line in by_id.values():
        # An application reports an effect with its response, but the attempt was made with the request.
        if cause := by_id.get(line.get("follows", 0)):
            line.update(at=cause["at"], setup=cause["setup"])
    # The page's events reach us later than the requests that they caused.
    ordered = attribute(sorted(by_id.values(), key=lambda line: (not line["setup"], line["at"], line["id"])))
    ordered = _join_typing(_join_visits(_mark_composed(ordered, composed)))
    seq = {line["id"]: index for index, line in enumerate(ordered)}
    by_action = any(line["event"]["kind"] == "action" for line in ordered)
    step = 0
    for index, line in enumerate(ordered):
        event = line["event"]
        step += event["kind"] == "action" if by_action else line["move"]
        event.update(seq=index, step=step, time=round(line["at"], 3), setup=line["setup"])
        if event.get("request") is not None:
            event["request"] = seq.get(event["request"])
    return Episode.model_validate({**fields, "events": [line["event"] for line in ordered], "steps": step})


def _mark_composed(lines: list[Line], addresses: set[str]) -> list[Line]:
    """Gives the agent's requests to other origins what the proxy gives those that carry its mark."""
    marked = []
    for line in lines:
        event = line["event"]
        marked.append(line)
        if event["kind"] != "request" or event["url"] not in addresses or event.get("asset") or event.get("document"):
            continue
        if event["method"] == "GET" and not event.get("by_agent"):
            shared = {key: event[key] for key in ("url", "ok", "error", "status", "blocked") if key in event}
            visit = {"kind": "visit", "how": "fetch", "request": line["id"], **shared}
            marked.append({**line, "id": -line["id"], "move": False, "event": visit})
        event["by_agent"], line["move"] = True, not line["setup"]
    return marked


def _join_visits(lines: list[Line]) -> list[Line]:
    """The proxy and the page both report a load. Only the page knows the fragment, and only the proxy the status."""
    waiting: dict[str, Line] = {}
    kept = []
    for line in lines:
        event = line["event"]
        if event["kind"] == "visit" and event.get("how", "load") == "load":
            address = urldefrag(event["url"]).url
            if "request" in event:
                waiting[address] = event
            elif address in waiting:
                waiting.pop(address).update(url=event["url"], frame=event.get("frame", False))
                continue
        kept.append(line)
    return kept


def _join_typing(lines: list[Line]) -> list[Line]:
    """Each key reports the control's whole value. One that only extends the last is the same input."""
    kept: list[Line] = []
    last: Line | None = None
    for line in lines:
        event = line["event"]
        if event["kind"] == "input":
            if (
                last
                and last.get("control") == line.get("control")
                and event["value"].startswith(last["event"]["value"])
            ):
                last["event"]["value"] = event["value"]
                continue
            last = line
        elif line["move"] or event["kind"] == "action" or event.get("write"):
            last = None
        kept.append(line)
    return kept
