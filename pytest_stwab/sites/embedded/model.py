"""How an application is declared. Its tables, pages, forms and effects all follow from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from flask import Blueprint

Tx = Any
"""A `Transaction`, which is built from these declarations."""

TODAY = "2026-03-16"
"""A Monday. It is this day in every application, always."""

Row = dict[str, Any]
"""A record: `id`, `_title`, and each field by name. A reference NAME is its target's title, beside `NAME_id`."""

Kind = Literal[
    "text", "longtext", "email", "emails", "phone", "url", "int", "money", "date", "time", "bool", "choice", "ref"
]


class Refused(Exception):
    """The application will not do this. The request changes nothing, and its effects fail."""

    def __init__(self, message: str, status: int = 422, fields: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.fields = dict(fields or {})
        """What is wrong with each field, by name."""


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind = "text"
    label: str = ""
    required: bool = False
    unique: bool = False
    default: Any = None
    """As stored: an id for a reference."""
    choices: Sequence[str] = ()
    minimum: float | None = 0
    maximum: float | None = None
    hint: str = ""

    to: str = ""
    """For a reference: the target's resource name. The column is `NAME_id`."""
    dropdown: bool = False
    """Pick the target from a drop-down list, not by autocomplete."""
    cascade: bool = False
    """Deleting the target deletes this record. Otherwise the reference is cleared or, if required, prevents it."""
    panel: bool = True
    """The target's page lists the records that refer to it."""

    sql: str = ""
    """Computes the value from the record's columns, with the record as `t`. Such a field is never stored or edited."""
    editable: bool = True
    shown: bool = True
    """On the record's page and in exports."""
    listed: bool = False
    filter: bool = False
    """The list has a drop-down for it. Any field filters through the query string, with or without one."""
    bulk: bool = False
    """It can be set for many records at once."""

    @property
    def caption(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    @property
    def column(self) -> str:
        return f"{self.name}_id" if self.kind == "ref" else self.name


@dataclass(frozen=True)
class Action:
    """Something done to a record, by POST to PATH/ID/NAME. Its effect is RESOURCE.NAME."""

    name: str
    label: str
    done: str = "Done."
    """The message after it worked."""
    fields: Sequence[Field] = ()
    """What its dialog asks for. One that has the name of a stored field of the record is written to it."""
    sets: Mapping[str, Any] = field(default_factory=dict)
    """Columns of the record that it sets."""
    run: Callable[[Tx, Row, Row], str | None] | None = None
    """Does the rest, given the record as it was and the dialog's values by column. May return the path to go to."""
    when: Callable[[Row], object] | None = None
    """Whether the record's state allows it."""
    confirm: Literal["modal", "native", "none"] = "modal"
    prompt: str = ""
    submit: str = "Confirm"
    bulk: bool = False
    menu: bool = False
    """It is under "More actions"."""
    danger: bool = False

    def allows(self, row: Row) -> bool:
        return self.when is None or bool(self.when(row))


@dataclass(frozen=True)
class Resource:
    """A kind of record. Templates named TABLE/list.html, TABLE/detail.html and TABLE/form.html replace the base's."""

    name: str
    """Singular, as in the effect `contact.delete`."""
    table: str
    fields: Sequence[Field]
    title: str = "name"
    """SQL for what people call a record, over its own columns without a table prefix."""
    aliases: Sequence[str] = ()
    """Fields that also name a record, such as its number."""
    path: str = ""
    """Default: /TABLE. One below /admin/ is in the administration area."""
    singular: str = ""
    plural: str = ""
    order: str = "_title COLLATE NOCASE"
    can: Sequence[Literal["create", "update", "delete", "import", "export"]] = ("create", "update", "delete")
    actions: Sequence[Action] = ()
    validate: Callable[[Tx, Row, Row | None], None] | None = None
    """Given the record as it would be, and as it was if it exists. Raises Refused."""
    saved: Callable[[Tx, Row, Row | None], None] | None = None
    """Called with the same after a create or update, to make the changes that follow from it."""
    create_effect: str = "create"
    create_label: str = ""
    create_submit: str = "Save"
    created: str = ""
    """The message after a create."""
    searchable: bool = True
    """Whether the search box in the header covers it. It never covers the administration area."""

    @property
    def url(self) -> str:
        return self.path or f"/{self.table}"

    @property
    def noun(self) -> str:
        return self.singular or self.name.replace("_", " ")

    @property
    def heading(self) -> str:
        return self.plural or self.table.replace("_", " ").capitalize()

    @property
    def new_label(self) -> str:
        return self.create_label or f"New {self.noun}"

    @property
    def admin(self) -> bool:
        return self.url.startswith("/admin/")

    @cached_property
    def stored(self) -> list[Field]:
        return [f for f in self.fields if not f.sql]

    @cached_property
    def inputs(self) -> list[Field]:
        return [f for f in self.stored if f.editable]

    def action(self, name: str) -> Action | None:
        return next((action for action in self.actions if action.name == name), None)


@dataclass(frozen=True)
class App:
    """An application. Its package may hold templates/ (home.html is the front page) and static/ (at /assets/)."""

    title: str
    user: str
    """The name of the person who is signed in."""
    resources: Sequence[Resource]
    seed: Callable[[Tx], None]
    nav: Sequence[tuple[str, str]]
    """The side bar: (label, path)."""
    admin_nav: Sequence[tuple[str, str]] = ()
    """Pages of the administration area beside its resources."""
    blueprints: Sequence[Blueprint] = ()
    colour: str = "#1f5fbf"
    stylesheet: str = ""
    """A file in static/ that every page loads after the base's."""

    def __getitem__(self, name: str) -> Resource:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Resource]:
        return {resource.name: resource for resource in self.resources}
