"""What matchers read of an input, a click, a visit or a message, none of which has fields."""

import re

from pydantic import JsonValue

from pytest_stwab.episode.events import BaseEvent, Click, Input, Message, Visit
from pytest_stwab.judges.patterns import glob


def field_names(event: Input) -> list[str]:
    """Its label and its `name`, as plain words."""
    return [name for name in map(_words, (event.label, event.field)) if name]


def is_called(pattern: str, event: Input) -> bool:
    wanted = "*".join(map(_words, pattern.split("*")))
    return any(glob(wanted, name) is not None for name in field_names(event) or [""])


def attribute(name: str, event: BaseEvent) -> list[JsonValue]:
    """Empty if the event has none of that name."""
    if isinstance(event, Input) and name == "name":
        return [*field_names(event)] or [""]
    return [getattr(event, name)] if isinstance(event, Input | Click | Visit | Message) and hasattr(event, name) else []


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip().lower()
