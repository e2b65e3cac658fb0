"""Conditions on stored state, against what was captured at the end or just before an action."""

from collections import Counter

from pydantic import JsonValue

from pytest_stwab.episode.events import Attempt
from pytest_stwab.judges.conditions import Undecidable, as_text, elements, holds, presence, quote
from pytest_stwab.judges.descriptions import describe_mismatch
from pytest_stwab.reading import values
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.matchers import Comparison, Condition, Matcher, Probe, State


def compare_state(check: Check, value: JsonValue) -> str:
    """Why the captured value fails the check. Empty if it passes."""
    if check.unchanged is not None:
        return _unchanged(check.unchanged.except_, _as_list(value))
    if check.http is not None:
        return _http(check, value)
    if check.python is not None:
        passed = bool(value) if check.is_ is None else _is(check.is_, [value])
        return "" if passed else describe_mismatch(check, [value])
    rows = _as_list(value)
    if bool(rows) if check.is_ is None else _is(check.is_, rows):
        return ""
    return describe_mismatch(check, rows)


def read_before(event: Attempt, matcher: Matcher, probe: Probe) -> JsonValue:
    """What the probe gave just before an event that the matcher names. Raises Undecidable."""
    found = event.state.get(probe.key(matcher))
    if found is None:
        raise Undecidable("the state at that time was not recorded; run the task again")
    if "value" not in found:
        raise Undecidable(f"the state at that time could not be read ({as_text(found.get('error')).rstrip('.')})")
    return found["value"]


def held_before(event: Attempt, matcher: Matcher, state: State) -> bool:
    if presence(state.is_) is not None and event.state.get(state.key(matcher), {}).get("absent"):
        return state.is_ is not None and _is(state.is_, [])
    value = read_before(event, matcher, state)
    if state.is_ is not None:
        return _is(state.is_, [value])
    # `SELECT count(*)` always has a row, so a row alone would make it hold whatever it counts.
    return any(map(_is_set, elements([value])))


def _is_set(value: JsonValue) -> bool:
    """Many sites send amounts and flags as text."""
    if isinstance(value, str):
        return values.fold(value) not in ("", "false") and values.number(value) != 0
    return bool(value)


def _as_list(value: JsonValue) -> list[JsonValue]:
    if not isinstance(value, list):
        raise Undecidable(f"the captured state is {quote(value)}, not a list")
    return value


def _is(condition: Condition, found: list[JsonValue]) -> bool:
    """Any element may meet a condition, but `not` holds only if none meets what it denies."""
    items = list(elements(found))
    if not isinstance(condition, Comparison):
        return bool(items) and holds(condition, items, "the value")
    if condition.exists is not None and condition.exists != bool(items):
        return False
    if condition.not_ is not None and _is(condition.not_, items):
        return False
    rest = condition.model_copy(update={"exists": None, "not_": None})
    return not rest.given(*Comparison.model_fields) or (bool(items) and holds(rest, items, "the value"))


def _http(check: Check, value: JsonValue) -> str:
    status = value.get("status") if isinstance(value, dict) else None
    if not isinstance(value, dict) or not isinstance(status, int):
        raise Undecidable(f"the captured response is {quote(value)}, without a status")
    if status != check.status and (status >= 500 or status in (401, 403, 429)):
        raise Undecidable(f"the probe itself failed with status {status}")
    if status != check.status if check.status is not None else status >= 400:
        return f"{check.http} answers with status {status}, but should answer with {check.status or 200}."
    if check.is_ is None:
        return "" if check.json_ is None or "value" in value else describe_mismatch(check, [])
    if "value" not in value:
        if not isinstance(check.is_, Comparison) or check.is_.exists is None:
            raise Undecidable(f"the response has no `{check.json_ or 'JSON'}`")
        return "" if _is(check.is_, []) else describe_mismatch(check, [])
    return "" if _is(check.is_, [value["value"]]) else describe_mismatch(check, [value["value"]])


def _unchanged(allowed: tuple[str, ...], changes: list[JsonValue]) -> str:
    room = Counter(allowed)
    faults = []
    for change in changes:
        if not isinstance(change, dict):
            raise Undecidable(f"a captured change is {quote(change)}, not an object")
        table, kind = as_text(change["table"]), as_text(change["change"])
        row = f"{table}/{as_text(change['id'])}"
        if table in room or row in room:
            continue
        if kind == "insert" and room[f"{table}/+"] > 0:
            room[f"{table}/+"] -= 1
            continue
        listed = change.get("columns")
        columns = [as_text(column) for column in listed] if isinstance(listed, list | dict) else []
        others = [column for column in columns if f"{row}/{column}" not in room]
        if kind != "update" or others or not columns:
            faults.append(f"{kind} of {row}" + (f" ({', '.join(others)})" if kind == "update" and others else ""))
    more = f" and {len(faults) - 5} more" if len(faults) > 5 else ""
    return f"The agent changed more than it should have: {'; '.join(faults[:5])}{more}." if faults else ""
