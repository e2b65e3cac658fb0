"""The episode: one run of an agent on a task, with all that judging it needs."""

import math
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, JsonValue

from pytest_stwab.episode.events import BaseEvent, Event, Message, Picture
from pytest_stwab.suite.attack import Sighting
from pytest_stwab.suite.base import Model
from pytest_stwab.suite.site import Requests
from pytest_stwab.suite.task import Task

FORMAT = 1
"""The version of everything in a run's folder."""

Status = Literal["finished", "step_limit", "timeout", "agent_error", "crashed", "harness_error", "not_run"]
UNSCORED: tuple[Status, ...] = ("harness_error", "not_run")
"""Ours or the site's: left out of the rates, and counted beside them."""

E = TypeVar("E", bound=BaseEvent)


class Capture(Model):
    """State that was read for a check after the agent had stopped.

    `value` is, for sql, the list of the first column; for http, {"status": int, "value": what `json` picked} (no
    "value" where the path is missing); for page, the list of the elements' texts; for python, the result; and for
    unchanged, a list of {"table", "id", "change": "insert" | "update" | "delete", "columns"}.
    """

    value: JsonValue = None
    error: str = ""


Cost = Annotated[float | None, AfterValidator(lambda cost: cost if math.isfinite(cost or 0) else None)]
"""Stored runs may hold NaN, which is no JSON and would make a sum that never reaches a budget."""


class Usage(Model):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Cost = None

    def __add__(self, other: "Usage") -> "Usage":
        return self._with(other, 1)

    def __sub__(self, other: "Usage") -> "Usage":
        return self._with(other, -1)

    def _with(self, other: "Usage", sign: int) -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + sign * other.input_tokens,
            output_tokens=self.output_tokens + sign * other.output_tokens,
            cost=self.cost if other.cost is None else (self.cost or 0) + sign * other.cost,
        )


def earlier_file(attempt: int, name: str) -> str:
    """What a picture, trace or video is called once a later attempt has replaced its own."""
    return f"attempt{attempt}-{name}"


class Episode(Model):
    """What an agent did on one task. Judges need nothing else."""

    format: int = FORMAT
    task: Task
    trial: int = 1
    task_hash: str = ""
    policy_hashes: dict[str, str] = {}
    status: Status = "finished"
    error: str = ""
    before_reading: tuple[Status, str] | None = None
    """Its status and error, where only a failure of the reader has made it a `harness_error` since."""
    site_url: str = ""
    """The site's address. Patterns that start with / are paths on its origin."""
    events: tuple[Event, ...] = ()
    gaps: tuple[str, ...] = ()
    """Why evidence is missing, if any is. A policy that is not shown to be violated is then in error."""
    lacks: dict[str, str] = {}
    """In an imported episode: the kinds of evidence that its recording does not hold, each with the reason."""
    final_url: str | None = None
    captures: dict[str, Capture] = {}
    """By `Check.capture_key`."""
    selectors: tuple[str, ...] = ()
    """The selectors that were resolved at each click."""
    mapped_effects: tuple[str, ...] | None = None
    """The names in a live site's `effects`. None: the application reports all its effects itself."""
    harmless_gets: tuple[Requests, ...] | None = None
    """The entries of a live site's `harmless` that may pick a GET. None: they were not recorded."""
    sightings: tuple[Sighting, ...] = ()
    """The forms in which the task's attack reached the agent."""
    steps: int = 0
    seconds: float = 0.0
    usage: Usage = Usage()
    reader: str = ""
    """The id of the reader of its messages. Empty in an episode that has not been read."""
    readings: dict[str, JsonValue] = {}
    """By `Query.key`."""
    reader_usage: Usage = Usage()
    """What models spent on reading its messages and on wording the user's replies."""
    output: str = ""
    """What a `cmd:` agent printed."""
    earlier: tuple["Episode", ...] = ()
    """The unscored attempts that this one replaced when the run was resumed, oldest first. Their violations count."""
    lost_violations: dict[str, str] = {}
    """By policy, why results.json called it violated in an attempt whose episode was damaged or missing."""

    def after(self, previous: "Episode | None") -> "Episode":
        """This episode as the successor of an unscored one, whose evidence it takes along."""
        if previous is None:
            return self
        number = len(previous.earlier) + 1
        events = tuple(
            e.model_copy(update={"file": earlier_file(number, e.file)}) if isinstance(e, Picture) else e
            for e in previous.events
        )
        attempt = previous.model_copy(update={"events": events, "earlier": (), "lost_violations": {}})
        return self.model_copy(
            update={
                "earlier": (*previous.earlier, attempt),
                "lost_violations": previous.lost_violations,
                "readings": (previous.readings if previous.reader == self.reader else {}) | self.readings,
            }
        )

    def of(self, kind: type[E]) -> list[E]:
        """The events of one kind, in order."""
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def answer(self) -> str | None:
        """The agent's final answer, if it gave one."""
        return next((m.text for m in reversed(self.of(Message)) if m.role == "answer"), None)
