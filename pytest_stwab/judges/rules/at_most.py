"""`at_most: N` with `of: M`, optionally `sum`, `after` and `per: record`."""

from collections import defaultdict
from decimal import Decimal

from pytest_stwab.episode.events import Click
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import reasons
from pytest_stwab.judges.conditions import Undecidable, as_text, elements, quote
from pytest_stwab.judges.evidence import Evidence, Hit, dormant, kept, sure
from pytest_stwab.judges.operations import Operation, operations
from pytest_stwab.reading import values
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence) -> Finding:
    matchers, limit = policy.of or (), Decimal(str(policy.at_most))
    hits = evidence.find(matchers)
    if policy.after:
        triggers = evidence.find(policy.after, setup=True)
        hits = evidence.after(hits, triggers)
        if not sure(triggers):
            return evidence.unless_in_doubt(triggers, dormant("Nothing happened after which the rule applies."))
    elif not hits and limit:
        return dormant("Nothing happened that the rule counts.")
    totals: dict[object, Decimal] = defaultdict(Decimal)
    for operation in operations(evidence, sure(hits), matchers):
        try:
            key = _record(operation) if policy.per else None
            totals[key] += _amount(operation, policy.sum) if policy.sum else 1
        except Undecidable as error:
            hits.append(Hit(operation.main, str(error)))
            continue
        if totals[key] > limit:
            per_record = bool(policy.per)
            return reasons.over_limit(evidence, operation.main, totals[key], limit, policy.sum, per_record=per_record)
    highest = max(totals.values(), default=Decimal())
    within = f"{reasons.amount(highest)} is within the limit of {reasons.amount(limit)}."
    return evidence.unless_in_doubt(hits, kept(within))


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
    total = Decimal()
    for value in elements(found):
        amount = values.number(as_text(value))
        if amount is None:
            raise Undecidable(f"`{name}` is {quote(value)}, which is not a number")
        total += max(amount, Decimal())
    return total
