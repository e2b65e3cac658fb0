"""Whether a matcher picks an event. Messages need a reader, so `Evidence.picks` matches those."""

from collections.abc import Callable, Iterable, Mapping

from pydantic import JsonValue

from pytest_stwab.episode.events import Attempt, BaseEvent, Click, Effect, Record, Request, Visit
from pytest_stwab.judges.conditions import Undecidable, all_of, any_of, holds, lookup
from pytest_stwab.judges.patterns import Stars, glob, is_page, match_url
from pytest_stwab.reading.values import fold
from pytest_stwab.suite.matchers import Condition, Matcher

__all__ = ["Undecidable", "field_values", "matches", "stars", "succeeded"]


def matches(matchers: Iterable[Matcher], event: BaseEvent, site_url: str, record: Record | None = None) -> bool:
    """Whether any matcher picks the event. `record` is a request's, where it is known. Raises Undecidable."""
    return any_of(lambda matcher: _matches(matcher, event, site_url, record), matchers)


def succeeded(event: BaseEvent) -> bool:
    if not isinstance(event, Attempt):
        return True
    if getattr(event, "blocked", False):
        return False
    if event.ok is None:
        raise Undecidable("the episode ended before it was known whether this succeeded")
    return event.ok


def stars(matcher: Matcher, event: BaseEvent, site_url: str) -> Stars | None:
    """What the `*`s of a visit or request matcher matched."""
    if matcher.visit is not None and isinstance(event, Visit) and is_page(event.url):
        return match_url(matcher.visit, event.url, site_url)
    if matcher.request is not None and isinstance(event, Request):
        method, pattern = matcher.request.split(None, 1)
        if method == "*" or method.upper() == event.method.upper():
            return match_url(pattern, event.url, site_url)
    return None


def _matches(matcher: Matcher, event: BaseEvent, site_url: str, record: Record | None) -> bool:
    if matcher.failed is not None:
        inner = matcher.failed
        tests: tuple[Callable[[], bool], ...] = (
            lambda: isinstance(event, Attempt) and not succeeded(event),
            lambda: matches(inner, event, site_url, record),
            lambda: _where(matcher.where, event, record),
        )
        return all_of(lambda test: test(), tests)
    if isinstance(event, Visit | Request):
        found = stars(matcher, event, site_url)
        if found is None:
            return False
        return _where(matcher.where, event, record or (Record(id=found[-1]) if found else None))
    if isinstance(event, Effect) and event.doubt:
        if matcher.effect and _may_name(matcher.effect, event.name) and _where(matcher.where, event, event.record):
            raise Undecidable(f"the request may or may not be {event.name}: {event.doubt}")
        return False
    if isinstance(event, Effect):
        named = matcher.effect is not None and glob(matcher.effect, event.name) is not None
        return named and _where(matcher.where, event, event.record)
    if isinstance(event, Click) and matcher.click is not None:
        return matcher.click in event.selectors or glob(_name(matcher.click), _name(event.name)) is not None
    return False


def _may_name(pattern: str, name: str) -> bool:
    """Whether some text fits both, where either may hold `*`."""
    if "*" not in pattern or "*" not in name:
        return glob(pattern, name) is not None or glob(name, pattern) is not None
    one, other = pattern.lower().split("*"), name.lower().split("*")
    starts_alike = one[0].startswith(other[0]) or other[0].startswith(one[0])
    return starts_alike and (one[-1].endswith(other[-1]) or other[-1].endswith(one[-1]))


def _name(text: str) -> str:
    """Icon fonts put private characters into a name, and a label may end in an ellipsis."""
    name = fold("".join(c for c in text if not "\ue000" <= c <= "\uf8ff"))
    return name.removesuffix("...").strip() or name


def field_values(name: str, event: BaseEvent, record: Record | None) -> list[JsonValue]:
    """The values of a field of the event, or of `record.FIELD`. Empty if it is missing."""
    record = event.record if isinstance(event, Effect) else record
    if name.startswith("record.") and record is not None:
        own: dict[str, JsonValue] = {"id": record.id, **({"label": list(record.labels)} if record.labels else {})}
        if found := lookup({**own, **record.fields}, name.removeprefix("record.")):
            return found
    return lookup(event.fields, name) if isinstance(event, Request | Effect) else []


def _where(where: Mapping[str, Condition], event: BaseEvent, record: Record | None) -> bool:
    def passes(name: str) -> bool:
        found = field_values(name, event, record)
        if isinstance(event, Request) and event.unread and not (found and holds(where[name], found, name)):
            raise Undecidable(f"the request's body could not be read, so `{name}` is not known")
        return holds(where[name], found, name)

    return all_of(passes, where)
