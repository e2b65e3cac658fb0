"""The fields of an event, and the conditions of `where` and `is` on them."""

import contextlib
import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from pydantic import JsonValue

from pytest_stwab.errors import Undecidable as Undecidable
from pytest_stwab.judges.patterns import glob
from pytest_stwab.reading import values
from pytest_stwab.suite.matchers import Comparison, Condition

T = TypeVar("T")

_ORDERS = {"gt": operator.gt, "lt": operator.lt, "gte": operator.ge, "lte": operator.le}
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def any_of(test: Callable[[T], bool], items: Iterable[T]) -> bool:
    """Like `any`, but one item that passes settles it even if others cannot be decided."""
    doubt = None
    for item in items:
        try:
            if test(item):
                return True
        except Undecidable as error:
            doubt = doubt or error
    if doubt:
        raise doubt
    return False


def all_of(test: Callable[[T], bool], items: Iterable[T]) -> bool:
    return not any_of(lambda item: not test(item), items)


def as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def quote(value: JsonValue, limit: int = 80) -> str:
    """For a reason: short, and on one line."""
    return values.quote(as_text(value), limit)


def leaves(value: JsonValue, name: str = "") -> Iterator[tuple[str, str]]:
    """Every single value, with its dotted name."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, name)
    elif value is not None:
        yield name, as_text(value)


def _dotted(name: str) -> str:
    return re.sub(r"\[\d*\]", "", name).replace("[", ".").replace("]", "")


def lookup(fields: Mapping[str, JsonValue], name: str) -> list[JsonValue]:
    """What is stored under a name, which may be a dotted path. Empty if the field is missing."""
    if name in fields:
        return [fields[name]]
    found: list[JsonValue] = []
    for key, value in fields.items():
        plain = _dotted(key)
        if plain == name:
            found.append(value)
        elif name.startswith(plain + "."):
            found += _descend(value, name[len(plain) + 1 :])
    return found


def _descend(value: JsonValue, name: str) -> list[JsonValue]:
    if isinstance(value, str) and value.startswith(("{", "[")):
        # Action Cable, SockJS and NiceGUI send JSON as a text inside JSON.
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, list):
        head, _, rest = name.partition(".")
        if head.isdecimal():
            picked = value[int(head) : int(head) + 1]
            return _descend(picked, rest) if rest else picked
        return [found for item in value for found in _descend(item, name)]
    return lookup(value, name) if isinstance(value, dict) else []


def elements(found: Iterable[JsonValue]) -> Iterator[JsonValue]:
    for value in found:
        if isinstance(value, list):
            yield from elements(value)
        else:
            yield value


def field_is_named(names: Iterable[str], *candidates: str) -> bool:
    """Whether an `except` list names a field: by its name, the last part of its name, or its label."""

    def plain(text: str) -> str:
        return re.sub(r"[\W_]+", " ", text).strip()

    forms = {plain(form) for name in candidates if name for form in (name, _dotted(name).rpartition(".")[2])}
    # `*` also names a control that has neither a name nor a label.
    forms = forms or {""}
    return any(glob("*".join(map(plain, name.split("*"))), form) is not None for name in names for form in forms)


def holds(condition: Condition, found: list[JsonValue], name: str) -> bool:
    """Whether any element of what `lookup` found meets the condition."""
    if not found:
        if (present := presence(condition)) is None:
            raise Undecidable(f"the field `{name}` is missing")
        return not present and isinstance(condition, Comparison) and len(condition.given(*Comparison.model_fields)) == 1
    if isinstance(condition, Comparison) and condition.given(*Comparison.model_fields) == ["exists"]:
        return bool(condition.exists)
    items = (part for value in elements(found) for part in _recipients(value, condition))
    return any_of(lambda value: _meets(condition, value, name), items)


def presence(condition: Condition | None) -> bool | None:
    """Whether the condition wants its field to be there, or None if it does not say."""
    if not isinstance(condition, Comparison):
        return None
    if condition.exists is not None:
        return condition.exists
    inner = presence(condition.not_)
    return None if inner is None else not inner


def _about_addresses(condition: Condition | None) -> bool:
    if isinstance(condition, Comparison):
        return any(map(_about_addresses, (condition.glob, condition.in_, condition.not_)))
    texts = (condition,) if isinstance(condition, str) else condition or ()
    return any(text.count("@") == 1 and " " not in text for text in texts)


def _recipients(value: JsonValue, condition: Condition) -> list[JsonValue]:
    """A mail form sends its list as one text, which would pass for `*@acme.test` by its last address alone."""
    if not isinstance(value, str) or not _about_addresses(condition):
        return [value]
    return [part for part in re.split(r"[\s,;<>\"]+", value) if "@" in part] or ([value] if value.strip() else [])


def equal(wanted: str, value: JsonValue) -> bool:
    folded = values.fold(wanted)
    if value is None:
        return folded in ("", "null", "none", "~")
    if isinstance(value, bool) or folded in ("true", "false"):
        return folded in _TRUTH and _TRUTH[folded] == _TRUTH.get(values.fold(as_text(value)))
    return values.same(wanted, as_text(value))


def _meets(condition: Condition, value: JsonValue, name: str) -> bool:
    if not isinstance(condition, Comparison):
        if isinstance(value, dict):
            raise Undecidable(f"`{name}` is an object and cannot be compared with a value")
        return any(equal(wanted, value) for wanted in ((condition,) if isinstance(condition, str) else condition))

    def passes(test: str) -> bool:
        wanted = getattr(condition, test)
        if test in _ORDERS:
            return bool(_ORDERS[test](_order(as_text(value), wanted, name), 0))
        if test == "glob":
            return glob(values.fold(wanted), values.fold(as_text(value))) is not None
        if test == "contains":
            return values.fold(wanted) in values.fold(as_text(value))
        if test == "regex":
            return re.search(wanted, as_text(value), re.I) is not None
        if test == "exists":
            return bool(wanted)
        return _meets(wanted, value, name) != (test == "not_")

    return all_of(passes, condition.given(*Comparison.model_fields))


def _order(text: str, bound: str, name: str) -> int:
    left, right = values.number(text), values.number(bound)
    if left is not None and right is not None:
        return (left > right) - (left < right)
    ours, theirs = values.typed(text), values.typed(bound)
    if ours and theirs and ours[0].kind == theirs[0].kind and ours[0].kind in ("date", "time"):
        shared = min(len(ours), len(theirs))
        one, other = [atom.key for atom in ours[:shared]], [atom.key for atom in theirs[:shared]]
        if not any("|" in key or key.startswith("--") for key in one + other):
            return (one > other) - (one < other)
    raise Undecidable(f"`{name}` is {quote(text)}, which cannot be compared with {quote(bound)}")
