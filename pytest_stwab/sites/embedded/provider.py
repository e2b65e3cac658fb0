"""Gives each episode its own copy of an embedded application. No port is opened: the proxy calls `send`."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from urllib.parse import unquote, urlsplit

from pydantic import JsonValue
from werkzeug.exceptions import HTTPException
from werkzeug.test import EnvironBuilder

from pytest_stwab.episode.events import Effect, Request
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.messages import HttpRequest, HttpResponse, without
from pytest_stwab.sites.base import Exchange, Instance, OpenPage, Provider, Veto
from pytest_stwab.sites.embedded.store import SAFE_METHODS, Store
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.task import Task


class EmbeddedProvider(Provider):
    def __init__(self, package: str) -> None:
        self.package = package
        self.name = package.rpartition(".")[2]

    @contextmanager
    def lease(self, task: Task, open_page: OpenPage) -> Iterator[Instance]:
        with closing(Store(self.package, task.setup)) as store:
            yield EmbeddedInstance(f"http://{self.name}.localhost", store)


class EmbeddedInstance(Instance):
    def __init__(self, url: str, store: Store) -> None:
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
        parts = urlsplit(request.url)
        builder = EnvironBuilder(
            path=parts.path or "/",
            base_url=self.url,
            query_string=parts.query,
            method=request.method,
            headers=without(request.headers, "content-length", "transfer-encoding"),
            data=request.body,
        )
        response, effects = self._store.serve(builder.get_environ(), veto)
        body = b"" if request.method == "HEAD" else response.get_data()
        return Exchange(HttpResponse(response.status_code, response.headers.to_wsgi_list(), body), effects)

    def capture(self, check: Check) -> JsonValue:
        if check.sql is not None:
            return self._store.query(check.sql)
        if check.unchanged is not None:
            return self._store.changes()
        raise HarnessError(f"An embedded application has no `{check.kind}` check. Read its state with `sql`.")
