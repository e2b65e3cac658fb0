"""Changes and reads a live site's data while the agent works, where the agent does not see it."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast
from urllib.parse import quote

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from pytest_stwab.episode.events import Fields
from pytest_stwab.errors import HarnessError
from pytest_stwab.sites.base import Absent
from pytest_stwab.sites.live import credentials
from pytest_stwab.sites.live.client import Answer
from pytest_stwab.sites.live.commands import call, find_function
from pytest_stwab.sites.live.json_paths import MISSING, as_text, pick
from pytest_stwab.sites.live.server import Server
from pytest_stwab.sites.live.variables import expand
from pytest_stwab.sites.placeholders import filled
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.matchers import Probe


def change(server: Server, change: Change) -> None:
    with _masked(server):
        if problem := change.unfit(embedded=False):
            raise HarnessError(problem)
        means = expand(change.as_reset(), server.site, {**os.environ, **server.variables})
        if means.post:
            answer = server.post(means)
            if answer.status >= 400 or answer.asks_for_login:
                raise HarnessError(f"POST {answer}.")
        elif means.command:
            server.run(means.command, means.timeout, "change")
        elif means.python:
            call(find_function(means.python, server.base_dir), server.url, folder=server.folder)


def read(server: Server, get: Callable[[str], Answer], probe: Probe, values: Fields) -> JsonValue:
    with _masked(server):
        if probe.python:
            found = call(find_function(probe.python, server.base_dir), server.url, values, folder=server.folder)
            return cast(JsonValue, to_jsonable_python(found, fallback=str))
        if not probe.http:
            raise HarnessError(probe.unfit(embedded=False))
        answer = get(filled(probe.http, values, lambda value: quote(as_text(value), safe="", errors="replace")))
        if answer.status >= 300:
            raise HarnessError(str(answer))
        try:
            found = pick(json.loads(answer.text), probe.json_ or "")
        except ValueError:
            raise HarnessError(f"{answer}, but with no JSON") from None
    if found is MISSING:
        raise Absent(credentials.mask(f"{answer}, but with no `{probe.json_}`", server.secrets()))
    return cast(JsonValue, found)


@contextmanager
def _masked(server: Server) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        text = str(error) if isinstance(error, HarnessError) else f"{type(error).__name__}: {error}"
        raise HarnessError(credentials.mask(text, server.secrets())) from None
