"""What a request submitted, and what a form starts with."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from flask import render_template, request

from pytest_stwab.sites.embedded import field_text
from pytest_stwab.sites.embedded.model import Field, Refused, Resource, Row
from pytest_stwab.sites.embedded.transaction import current

View = TypeVar("View", bound=Callable[..., Any])


def harmless(view: View) -> View:
    """Marks a view whose POST changes nothing, so that it is not a write. Put it below the route decorator."""
    view.__dict__["harmless"] = True
    return view


def entered() -> dict[str, str]:
    """The request's form or JSON body as text. Of a repeated key the last counts, as a ticked checkbox needs."""
    data = request.get_json(silent=True)
    if isinstance(data, dict):
        return {key: "" if value is None else field_text.clean(str(value)) for key, value in data.items()}
    return {key: request.form.getlist(key)[-1] for key in request.form}


def selected_ids() -> list[int]:
    data = request.get_json(silent=True)
    given = data.get("ids", []) if isinstance(data, dict) else request.form.getlist("ids")
    texts = [str(item) for item in (given if isinstance(given, list) else [given])]
    return list(dict.fromkeys(int(text) for text in texts if text.isdecimal() and len(text) < 19))


def wants_json() -> bool:
    return request.is_json or request.accept_mimetypes.best == "application/json"


def initial(fields: Sequence[Field], row: Row | None = None) -> dict[str, str]:
    """The text that each control starts with: the record's value where it has that field, else the default."""
    tx, texts = current(), {}
    for field in fields:
        value = (row or {}).get(field.column, field.default)
        if field.kind == "ref":
            target = tx.get(field.to, int(value)) if str(value).isdecimal() and len(str(value)) < 19 else None
            texts[field.name] = tx.reference(field.to, target) if target else ""
        else:
            texts[field.name] = field_text.typed(field, {field.name: value})
    return texts


def options(field: Field) -> list[str]:
    if field.kind == "ref":
        return [current().reference(field.to, row) for row in current().find(field.to)]
    return ["yes", "no"] if field.kind == "bool" else list(field.choices)


def render(page: str, resource: Resource, **context: object) -> str:
    """Renders the resource's own version of a page, or else the base's."""
    return render_template([f"{resource.table}/{page}.html", f"{page}.html"], resource=resource, **context)


def rejected(refusal: Refused, page: str, resource: Resource, **context: object) -> tuple[str, int]:
    """Shows a form again with what is wrong. A refusal that other input would not cure gets the error page."""
    if refusal.status != 422 or wants_json():
        raise refusal
    current().refusal = refusal
    return render(page, resource, refusal=refusal, **context), 422
