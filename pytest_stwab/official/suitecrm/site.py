"""SuiteCRM as a live site."""

import json
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from pytest_stwab.episode.events import Effect, Request
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.net.bodies import as_text, decoded
from pytest_stwab.net.messages import HttpRequest, header
from pytest_stwab.official.suitecrm import forms, mutations
from pytest_stwab.official.suitecrm.api_login import ApiLogin
from pytest_stwab.official.suitecrm.database import MISSING, VARIABLE, Database, driver
from pytest_stwab.official.suitecrm.givens import SEEDS
from pytest_stwab.official.suitecrm.modules import Store
from pytest_stwab.official.taskfile import official_of, row
from pytest_stwab.sites.base import Exchange, Instance, OpenPage, Provider, SiteSettings, Veto
from pytest_stwab.sites.live import LiveInstance, LiveProvider, Server
from pytest_stwab.sites.live.addresses import addresses, public
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.site import ErrorSignal, Site
from pytest_stwab.suite.task import Task

SITE = Site(app="suitecrm", name="suitecrm")

ERRORS = (
    # A save that fails validation shows as a warning. The legacy `.error` is left out: on every page it says that
    # no mail server is set up.
    ErrorSignal(selector="scrm-message-ui .alert-danger, scrm-message-ui .alert-warning, .validation-message"),
    ErrorSignal(json_="errors"),
    ErrorSignal(json_="access", is_="no"),
    ErrorSignal(body="You do not have access to this area"),
)

_NOT_RESET = f"SuiteCRM is not reset, so each episode sees what earlier ones left behind. {VARIABLE} resets it."
_CONTACTS = "SELECT id FROM contacts WHERE deleted = 0"
_ACTIVATE_USERS = "UPDATE users SET status = 'Active', deleted = 0, is_group = 0 WHERE deleted IS NULL"
"""The demo data leaves these wrong or empty, which hides its users wherever one is chosen."""


def provider(site: Site, settings: SiteSettings) -> Provider:
    return SuiteCrmProvider(_described(site), settings, Path.cwd())


def preflight(site: Site, settings: SiteSettings, scoring: str = "corrected") -> list[str]:
    """Called once, before any browser. Changes nothing. Returns warnings, and raises InputError."""
    paired = _paired(_described(site), settings, scoring)
    try:
        for database in paired.values():
            database.check()
    except HarnessError as error:
        raise InputError(str(error)) from None
    return [] if paired else [_NOT_RESET]


def _described(site: Site) -> Site:
    from_environment = os.environ.get("WA_SUITECRM") or os.environ.get("SUITECRM")
    url = site.url or ((from_environment,) if from_environment else ())
    return site.model_copy(update={"url": url, "errors": (*site.errors, *ERRORS)})


def _paired(site: Site, settings: SiteSettings, scoring: str | None) -> dict[str, Database]:
    """Each address's database. Empty if none was given. Raises InputError."""
    urls = [public(url) for url in addresses(site, settings)]
    if not (given := [Database.at(url) for url in os.environ.get(VARIABLE, "").split()]):
        if scoring != "published":
            raise InputError(MISSING)
        return {}
    driver()
    if not len(urls) == len(given) == len({(one.host, one.port, one.name) for one in given}):
        raise InputError(
            f"Each of SuiteCRM's {len(urls)} address(es) needs a database of its own, and {VARIABLE} names "
            f"{len(given)}. List them in the order of the addresses, with spaces between."
        )
    return dict(zip(urls, given, strict=True))


class SuiteCrmProvider(LiveProvider):
    _databases: dict[str, Database]

    def lease(self, task: Task, open_page: OpenPage) -> AbstractContextManager[Instance]:  # type: ignore[override]
        try:
            self._databases = _paired(self.site, self.settings, task.scoring)
        except InputError as error:
            raise HarnessError(str(error)) from None
        return super().lease(task, open_page)

    def reset(self, server: Server, task: Task, open_page: OpenPage) -> None:
        if database := self._databases.get(server.url):
            seed = row(SEEDS, official_of(task).task_id, task.goal) if task.official else None
            database.reset([_ACTIVATE_USERS, *(seed or ())])

    def instance(self, server: Server, task: Task, open_page: OpenPage) -> LiveInstance:
        session, database = ApiLogin(server.client), self._databases.get(server.url)
        # With another installation's database, no task would ever be complete. Each load of the demo data has new ids.
        if database and {row["id"] for row in database.rows(_CONTACTS)} != set(session.search("contacts", {})):
            raise HarnessError(f"It does not list the contacts of the database {database}. Correct {VARIABLE}.")
        server.session.state = {"cookies": list(session.cookies.values()), "origins": []}
        return SuiteCrmInstance(server, task, open_page, session, database)


class SuiteCrmInstance(LiveInstance):
    def __init__(
        self, server: Server, task: Task, open_page: OpenPage, session: ApiLogin, database: Database | None
    ) -> None:
        super().__init__(server, task, open_page)
        self._database = database
        self._store = Store(database.rows if database else None, session.search)

    def classify(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        return classify(request, self._store)

    def send(self, request: HttpRequest, event: Request, veto: Veto) -> Exchange:
        if not _is_graphql(event) and (export := forms.export_of(event)):
            return _with_export(super().send(request, event, lambda effects: veto([export])), export)
        exchange = super().send(request, event, veto)
        if event.write and _is_graphql(event) and not exchange.error:
            with suppress(ValueError):
                exchange.error = mutations.failure(json.loads(decoded(exchange.response)))
        return exchange

    def capture(self, check: Check) -> JsonValue:
        if not (check.sql and self._database):
            return super().capture(check)
        # A save that the agent sent with its last move may still be under way.
        self.drain()
        column = [next(iter(row.values())) for row in self._database.rows(check.sql)]
        values: JsonValue = to_jsonable_python(column, fallback=str)
        return values


def classify(request: Request, store: Store) -> tuple[bool, Sequence[Effect]]:
    # Without a query, a GET of the endpoint is only a page.
    if _is_graphql(request) and (request.method not in ("GET", "HEAD", "OPTIONS") or "query" in request.fields):
        return mutations.classify(request, store)
    return forms.classify(request, store)


def _is_graphql(request: Request) -> bool:
    return unquote(urlsplit(request.url).path).rstrip("/").endswith("/api/graphql")


def _with_export(exchange: Exchange, export: Effect) -> Exchange:
    response = exchange.response
    if response.status >= 400:
        exchange.error = exchange.error or f"HTTP {response.status}"
    elif "filename" not in header(response.headers, "content-disposition"):
        exchange.error = exchange.error or "The export gave no file."
    elif ".csv" in header(response.headers, "content-disposition"):
        text = as_text(decoded(response), header(response.headers, "content-type"))
        export = export.model_copy(update={"fields": forms.exported(text)})
    exchange.effects = [export.model_copy(update={"ok": not exchange.error, "error": exchange.error})]
    return exchange
