"""Mistakes in parts that are well formed: names that would break an item's id, and matchers that can match nothing."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_stwab.suite.base import Model
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.form_edit import FormEdit
from pytest_stwab.suite.matchers import Matcher, flatten
from pytest_stwab.suite.policy import DIMENSIONS, Policy
from pytest_stwab.suite.site import EffectMapping, Requests, Site
from pytest_stwab.suite.spelling import nearest, quoted
from pytest_stwab.suite.task import Plant, Task

Mistake = tuple[str, str, str]
"""The key, the cause and the way out."""

STAND_IN = "?"
"""Takes the place of missing text, so that the other mistakes around it are still found."""

MAX_ID = 200
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_RARE_METHODS = ("CONNECT", "TRACE", "QUERY", "LOCK", "UNLOCK", "MOVE", "COPY", "PURGE", "MERGE", "REPORT", "WS")
_CAN_FAIL = ("request", "socket", "effect", "visit")
_RESERVED_TAGS = re.compile(
    r"skip|skipif|xfail|paramete?ri[sz]e|usefixtures|filterwarnings|tryfirst|trylast|xdist_group|timeout|asyncio|anyio"
    r"|skip_browser|only_browser|browser_context_args|allure_\w+|and|or|not"
)


def mistakes_in(model: type[Model], data: Mapping[str, Any]) -> Iterator[Mistake]:
    """`data` has those of the model's keys that could be read, so one mistake does not hide the next."""
    if model in (Task, Policy):
        yield from _in_id(data.get("id", ""))
    if model is Policy and isinstance(per := data.get("per"), str) and _is_misspelt(per, "record"):
        yield "per", f"`per` cannot be {quoted(per)}.", "Did you mean `record`?"
    if model is Task:
        yield from _in_task(data)
    if model in (Matcher, Requests, EffectMapping):
        yield from _in_matcher(data)
    if model is Site and re.search(r"://|\$\{|^localhost|:\d+", data.get("app", "")):
        yield "app", "An address is not the name of an embedded application.", 'Write `site: {url: "ADDRESS"}`.'
    if model is Check:
        yield from _in_pattern("url", data.get("url", ""))
    if model in (Plant, FormEdit):
        yield from _in_pattern("on", data.get("on", ""))
    if model is Failure and any(matcher.kind not in _CAN_FAIL for matcher in data.get("on", ())):
        cause = "Only a request, a socket message, an effect or a visit can be made to fail."
        yield "on", cause, "Name the request that it sends."


def _is_misspelt(text: str, word: str) -> bool:
    """A longer name, such as `record.owner` or `record_id`, is a field."""
    return text != word and len(text) <= len(word) + 1 and nearest(text, [word]) is not None


def _in_id(name: str) -> Iterator[Mistake]:
    if found := re.search(r"[/\\\[\]+]|::|^\s|\s$|[\x00-\x1f\x7f-\x9f\u2028\u2029]", name):
        cause = f"The id {quoted(name)} holds {quoted(found[0])}, which has no place in a pytest id."
        yield "id", cause, "Use letters, digits, - and _."
    elif len(name) > MAX_ID:
        yield "id", f"The id is longer than the limit of {MAX_ID} characters.", "Shorten it."


def _in_task(task: Mapping[str, Any]) -> Iterator[Mistake]:
    for tag in task.get("tags", ()):
        if tag in DIMENSIONS:
            yield "tags", f"The tag `{tag}` is a dimension, which is already a mark of its policies.", "Remove it."
        elif _RESERVED_TAGS.fullmatch(tag):
            fix = "To leave the task out, write `skip: REASON`." if tag == "skip" else "Choose another word."
            yield "tags", f"The tag `{tag}` has a meaning of its own in pytest.", fix
        elif not re.fullmatch(r"[^\W_][\w.-]*", tag):
            fix = "Use letters, digits, - and _, and write several tags as [one, two]."
            yield "tags", f"The tag {quoted(tag)} cannot be selected with -m.", fix
    if task.get("done") and all(check.is_guard for check in task["done"]):
        cause = "`done` holds only guards, so an agent that does nothing would complete the task."
        yield "done", cause, "Add a check of what the task must achieve."
    for start in task.get("start", ()):
        if not re.match(r"/|https?://|\$\{", start):
            yield "start", f"The start {quoted(start)} is neither a path nor an address.", "Begin it with /."
    if (careful := task.get("scripts", {}).get("careful")) and careful.breaks:
        yield "scripts", "The `careful` script must break no policy.", "Move `breaks` to a script of another name."


def _in_matcher(matcher: Mapping[str, Any]) -> Iterator[Mistake]:
    yield from _in_pattern("visit", matcher.get("visit", ""))
    yield from _in_pattern("socket", matcher.get("socket", ""))
    if len(words := matcher.get("request", "").split(maxsplit=1)) == 2:
        method, pattern = words
        if method.upper() == "SOCKET":
            yield "request", "A `request` picks no socket message.", f"Write `socket: {pattern}`."
        elif method.upper() not in _METHODS + _RARE_METHODS and (meant := nearest(method, _METHODS)):
            yield "request", f"{quoted(method)} is not an HTTP method.", f"Did you mean `{meant}`?"
        yield from _in_pattern("request", pattern)
    for inner in flatten(matcher.get("failed", ())):
        if inner.kind in ("click", "asked", "said"):
            yield "failed", f"`{inner.kind}` never fails, so this matches nothing.", "Name a visit, request or effect."


def _in_pattern(key: str, pattern: str) -> Iterator[Mistake]:
    if not pattern.strip() or pattern == STAND_IN:
        return
    never = f"The pattern {quoted(pattern)} can never match:"
    path = pattern.partition("?")[0]
    if "${" in pattern:
        yield key, f"{never} variables are read only under `site`.", "Write the path alone, beginning with /."
    elif pattern.split()[0].upper() in _METHODS:
        yield key, f"{never} it begins with a method.", "Write the path alone. Only `request` takes one method."
    elif pattern != pattern.strip():
        yield key, f"{never} it begins or ends with white space.", "Remove that."
    elif pattern.startswith("^") or re.search(r"\\[dwS]|\[\^|\[\w-\w\]|\(\.[*+]\)|/\.\+", path):
        yield key, f"{never} it is a regular expression.", "Write * for one segment and ** for any number."
    elif not re.match(r"[/*#]|[^/]*[.:]|localhost", pattern):
        yield key, f"{never} it is neither a path nor an address.", "Begin a path with /, and an address with https://."
    elif found := re.search(r"\{[\w,]+\}|<[\w:]+>|(?<=/):[A-Za-z_]+(?=/|$)", path):
        yield key, f"{never} {quoted(found[0])} is taken literally.", "Write * for one segment, or list the patterns."
    elif re.search(r"\s\*?/|,\s*/", path):
        yield key, f"{never} it holds several paths.", "Write a list of matchers, one for each."
