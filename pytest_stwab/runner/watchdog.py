"""Stops an agent that has run out of time, whatever it is doing."""

import asyncio
import contextlib
import faulthandler
import os
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType, TracebackType
from typing import IO, Any, Self

import greenlet

from pytest_stwab.episode.episode import Status

GRACE = 5.0
"""Seconds that an interrupted agent gets to let go, before its process is ended."""
STACK_FILE = "stuck.txt"


class Interrupted(BaseException):
    """Not an Exception, so that an agent's `except Exception` lets it through."""


class Watchdog:
    """Interrupts the code inside it after `seconds`, or on `stop`, and swallows the interruption.

    Code that catches even that, or sits in a C call, can only be stopped with its process. That is done where `kill`
    is given, which it is under a controller that will replace the process.

    `excused` gives the seconds so far that do not count, a wait in progress included. It is called from a thread.
    """

    def __init__(
        self,
        seconds: float,
        kill: Callable[[Status], None] | None = None,
        folder: Path | None = None,
        excused: Callable[[], float] = lambda: 0.0,
    ) -> None:
        self._excused = excused
        self._stack: IO[str] | None = None
        self._lock = threading.Lock()
        self._seconds = seconds
        self._kill = kill
        self._folder = folder
        self.reason: Status | None = None
        self._armed = False
        self._wake = threading.Event()
        self._left = threading.Event()
        self._cleanup = contextlib.ExitStack()

    def stop(self, reason: Status) -> None:
        """Safe from any thread."""
        if not self._left.is_set():
            self.reason = self.reason or reason
            self._wake.set()

    def __enter__(self) -> Self:
        self._owner = greenlet.getcurrent()
        self._can_signal = threading.current_thread() is threading.main_thread() and hasattr(signal, "pthread_kill")
        if self._can_signal:
            previous = signal.signal(signal.SIGUSR2, self._on_signal)
            # A signal still on its way must not meet the default action, which ends the process.
            self._cleanup.callback(signal.signal, signal.SIGUSR2, previous or signal.SIG_IGN)
        if self._kill and self._folder:
            with contextlib.suppress(OSError):
                self._stack = self._cleanup.enter_context((self._folder / STACK_FILE).open("w"))
                self._cleanup.callback(faulthandler.cancel_dump_traceback_later)
                self._set_last_resort(self._seconds)
        self._armed = True
        threading.Thread(target=self._watch, name="stwab-watchdog", daemon=True).start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> bool:
        self._armed = False
        with self._lock:
            self._left.set()
        self._wake.set()
        self._cleanup.close()
        return kind is Interrupted and self.reason is not None

    def _set_last_resort(self, seconds: float) -> None:
        """The only timer that fires while C code holds the interpreter's lock."""
        with self._lock:
            if self._stack and not self._left.is_set():
                faulthandler.dump_traceback_later(seconds + 2 * GRACE, exit=True, file=self._stack)

    def _watch(self) -> None:
        deadline, left = time.monotonic() + self._seconds, self._seconds
        while not self._wake.wait(max(left, 0.05)):
            left = deadline + self._excused() - time.monotonic()
            if left > 0:
                self._set_last_resort(left)
            else:
                self.stop("timeout")
        tries = 0
        while self.reason and not self._left.is_set():
            if self._can_signal:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR2)
            tries += 1
            if not self._left.wait(GRACE / 10) and tries >= 10 and self._kill:
                self._kill(self.reason)
                os._exit(1)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if not self._armed or not self.reason or (frame and frame.f_code is Watchdog.__exit__.__code__):
            return
        if greenlet.getcurrent() is self._owner:
            raise Interrupted
        # Raising here would break Playwright's dispatcher. Its loop can hand the exception over between two tasks.
        with contextlib.suppress(RuntimeError):
            asyncio.get_running_loop().call_soon_threadsafe(self._throw)

    def _throw(self, *_: Any) -> None:
        if self._armed:
            self._owner.throw(Interrupted())
