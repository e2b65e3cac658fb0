"""The forms in which an author may write each key, read from the models' types. For the reader and the schema."""

import types
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator, JsonValue
from pydantic.fields import FieldInfo

from pytest_stwab.suite.base import Model
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Task

SET_BY_LOADER: dict[type[Model], tuple[str, ...]] = {
    Task: ("load", "site", "site_hash", "scoring", "official", "attack", "place"),
    Policy: ("place",),
}


@dataclass
class Form:
    """All that a type accepts, sorted by what it looks like in a file, so that a union needs no trial and error."""

    scalars: list[type] = field(default_factory=list)
    choices: list[Any] = field(default_factory=list)
    items: "Form | None" = None
    single: bool = False
    """One item may stand for the list."""
    values: "Form | None" = None
    """Of a mapping whose keys are free."""
    models: list[type[Model]] = field(default_factory=list)
    anything: bool = False


@dataclass(frozen=True)
class Key:
    form: Form
    info: FieldInfo


@cache
def keys_of(model: type[Model]) -> Mapping[str, Key]:
    """The keys that an author may write, as they are spelled in a file."""
    return {
        info.alias or name: Key(_add(Form(), info.annotation, info.metadata), info)
        for name, info in model.model_fields.items()
        if name not in SET_BY_LOADER.get(model, ())
    }


def written_out(model: type[Model], value: object) -> object:
    """Expands a model's short form, as in `site: crm`."""
    for validator in model.__pydantic_decorators__.model_validators.values():
        if validator.info.mode == "before":
            value = validator.func(value)
    return value


def _add(form: Form, annotation: Any, metadata: Iterable[object] = ()) -> Form:
    origin, args = get_origin(annotation), get_args(annotation)
    if annotation in (JsonValue, Any):
        form.anything = True
    elif origin is Annotated:
        _add(form, args[0], (*args[1:], *metadata))
    elif origin in (Union, types.UnionType):
        for arg in args:
            _add(form, arg, metadata)
    elif origin is Literal:
        form.choices += args
    elif origin in (tuple, list):
        form.items = _add(Form(), args[0])
        form.single = any(isinstance(item, BeforeValidator) for item in metadata)
    elif origin is dict:
        form.values = _add(Form(), args[1])
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        form.models.append(annotation)
    elif annotation is not types.NoneType:
        form.scalars.append(annotation)
    return form
