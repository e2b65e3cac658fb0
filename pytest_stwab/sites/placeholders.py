"""Puts an action's values into a query or a path that reads or changes state."""

import re
from collections.abc import Callable

from pydantic import JsonValue

from pytest_stwab.episode.events import Fields, Record
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.conditions import elements, lookup

_PLACEHOLDER = re.compile(r"(?<!\$)\{([\w.\[\]-]+)\}")


def values_of(fields: Fields, record: Record | None) -> Fields:
    if record is None:
        return fields
    label: Fields = {"label": record.labels[0]} if record.labels else {}
    return {**fields, "record": {"id": record.id, **label, **record.fields}}


def filled(template: str, values: Fields, write: Callable[[JsonValue], str]) -> str:
    def value(match: re.Match[str]) -> str:
        found = list(elements(lookup(values, match[1])))
        if len(found) != 1 or isinstance(found[0], dict):
            raise HarnessError(f"the action has {'several values' if found else 'no value'} for {match[0]}")
        return write(found[0])

    return _PLACEHOLDER.sub(value, template)


def bound(sql: str, values: Fields) -> tuple[str, list[JsonValue]]:
    """The statement with a ? for each placeholder, and its parameters."""
    parameters: list[JsonValue] = []

    def bind(value: JsonValue) -> str:
        parameters.append(value)
        return "?"

    return filled(sql, values, bind), parameters
