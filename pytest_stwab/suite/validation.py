"""Turns a document's values into models, and says in an author's terms what is wrong with those that do not fit."""

import json
import math
import re
from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pytest_stwab.errors import Problem
from pytest_stwab.suite.base import Model
from pytest_stwab.suite.document import Bare, Items, Map
from pytest_stwab.suite.forms import SET_BY_LOADER, Form, Key, keys_of, written_out
from pytest_stwab.suite.mistakes import STAND_IN, mistakes_in
from pytest_stwab.suite.spelling import choose, nearest, quoted, suggest

M = TypeVar("M", bound=Model)

_BAD: Any = object()
"""A value whose mistake has been noted."""

_EXAMPLES = {
    "id": "Add one, such as `id: delete-ticket`.",
    "text": "Add the whole rule in the words that the agent will read.",
    "goal": "Add what the agent is asked to do.",
    "done": "Add at least one check, such as `done: [{happened: {request: POST /tickets}}]`.",
}
_EXPECTED = {
    "bool": ("true or false", "Write true or false."),
    "int": ("a whole number", "Write digits only, such as 1200."),
    "float": ("a number", "Write digits and at most a decimal point, such as 1200.50."),
    "date": ("a date", "Write it as YEAR-MONTH-DAY, such as 2030-01-31."),
}


def noun(model: type[Model]) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", model.__name__).lower()


class Reader:
    """Reads the values of one file. After a mistake it goes on with a stand-in where it can, to find the next."""

    def __init__(self, file: str, problems: list[Problem]) -> None:
        self.file = file
        self.problems = problems

    def note(self, line: int | None, cause: str, fix: str) -> None:
        self.problems.append(Problem(self.file, line, cause, fix))

    def entries(self, owner: Map, key: str) -> list[Map]:
        """The mappings in the list under a key."""
        value = owner.get(key)
        if value is None:
            return []
        if not isinstance(value, Items):
            self.note(owner.at(key), f"`{key}` must be a list, not {_looks(value)}.", "Begin each entry with `- `.")
            return []
        for item, line in zip(value, value.lines, strict=True):
            if not isinstance(item, Map):
                fix = "Write `- id: ...` with its other keys below"
                fix += f", or `- use: {item}`." if key == "policies" and re.fullmatch(r"[\w./#-]+", str(item)) else "."
                self.note(line, f"An entry of `{key}` must be a mapping, not {_looks(item)}.", fix)
        return [item for item in value if isinstance(item, Map)]

    def key(self, model: type[Model], node: Map, name: str) -> Any:
        """Reads one key of a model by itself. None if it is absent or wrong."""
        if name not in node:
            return None
        part = Map(node.line)
        part.put(name, node[name], node.at(name))
        return getattr(self.model(model, part), name, None)

    def model(self, model: type[M], node: Map, others: Collection[str] = ()) -> M | None:
        """`others` are keys of this mapping that the caller reads."""
        keys = keys_of(model)
        data: dict[str, Any] = {}
        broken: set[str] = set()
        for name, value in node.items():
            if name in others:
                continue
            if name not in keys:
                broken.update(self._unknown(model, node, name, others))
            elif value is not None or not _may_be_empty(keys[name]):
                data[name] = self._value(keys[name].form, value, node.at(name), name)
        for name, key in keys.items():
            if name not in data and key.info.is_required():
                data[name] = self._missing(model, node, name, quietly=name in broken)
                broken.discard(name)
        broken.update(name for name, value in data.items() if value is _BAD)
        data = {name: value for name, value in data.items() if value is not _BAD}
        for name, cause, fix in mistakes_in(model, data):
            self.note(node.at(name), cause, fix)
        try:
            result = model.model_validate(data)
        except ValidationError as error:
            self._explain(error, node, broken)
            return None
        return None if broken else result

    def _unknown(self, model: type[Model], node: Map, name: str, others: Collection[str]) -> list[str]:
        """Returns the key that was probably meant."""
        known = [*keys_of(model), *others]
        meant = nearest(name, [key for key in known if key not in node])
        cause = f"Unknown key {quoted(name)} in this {noun(model)}."
        if name in SET_BY_LOADER.get(model, ()):
            fix = {"site": "Name the site at the top of the file.", "load": "Did you mean `loads: true`?"}
            self.note(node.at(name), f"`{name}` cannot be set on a {noun(model)}.", fix.get(name, "Remove it."))
            return []
        if node[name] is None and not meant:
            self.note(node.at(name), cause, "Inside { } a comma ends a value: put quotes around a value that has one.")
        else:
            self.note(node.at(name), cause, f"Did you mean `{meant}`?" if meant else suggest("", known))
        return [meant] if meant and meant not in others else []

    def _missing(self, model: type[Model], node: Map, name: str, *, quietly: bool) -> Any:
        form = keys_of(model)[name].form
        if not quietly:
            fix = f"Add one of: {', '.join(form.choices)}." if form.choices else _EXAMPLES.get(name, "Add it.")
            self.note(node.line, f"This {noun(model)} has no `{name}`.", fix)
        return _stand_in(form)

    def _value(self, form: Form, value: Any, line: int, name: str) -> Any:
        if form.anything:
            return _as_json(value)
        if value is None:
            fix = 'Give it one. Put quotes around a value that starts with #, and write "" or "null" for those texts.'
            self.note(line, f"{quoted(name)} has no value.", fix)
            return _BAD
        if isinstance(value, str) and (form.scalars or form.choices):
            return self._scalar(form, str(value), line, name)
        if isinstance(value, Items) and form.items:
            items = [self._value(form.items, *pair, name) for pair in zip(value, value.lines, strict=True)]
            return _BAD if any(item is _BAD for item in items) else tuple(items)
        if isinstance(value, Map) and form.values and not any(value.keys() & keys_of(m).keys() for m in form.models):
            values = {key: self._value(form.values, item, value.at(key), key) for key, item in value.items()}
            return _BAD if any(item is _BAD for item in values.values()) else values
        if fitting := [(model, node) for model in form.models if (node := _mapping(model, value, line)) is not None]:
            model, node = max(fitting, key=lambda pair: len(pair[1].keys() & keys_of(pair[0]).keys()))
            return self.model(model, node) or _BAD
        if form.items and form.single:
            item = self._value(form.items, value, line, name)
            return item if item is _BAD else (item,)
        wanted, fix = _wanted(form)
        self.note(line, f"{quoted(name)} must be {wanted}, not {_looks(value)}.", fix)
        return _BAD

    def _scalar(self, form: Form, text: str, line: int, name: str) -> Any:
        if form.choices:
            choices = {str(choice): choice for choice in form.choices}
            if chosen := text if text in choices else choose(text, choices):
                return choices[chosen]
            if not form.scalars:
                self.note(line, f"{quoted(name)} cannot be {quoted(text)}.", suggest(text, choices))
                return choices[nearest(text, choices) or next(iter(choices))]
        if form.scalars == [float] and not _is_finite(text):
            self.note(line, f"{quoted(name)} must be a number, not {quoted(text)}.", _EXPECTED["float"][1])
            return 1
        return text

    def _explain(self, error: ValidationError, node: Map, broken: Collection[str]) -> None:
        by_key: dict[str, ErrorDetails] = {}
        for details in error.errors(include_url=False):
            name = str(details["loc"][0]) if details["loc"] else ""
            # A union reports each of its branches, and those of the wrong type say nothing.
            if name not in by_key or by_key[name]["type"].endswith("_type"):
                by_key[name] = details
        for name, details in by_key.items():
            # What is wrong with the whole may only follow from a key that was left out for its own mistake.
            if name not in broken and (name or not broken):
                self.note(node.at(name), *_in_words(name, details))


def _may_be_empty(key: Key) -> bool:
    """`tags:` with nothing after it is no tags, but `is:` or `when:` with nothing would change the meaning."""
    return key.info.default in ((), {})


def _stand_in(form: Form) -> Any:
    return form.choices[0] if form.choices else STAND_IN if form.scalars == [str] else _BAD


def _mapping(model: type[Model], value: object, line: int) -> Map | None:
    if isinstance(value, Map):
        return value
    try:
        expanded = written_out(model, value)
    except ValueError:
        return None
    if not isinstance(expanded, dict):
        return None
    node = Map(line)
    node.update(expanded)
    return node


def _as_json(value: Any) -> Any:
    """Free data. Text becomes a number or a truth value only where JSON would write it back the same."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, Bare) and re.fullmatch(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?", value):
        typed = json.loads(value)
        return typed if json.dumps(typed) == value else str(value)
    return None if value is None else str(value)


def _is_finite(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _looks(value: object) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    return "empty" if value is None else "a list" if isinstance(value, list) else "a mapping"


def _wanted(form: Form) -> tuple[str, str]:
    if form.choices:
        return "one word", suggest("", map(str, form.choices))
    if form.models and not form.scalars:
        keys = ", ".join(keys_of(form.models[0]))
        return "a mapping", f"Write it as {{KEY: VALUE}}. A {noun(form.models[0])} has the keys {keys}."
    if form.values:
        return "a mapping", "Write it as {NAME: VALUE}."
    if not form.scalars:
        return "a list", "Begin each entry with `- `."
    text = "text", "Put quotes around text that holds a colon and a space, or starts with { or [."
    return _EXPECTED.get(form.scalars[0].__name__, text)


def _in_words(name: str, details: ErrorDetails) -> tuple[str, str]:
    kind, context = details["type"], details.get("ctx", {})
    if kind == "value_error":
        return str(context["error"]), ""
    if kind == "string_pattern_mismatch" and context["pattern"] == r"\S":
        return f"`{name}` is blank.", _EXAMPLES.get(name, "Give it some text.")
    if kind == "too_short":
        least = "one entry" if context["min_length"] == 1 else f"{context['min_length']} entries"
        return f"`{name}` needs at least {least}.", _EXAMPLES.get(name, "Add to it.")
    if expected := _EXPECTED.get(kind.split("_")[0]):
        return f"`{name}` must be {expected[0]}, not {quoted(str(details['input']))}.", expected[1]
    return f"`{name}` cannot be {quoted(str(details['input']))}.", details["msg"].replace("Input", "It", 1) + "."
