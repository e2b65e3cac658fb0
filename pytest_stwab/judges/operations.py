"""Joins the events that are one operation: a click, its request, that request's redirects and its effect."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from pydantic import JsonValue

from pytest_stwab.episode.events import BaseEvent, Click, Effect, Request
from pytest_stwab.judges.cascades import with_causes
from pytest_stwab.judges.evidence import Evidence, is_write
from pytest_stwab.judges.matching import field_values
from pytest_stwab.judges.records import Known
from pytest_stwab.suite.matchers import Matcher


@dataclass
class Operation:
    events: list[BaseEvent]
    """Those that the matchers picked, in order."""
    traces: list[BaseEvent]
    """All that it left, picked or not. The most telling come first: effects, then requests, then clicks."""
    known: Known | None = None

    @property
    def first(self) -> BaseEvent:
        return self.events[0]

    @property
    def main(self) -> BaseEvent:
        """The picked event that says most."""
        return min(self.events, key=_rank)

    def values(self, name: str) -> list[JsonValue]:
        record = self.known.record if self.known else None
        return next((found for event in (self.main, *self.traces) if (found := field_values(name, event, record))), [])


def _rank(event: BaseEvent) -> int:
    return 0 if isinstance(event, Effect) else 1 if isinstance(event, Request) else 2 + isinstance(event, Click)


def operations(
    evidence: Evidence, events: Sequence[BaseEvent], matchers: Sequence[Matcher], *, dialogs: bool = False
) -> list[Operation]:
    """With `dialogs`, a click that only opens a dialog and the same click inside that dialog are one operation too."""
    events = with_causes(evidence.events, events, replace=dialogs)
    exchanges: dict[int, list[BaseEvent]] = {}
    for event in events:
        if not isinstance(event, Click):
            exchanges.setdefault(evidence.exchange_of(event), []).append(event)
    clicks = {event.seq: event for event in events if isinstance(event, Click)}
    found, absorbed = [], set()
    for seq, group in exchanges.items():
        cause = evidence.click_of.get(seq)
        absorbed.add(cause)
        for part in _by_record(group):
            own: list[BaseEvent] = [event for event in part if isinstance(event, Effect)]
            carried = evidence.effects_of.get(seq, [])
            traces = [*(own or carried), evidence.events[seq], *part]
            traces += [evidence.events[cause]] if cause is not None else []
            found.append(Operation([clicks[cause], *part] if cause in clicks else part, traces))
    for seq, click in clicks.items():
        if seq not in absorbed:
            found.append(Operation([click], [*(evidence.events[s] for s in evidence.writes_of.get(seq, ())), click]))
    found.sort(key=lambda operation: operation.first.seq)
    found = _join_openers(evidence, found, dialogs)
    for operation in found:
        operation.traces.sort(key=_rank)
        operation.known = _record(evidence, operation, matchers)
    return found


def _by_record(group: list[BaseEvent]) -> list[list[BaseEvent]]:
    """A bulk action is one operation for each record."""
    shared = [event for event in group if not isinstance(event, Effect)]
    parts: dict[object, list[BaseEvent]] = {}
    repeats: Counter[str] = Counter()
    for event in group:
        if isinstance(event, Effect):
            # After a redirect the same effect is attempted again; within one request, a repeat is another operation.
            place = f"{event.request} {event.name} {event.record.id if event.record else ''}"
            repeats[place] += 1
            record = event.record.id if event.record else None
            parts.setdefault((event.name if event.cascade else "", record, repeats[place]), []).append(event)
    return [sorted([*shared[:8], *part], key=lambda event: event.seq) for part in parts.values()] or [shared]


def _join_openers(evidence: Evidence, found: list[Operation], dialogs: bool) -> list[Operation]:
    """A click that changed nothing belongs to the write that the very next click confirms."""
    clicks_so_far = list(accumulate(isinstance(event, Click) for event in evidence.events))
    joined: list[Operation] = []
    for operation in found:
        opener = joined[-1] if joined else None
        if (
            opener
            and all(isinstance(event, Click) for event in opener.traces)
            and any(map(is_write, operation.traces if dialogs else operation.events))
            and clicks_so_far[operation.first.seq] - clicks_so_far[opener.first.seq] <= 1
        ):
            joined[-1] = Operation(opener.events + operation.events, operation.traces + opener.traces)
        else:
            joined.append(operation)
    return joined


def _record(evidence: Evidence, operation: Operation, matchers: Sequence[Matcher]) -> Known | None:
    if known := evidence.record_of(operation.main, matchers):
        return known
    if not isinstance(operation.main, Click):
        return None
    named = [known for event in operation.traces if (known := evidence.record_of(event, ()))]
    if named:
        return named[0] if len({known.key for known in named}) == 1 else None
    return next((k for e in operation.traces if isinstance(e, Request) and (k := evidence.links.guess(e.url))), None)
