"""One copy of an application's data, in memory, and the requests that are served on it."""

import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from flask import Flask
from pydantic import JsonValue
from werkzeug import Response

from pytest_stwab.episode.events import Effect
from pytest_stwab.errors import HarnessError
from pytest_stwab.sites.base import Veto
from pytest_stwab.sites.embedded import flask_app
from pytest_stwab.sites.embedded.model import App, Row
from pytest_stwab.sites.embedded.schema import create_script
from pytest_stwab.sites.embedded.transaction import ENVIRON_KEY, Transaction

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


@dataclass(frozen=True)
class _Built:
    app: App
    flask: Flask
    seeded: sqlite3.Connection


@cache
def _build(package: str) -> _Built:
    app: App = import_module(package).APP
    db = _connect()
    db.executescript(create_script(app))
    db.execute("BEGIN")
    db.execute("PRAGMA defer_foreign_keys = ON")
    app.seed(Transaction(app, db))
    db.execute("COMMIT")
    return _Built(app, flask_app.build(app, package), db)


def _connect(source: sqlite3.Connection | None = None) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    if source:
        source.backup(db)
    db.execute("PRAGMA foreign_keys = ON")
    return db


class Store:
    """Safe to use from several threads: it serves one request at a time."""

    def __init__(self, package: str, setup: Sequence[str] = ()) -> None:
        built = _build(package)
        self.app, self.flask = built.app, built.flask
        self._lock = threading.Lock()
        self._deleted: dict[tuple[str, int], Row] = {}
        self._closed = False
        self._db = _connect(built.seeded)
        for script in setup:
            try:
                self._db.executescript(script)
                self._db.commit()
            except sqlite3.Error as error:
                self._db.close()
                name = package.rpartition(".")[2]
                raise HarnessError(f"The task's setup failed on {name}: {error}. Correct this SQL: {script}") from None
        self._start = _connect(self._db)

    def serve(self, environ: dict[str, Any], veto: Veto = lambda effects: None) -> tuple[Response, list[Effect]]:
        """Serves a request as one transaction, which is kept only if it succeeds and is not vetoed."""
        with self._lock:
            if self._closed:
                raise ConnectionRefusedError("The episode is over, and its copy of the application is gone.")
            tx = environ[ENVIRON_KEY] = Transaction(self.app, self._db, self._deleted)
            self._db.execute(f"PRAGMA query_only = {environ['REQUEST_METHOD'] in SAFE_METHODS}")
            self._db.execute("BEGIN")
            try:
                response = Response.from_app(self.flask, environ, buffered=True)
                error = tx.refusal.message if tx.refusal else response.status if response.status_code >= 400 else ""
                # A save that the application itself refuses must not use up a failure that the task plans once.
                if not (error and tx.effects) and (failure := veto(tuple(tx.effects))):
                    self._db.rollback()
                    error = failure.message
                    with self.flask.request_context(environ):
                        response = flask_app.error_response(failure.status, error)
                if error:
                    return response, [e.model_copy(update={"ok": False, "error": e.error or error}) for e in tx.effects]
                self._db.commit()
                self._deleted = tx.deleted
                return response, tx.effects
            finally:
                self._db.rollback()

    def query(self, sql: str) -> list[JsonValue]:
        """The first column of a query's rows. Anything but reading is refused."""
        with self._lock, closing(_connect(self._db)) as db:
            db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
            try:
                return [row[0].hex() if isinstance(row[0], bytes) else row[0] for row in db.execute(sql)]
            except sqlite3.Error as error:
                raise HarnessError(f"The check's SQL failed: {error}. It must be one SELECT: {sql}") from None

    def changes(self) -> list[JsonValue]:
        """How the data differs from what it was after setup."""
        found: list[JsonValue] = []
        with self._lock:
            for resource in self.app.resources:
                old, new = (self._table(db, resource.table) for db in (self._start, self._db))
                for id in sorted(old.keys() | new.keys()):
                    if old.get(id) == new.get(id):
                        continue
                    change = "insert" if id not in old else "delete" if id not in new else "update"
                    columns = [name for name in old[id] if old[id][name] != new[id][name]] if change == "update" else []
                    found.append({"table": resource.table, "id": str(id), "change": change, "columns": [*columns]})
        return found

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._db.close()
            self._start.close()

    def _table(self, db: sqlite3.Connection, table: str) -> dict[int, Row]:
        return {row["id"]: row for row in Transaction(self.app, db).rows(f'SELECT * FROM "{table}"')}
