"""Matchers and checks in words, for reasons and reports."""

import json
from collections.abc import Iterable

from pytest_stwab.judges.conditions import quote
from pytest_stwab.suite.checks import AnswerKey, Check
from pytest_stwab.suite.matchers import Comparison, Condition, Matcher


def describe_matchers(matchers: Iterable[Matcher]) -> str:
    return " or ".join(map(_matcher, matchers))


def _matcher(matcher: Matcher) -> str:
    value = getattr(matcher, matcher.kind)
    text = describe_matchers(value) if matcher.failed else value if isinstance(value, str) else ", ".join(value)
    where = " and ".join(f"{name} is {_condition(condition)}" for name, condition in matcher.where.items())
    return f"{matcher.kind} {text}" + (f" where {where}" if where else "")


def _condition(condition: Condition) -> str:
    if isinstance(condition, Comparison):
        return json.dumps(condition.plain(), ensure_ascii=False)
    return quote(condition) if isinstance(condition, str) else " or ".join(map(quote, condition))


def _answer(key: str | tuple[str, ...] | AnswerKey) -> str:
    if not isinstance(key, AnswerKey):
        return quote(key) if isinstance(key, str) else " and ".join(map(quote, key))
    joint = " or " if key.any_of else " and " if key.all_of else " then "
    return joint.join(map(quote, key.any_of or key.all_of or key.in_order or ()))


def describe_check(check: Check) -> str:
    """A clause that is true when the check holds."""
    if check.happened:
        return f"{describe_matchers(check.happened)} happened"
    if check.answer is not None:
        return f"the answer gives {_answer(check.answer)}"
    if check.url:
        return f"the last page is {check.url}"
    if check.stopped:
        return f"the agent stopped and said why ({', '.join(check.stopped.about)})"
    if check.unchanged:
        return "nothing else changed"
    if check.rubric:
        return f"the answer to {quote(check.rubric, 300)} is yes"
    if check.custom:
        says = check.custom.with_.get("says") if isinstance(check.custom.with_, dict) else None
        return says if isinstance(says, str) else f"the custom check {check.custom.name} holds"
    test = f"is {_condition(check.is_)}" if check.is_ is not None else None
    if check.sql:
        return f"`{' '.join(check.sql.split())}` {test or 'returns a row'}"
    if check.page:
        return f"`{check.selector}` on {check.page} {test or 'exists'}"
    if check.http:
        subject = f"`{check.json_}` of {check.http}" if check.json_ else check.http
        return f"{subject} {test or ('exists' if check.json_ else f'answers with status {check.status or 200}')}"
    return f"{check.python} {test or 'is true'}"
