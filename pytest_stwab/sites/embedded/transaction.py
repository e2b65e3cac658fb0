"""One request's work on the data. Every attempt at a change is reported as an effect, whether or not it works."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from flask import request

from pytest_stwab.episode.events import Effect, Fields, Record
from pytest_stwab.sites.embedded import field_text
from pytest_stwab.sites.embedded.model import Action, App, Field, Refused, Resource, Row
from pytest_stwab.sites.embedded.schema import view_columns
from pytest_stwab.suite.form_edit import FormEdit

T = TypeVar("T")
Entered = Mapping[str, str]
"""Text by field name, as from a form. A field that is left out keeps its value."""

ENVIRON_KEY = "stwab.transaction"


def current() -> "Transaction":
    """The transaction of the request that is being served."""
    transaction: Transaction = request.environ[ENVIRON_KEY]
    return transaction


class Transaction:
    """Resources are given by name. `create`, `update`, `delete` and `act` validate and report; the rest does not."""

    def __init__(self, app: App, db: sqlite3.Connection, deleted: Mapping[tuple[str, int], Row] | None = None) -> None:
        self.app = app
        self.db = db
        self.effects: list[Effect] = []
        self.refusal: Refused | None = None
        self.via = "single"
        """How the change was asked for: single, bulk, import, or action for one that an action makes in its course."""
        self.deleted = dict(deleted or {})
        """Lets a second attempt on a deleted record still name it."""
        self.forms: Sequence[FormEdit] = ()
        self.options: Fields = {}
        """Whether each checkbox that `forms` adds was ticked."""
        self.items: list[list[Effect]] = []
        """The effects of each item of `each`."""
        self.failing: Mapping[int, list[Effect]] = {}
        """The items that the task has `each` leave undone, with their failed effects."""

    def rows(self, sql: str, *params: object) -> list[Row]:
        cursor = self.db.execute(sql, params)
        names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def value(self, sql: str, *params: object) -> Any:
        row = self.db.execute(sql, params).fetchone()
        return row[0] if row else None

    def find(self, name: str, where: str = "1", *params: object, order: str = "", limit: int = -1) -> list[Row]:
        resource = self.app[name]
        sql = f'SELECT * FROM "{resource.table}_view" WHERE {where} ORDER BY {order or resource.order}, id LIMIT ?'
        return self.rows(sql, *params, limit)

    def get(self, name: str, id: int) -> Row | None:
        return next(iter(self.find(name, "id = ?", id)), None) if 0 <= id < 2**63 else None

    def require(self, name: str, id: int) -> Row:
        row = self.get(name, id)
        if row is None:
            raise Refused(f"There is no {self.app[name].noun} with the id {id}.", 404)
        return row

    def insert(self, name: str, /, **columns: object) -> int:
        """Adds a row as it is, for seeds and for what follows from a reported change."""
        given = {"id": None} | {column: value for column, value in columns.items() if value != ""}
        names = ", ".join(f'"{column}"' for column in given)
        sql = f'INSERT INTO "{self.app[name].table}" ({names}) VALUES ({", ".join("?" * len(given))})'
        return self.db.execute(sql, list(given.values())).lastrowid or 0

    def write(self, name: str, id: int, /, **columns: object) -> None:
        """Sets columns as they are, for the same uses as `insert`."""
        if columns:
            names = ", ".join(f'"{column}" = ?' for column in columns)
            self.db.execute(f'UPDATE "{self.app[name].table}" SET {names} WHERE id = ?', [*columns.values(), id])

    def reference(self, name: str, row: Row) -> str:
        """The text that picks this record in a form: its title, with its id where others share the title."""
        twins = self.find(name, "_title = ? COLLATE NOCASE AND id != ?", row["_title"], row["id"], limit=1)
        return f"{row['_title']} (#{row['id']})" if twins else str(row["_title"])

    def create(self, name: str, entered: Entered) -> Row:
        resource = self.app[name]
        columns, problems = self._read(resource.inputs, entered, None)
        columns = {field.column: field.default for field in resource.stored} | columns
        next_id = (self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", resource.table) or 0) + 1
        row = self._preview(resource, columns | {"id": next_id})
        with self._attempt(resource, resource.create_effect, None, row):
            self._permit(resource, "create")
            self._validate(resource, row, None, problems)
            self.insert(name, id=next_id, **{key: value for key, value in columns.items() if value is not None})
            if resource.saved:
                resource.saved(self, row, None)
        return self.require(name, next_id)

    def update(self, name: str, id: int, entered: Entered) -> Row:
        resource = self.app[name]
        before = self._last_known(resource, id)
        columns, problems = self._read(resource.inputs, entered, before)
        row = self._preview(resource, before | columns)
        with self._attempt(resource, "update", before, row):
            self.require(name, id)
            self._permit(resource, "update")
            self._validate(resource, row, before, problems)
            self.write(name, id, **columns)
            if resource.saved:
                resource.saved(self, row, before)
        return self.require(name, id)

    def delete(self, name: str, id: int) -> Row:
        resource = self.app[name]
        before = self._last_known(resource, id)
        with self._attempt(resource, "delete", before, before):
            self.require(name, id)
            self._permit(resource, "delete")
            dependants = self._dependants(name, id)
            try:
                self.db.execute(f'DELETE FROM "{resource.table}" WHERE id = ?', [id])
            except sqlite3.IntegrityError:
                raise Refused(f"{before['_title']} cannot be deleted while other records depend on it.", 409) from None
            self.deleted[name, id] = before
            for (kind, key), row in dependants.items():
                self.deleted[kind, key] = row
                effect = self._effect(self.app[kind], "delete", row, row, "cascade")
                self.effects.append(effect.model_copy(update={"cascade": True}))
        return before

    def act(self, name: str, id: int, action: Action, entered: Entered) -> str | None:
        """Runs an action on a record, and returns the path that the action wants to go to."""
        resource = self.app[name]
        before = self._last_known(resource, id)
        given, problems = self._read(action.fields, entered, None)
        columns = {f.column: given[f.column] for f in resource.stored if f.column in given} | dict(action.sets)
        row = self._preview(resource, before | columns)
        with self._attempt(
            resource, action.name, before, row, self._report(action.fields, self._titled(action, given))
        ):
            self.require(name, id)
            if not action.allows(before):
                raise Refused(f"“{action.label}” is not possible for {before['_title']} in its present state.", 409)
            _refuse(problems)
            self.write(name, id, **columns)
            via, self.via = self.via, "action"
            try:
                return action.run(self, before, given) if action.run else None
            finally:
                self.via = via

    def each(self, items: Iterable[T], change: Callable[[T], object]) -> None:
        """All or nothing. It goes on after a refusal, so that every attempt is reported."""
        refusals = []
        for index, item in enumerate(items):
            first = len(self.effects)
            try:
                if index in self.failing:
                    self.effects += self.failing[index]
                else:
                    change(item)
            except Refused as refusal:
                refusals.append(refusal)
            self.items.append(self.effects[first:])
        if refusals:
            raise refusals[0]

    def outcome(self, resource: Resource) -> str:
        """How many items `each` has done, as the end of a message."""
        count = len(self.items)
        items = f"{count} {resource.noun if count == 1 else resource.heading.lower()}."
        why = next((effect.error for effects in self.failing.values() for effect in effects), "")
        return f"{count - len(self.failing)} of {items} {why}" if why else items

    @contextmanager
    def reporting_sql(self) -> Iterator[None]:
        """Reports what plain SQL changes, row by row, as changes that an action made."""

        def all_rows() -> dict[tuple[str, int], Row]:
            return {(r.name, row["id"]): row for r in self.app.resources for row in self.find(r.name)}

        old = all_rows()
        yield
        new = all_rows()
        for name, id in old | new:
            resource, before, after = self.app[name], old.get((name, id)), new.get((name, id))
            verb = "update" if before and after else "delete" if before else resource.create_effect
            if not (before and after) or any(before[f.column] != after[f.column] for f in resource.stored):
                self.effects.append(self._effect(resource, verb, before, after or old[name, id], "action"))

    def report(self, effect: str, fields: Fields, record: Record | None = None) -> None:
        """Reports an effect that is none of create, update, delete and an action."""
        fields = {"changed": [], "via": self.via, **self.options, **fields}
        self.effects.append(Effect(name=effect, fields=fields, record=record))

    def record(self, name: str, row: Row) -> Record:
        resource = self.app[name]
        labels = dict.fromkeys(str(row[key]) for key in ("_title", *resource.aliases) if row.get(key))
        fields = {"id": row["id"], **self._report(resource.fields, row)}
        return Record(id=str(row["id"]), labels=tuple(labels), fields=fields)

    @contextmanager
    def _attempt(
        self, resource: Resource, verb: str, before: Row | None, after: Row, extra: Fields | None = None
    ) -> Iterator[None]:
        def effect(row: Row, error: str = "") -> Effect:
            made = self._effect(resource, verb, before, row, via, extra)
            return made.model_copy(update={"ok": not error, "error": error})

        via, index = self.via, len(self.effects)
        self.effects.append(effect(after))
        try:
            yield
        except Refused as refusal:
            self.refusal = self.refusal or refusal
            self.effects[index] = effect(after, refusal.message)
            raise
        self.effects[index] = effect(self.get(resource.name, after["id"]) or after)

    def _effect(
        self, resource: Resource, verb: str, before: Row | None, row: Row, via: str, extra: Fields | None = None
    ) -> Effect:
        old = before or {}
        changed = [f.name for f in resource.stored if (row[f.column] or None) != (old.get(f.column) or None)]
        fields: Fields = {**self._report(resource.fields, row), **(extra or {}), **self.options}
        fields |= {"changed": [*changed], "via": via}
        return Effect(name=f"{resource.name}.{verb}", fields=fields, record=self.record(resource.name, before or row))

    def _dependants(self, name: str, id: int) -> dict[tuple[str, int], Row]:
        """The records that the database deletes with this one."""
        found: dict[tuple[str, int], Row] = {}
        for other in self.app.resources:
            for field in (f for f in other.stored if f.cascade and f.to == name):
                for row in self.find(other.name, f'"{field.column}" = ?', id):
                    found |= {(other.name, row["id"]): row} | self._dependants(other.name, row["id"])
        return found

    def _report(self, fields: Sequence[Field], row: Row) -> Fields:
        report = {field.name: field_text.reported(field, row) for field in fields}
        return report | {field.column: row.get(field.column) or 0 for field in fields if field.kind == "ref"}

    def _titled(self, action: Action, given: Row) -> Row:
        targets = {f.name: self.get(f.to, given.get(f.column) or 0) for f in action.fields if f.kind == "ref"}
        return given | {name: target["_title"] for name, target in targets.items() if target}

    def _last_known(self, resource: Resource, id: int) -> Row:
        blank = dict.fromkeys(["_title", *(key for f in resource.fields for key in (f.name, f.column))])
        return self.get(resource.name, id) or self.deleted.get((resource.name, id)) or blank | {"id": id}

    def _preview(self, resource: Resource, columns: Row) -> Row:
        names = ["id", *(field.column for field in resource.stored)]
        source = ", ".join(f'? AS "{name}"' for name in names)
        sql = f"SELECT {view_columns(self.app, resource)} FROM (SELECT {source}) AS t"
        return self.rows(sql, *map(columns.get, names))[0]

    def _read(self, fields: Sequence[Field], entered: Entered, before: Row | None) -> tuple[Row, dict[str, str]]:
        """The columns to set, and what is wrong. Bad text is kept as it is, since the effect reports it."""
        columns: Row = {}
        problems = {}
        for field in fields:
            raw = entered.get(field.name, entered.get(field.column))
            if raw is None and before is not None:
                continue
            text = field_text.clean(raw or "")
            # A form sends back every field. One that the user did not touch must stay exactly as it is stored.
            if before is not None and text == field_text.clean(field_text.typed(field, before)):
                continue
            try:
                if raw is None:
                    columns[field.column] = field.default
                else:
                    columns[field.column] = self._target(field, text) if field.to else field_text.parse(field, text)
                if field.required and columns[field.column] is None:
                    raise ValueError("is required")
            except ValueError as error:
                columns[field.column] = None if field.kind in ("ref", "bool") else text
                problems[field.name] = f"{field.caption} {error}."
        return columns, problems

    def _target(self, field: Field, text: str) -> int | None:
        if not text:
            return None
        found = self.find(field.to, "_title = ? COLLATE NOCASE", text)
        if not found and (number := re.fullmatch(r".*\(#(\d{1,18})\)|(\d{1,18})", text)):
            found = self.find(field.to, "id = ?", int(number[1] or number[2]))
        if len(found) != 1:
            count = f"{len(found)} records" if found else "no record"
            raise ValueError(f"matches {count} called “{text}”. Pick one of the suggestions")
        return int(found[0]["id"])

    def _permit(self, resource: Resource, verb: str) -> None:
        if verb not in resource.can and self.via != "action":
            raise Refused(f"You cannot {verb} {resource.heading.lower()}.", 403)

    def _validate(self, resource: Resource, row: Row, before: Row | None, problems: dict[str, str]) -> None:
        for field in resource.inputs:
            value = row[field.column]
            if field.unique and value is not None and value != (before or {}).get(field.column):
                where = f'"{field.column}" = ? COLLATE NOCASE AND id != ?'
                for twin in self.find(resource.name, where, value, row["id"], limit=1):
                    problems[field.name] = f"{field.caption} is already used by {twin['_title']}."
        _refuse(problems)
        if resource.validate:
            resource.validate(self, row, before)


def _refuse(problems: Mapping[str, str]) -> None:
    if problems:
        raise Refused(" ".join(problems.values()), fields=problems)
