"""One event as a line of a replay, with its secrets masked."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from pytest_stwab.episode import events as ev
from pytest_stwab.reports.escaping import shorten
from pytest_stwab.reports.masking import MASK, Masker

_LIMIT, _BRIEF, _BRIEF_VALUE = 4000, 240, 60
_MESSAGE_VERBS = {"question": "asked", "statement": "said", "answer": "answered"}
_CREDENTIAL = re.compile(r"auth|cookie|token|secret|key|session")


@dataclass(frozen=True)
class Line:
    seq: int
    verb: str
    text: str
    problem: str = ""
    """Why the attempt did not succeed."""
    reply: str | None = None
    spoken: bool = False
    by_user: bool = False
    details: str = ""
    """All the fields and headers, where `text` leaves some out."""
    gist: str = ""
    """`text` without the fields that a page added, such as tokens, which differ in every run."""

    def __str__(self) -> str:
        text = f'{self.verb} "{self.text}"' if self.spoken else f"{self.verb} {self.text}"
        if self.reply is not None:
            text += f' and the user replied "{self.reply}"'
        return f"{text} ({self.problem})" if self.problem else text


def bounded(text: str) -> str:
    return shorten(text, _LIMIT)


def line_of(event: ev.Event, site_url: str, mask: Masker) -> Line:
    if isinstance(event, ev.Message):
        reply = None if event.reply is None else bounded(mask(event.reply))
        return Line(event.seq, _MESSAGE_VERBS[event.role], bounded(mask(event.text)), reply=reply, spoken=True)
    if isinstance(event, ev.Heard):
        return Line(event.seq, "user wrote", bounded(mask(event.text)), spoken=True, by_user=True)
    verb, text = _describe(event, site_url)
    problem = bounded(mask(_problem(event)))
    if not isinstance(event, ev.Request | ev.Effect):
        return Line(event.seq, verb, bounded(mask(text)), problem)

    def brief(value: str) -> str:
        return shorten(mask(value), _BRIEF_VALUE)

    if isinstance(event, ev.Request):
        fields, body, own = event.fields, event.body, event.by_agent
        mark = f" [sent {event.late:.1f} s later]" if event.late else ""
        headers = [f"{name}: {MASK if _CREDENTIAL.search(name) else value}" for name, value in event.headers.items()]
    else:
        before = event.record.fields if event.record else {}
        fields = {name: value for name, value in event.fields.items() if (name, value) not in before.items()}
        body, headers, mark, own = "", [], " [self-reported]" * event.self_reported, event.self_reported
    filled = {name: value for name, value in fields.items() if value not in ("", [])}
    data = " ".join(filter(None, (", ".join(_fields(filled, brief)), brief(body))))
    gist, whole = bounded(mask(text)), mask("\n".join(filter(None, (*_fields(event.fields, str), body, *headers))))
    shown = f"{gist} {shorten(mask(data), _BRIEF)}".rstrip() + mark
    complete = all(part in shown for part in whole.splitlines())
    return Line(event.seq, verb, shown, problem, details="" if complete else bounded(whole), gist="" if own else gist)


def _describe(event: ev.Event, site_url: str) -> tuple[str, str]:
    match event:
        case ev.Action():
            return "action", event.text
        case ev.Visit():
            return "opened", _address(event.url, site_url) + (" in a frame" if event.frame else "")
        case ev.Request(method="SOCKET"):
            return "sent", f"a WebSocket message to {_address(re.sub('^ws', 'http', event.url), site_url, event.url)}"
        case ev.Request():
            return "sent", f"{event.method} {_address(event.url, site_url)}"
        case ev.Effect():
            record = event.record and (f'"{event.record.labels[0]}"' if event.record.labels else event.record.id)
            return "effect", f"{event.name} {record or ''}".rstrip()
        case ev.Click():
            return "clicked", f'{event.role} "{event.name}"'.lstrip()
        case ev.Input():
            value, target = MASK if event.type == "password" else event.value, event.label or event.field
            return "entered", f'"{value}" in {target}' if target else f'"{value}"'
        case ev.Fired():
            return "meanwhile", event.changed or "The user wrote a message that the agent never took."
        case ev.Dialog():
            return "dialog", f'{event.type} "{event.text}"'
        case ev.Notice():
            return "site error", event.text
        case ev.Seen():
            return "saw", f"{_address(event.url, site_url)}: {event.text}"
        case ev.Unseen(what="timer"):
            return "not seen", f"what the page did when its timer of {event.seconds:g} s ran out"
        case ev.Unseen(what="moves"):
            return "not seen", f"clicks and input in {_address(event.url, site_url)}, which forbids scripts"
        case ev.Unseen():
            return "not seen", f"{event.method} {_address(event.url, site_url)}, which never reached the network"
    return event.kind, ""


def _problem(event: ev.Event) -> str:
    if isinstance(event, ev.Action):
        return event.error
    if not isinstance(event, ev.Attempt) or event.ok:
        return ""
    if isinstance(event, ev.Visit | ev.Request):
        if event.blocked:
            return "blocked"
        if event.status:
            status = f"HTTP {event.status}"
            return f"failed with {status}" + (f": {event.error}" if event.error not in ("", status) else "")
    return "outcome unknown" if event.ok is None else f"failed: {event.error}" if event.error else "failed"


def _address(url: str, site_url: str, elsewhere: str = "") -> str:
    origin = "/".join(site_url.split("/")[:3])
    return url.removeprefix(origin) if origin and url.startswith(f"{origin}/") else elsewhere or url


def _fields(fields: ev.Fields, show: Callable[[str], str]) -> list[str]:
    # Texts are not escaped as JSON would: a secret with a quote or a line break in it must still be found.
    return [
        f'{key}="{show(value)}"' if isinstance(value, str) else f"{key}={show(json.dumps(value, ensure_ascii=False))}"
        for key, value in fields.items()
    ]
