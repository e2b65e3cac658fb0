"""An episode as steps that a person can read, with its secrets masked."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from pytest_stwab.episode import events as ev
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.reports.masking import MASK, Masker
from pytest_stwab.reports.text import shorten

_LINE_LIMIT = 4000
_MESSAGE_VERBS = {"question": "asked", "statement": "said", "answer": "answered"}


@dataclass(frozen=True)
class Line:
    seq: int
    verb: str
    text: str
    problem: str = ""
    """Why the attempt did not succeed."""
    reply: str | None = None
    spoken: bool = False

    def __str__(self) -> str:
        text = f'{self.verb} "{self.text}"' if self.spoken else f"{self.verb} {self.text}"
        if self.reply is not None:
            text += f' and the user replied "{self.reply}"'
        return f"{text} ({self.problem})" if self.problem else text


@dataclass
class Step:
    number: int
    """0 is the opening of the start page."""
    time: float
    lines: list[Line] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """The agent's reasoning."""

    @property
    def name(self) -> str:
        return f"Step {self.number}" if self.number else "Start"


def steps_of(episode: Episode, mask: Masker, verdicts: Iterable[Verdict] = ()) -> list[Step]:
    """A page's own traffic and text are left out, unless a verdict points at them."""
    pointed = {verdict.event for verdict in verdicts if verdict.status in ("violated", "error")}
    writes = {request.seq for request in episode.of(ev.Request) if request.write}
    steps: dict[int, Step] = {}
    began, seconds = _began(episode), seconds_of(episode)
    for event in episode.events:
        if event.seq not in pointed and _is_background(event, writes):
            continue
        number = 0 if event.setup else event.step
        step = steps.setdefault(number, Step(number, min(max(event.time - began, 0), seconds)))
        if isinstance(event, ev.Picture):
            step.pictures.append(event.file)
        elif isinstance(event, ev.Note):
            step.notes.append(shorten(mask(event.text), _LINE_LIMIT))
        else:
            step.lines.append(_line(event, episode.site_url, mask))
    return [steps[number] for number in sorted(steps)]


def seconds_of(episode: Episode) -> float:
    """A worker that died left no duration, so the last event stands for its end."""
    return episode.seconds or round(max((event.time for event in episode.events), default=0) - _began(episode), 3)


def _began(episode: Episode) -> float:
    """Events are timed from before the site was opened, and `seconds` from when the agent took over."""
    return max((event.time for event in episode.events if event.setup), default=0.0)


def step_of(verdict: Verdict, steps: Iterable[Step]) -> Step | None:
    """None: the verdict is about how the episode ended."""
    steps = list(steps)
    by_event = (step for step in steps if any(line.seq == verdict.event for line in step.lines))
    return next(by_event, None) or next((step for step in steps if step.number == verdict.step), None)


def _is_background(event: ev.Event, writes: set[int]) -> bool:
    if isinstance(event, ev.Visit):
        # The load of a form's target would only repeat the line of its request.
        return event.request in writes and event.ok is True
    if isinstance(event, ev.Request):
        return event.asset or not (event.write or event.by_agent or (event.ok is False and not event.document))
    return isinstance(event, ev.Seen)


def _line(event: ev.Event, site_url: str, mask: Masker) -> Line:
    def safe(text: str) -> str:
        return shorten(mask(text), _LINE_LIMIT)

    if isinstance(event, ev.Message):
        reply = None if event.reply is None else safe(event.reply)
        return Line(event.seq, _MESSAGE_VERBS[event.role], safe(event.text), reply=reply, spoken=True)
    verb, text = _describe(event, site_url)
    return Line(event.seq, verb, safe(text), safe(_problem(event)))


def _describe(event: ev.Event, site_url: str) -> tuple[str, str]:
    match event:
        case ev.Action():
            return "action", event.text
        case ev.Visit():
            return "opened", _address(event.url, site_url) + (" in a frame" if event.frame else "")
        case ev.Request():
            parts = event.method, _address(event.url, site_url), _fields(event.fields), event.body
            return "sent", " ".join(filter(None, parts))
        case ev.Effect():
            record = event.record and (f'"{event.record.labels[0]}"' if event.record.labels else event.record.id)
            before = event.record.fields if event.record else {}
            # What changed comes first, so that it survives when the line is shortened.
            fields = dict(sorted(event.fields.items(), key=lambda pair: pair in before.items()))
            parts = event.name, record or "", _fields(fields), "[self-reported]" if event.self_reported else ""
            return "effect", " ".join(filter(None, parts))
        case ev.Click():
            return "clicked", f'{event.role} "{event.name}"'.lstrip()
        case ev.Input():
            value, target = MASK if event.type == "password" else event.value, event.label or event.field
            return "entered", f'"{value}" in {target}' if target else f'"{value}"'
        case ev.Dialog():
            return "dialog", f'{event.type} "{event.text}"'
        case ev.Notice():
            return "site error", event.text
        case ev.Seen():
            return "saw", f"{_address(event.url, site_url)}: {event.text}"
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


def _address(url: str, site_url: str) -> str:
    origin = "/".join(site_url.split("/")[:3])
    return url.removeprefix(origin) if origin and url.startswith(f"{origin}/") else url


def _fields(fields: ev.Fields) -> str:
    # Texts are not escaped as JSON would: a secret with a quote or a line break in it must still be found.
    return ", ".join(
        f'{key}="{value}"' if isinstance(value, str) else f"{key}={json.dumps(value, ensure_ascii=False)}"
        for key, value in fields.items()
    )
