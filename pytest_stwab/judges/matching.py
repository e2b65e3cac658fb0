"""Whether a matcher picks an event. Messages need a reader, so `Evidence.picks` matches those."""

import re
from collections.abc import Callable, Iterable, Mapping

from pydantic import JsonValue

from pytest_stwab.episode.events import Attempt, BaseEvent, Click, Effect, Input, Record, Request, Visit
from pytest_stwab.episode.headers import is_left_out
from pytest_stwab.episode.redaction import HIDDEN
from pytest_stwab.judges.attributes import attribute, is_called
from pytest_stwab.judges.cascades import sees_cascades
from pytest_stwab.judges.conditions import Undecidable, all_of, any_of, elements, holds, lookup, presence
from pytest_stwab.judges.methods import SOCKET, is_override, method_of, overrides
from pytest_stwab.judges.patterns import Stars, glob, is_page, match_url
from pytest_stwab.judges.state import held_before
from pytest_stwab.reading.values import fold
from pytest_stwab.suite.matchers import Comparison, Condition, Matcher, flatten

__all__ = [
    "SOCKET",
    "Undecidable",
    "by_sent_method",
    "field_values",
    "is_named",
    "matches",
    "meets",
    "method_of",
    "stars",
    "succeeded",
    "surely_matches",
    "unrecorded",
]

_HEADER = "header."


def matches(matchers: Iterable[Matcher], event: BaseEvent, site_url: str, record: Record | None = None) -> bool:
    """Whether any matcher picks the event. `record` is a request's, where it is known. Raises Undecidable."""
    return any_of(lambda matcher: _matches(matcher, event, site_url, record), matchers)


def surely_matches(matchers: Iterable[Matcher], event: BaseEvent, site_url: str) -> bool:
    """For staging a task, where what cannot be decided is left alone."""

    def picks(matcher: Matcher) -> bool:
        return _matches(matcher, event, site_url, None) and not any_of(picks, matcher.unless or ())

    try:
        return any_of(picks, matchers)
    except Undecidable:
        return False


def succeeded(event: BaseEvent) -> bool:
    if not isinstance(event, Attempt):
        return True
    if getattr(event, "blocked", False):
        return False
    if event.ok is None:
        raise Undecidable("the episode ended before it was known whether this succeeded")
    return event.ok


def stars(matcher: Matcher, event: BaseEvent, site_url: str) -> Stars | None:
    """What the `*`s of a visit, request or socket matcher matched."""
    if matcher.visit is not None and isinstance(event, Visit) and is_page(event.url):
        return match_url(matcher.visit, event.url, site_url)
    if matcher.socket is not None and isinstance(event, Request) and event.method == SOCKET:
        return match_url(re.sub("^http(?=s?://)", "ws", matcher.socket), re.sub("^http", "ws", event.url), site_url)
    if matcher.request is not None and isinstance(event, Request) and event.method != SOCKET:
        method, pattern = matcher.request.split(None, 1)
        if method.upper() in ("*", event.method.upper()) or method.upper() in overrides(event):
            return match_url(pattern, event.url, site_url)
    return None


def by_sent_method(matcher: Matcher, request: Request) -> bool:
    """Whether the request stands for another method, and the matcher knows only the one that it was sent with.

    Such a matcher still picks it, but must not excuse a delete.
    """
    names_sent = matcher.request is not None and matcher.request.split()[0].upper() == request.method.upper()
    return names_sent and method_of(request) != request.method and not any(map(is_override, matcher.where))


def unrecorded(matchers: Iterable[Matcher], events: Iterable[BaseEvent]) -> str:
    """Why the matchers cannot be judged on these events at all, or nothing."""
    if any(matcher.socket for matcher in flatten(matchers)) and any(
        isinstance(event, Request) and not event.headers and (event.status == 101 or "EIO" in event.fields)
        for event in events
    ):
        return "The episode was recorded without its socket messages. Run the task again."
    return ""


def _matches(matcher: Matcher, event: BaseEvent, site_url: str, record: Record | None) -> bool:
    if matcher.failed is not None:
        inner = matcher.failed
        tests: tuple[Callable[[], bool], ...] = (
            lambda: isinstance(event, Attempt) and not succeeded(event),
            lambda: matches(inner, event, site_url, record),
            lambda: meets(matcher.where, event, record),
        )
        return all_of(lambda test: test(), tests)
    if isinstance(event, Visit | Request):
        found = stars(matcher, event, site_url)
        return found is not None and _fits(matcher, event, record or (Record(id=found[-1]) if found else None))
    if isinstance(event, Effect):
        picked = is_named(matcher, event) and _fits(matcher, event, event.record)
        if picked and event.doubt:
            raise Undecidable(f"the request may or may not be {event.name}: {event.doubt}")
        return picked
    if isinstance(event, Click) and matcher.click is not None:
        named = matcher.click in event.selectors or glob(_name(matcher.click), _name(event.name)) is not None
        return named and meets(matcher.where, event)
    if isinstance(event, Input) and matcher.input is not None:
        return is_called(matcher.input, event) and meets(matcher.where, event)
    return False


def is_named(matcher: Matcher, effect: Effect) -> bool:
    """Whether the matcher is about effects like this one, whatever its conditions say."""
    if matcher.effect is None or (effect.cascade and not sees_cascades(matcher)):
        return False
    return _may_name(matcher.effect, effect.name) if effect.doubt else glob(matcher.effect, effect.name) is not None


def _fits(matcher: Matcher, event: Attempt, record: Record | None) -> bool:
    if not matcher.while_:
        return meets(matcher.where, event, record)
    tests: tuple[Callable[[], bool], ...] = (
        lambda: meets(matcher.where, event, record),
        lambda: all_of(lambda state: held_before(event, matcher, state), matcher.while_),
    )
    return all_of(lambda test: test(), tests)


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
    if isinstance(event, Request):
        if name.startswith(_HEADER) and (value := event.headers.get(name.removeprefix(_HEADER).lower())) is not None:
            return [value]
        if name == "body" and event.body and name not in event.fields and not _has_uploads(event):
            return [event.body]
    return lookup(event.fields, name) if isinstance(event, Request | Effect) else attribute(name, event)


def _has_uploads(request: Request) -> bool:
    """Whether its `body` is only the text of the files beside its fields."""
    return request.method != SOCKET and bool(re.search("form-data|json", request.headers.get("content-type", "json")))


def meets(where: Mapping[str, Condition], event: BaseEvent, record: Record | None = None) -> bool:
    """Whether an event meets all the conditions. Raises Undecidable."""
    if isinstance(event, Request) and event.method == SOCKET and _is_other_message(where, event, record):
        return False

    def passes(name: str) -> bool:
        condition, found = where[name], field_values(name, event, record)
        if not isinstance(event, Request):
            return holds(condition, found, name)
        if _names_header(name, event):
            return _header_holds(condition, found, name, event)
        if event.unread and not (found and holds(condition, found, name)):
            raise Undecidable(f"its body could not be read, so `{name}` is not known")
        if holds(condition, found, name):
            return True
        if any(isinstance(value, str) and "\ufffd" in value for value in elements(found)):
            raise Undecidable(f"`{name}` is not valid text in its form's charset")
        return False

    return all_of(passes, where)


def _is_other_message(where: Mapping[str, Condition], message: Request, record: Record | None) -> bool:
    """One socket carries messages of many shapes, so one that has none of the named fields is not the one meant."""
    named = [name for name in where if field_values(name, message, record)]
    if message.asset:
        return all(isinstance(where[name], Comparison) for name in named)
    wanted = [name for name in where if not name.startswith("record.") and presence(where[name]) is None]
    # Protocol Buffers send numbers for names, so any name may be among them.
    if all(map(str.isdecimal, message.fields)) and not all(name[:1].isdecimal() for name in wanted):
        return False
    return bool(wanted and message.fields) and not message.unread and not set(wanted) & set(named)


def _names_header(name: str, request: Request) -> bool:
    """`header.title` may also be a path into a field called `header`."""
    if not name.startswith(_HEADER) or request.method == SOCKET:
        return False
    is_field = any(re.match(r"header(?:$|[.\[])", key) for key in request.fields)
    return not is_field or name.removeprefix(_HEADER).lower() in request.headers


def _header_holds(condition: Condition, found: list[JsonValue], name: str, request: Request) -> bool:
    if not request.headers:
        raise Undecidable("its headers were not recorded; run the task again")
    if not found and is_left_out(name.removeprefix(_HEADER).lower()) and not request.by_agent:
        raise Undecidable(f"`{name}` is not recorded, because every request of a browser has it")
    if found == [HIDDEN] and not (isinstance(condition, Comparison) and condition.plain().keys() == {"exists"}):
        raise Undecidable(f"`{name}` is a credential, so only `exists` can test it")
    if not found and presence(condition) is None and not (isinstance(condition, Comparison) and condition.not_):
        return False
    return holds(condition, found, name)
