"""Lets other work share a thread with sync Playwright: an agent's `asyncio.run`, or a second call."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from greenlet import greenlet


@contextmanager
def running_loop(loop: asyncio.AbstractEventLoop | None) -> Iterator[None]:
    """Between its calls, sync Playwright leaves its suspended loop marked as the running one. This swaps the mark."""
    previous = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(previous)


class Beside:
    """Runs `work` as Playwright runs a listener: it starts, and goes on, while other calls wait for their answers."""

    def __init__(self, loop: asyncio.AbstractEventLoop, work: Callable[[], None]) -> None:
        self._loop = loop
        self._work = work
        self._dispatcher: greenlet | None = None
        self._ended = False
        self._waiter: greenlet | None = None
        loop.call_soon(self._start)

    def _start(self) -> None:
        self._dispatcher = greenlet.getcurrent()
        greenlet(self._run).switch()

    def _run(self) -> None:
        try:
            self._work()
        finally:
            self._ended = True
            if self._waiter:
                self._loop.call_soon(self._wake)

    def _wake(self) -> None:
        if self._waiter:
            self._waiter.switch()

    def wait(self, seconds: float) -> None:
        """Lets Playwright run until the work has ended. Some call must have let it start."""
        if self._ended or not self._dispatcher:
            return
        self._waiter, timer = greenlet.getcurrent(), self._loop.call_later(seconds, self._wake)
        try:
            self._dispatcher.switch()
        finally:
            self._waiter = None
            timer.cancel()
