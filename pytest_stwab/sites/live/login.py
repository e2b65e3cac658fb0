"""Logs in to one instance, and notices when that login no longer holds."""

import json
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Page, Request
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from pytest_stwab.browser.steps import play
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.sites.base import OpenPage
from pytest_stwab.sites.live import credentials
from pytest_stwab.sites.live.client import Answer, Client, Cookies
from pytest_stwab.sites.live.commands import call, find_function
from pytest_stwab.suite.site import Login

PATIENCE = 15.0
"""Seconds for a login to take effect after its last step."""

_PASSWORD_FIELD = re.compile(r"""<input\b[^<>]{0,500}?\btype=["']?password""", re.I)
_WAY_OUT = re.compile(r"(?:log|sign)[ _-]?(?:out|off)", re.I)

Look = tuple[int, str, bool, bool]
"""What differs between a page for a user and the same page for a stranger."""


class SiteLogin:
    """The login of one process to one instance."""

    def __init__(self, login: Login | None, client: Client, base_dir: Path, folder: Path | None) -> None:
        self.state: dict[str, Any] | None = None
        self.bearer: dict[str, str] = {}
        """The Authorization header that the site's own scripts send, for logins that need no cookie."""
        self._login, self._client, self._base_dir, self._folder = login, client, base_dir, folder
        self._probe: tuple[str, Look] | None = None

    @property
    def cookies(self) -> Cookies:
        return list(self.state.get("cookies", ())) if self.state else []

    def secrets(self) -> list[str]:
        bearer = credentials.of_header("authorization", self.bearer.get("Authorization", ""))
        return [*credentials.of_state(self.state or {}), *bearer]

    def ensure(self, open_page: OpenPage, start: str) -> bool:
        """Logs in unless the last login still holds. Says whether it had to."""
        login = self._login
        if login is None:
            return False
        if login.steps or login.python:
            if self.state is not None and self._holds(login):
                return False
            self._log_in(login, open_page, start)
            return True
        before = self.state
        if login.storage_state:
            # Read every time, so that a reset or a job outside can renew the file.
            self.state = read_state(self._base_dir / login.storage_state)
        self._confirm_given(login, start)
        return self.state != before

    def _holds(self, login: Login) -> bool:
        if login.check:
            return self._get(login.check).status < 300
        return self._probe is not None and _look(self._get(self._probe[0])) == self._probe[1]

    def _get(self, path: str) -> Answer:
        own = self._client.owns(self._client.address(path))
        return self._client.fetch(path, cookies=self.cookies, headers=self.bearer if own else {})

    def _confirm_given(self, login: Login, start: str) -> None:
        """Headers and stored states cannot be renewed here, but an agent must not be blamed for a stale one."""
        answer = self._get(login.check or start)
        # A token in local storage reaches the site only through the page's scripts.
        by_script = any(origin.get("localStorage") for origin in (self.state or {}).get("origins", ()))
        refused = answer.status >= 300 if login.check else answer.asks_for_login and not by_script
        if refused:
            remedy = f"Save {login.storage_state} again." if login.storage_state else "Check the login's headers."
            raise HarnessError(f"The site does not accept the login: {answer}. {remedy}")

    def _log_in(self, login: Login, open_page: OpenPage, start: str) -> None:
        self.state, self.bearer, self._probe = None, {}, None
        with open_page(None, self._client.serve) as page:
            self._client.user_agent = page.evaluate("navigator.userAgent")
            page.on("request", self._note_bearer)
            if login.python:
                call(find_function(login.python, self._base_dir), page, self._client.url, folder=self._folder)
            elif login.steps:
                self._play(login, page)
            self._wait_for_login(login, page)
            landing = page.url
        if login.check:
            return
        if self._client.owns(self._client.address(start)) and (answer := self._get(start)).asks_for_login:
            self.state = None
            raise HarnessError(
                f"The login did not succeed: afterwards {answer}. Check the credentials and the steps. If that answer "
                "is as it should be, give the login a `check`."
            )
        self._probe = self._find_probe(landing, self._client.address(start))

    def _play(self, login: Login, page: Page) -> None:
        assert login.steps
        if not login.steps[0].goto:
            page.goto(f"{self._client.url}/")
        for number, step in enumerate(login.steps, 1):
            try:
                play(page, step, f"{self._client.url}/")
            except Exception as error:
                cause = str(error).partition("\nCall log")[0].strip()
                raise HarnessError(f"Step {number} of the login ({step.kind}) failed: {cause}") from None

    def _wait_for_login(self, login: Login, page: Page) -> None:
        """The last step has only sent the form. The answer may take redirects and scripts."""

        def logged_in() -> bool:
            if not login.check and not self._left_the_form(login, page):
                return False
            self.state = dict(page.context.storage_state(indexed_db=True))
            return not login.check or self._holds(login)

        if _eventually(page, logged_in):
            if self._client.owns(page.url):
                # The page's scripts may still be storing the token.
                with suppress(PlaywrightTimeout):
                    page.wait_for_load_state("load" if login.check else "networkidle", timeout=3000)
                self.state = dict(page.context.storage_state(indexed_db=True))
            return
        self.state = None
        sign = f"{login.check} still refuses it" if login.check else "the login form is still there"
        shown = " ".join(page.locator("body").inner_text(timeout=5000).split())
        raise HarnessError(
            f"The login did not succeed: {sign}. Check the credentials and the steps. "
            f"The page at {urlsplit(page.url).path} says: {shown}"
        )

    def _left_the_form(self, login: Login, page: Page) -> bool:
        if login.steps and login.steps[-1].see:
            return True
        on_site = page.url == "about:blank" or self._client.owns(page.url)
        return on_site and not page.locator("input[type=password]:visible").count()

    def _note_bearer(self, request: Request) -> None:
        if self._client.owns(request.url) and (value := request.headers.get("authorization")):
            self.bearer = {"Authorization": value}

    def _find_probe(self, *urls: str) -> tuple[str, Look] | None:
        """A page that tells a live session from a dead one. With none, every episode logs in anew."""
        stale = [{**cookie, "value": "0" * len(cookie["value"])} for cookie in self.cookies]
        for url in dict.fromkeys(filter(self._client.owns, urls)):
            mine = _look(self._get(url))
            if mine[0] < 400 and all(_look(self._client.fetch(url, cookies=other)) != mine for other in ([], stale)):
                return url, mine
        return None


def _look(answer: Answer) -> Look:
    text = answer.text
    return (
        answer.status,
        urlsplit(answer.location).path,
        bool(_PASSWORD_FIELD.search(text)),
        bool(_WAY_OUT.search(text)),
    )


def _eventually(page: Page, condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            return False
        page.wait_for_timeout(100)
    return True


def read_state(path: Path) -> dict[str, Any]:
    remedy = "Save one with `playwright codegen --save-storage=FILE URL`."
    try:
        state = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the login's storage state, {path}: {error.strerror}. {remedy}") from None
    except ValueError:
        state = None
    if not _is_state(state):
        raise InputError(f"{path} is not a Playwright storage state. {remedy}")
    return dict(state)


def _is_state(state: Any) -> bool:
    if not isinstance(state, Mapping) or not {"cookies", "origins"} & state.keys():
        return False
    cookies, origins = state.get("cookies", []), state.get("origins", [])
    return (
        isinstance(cookies, list)
        and isinstance(origins, list)
        and all(isinstance(cookie, dict) and {"name", "value"} <= cookie.keys() for cookie in cookies)
        and all(isinstance(origin, dict) for origin in origins)
    )
