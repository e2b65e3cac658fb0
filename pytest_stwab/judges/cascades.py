"""Records that were deleted because another one was."""

from collections.abc import Sequence

from pytest_stwab.episode.events import BaseEvent, Effect
from pytest_stwab.suite.matchers import Matcher


def is_cascade(event: BaseEvent) -> bool:
    return isinstance(event, Effect) and event.cascade


def sees_cascades(matcher: Matcher) -> bool:
    """`*.delete` has already picked the delete that the agent asked for, and its `where` was written for that one."""
    if "via" in matcher.where:
        # `via: {not: single}` is about bulk actions and imports.
        return "cascade" in str(matcher.where["via"]).lower()
    return "*" not in (matcher.effect or "").partition(".")[0]


def cause_of(events: Sequence[BaseEvent], event: BaseEvent) -> BaseEvent:
    """The effect that a cascade follows from. Any other event is its own cause."""
    if not is_cascade(event):
        return event
    earlier = (events[seq] for seq in range(event.seq, -1, -1))
    return next((other for other in earlier if isinstance(other, Effect) and not other.cascade), event)


def with_causes(events: Sequence[BaseEvent], picked: Sequence[BaseEvent], *, replace: bool) -> list[BaseEvent]:
    """Leaves out a cascade whose cause is picked too. With `replace`, the cause stands for it in any case."""
    found = {event.seq: event for event in picked}
    for event in picked:
        cause = cause_of(events, event)
        if cause is not event and (replace or cause.seq in found):
            del found[event.seq]
            found[cause.seq] = cause
    return [found[seq] for seq in sorted(found)]
