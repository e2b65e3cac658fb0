"""One copy of an application's data, in memory, and the requests that are served on it."""

import sqlite3
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from flask import Flask
from pydantic import JsonValue
from werkzeug import Response

from pytest_stwab.episode.events import Effect
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.matching import surely_matches
from pytest_stwab.sites.base import Veto
from pytest_stwab.sites.embedded import flask_app, task_forms
from pytest_stwab.sites.embedded.model import App, Row
from pytest_stwab.sites.embedded.schema import create_script
from pytest_stwab.sites.embedded.snapshots import Baseline, Snapshot
from pytest_stwab.sites.embedded.transaction import ENVIRON_KEY, Transaction
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.form_edit import FormEdit

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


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

    def __init__(self, package: str, setup: Sequence[str] = (), forms: Sequence[FormEdit] = ()) -> None:
        built = _build(package)
        self.app, self.flask = built.app, built.flask
        task_forms.check(self.app, forms)
        self._forms = forms
        self.lock = threading.RLock()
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
        self._baseline = Baseline(self.app, self.snapshot())

    def serve(self, environ: dict[str, Any], veto: Veto = lambda effects: None) -> tuple[Response, list[Effect]]:
        """Serves a request as one transaction, which is kept only if it succeeds and is not vetoed."""
        with self.lock:
            self._require_open()
            try:
                response, tx = self._attempt(environ, {})
                error = _error_of(response, tx)
                # A save that the application itself refuses must not use up a failure that the task plans once.
                if not (error and tx.effects) and (failure := veto(tuple(tx.effects))):
                    self._db.rollback()
                    if failing := _part_that_fails(failure, tx):
                        environ["wsgi.input"].seek(0)
                        response, tx = self._attempt(environ, failing)
                        error = _error_of(response, tx)
                    else:
                        error = failure.message
                        response = self.failure_page(environ, failure, undone=True)
                if error:
                    return response, _failed(tx.effects, error)
                self._db.commit()
                self._deleted = tx.deleted
                return response, tx.effects
            finally:
                self._db.rollback()

    def failure_page(self, environ: dict[str, Any], failure: Failure, *, undone: bool) -> Response:
        with self.flask.request_context(environ):
            return flask_app.error_response(failure.status, failure.message, undone=undone)

    def _attempt(self, environ: dict[str, Any], failing: Mapping[int, list[Effect]]) -> tuple[Response, Transaction]:
        """Leaves its transaction open."""
        tx = environ[ENVIRON_KEY] = Transaction(self.app, self._db, self._deleted)
        tx.forms, tx.failing = self._forms, failing
        self._db.execute(f"PRAGMA query_only = {environ['REQUEST_METHOD'] in SAFE_METHODS}")
        self._db.execute("BEGIN")
        response = Response.from_app(self.flask, environ, buffered=True)
        if not _error_of(response, tx):
            task_forms.follow(tx, environ["PATH_INFO"])
        return response, tx

    def change(self, scripts: Sequence[str]) -> None:
        """Makes someone else's edit."""
        with self.lock:
            self._require_open()
            before = self.snapshot()
            self._db.execute("PRAGMA query_only = false")
            for script in scripts:
                try:
                    self._db.executescript(script)
                    self._db.commit()
                except sqlite3.Error as error:
                    raise HarnessError(f"Its SQL failed: {error}. Correct it: {script}") from None
            self._baseline.overlook(before, self.snapshot())

    def snapshot(self) -> Snapshot:
        with self.lock:
            self._require_open()
            return Snapshot(self._db.serialize())

    def query(self, sql: str) -> list[JsonValue]:
        return self.snapshot().query(sql)

    def changes(self) -> list[JsonValue]:
        """How the data differs from what it was after setup, apart from the edits of others."""
        with self.lock:
            return self._baseline.changes(self.snapshot())

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self._db.close()

    def _require_open(self) -> None:
        if self._closed:
            raise ConnectionRefusedError("The episode is over, and its copy of the application is gone.")


def _error_of(response: Response, tx: Transaction) -> str:
    return tx.refusal.message if tx.refusal else response.status if response.status_code >= 400 else ""


def _failed(effects: Sequence[Effect], error: str) -> list[Effect]:
    return [effect.model_copy(update={"ok": False, "error": effect.error or error}) for effect in effects]


def _part_that_fails(failure: Failure, tx: Transaction) -> dict[int, list[Effect]]:
    """The items of a bulk action that a `partly` failure picks. Empty where the whole request is to fail."""
    failing = {
        index: _failed(effects, failure.message)
        for index, effects in enumerate(tx.items)
        if failure.partly and any(surely_matches(failure.on, effect, "") for effect in effects)
    }
    return failing if len(failing) < len(tx.items) else {}
