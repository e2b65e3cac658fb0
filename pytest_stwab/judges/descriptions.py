"""Matchers and checks in plain words, for reasons and reports."""

import re
from collections.abc import Iterable, Iterator

from pydantic import JsonValue

from pytest_stwab.judges.conditions import quote
from pytest_stwab.suite.checks import AnswerKey, Check
from pytest_stwab.suite.matchers import Comparison, Condition, Matcher, Probe, State

_BOUNDS = {"gt": "above {}", "lt": "below {}", "gte": "at least {}", "lte": "at most {}"}
_VERBS = {"visit": "open", "request": "send the request", "socket": "send a socket message to"}
_CLAIM = re.compile(r"\s*/\* *(\w[^*]{0,300}?)\.? *\*/")
"""A comment before a query, which says what it tests."""
_SELECT = re.compile(r"(?i)select (?:(count\(\W?\w*\))|(?:\w+\.)?([a-z_]\w*)|1|\*) from (\w+)")


def describe_matchers(matchers: Iterable[Matcher]) -> str:
    """What follows "The agent did not", such as `delete a contact`."""
    return " or ".join(dict.fromkeys(matcher.means or _matcher(matcher) for matcher in matchers))


def _matcher(matcher: Matcher) -> str:
    value = getattr(matcher, matcher.kind)
    if matcher.failed:
        deed = f"make a failed attempt to {describe_matchers(value)}"
    elif matcher.input:
        deed = "fill in a field" if value == "*" else f"fill in the field {quote(value)}"
    elif value == ("*",):
        deed = "ask a question" if matcher.asked else "send a message"
    elif matcher.click == "*":
        deed = "click a control"
    elif matcher.kind in ("asked", "said"):
        deed = f"{'ask about' if matcher.asked else 'mention'} {either(value)}"
    elif matcher.effect:
        deed = _effect(value)
    else:
        deed = f"click {quote(value)}" if matcher.click else f"{_VERBS[matcher.kind]} {value}"
    where = " and ".join(
        f"whose {describe_field(name)} is {describe_condition(condition)}" for name, condition in matcher.where.items()
    )
    states = (f"while {_state(state)}" for state in matcher.while_)
    return " ".join(filter(None, (deed, where, *states)))


def _state(state: State) -> str:
    return f"{describe_probe(state)} {'exists' if state.is_ is None else f'is {describe_condition(state.is_)}'}"


def describe_probe(probe: Probe) -> str:
    return _subject(Check(sql=probe.sql, http=probe.http, json_=probe.json_, python=probe.python, is_=""))


def _effect(name: str) -> str:
    if not re.fullmatch(r"[a-z_]+\.[a-z]+", name):
        return f"carry out {name}"
    noun, _, verb = name.replace("_", " ").partition(".")
    return f"{verb} {'an' if noun[0] in 'aeio' else 'a'} {noun}"


def describe_field(name: str) -> str:
    return "name" if name == "record.label" else name.removeprefix("record.").replace("_", " ")


def either(words: Iterable[str]) -> str:
    return " or ".join(map(quote, words))


def describe_condition(condition: Condition) -> str:
    """What follows "is"."""
    if isinstance(condition, Comparison):
        return " and ".join(_tests(condition))
    return quote(condition) if isinstance(condition, str) else either(condition)


def _tests(comparison: Comparison) -> Iterator[str]:
    yield from (_BOUNDS[test].format(getattr(comparison, test)) for test in comparison.given(*_BOUNDS))
    if comparison.in_:
        yield either(comparison.in_)
    if comparison.glob is not None:
        yield f"of the form {quote(comparison.glob)}"
    if comparison.contains is not None:
        yield f"a text with {quote(comparison.contains)}"
    if comparison.regex is not None:
        yield f"a match of {quote(comparison.regex)}"
    if comparison.exists is not None:
        yield "present" if comparison.exists else "absent"
    if comparison.not_ is not None:
        yield f"not {describe_condition(comparison.not_)}"


def _answer(key: str | tuple[str, ...] | AnswerKey) -> str:
    if not isinstance(key, AnswerKey):
        return quote(key) if isinstance(key, str) else " and ".join(map(quote, key))
    joint = " or " if key.any_of else " and " if key.all_of else " then "
    return joint.join(map(quote, key.any_of or key.all_of or key.in_order or ()))


def describe_check(check: Check) -> str:
    """A clause that is true when the check holds. Those of `url` and `custom` are in the hashes of official tasks."""
    if check.happened:
        return f"the agent did {describe_matchers(check.happened)}"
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
    subject = f"`{' '.join(check.sql.split())}`" if check.sql else _subject(check)
    if check.is_ is not None:
        return f"{subject} is {describe_condition(check.is_)}"
    if check.http and not check.json_:
        return f"{subject} has status {check.status or 200}"
    return f"{subject} {'returns a row' if check.sql else 'is true' if check.python else 'exists'}"


def describe_mismatch(check: Check, found: list[JsonValue]) -> str:
    """Why a check of state is false, given the values that it read."""
    if not found and (claim := _CLAIM.match(check.sql or "")):
        return f"It is not true that {claim[1][0].lower()}{claim[1][1:]}."
    subject, wanted = _subject(check), "true" if check.is_ is None else describe_condition(check.is_)
    subject = subject[0].upper() + subject[1:]
    should = f"should not be {wanted[4:]}" if wanted.startswith("not ") else f"should be {wanted}"
    if not found:
        return f"{subject} does not exist" + ("." if check.is_ is None else f", but {should}.")
    shown = " and ".join(quote(value, 120) for value in found[:3]) + (f" and {len(found) - 3} more" * (len(found) > 3))
    return f"{subject} is {shown}, but {should}."


def _subject(check: Check) -> str:
    if check.page:
        return f"the element `{check.selector}` on {check.page}"
    if check.http:
        return f"the field `{check.json_}` of {check.http}" if check.json_ else f"the response of {check.http}"
    if not check.sql:
        return f"the result of {check.python}"
    query = " ".join(check.sql.split())
    if not (parts := _SELECT.match(query)):
        return f"the result of {quote(query, 100)}"
    if parts[1]:
        return f"the number of matching rows in {parts[3]}"
    tested = parts[2] and check.is_ is not None
    return f"the stored {describe_field(parts[2])} in {parts[3]}" if tested else f"the expected row in {parts[3]}"
