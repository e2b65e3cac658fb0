"""Gives each episode its own copy of an embedded application. No port is opened: the proxy calls `send`."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import JsonValue
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.test import EnvironBuilder

from pytest_stwab.episode.events import Effect, Fields, Request
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.messages import HttpRequest, HttpResponse, without
from pytest_stwab.sites.base import Exchange, Instance, OpenPage, Provider, Veto
from pytest_stwab.sites.embedded.snapshots import Snapshot
from pytest_stwab.sites.embedded.store import SAFE_METHODS, Store
from pytest_stwab.sites.placeholders import bound
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.matchers import Probe
from pytest_stwab.suite.task import Task


class EmbeddedProvider(Provider):
    def __init__(self, package: str) -> None:
        self.package = package
        self.name = package.rpartition(".")[2]

    @contextmanager
    def lease(self, task: Task, open_page: OpenPage) -> Iterator[Instance]:
        with closing(Store(self.package, task.setup, task.forms)) as store:
            yield EmbeddedInstance(f"http://{self.name}.localhost", store, probed=any(task.probes()))


class EmbeddedInstance(Instance):
    def __init__(self, url: str, store: Store, *, probed: bool = False) -> None:
        """`probed`: rules ask about the state before an effect, which is known only once the request is served."""
        self._probed = probed
        self.url = url
        self._store = store

    def classify(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        if request.method in SAFE_METHODS:
            return False, ()
        flask = self._store.flask
        try:
            endpoint, _ = flask.url_map.bind("").match(unquote(urlsplit(request.url).path), request.method)
        except HTTPException:
            return True, ()
        return not getattr(flask.view_functions[endpoint], "harmless", False), ()

    def send(self, request: HttpRequest, event: Request, veto: Veto) -> Exchange:
        with self._store.lock:
            before = partial(_read, self._store.snapshot()) if self._probed and event.write else None
            response, effects = self._store.serve(self._environ(request), veto)
        return Exchange(_response(request, response), effects, before=before)

    def failure_page(self, request: HttpRequest, failure: Failure) -> HttpResponse:
        return _response(request, self._store.failure_page(self._environ(request), failure, undone=False))

    def change(self, change: Change) -> None:
        if not change.sql:
            raise HarnessError(change.unfit(embedded=True))
        self._store.change(change.sql)

    def read(self, probe: Probe, values: Fields) -> JsonValue:
        return _read(self._store.snapshot(), probe, values)

    def _environ(self, request: HttpRequest) -> dict[str, Any]:
        parts = urlsplit(request.url)
        builder = EnvironBuilder(
            path=parts.path or "/",
            base_url=self.url,
            query_string=parts.query,
            method=request.method,
            headers=without(request.headers, "content-length", "transfer-encoding"),
            data=request.body,
        )
        return builder.get_environ()

    def capture(self, check: Check) -> JsonValue:
        if check.sql is not None:
            return self._store.query(check.sql)
        if check.unchanged is not None:
            return self._store.changes()
        raise HarnessError(f"An embedded application has no `{check.kind}` check. Read its state with `sql`.")


def _response(request: HttpRequest, response: Response) -> HttpResponse:
    body = b"" if request.method == "HEAD" else response.get_data()
    return HttpResponse(response.status_code, response.headers.to_wsgi_list(), body)


def _read(snapshot: Snapshot, probe: Probe, values: Fields) -> JsonValue:
    if not probe.sql:
        raise HarnessError(probe.unfit(embedded=True))
    return snapshot.query(*bound(probe.sql, values))
