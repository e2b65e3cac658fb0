"""The JSON Schema of suites and policy files, for editors. It describes what authors write, short forms included."""

import datetime
import inspect
import json
from collections.abc import Iterable
from typing import Any

from pytest_stwab.suite import checks, matchers, steps
from pytest_stwab.suite.base import Model
from pytest_stwab.suite.forms import Form, keys_of, written_out
from pytest_stwab.suite.layout import FREE_KEYS, VERSION, Header, Reference, TaskOptions
from pytest_stwab.suite.policy import RULES
from pytest_stwab.suite.task import Task

Schema = dict[str, Any]

_SCALARS: dict[type, Schema] = {
    # An editor sees a number or a truth value where the loader keeps the text.
    str: {"type": ["string", "number", "boolean"]},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    datetime.date: {"type": "string", "format": "date"},
}
_ONE_OF: dict[type[Model], tuple[str, ...]] = {
    matchers.Matcher: matchers.KINDS,
    checks.Check: checks.KINDS,
    steps.Step: steps.KINDS,
}


def schema_text() -> str:
    return json.dumps(_Writer().write(), indent=1) + "\n"


def _requiring(names: Iterable[str]) -> list[Schema]:
    return [{"required": [name]} for name in names]


def _any_of(options: list[Schema]) -> Schema:
    return dict(options[0]) if len(options) == 1 else {"anyOf": options}


class _Writer:
    def __init__(self) -> None:
        self._definitions: dict[str, Schema] = {}

    def write(self) -> Schema:
        self._reference(Task)
        policy, task = self._definitions["Policy"], self._definitions["Task"]
        policy["properties"] |= self._properties(Reference)
        policy["if"], policy["else"] = {"required": ["use"]}, {"required": policy.pop("required")}
        policy["else"]["anyOf"] = [{"oneOf": _requiring(RULES)}, *_requiring(("overridden_by", "skip"))]
        # A policy that the user's words set takes them as its text.
        policy["else"]["required"].remove("text")
        listed = task["properties"]["policies"]
        listed["items"] = {"allOf": [listed["items"], {"anyOf": _requiring(("text", "use"))}]}
        task["properties"] |= self._properties(TaskOptions)
        return {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "pytest-stwab suite or policy file",
            "type": "object",
            "properties": {
                "version": {"const": VERSION},
                **self._properties(Header),
                "policies": {**task["properties"]["policies"], "description": "They apply to every task in this file."},
                "tasks": {"type": "array", "minItems": 1, "items": self._reference(Task)},
            },
            "patternProperties": {f"^({FREE_KEYS})$": {}},
            "additionalProperties": False,
            "anyOf": _requiring(("tasks", "policies")),
            "dependencies": {"tasks": ["site"], "site": ["tasks"]},
            "definitions": dict(sorted(self._definitions.items())),
        }

    def _properties(self, model: type[Model]) -> Schema:
        properties = {}
        for name, key in keys_of(model).items():
            properties[name] = self._form(key.form)
            if key.info.description:
                properties[name]["description"] = " ".join(key.info.description.split())
        return properties

    def _form(self, form: Form) -> Schema:
        if form.anything:
            return {}
        options = [_SCALARS[scalar] for scalar in form.scalars]
        if form.choices:
            options.append({"enum": form.choices})
        if form.items:
            item = self._form(form.items)
            options.append({"type": "array", "items": item})
            if form.single and item not in options:
                options.append(item)
        if form.values:
            options.append({"type": "object", "additionalProperties": self._form(form.values)})
        for model in form.models:
            options += [self._reference(model), *self._short_forms(model)]
        return _any_of(options)

    def _short_forms(self, model: type[Model]) -> list[Schema]:
        expansions = (written_out(model, sample) for sample in ("text", ["list"]))
        names = dict.fromkeys(name for expanded in expansions if isinstance(expanded, dict) for name in expanded)
        return [self._form(keys_of(model)[name].form) for name in names]

    def _reference(self, model: type[Model]) -> Schema:
        if model.__name__ not in self._definitions:
            definition = self._definitions[model.__name__] = {"type": "object", "additionalProperties": False}
            if model.__doc__:
                definition["description"] = inspect.cleandoc(model.__doc__).partition("\n")[0]
            definition["properties"] = self._properties(model)
            if required := [name for name, key in keys_of(model).items() if key.info.is_required()]:
                definition["required"] = required
            if model in _ONE_OF:
                definition["oneOf"] = _requiring(_ONE_OF[model])
        return {"$ref": f"#/definitions/{model.__name__}"}
