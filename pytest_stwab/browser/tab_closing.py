"""Makes sure that a tab closes.

Chromium forgets a request to close a tab if a navigation commits at that moment, and `Page.close` then waits for ever
(crbug.com/536385539). An agent that clicks and closes its tab would lose its episode to the time limit.
"""

import asyncio
import contextlib
from typing import Any

from playwright.sync_api import Page

from pytest_stwab.browser.loops import Beside

_PATIENCE = 1000
"""Milliseconds after which Chromium is asked again."""


def close_surely(page: Page) -> None:
    """Changes this tab's `close` alone, for the agent and the harness alike."""
    close = page.close

    def ask_again() -> None:
        # The tab's end raises. So does Playwright's death, which is not an Error.
        with contextlib.suppress(Exception):
            while not page.is_closed():
                page.wait_for_timeout(_PATIENCE)
                session = page.context.new_cdp_session(page)
                target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
                session.send("Target.closeTarget", {"targetId": target})

    def insisting(**options: Any) -> None:
        # With `run_before_unload` the page may refuse, and nobody waits.
        if not options.get("run_before_unload") and (loop := asyncio._get_running_loop()):
            Beside(loop, ask_again)
        close(**options)

    page.close = insisting  # type: ignore[method-assign]
