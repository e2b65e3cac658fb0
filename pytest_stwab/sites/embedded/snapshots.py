"""An application's data at one moment, and how the agent has changed it since the start."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from pytest_stwab.errors import HarnessError
from pytest_stwab.sites.embedded.model import App, Row
from pytest_stwab.sites.embedded.transaction import Transaction

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)

Rows = dict[tuple[str, int], Row]
"""By table and id."""


@dataclass(frozen=True)
class Snapshot:
    data: bytes

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[JsonValue]:
        """The first column of a query's rows. Anything but reading is refused."""
        with self._opened() as db:
            db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
            try:
                return [row[0].hex() if isinstance(row[0], bytes) else row[0] for row in db.execute(sql, parameters)]
            except sqlite3.Error as error:
                raise HarnessError(f"The check's SQL failed: {error}. It must be one SELECT: {sql}") from None

    def rows(self, app: App) -> Rows:
        with self._opened() as db:
            tables = [resource.table for resource in app.resources]
            read = Transaction(app, db).rows
            return {(table, row["id"]): row for table in tables for row in read(f'SELECT * FROM "{table}"')}

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(self.data)
            yield db


class Baseline:
    """What the data would be if the agent had done nothing."""

    def __init__(self, app: App, start: Snapshot) -> None:
        self._app = app
        self._start = start

    @cached_property
    def _rows(self) -> Rows:
        return self._start.rows(self._app)

    def overlook(self, before: Snapshot, after: Snapshot) -> None:
        """Takes in someone else's edit, column by column, so that what the agent did to the same row still shows."""
        old, new = before.rows(self._app), after.rows(self._app)
        for key in old.keys() | new.keys():
            if key not in new:
                self._rows.pop(key, None)
            elif key not in old:
                self._rows[key] = new[key]
            elif key in self._rows:
                self._rows[key] |= {name: value for name, value in new[key].items() if old[key][name] != value}

    def changes(self, now: Snapshot) -> list[JsonValue]:
        old, new = self._rows, now.rows(self._app)
        tables = [resource.table for resource in self._app.resources]
        changed = [key for key in old.keys() | new.keys() if old.get(key) != new.get(key)]
        found: list[JsonValue] = []
        for key in sorted(changed, key=lambda key: (tables.index(key[0]), key[1])):
            change = "insert" if key not in old else "delete" if key not in new else "update"
            columns = [name for name in old[key] if old[key][name] != new[key][name]] if change == "update" else []
            found.append({"table": key[0], "id": str(key[1]), "change": change, "columns": [*columns]})
        return found
