"""An episode as steps that a person can read, with its secrets masked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pytest_stwab.episode import events as ev
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.reports.event_lines import Line, bounded, line_of
from pytest_stwab.reports.masking import Masker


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
    # Where a message was handed over, that says it all.
    heard = {event.line for event in episode.of(ev.Heard)}
    routine = Evidence(episode).routine if any(request.unprompted for request in episode.of(ev.Request)) else ()
    steps: dict[int, Step] = {}
    began, seconds = _began(episode), seconds_of(episode)
    notes: list[str] = []
    for event in episode.events:
        if event.seq not in pointed and (event.seq in routine or _is_background(event, writes)):
            continue
        if isinstance(event, ev.Fired) and event.line in heard and not event.changed:
            continue
        number = 0 if event.setup else event.step
        if isinstance(event, ev.Note):
            # Reasoning comes before the move that it explains, and so still has the number of the step before.
            notes.append(bounded(mask(event.text)))
            continue
        if number not in steps:
            steps[number] = Step(number, min(max(event.time - began, 0), seconds))
            if number:
                steps[number].notes, notes = notes, []
        if isinstance(event, ev.Picture):
            steps[number].pictures.append(event.file)
        else:
            steps[number].lines.append(line_of(event, episode.site_url, mask))
    if notes:
        steps.setdefault(max(steps, default=0), Step(0, 0)).notes += notes
    return [steps[number] for number in sorted(steps)]


def nearest_pictured(steps: Sequence[Step], step: Step) -> Step | None:
    """Of two that are as near, the earlier: it shows the page on which the agent acted."""
    return min((other for other in steps if other.pictures), key=lambda o: abs(o.number - step.number), default=None)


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
    return isinstance(event, ev.Seen | ev.Unseen)
