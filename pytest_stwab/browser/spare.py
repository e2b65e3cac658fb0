"""A context with a blank tab, made for the next episode while the present one runs."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from playwright.sync_api import BrowserContext, Error

from pytest_stwab.browser.loops import Beside
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page
from pytest_stwab.net.proxy import Handler, Proxy

_LIMIT = 10_000
"""Milliseconds for which a tab that is not there yet is awaited."""


class Spare:
    """Until it is taken, its proxy refuses everything."""

    def __init__(self, new_context: Callable[[Proxy], BrowserContext]) -> None:
        self._handler: Handler = lambda request: error_page(403, "No episode is running.")
        with contextlib.ExitStack() as unless_made:
            self._proxy = unless_made.enter_context(contextlib.closing(Proxy(self._serve)))
            self.context = new_context(self._proxy)
            unless_made.pop_all()
        self._opening: Beside | None = None

    def begin_tab(self) -> None:
        self._opening = self._opening or Beside(asyncio.get_running_loop(), self._open_tab)

    def _serve(self, request: HttpRequest) -> HttpResponse:
        return self._handler(request)

    def _open_tab(self) -> None:
        with contextlib.suppress(Exception):  # Playwright's death is not an Error, and nobody could catch it from here.
            self.context.new_page()

    def take(self, handler: Handler, storage_state: Any) -> bool:
        """False if its browser has died meanwhile."""
        self.begin_tab()
        try:
            page = self.context.pages[0] if self.context.pages else self.context.wait_for_event("page", timeout=_LIMIT)
            page.evaluate("0")
            if storage_state:
                self.context.set_storage_state(storage_state)
        except Error:
            return False
        self._handler = handler
        return True

    def close(self) -> None:
        with contextlib.closing(self._proxy), contextlib.suppress(Error):
            self.context.close()
