"""Lets async tests run after an episode.

Between its calls, sync Playwright leaves its loop marked as the running one, and no other loop can start. The mark is
taken away here whenever neither an episode nor a test with Playwright's fixtures runs.
"""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from pytest_stwab.browser.loops import running_loop


class PlaywrightLoop:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Playwright can be started and used inside it, also from an async test."""
        outer = asyncio._get_running_loop()
        with running_loop(self._loop):
            try:
                yield
            finally:
                # With no mark now, a fixture had started Playwright before, and the outer loop is Playwright's.
                self._loop = self._loop or asyncio._get_running_loop() or outer
                if outer is not self._loop:
                    self._hide()

    def _hide(self) -> None:
        if self._loop and asyncio._get_running_loop() is self._loop:
            # For calls that no fixture announces: the first of them resumes the loop, which then marks itself.
            self._loop.call_soon(asyncio._set_running_loop, self._loop)
            # It must do so before the tasks that are waiting: from Python 3.14, they die on a loop that is not marked.
            getattr(self._loop, "_ready", deque()).rotate()
            asyncio._set_running_loop(None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if "playwright" not in getattr(item, "fixturenames", ()):
            self._hide()
        elif self._loop and not self._loop.is_closed():
            asyncio._set_running_loop(self._loop)
