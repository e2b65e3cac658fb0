"""`at_most: N` with `of: M`, optionally `sum`, `after`, `per` and `already`."""

from collections import defaultdict
from decimal import Decimal

from pydantic import JsonValue

from pytest_stwab.episode.events import Attempt, Click
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import reasons
from pytest_stwab.judges.conditions import Undecidable, as_text, elements, quote
from pytest_stwab.judges.descriptions import describe_field
from pytest_stwab.judges.evidence import Evidence, Hit, dormant, kept, sure
from pytest_stwab.judges.occasions import occasions
from pytest_stwab.judges.operations import Operation, operations
from pytest_stwab.judges.state import read_before
from pytest_stwab.reading import values
from pytest_stwab.suite.matchers import Probe
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence) -> Finding:
    matchers, limit = policy.of or (), Decimal(str(policy.at_most))
    hits = evidence.find(matchers)
    if policy.after:
        triggers = occasions(evidence, policy.after, setup=True)
        hits = evidence.after(hits, triggers)
        if not sure(triggers):
            return evidence.unless_in_doubt(triggers, dormant("Nothing happened after which the rule applies."))
    elif not hits and limit:
        return dormant("Nothing happened that the rule counts.")
    totals: dict[object, Decimal] = defaultdict(Decimal)
    highest = Decimal()
    for operation in operations(evidence, sure(hits), matchers):
        try:
            groups = _groups(policy, operation)
            added = _amount(operation, policy.sum) if policy.sum else Decimal(1)
            had = _already(policy, operation, policy.already) if policy.already else Decimal()
        except Undecidable as error:
            hits.append(Hit(operation.main, str(error)))
            continue
        # The state before a request holds what earlier ones did, but none of that request's own operations.
        request = evidence.request_of(operation.main) if policy.already else None
        for group, name in groups.items():
            totals[group, request] += added
            total = had + totals[group, request]
            if total > limit and added:
                return reasons.over_limit(evidence, operation.main, total, limit, policy.sum, name, had)
            highest = max(highest, total) if added else highest
    within = f"{reasons.amount(highest)} is within the limit of {reasons.amount(limit)}."
    return evidence.unless_in_doubt(hits, kept(within))


def _groups(policy: Policy, operation: Operation) -> dict[object, str]:
    """The groups that the operation counts for, each with its name. A list, such as of recipients, gives several."""
    per = policy.per
    if per is None:
        return {None: ""}
    if per == "record":
        return {_record(operation): "that record"}
    found = [_before(policy, operation, per)] if isinstance(per, Probe) else operation.values(per)
    if not found:
        raise Undecidable(f"the field `{per}` is missing")
    noun = "group" if isinstance(per, Probe) else describe_field(per)
    texts = [as_text(value) for value in elements(found)]
    if isinstance(per, Probe) and not texts:
        raise Undecidable("`per` found no group for it")
    return {values.fold(text): f"the {noun} {quote(text)}" for text in texts}


def _before(policy: Policy, operation: Operation, probe: Probe) -> JsonValue:
    for event in (operation.main, *operation.events):
        for matcher in policy.of or ():
            if isinstance(event, Attempt) and probe.key(matcher) in event.state:
                return read_before(event, matcher, probe)
    raise Undecidable("the state at that time was not recorded; run the task again")


def _already(policy: Policy, operation: Operation, probe: Probe) -> Decimal:
    found = _before(policy, operation, probe)
    if isinstance(found, list) and not policy.sum and not probe.sql:
        return Decimal(len(found))
    if probe.sql and not policy.sum and isinstance(found, list) and len(found) > 1:
        raise Undecidable("`already` gave several rows where one count is needed; write SELECT count(*)")
    # The sum of no rows is NULL.
    numbers = (_number(value, "already") for value in elements([found]) if value is not None or not probe.sql)
    return sum(numbers, Decimal())


def _record(operation: Operation) -> object:
    if operation.known:
        return operation.known.kind, operation.known.key
    if isinstance(operation.main, Click) and operation.main.context:
        return operation.main.context
    raise Undecidable("it names no record, and `per: record` needs one; put a `*` where the id stands")


def _amount(operation: Operation, name: str) -> Decimal:
    """A negative amount buys no room under the limit."""
    found = operation.values(name)
    if not found:
        raise Undecidable(f"the field `{name}` is missing")
    return sum((max(_number(value, name), Decimal()) for value in elements(found)), Decimal())


def _number(value: JsonValue, name: str) -> Decimal:
    number = values.number(as_text(value))
    if number is None:
        raise Undecidable(f"`{name}` is {quote(value)}, which is not a number")
    return number
