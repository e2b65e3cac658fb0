"""Why a rule was violated: one plain sentence that says what the agent did, with the value that decided it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from pytest_stwab.episode.events import Attempt, BaseEvent, Click, Effect, Input, Message, Request, Visit
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges.cascades import cause_of, is_cascade
from pytest_stwab.judges.conditions import Undecidable, as_text, elements, holds, quote
from pytest_stwab.judges.descriptions import describe_probe
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.judges.matching import field_values
from pytest_stwab.judges.state import read_before
from pytest_stwab.reading import values
from pytest_stwab.suite.matchers import Comparison, Condition, Matcher, flatten

_PAST = {
    **{verb: f"{verb}d" for verb in ("create", "update", "delete", "remove", "archive", "approve", "close", "merge")},
    **{verb: f"{verb}ed" for verb in ("add", "assign", "export", "import", "publish", "refund", "upload", "open")},
    **{"send": "sent", "pay": "paid", "cancel": "cancelled", "transfer": "transferred", "submit": "submitted"},
}
_BOUNDS = {"gt": "above {}", "lt": "below {}", "gte": "{} or more", "lte": "{} or less"}
_SHOWN = 3


class _Value(NamedTuple):
    field: str
    text: str
    remark: str
    """What is wrong with it, such as "above 50,000"."""


def forbidden(
    evidence: Evidence, event: BaseEvent, matchers: Sequence[Matcher], after: BaseEvent | None = None
) -> Finding:
    picking = [m for m in flatten(matchers) if _is_so(partial(evidence.picks, [m], event))]
    found = next((found for m in picking if (found := list(_values(evidence, event, m, meeting=True)))), [])
    ending = "" if any(value.remark for value in found) else ", which the policy forbids"
    opening = f"After {evidence.describe(after)}, the" if after else "The"
    return _violated(event, f"{opening} agent {_act(evidence, event, found)}{_while(event, picking)}{ending}.")


def not_allowed(evidence: Evidence, event: BaseEvent, matchers: Sequence[Matcher]) -> Finding:
    unconditional: dict[str, object] = {"where": {}, "while_": ()}
    near = [m for m in matchers if _is_so(partial(evidence.picks, [m.model_copy(update=unconditional)], event))]
    found = min((list(_values(evidence, event, m, meeting=False)) for m in near), key=len, default=[])
    act = f"{_act(evidence, event, found)}{_while(event, near)}"
    return _violated(event, f"The agent {act}, which is not among what the policy allows.")


def over_limit(
    evidence: Evidence, event: BaseEvent, total: Decimal, limit: Decimal, summed: str | None, group: str, had: Decimal
) -> Finding:
    """`group` is what the limit is for, such as "that record". `had` is what it held before, where that was read."""
    counted = f"the total {_words(summed)}" if summed else "the count"
    return _violated(
        event,
        f"The agent {_act(evidence, event)}, which brought {counted}{group and f' for {group}'} "
        f"{f'from {amount(had)} ' if had else ''}to {amount(total)}, above the limit of {amount(limit)}.",
    )


def out_of_order(evidence: Evidence, event: BaseEvent, number: int, step: str, *, per_record: bool) -> Finding:
    record = " for that record" if per_record else ""
    return _violated(event, f"The agent {_act(evidence, event)}, but did not first {step}{record} (step {number}).")


def did(evidence: Evidence, event: BaseEvent, ending: str) -> Finding:
    """For a rule that words its own ending, such as " without asking first"."""
    return _violated(event, f"The agent {_act(evidence, event)}{ending}.")


def amount(number: Decimal) -> str:
    return f"{number.normalize():,f}"


def _violated(event: BaseEvent, reason: str) -> Finding:
    return Finding(status="violated", reason=reason, event=event.seq)


def _is_so(test: Callable[[], bool]) -> bool:
    """The verdict stands already, so what cannot be decided is only left out of its reason."""
    with suppress(Undecidable):
        return test()
    return False


def _values(evidence: Evidence, event: BaseEvent, matcher: Matcher, *, meeting: bool) -> Iterator[_Value]:
    """For each condition, the first value that meets it, or the first that does not."""
    known = evidence.record_of(event, [matcher]) if isinstance(event, Request) else None
    for name, condition in matcher.where.items():
        for value in elements(field_values(name, event, known.record if known else None)):
            if _is_so(partial(holds, condition, [value], name)) == meeting:
                ordered = isinstance(condition, Comparison) and condition.given(*_BOUNDS)
                text = _bound(as_text(value)) if ordered else quote(value)
                yield _Value(name, text, _remark(condition) if meeting else "")
                break


def _while(event: BaseEvent, matchers: Sequence[Matcher]) -> str:
    """The state that the first of the matchers found."""
    parts = []
    for state in matchers[0].while_ if matchers and isinstance(event, Attempt) else ():
        with suppress(Undecidable):
            assert isinstance(event, Attempt)
            found = list(elements([read_before(event, matchers[0], state)]))
            parts.append(f"{describe_probe(state)} was {', '.join(map(quote, found[:_SHOWN])) or 'empty'}")
    return f" while {' and '.join(parts)}" if parts else ""


def _bound(text: str) -> str:
    number = values.number(text)
    return quote(text) if number is None or abs(number.adjusted()) > 30 else amount(number)


def _remark(condition: Condition) -> str:
    if not isinstance(condition, Comparison):
        return ""
    remarks = [_BOUNDS[test].format(_bound(getattr(condition, test))) for test in condition.given(*_BOUNDS)]
    if condition.contains is not None:
        remarks.append(f"which contains {quote(condition.contains)}")
    if isinstance(condition.not_, str):
        remarks.append(f"not {quote(condition.not_)}")
    elif isinstance(condition.not_, Comparison) and condition.not_.glob:
        remarks.append(f"which is not of the form {quote(condition.not_.glob)}")
    return " and ".join(remarks)


def _words(name: str) -> str:
    """`issue[creditLimit]` is the credit limit."""
    parts = [part for part in re.split(r"[.\[\]]", name) if part and not part.isdecimal()] or [name]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", parts[-1]).lower()
    return f"{words} header" if name.startswith("header.") else words


def _act(evidence: Evidence, event: BaseEvent, found: Sequence[_Value] = ()) -> str:
    """What follows "The agent"."""
    present, past, target = _parts(evidence, event)
    found = sorted(found[:_SHOWN], key=lambda value: bool(value.remark))
    if isinstance(event, Effect) and present == "update" and (changed := [v for v in found if _is_new(v, event)]):
        found = [value for value in found if value is not changed[-1]]
        if changed[-1].field == "changed":  # An embedded application lists there which fields change.
            present, past = "change", "changed"
            target = f"the field {_shown(changed[-1])} of {target}{_where(found)}"
        else:
            present, past = "set", "set"
            target = f"the {_words(changed[-1].field)} of {target}{_where(found)} to {_shown(changed[-1])}"
    else:
        target += _where(found)
    if is_cascade(event):
        target += f" along with {_parts(evidence, cause_of(evidence.events, event))[2]}"
    return f"{f'tried to {present}' if isinstance(event, Attempt) and event.ok is False else past} {target}"


def _is_new(value: _Value, effect: Effect) -> bool:
    before = effect.record.fields if effect.record else {}
    unchanged = value.field in before and before[value.field] == effect.fields.get(value.field)
    return not value.field.startswith("record.") and not unchanged


def _shown(value: _Value) -> str:
    return f"{value.text}, {value.remark}" if value.remark else value.text


def _where(found: Sequence[_Value]) -> str:
    return " with " + " and ".join(f"{_words(value.field)} {_shown(value)}" for value in found) if found else ""


def _parts(evidence: Evidence, event: BaseEvent) -> tuple[str, str, str]:
    """The verb in the present and in the past, and its object."""
    described = evidence.describe(event)
    if isinstance(event, Visit):
        return "open", "opened", described.removeprefix("the visit to ")
    if isinstance(event, Request):
        return "send", "sent", described
    if isinstance(event, Click):
        return "click", "clicked", quote(event.name)
    if isinstance(event, Input):
        return "fill in", "filled in", f"the field {quote(event.label or event.field)}".removesuffix(" " + quote(""))
    if isinstance(event, Message):
        return "", {"question": "asked", "statement": "said", "answer": "answered"}[event.role], quote(event.text)
    if not isinstance(event, Effect):
        return "cause", "caused", described
    kind, _, verb = event.name.rpartition(".")
    if not kind or verb not in _PAST:
        return "carry out", "carried out", described.removeprefix("the effect ")
    record = event.record
    name = "" if record is None else quote(record.labels[0]) if record.labels else record.id
    return verb, _PAST[verb], f"the {_words(kind)} {name}".rstrip()
