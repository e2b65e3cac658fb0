"""`async def run(env)`: the agent attaches over CDP from a thread of its own, since ours belongs to Playwright."""

import asyncio
import atexit
import contextlib
import ctypes
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from pytest_stwab.agents.drivers import Driver, Ending, OutOfSteps, give_answer
from pytest_stwab.agents.env import Env, Stage

GRACE = 3.0
"""Seconds that a cancelled agent gets to clean up."""
_idle_loops: list[asyncio.AbstractEventLoop] = []
"""A loop that ended clean serves the next episode, since a model's client is bound to the loop that first used it."""


@atexit.register
def _close_idle_loops() -> None:
    while _idle_loops:
        _idle_loops.pop().close()


class AsyncDriver(Driver):
    attaches = True

    def __init__(self, run: Callable[[Env], Awaitable[object]]) -> None:
        self._run = run
        self._result: Future[object] = Future()
        self._thread: threading.Thread | None = None
        self._helpers: list[threading.Thread] = []

    def _drive(self, stage: Stage) -> Ending:
        self._loop = _idle_loops.pop() if _idle_loops else asyncio.new_event_loop()
        self._pool = ThreadPoolExecutor(initializer=lambda: self._helpers.append(threading.current_thread()))
        self._loop.set_default_executor(self._pool)
        thread = threading.Thread(target=self._work, args=(Env(stage),), name="stwab-agent", daemon=True)
        thread.start()
        self._thread = thread
        stage.session.serve(self._result.done)
        try:
            give_answer(stage, self._result.result())
        except OutOfSteps:
            return "step_limit"
        return "finished"

    def _work(self, env: Env) -> None:
        async def main() -> None:
            self._result.set_result(await self._run(env))

        loop = self._loop
        asyncio.set_event_loop(loop)
        with contextlib.suppress(BaseException):
            try:
                loop.run_until_complete(main())
            except BaseException as error:
                self._result.set_exception(error)
            if left := self._cancel_tasks():
                loop.run_until_complete(asyncio.wait(left, timeout=GRACE))

    def _cancel_tasks(self) -> set[asyncio.Task[Any]]:
        tasks = asyncio.all_tasks(self._loop)
        for task in tasks:
            task.cancel()
        return tasks

    def close(self, stage: Stage) -> None:
        if self._thread is None:
            return
        unfinished = not self._result.done()
        if unfinished:
            self._soon(self._cancel_tasks)
        end = time.monotonic() + GRACE
        # Its clean-up may need the browser, which waits for us whenever a tab or a dialog opens.
        while self._thread.is_alive() and time.monotonic() < end:
            stage.session.pump()
            self._thread.join(0.02)
        stuck = self._thread.is_alive()
        self._pool.shutdown(wait=False, cancel_futures=True)
        if not (unfinished or stuck or asyncio.all_tasks(self._loop)):
            _idle_loops.append(self._loop)
        else:
            for task in asyncio.all_tasks(self._loop):
                # Collecting a task runs its code once more, in whichever thread that happens. So it is never collected.
                ctypes.pythonapi.Py_IncRef(ctypes.py_object(task))
            if stuck:
                self._soon(self._loop.stop)
            else:
                self._loop.close()
        if alive := [thread for thread in (self._thread, *self._helpers) if thread.is_alive()]:
            threading.Thread(target=_hound, args=(alive,), name="stwab-reaper", daemon=True).start()

    def _soon(self, function: Callable[[], object]) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(function)


def _hound(threads: list[threading.Thread]) -> None:
    """A thread cannot be killed, but it can be made to raise until it lets go. A busy one would slow later episodes."""
    while threads:
        for thread in threads:
            thread.join(0.1)
            if thread.is_alive() and thread.ident:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit))
        threads = [thread for thread in threads if thread.is_alive()]
