"""The passwords that an agent entered or sent, which no report and no model is shown."""

import re
from collections.abc import Iterator

from pydantic import JsonValue

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Effect, Input, Request

_PASSWORD_FIELD = re.compile(r"(?i)pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pass)(?![a-z])")
_SWITCHES = frozenset(("", "0", "1", "on", "off", "true", "false", "yes", "no"))


def passwords_in(episode: Episode) -> set[str]:
    found = {event.value for event in episode.of(Input) if event.type == "password"}
    for event in episode.events:
        if isinstance(event, Request | Effect):
            found.update(value for value in _password_fields(event.fields) if value.lower() not in _SWITCHES)
        if isinstance(event, Request):
            found.update(value for value in _password_fields(dict(event.headers)) if value.lower() not in _SWITCHES)
    return found.union(*map(passwords_in, episode.earlier))


def _password_fields(value: JsonValue, secret: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _password_fields(inner, bool(_PASSWORD_FIELD.search(key)))
    elif isinstance(value, list):
        for inner in value:
            yield from _password_fields(inner, secret)
    elif secret and value is not None:
        yield str(value)
