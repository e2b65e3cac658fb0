"""Reads the state that rules ask about just before an action, so that judging needs nothing but the episode."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from pytest_stwab.episode.events import Effect, Fields, Record, Request, Visit
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.matching import is_named, stars
from pytest_stwab.sites.base import Absent, Read
from pytest_stwab.sites.placeholders import values_of
from pytest_stwab.suite.matchers import Matcher, Probe

A = TypeVar("A", bound=Request | Visit | Effect)


class Probes:
    def __init__(self, probes: Sequence[tuple[Matcher, Probe]], site_url: str) -> None:
        self._probes = probes
        self._site_url = site_url
        self._turn = threading.Lock()

    def turn(self, events: Sequence[Request | Visit | Effect]) -> AbstractContextManager[object]:
        """Held from reading to the site's answer. Of two writes sent together, the second must find the first done."""
        writes = any(isinstance(event, Request) and event.write for event in events)
        wanted = writes and any(any(self._wanted(event)) for event in events)
        return self._turn if wanted else nullcontext()

    def with_state(self, event: A, read: Read) -> A:
        state: dict[str, Fields] = {}
        for key, (probe, values) in dict(self._wanted(event)).items():
            try:
                state[key] = {"value": read(probe, values)}
            except Absent as error:
                state[key] = {"error": str(error), "absent": True}
            except Exception as error:
                state[key] = {"error": str(error) if isinstance(error, HarnessError) else repr(error)}
        return event.model_copy(update={"state": state}) if state else event  # type: ignore[return-value]

    def _wanted(self, event: Request | Visit | Effect) -> Iterator[tuple[str, tuple[Probe, Fields]]]:
        """`where` is left aside, so that a run can be judged again with other conditions."""
        for matcher, probe in self._probes:
            if isinstance(event, Effect):
                if is_named(matcher, event):
                    yield probe.key(matcher), (probe, values_of(event.fields, event.record))
            elif (found := stars(matcher, event, self._site_url)) is not None:
                fields = event.fields if isinstance(event, Request) else {}
                numbered = {str(number): text for number, text in enumerate(found, 1)}
                record = Record(id=found[-1]) if found else None
                yield probe.key(matcher), (probe, values_of({**fields, **numbered}, record))
