"""SuiteCRM's modules, which have one name in the new interface and another in the legacy one."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import JsonValue

from pytest_stwab.episode.events import Effect, Fields, Record


class Module(NamedTuple):
    singular: str
    """The first half of its effects' names."""
    table: str | None = None


_REGULAR = ("account", "bug", "call", "campaign", "case", "contact", "document", "email", "lead", "meeting", "note")
_KNOWN = (
    # The singular, the table, and the names that are not the table's.
    *((name, f"{name}s") for name in (*_REGULAR, "email_template", "task")),
    *((name, f"aos_{name}s", f"{name}s") for name in ("contract", "invoice", "product", "quote")),
    ("case_update", "aop_case_updates", "case-updates"),
    ("event", "fp_events", "events"),
    ("opportunity", "opportunities"),
    ("project", "project"),
    ("project_task", "project_task"),
    ("report", "aor_reports", "reports"),
    ("role", "acl_roles"),
    ("security_group", "securitygroups"),
    ("target", "prospects"),
    ("target_list", "prospect_lists"),
    ("user", "users", "employees"),
    ("workflow", "aow_workflow", "workflow"),
)
_CREDENTIAL = re.compile("hash|pass|authenticate")


def _key(name: str) -> str:
    return re.sub("[-_]", "", name.lower())


_BY_NAME = {_key(name): Module(singular, names[0]) for singular, *names in _KNOWN for name in names}


def module_named(name: object) -> Module:
    if known := _BY_NAME.get(_key(str(name))):
        return known
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name if isinstance(name, str) else "").strip("_").lower()
    return Module(re.sub("(?<!s)s$", "", re.sub("ies$", "y", words)) or "record")


Rows = Callable[[str, Sequence[object]], list[dict[str, Any]]]
"""Runs a query with values."""


class Store:
    """Finds records as they are before a request changes them."""

    def __init__(self, rows: Rows | None, search: Callable[[str, object], list[str]]) -> None:
        self._rows = rows
        self.search = search
        """The ids of a module's records that a list's criteria select. Empty where that cannot be found out."""

    def effects(self, module: Module, verb: str, ids: Sequence[str], fields: Fields) -> list[Effect]:
        """With no id it is still one attempt, on no known record."""
        records: Sequence[Record | None] = [self.record(module, one) for one in ids] or [None]
        return [Effect(name=f"{module.singular}.{verb}", fields=fields, record=record) for record in records]

    def names(self, module: Module, ids: Sequence[str]) -> list[JsonValue]:
        return [next(iter(self.record(module, one).labels), one) for one in ids]

    def record(self, module: Module, record_id: str) -> Record:
        query = f"SELECT * FROM {module.table} WHERE id = %s"
        found = self._rows(query, [record_id]) if self._rows and module.table else []
        if not found:
            return Record(id=record_id)
        fields: Fields = {
            name: "" if value is None else value if isinstance(value, int | float) else str(value)
            for name, value in found[0].items()
            if name != "id" and not _CREDENTIAL.search(name)
        }
        if assignee := fields.get("assigned_user_id"):
            # As a form sends it.
            fields["assigned_user_name"] = self.names(module_named("users"), [str(assignee)])[0]
        return Record(id=record_id, labels=labels(fields), fields=fields)


def labels(values: Mapping[str, Any]) -> tuple[str, ...]:
    person = " ".join(str(values[part]) for part in ("first_name", "last_name") if values.get(part))
    names = (values.get("user_name"), values.get("name"), values.get("document_name"), person)
    return tuple(dict.fromkeys(str(name) for name in names if name))
