"""Finds a site's own error signal in a response whose status says that all went well."""

import html
import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pytest_stwab.episode.events import Request
from pytest_stwab.judges.conditions import Undecidable, holds
from pytest_stwab.net.bodies import as_text as decode
from pytest_stwab.net.bodies import decoded
from pytest_stwab.net.messages import HttpResponse, header
from pytest_stwab.sites.base import Exchange
from pytest_stwab.sites.live.effects import Classifier, match_request
from pytest_stwab.sites.live.json_paths import MISSING, as_text, pick
from pytest_stwab.suite.site import ErrorSignal, Site

GRAPHQL_ERRORS = ErrorSignal(json_="errors")

_LONGEST = 300


class _StillComing(Exception):
    pass


class _Content:
    """Read only if a signal needs it, since reading holds the response back. Raises OSError and _StillComing."""

    def __init__(self, response: HttpResponse) -> None:
        self.response = response

    @cached_property
    def text(self) -> str:
        kind = header(self.response.headers, "content-type")
        if self.response.status == 101 or "event-stream" in kind:
            return ""
        if not self.response.arrives():
            raise _StillComing
        return decode(decoded(self.response), kind)

    @cached_property
    def data(self) -> Any:
        try:
            return json.loads(self.text.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            return MISSING


def exchange_of(site: Site, classifier: Classifier, event: Request, response: HttpResponse, url: str) -> Exchange:
    """What the response says about the request's success. `url` is the site's."""
    if response.status >= 400:
        return Exchange(response)
    try:
        error = error_in(site.errors, event, response, url)
        if error or not classifier.is_graphql(event):
            return Exchange(response, error=error)
        error = error_in([GRAPHQL_ERRORS], event, response, url)
    except OSError as unreadable:
        return Exchange(response, error=str(unreadable))
    except _StillComing:
        return Exchange(response, later=lambda whole: exchange_of(site, classifier, event, whole, url))
    return Exchange(response, error=error, spared=succeeded(classifier.results(event), response) if error else ())


def error_in(signals: Sequence[ErrorSignal], request: Request, response: HttpResponse, site_url: str) -> str:
    """The error's text, or nothing."""
    content = _Content(response)
    for signal in signals:
        applies = match_request(signal.request, request, site_url) is not None if signal.request else request.write
        if applies and (error := _shown(signal, content)):
            return error[:_LONGEST]
    return ""


def succeeded(results: Sequence[tuple[int, str]], response: HttpResponse) -> list[bool]:
    """GraphQL runs the other mutations when one fails. Each result is a place in the batch, and a key or nothing."""
    data = _Content(response).data
    answers = dict(enumerate(data if isinstance(data, list) else [data]))

    def is_there(place: int, key: str) -> bool:
        answer = answers.get(place)
        if not isinstance(answer, dict):
            return False
        return not answer.get("errors") or bool(key and pick(answer, f"data.{key}") not in (MISSING, None, False))

    return [is_there(*result) for result in results]


def _shown(signal: ErrorSignal, content: _Content) -> str:
    if signal.body:
        return signal.body if signal.body in content.text or signal.body in html.unescape(content.text) else ""
    if signal.header:
        values = [value for name, value in content.response.headers if name.lower() == signal.header.lower()]
        # Not its value: that of Set-Cookie may hold a session.
        return f"The response's {signal.header} header signals an error." if _fails(signal, values or MISSING) else ""
    if signal.json_ and _fails(signal, value := pick(content.data, signal.json_)):
        message = pick(value, "message")
        return f"{signal.json_}: {as_text(value if message is MISSING else message)}"
    return ""


def _fails(signal: ErrorSignal, value: Any) -> bool:
    if value is MISSING:
        return False
    if signal.is_ is None:
        values = value if isinstance(value, list) else [value]
        return any(one and not (isinstance(one, str) and re.fullmatch(r"0|false", one, re.I)) for one in values)
    try:
        return holds(signal.is_, [value], "value")
    except Undecidable:
        return False
