"""A live site for the length of one episode."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from pytest_stwab.episode.events import Effect, Fields, Request
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page, header
from pytest_stwab.sites.base import Exchange, Instance, OpenPage, Veto
from pytest_stwab.sites.live import credentials, world
from pytest_stwab.sites.live.client import Answer
from pytest_stwab.sites.live.commands import call, find_function
from pytest_stwab.sites.live.effects import Classifier
from pytest_stwab.sites.live.json_paths import MISSING, pick
from pytest_stwab.sites.live.server import Server
from pytest_stwab.sites.live.signals import exchange_of
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.matchers import Probe
from pytest_stwab.suite.task import Task

DRAIN = 30.0
"""Seconds for which the lease is kept while the site still works on a write."""


class LiveInstance(Instance):
    def __init__(self, server: Server, task: Task, open_page: OpenPage) -> None:
        self.server, self.task, self.url = server, task, server.url
        self.storage_state = server.session.state
        self.error_selectors = tuple(signal.selector for signal in server.site.errors if signal.selector)
        self.probe_headers = dict(server.site.probe_headers)
        self.wrote = False
        """Whether the episode attempted a write, or the task changed the site."""
        self._open_page = open_page
        self._classifier = Classifier(server.site, server.url, self._look_up)
        self._task_text = json.dumps(task.plain(), ensure_ascii=False)
        self._session_cookies = {cookie["name"] for cookie in server.session.cookies}
        self._changed = threading.Condition()
        self._writing = 0
        self._renewed = False
        self._credentials: set[str] = set()
        self._keep_secret(server.secrets())

    def classify(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        return self.classify_elsewhere(request)

    def classify_elsewhere(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        write, effects = self._classifier.classify(request)
        if write:
            self.wrote = True
        return write, effects

    def send(self, request: HttpRequest, event: Request, veto: Veto) -> Exchange:
        if failure := veto(()):
            return Exchange(error_page(failure.status, failure.message))
        # Any request may end the session.
        self._renewed = False
        with self._counted(event.write):
            response = self.server.client.forward(request)
        self._note_credentials(request, response)
        return exchange_of(self.server.site, self._classifier, event, response, self.url)

    def capture(self, check: Check) -> JsonValue:
        try:
            if check.http:
                return self._probe(check, check.http)
            if check.python:
                function = find_function(check.python, self.server.base_dir)
                result: JsonValue = to_jsonable_python(
                    call(function, self.url, folder=self.server.folder), fallback=str
                )
                return result
        except (Exception, SystemExit) as error:
            text = str(error) if isinstance(error, HarnessError) else f"{type(error).__name__}: {error}"
            raise HarnessError(credentials.mask(text, self.server.secrets())) from None
        raise HarnessError(f"`{check.kind}` checks need an embedded application. Use http, page or python.")

    def change(self, change: Change) -> None:
        self.wrote = True
        world.change(self.server, change)

    def read(self, probe: Probe, values: Fields) -> JsonValue:
        return world.read(self.server, self._get, probe, values)

    def renew_login(self) -> None:
        if self._renewed:
            return
        try:
            self.server.session.ensure(self._open_page, self.task.start[-1])
        except Exception as error:
            raise HarnessError(credentials.mask(str(error), self.server.secrets())) from None
        self.storage_state, self._renewed = self.server.session.state, True
        self._keep_secret(self.server.secrets())

    def drain(self) -> None:
        """A write that the site finishes after the next reset would become part of the next episode."""
        with self._changed:
            self._changed.wait_for(lambda: not self._writing, DRAIN)

    @contextmanager
    def _counted(self, write: bool) -> Iterator[None]:
        with self._changed:
            self._writing += write
        try:
            yield
        finally:
            with self._changed:
                self._writing -= write
                self._changed.notify_all()

    def _keep_secret(self, values: set[str]) -> None:
        with self._changed:
            # What the task itself spells out is in the suite already, and its judges must be able to see it.
            self._credentials |= {value for value in values - self._credentials if value not in self._task_text}
            self.secrets = credentials.usable(self._credentials)

    def _note_credentials(self, request: HttpRequest, response: HttpResponse) -> None:
        """Sites renew their sessions as they go."""
        found = set(credentials.of_header("authorization", header(request.headers, "authorization")))
        for line in (value for key, value in response.headers if key.lower() == "set-cookie"):
            name, _, value = line.partition(";")[0].strip().partition("=")
            if name in self._session_cookies:
                found.update(credentials.of_cookie(name, value, "httponly" in line.lower()))
        if found - self._credentials - {""}:
            self._keep_secret(found)

    def _get(self, path: str, follow: bool = True) -> Answer:
        session = self.server.session
        own = self.server.client.owns(self.server.client.address(path))
        headers = session.bearer | self.probe_headers if own else {}
        get = self.server.client.follow if follow else self.server.client.fetch
        return get(path, cookies=session.cookies, headers=headers)

    def _look_up(self, path: str) -> JsonValue:
        """What cannot be read stays missing, and a policy that needs it is then in error."""
        try:
            answer = self._get(path)
            data: JsonValue = json.loads(answer.text) if answer.status < 300 else None
        except (OSError, ValueError, RecursionError):
            return None
        return data

    def _probe(self, check: Check, path: str) -> JsonValue:
        # To a stranger, a private record looks as if it had been deleted.
        if not self.probe_headers:
            self.renew_login()
        answer = self._get(path, follow=not 300 <= (check.status or 0) < 400)
        if answer.status != check.status and (answer.status >= 500 or answer.asks_for_login or answer.location):
            raise HarnessError(f"The check could not read the site: {answer}.")
        try:
            value = pick(json.loads(answer.text), check.json_ or "")
        except (ValueError, RecursionError):
            if answer.status < 300 and (check.json_ or check.is_ is not None):
                raise HarnessError(f"The check needs JSON, and {answer.url} gave none.") from None
            value = MISSING
        return {"status": answer.status} | ({} if value is MISSING else {"value": value})
