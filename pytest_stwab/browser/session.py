"""An episode's browser: its tabs, and waiting until they are quiet."""

import asyncio
import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from playwright.sync_api import BrowserContext, Dialog, Download, Error, Frame, Locator, Page

from pytest_stwab.browser.activity import Activity
from pytest_stwab.browser.loops import running_loop
from pytest_stwab.browser.recorder import LONGEST_TIMER, Recorder
from pytest_stwab.browser.tab_closing import close_surely
from pytest_stwab.episode.journal import Journal

T = TypeVar("T")

SETTLE_LIMIT = 10.0
"""Seconds after which a page that is still busy is taken as it is."""
_STEP_TIMER = 0.6
"""Seconds. Covers a search box's debounce without making every step wait for a toast to fade."""
_DOWNLOAD = 5.0
"""Seconds for which a download that was asked for is awaited."""
_SETTLE = "([horizon, limit]) => window.__stwab?.settle(horizon, limit)"


class BrowserGone(Exception):
    """The browser crashed, or the agent closed it."""


def present(element: Locator) -> Locator | None:
    """Asking first spares an action on a wrong reference its whole timeout."""
    return element if element.count() else None


def _frames(page: Page) -> Iterator[Frame]:
    """Lists the inner frames only once the caller is done with the main one, whose loading may add some."""
    yield page.main_frame
    yield from (frame for frame in page.frames if frame.parent_frame)


class Session:
    """Belongs to the thread that runs Playwright. Only `call` may be used from others."""

    def __init__(
        self, context: BrowserContext, cdp_url: str | None, journal: Journal, recorder: Recorder, activity: Activity
    ) -> None:
        self.context = context
        self.contexts = [context]
        """With those that the agent has opened for itself."""
        self.cdp_url = cdp_url
        self.journal = journal
        self.recorder = recorder
        self.activity = activity
        self.gone = False
        self.downloads: dict[str, Download] = {}
        """By name, in the order of their arrival."""
        self.locate: Callable[[str], Locator | None] = lambda ref: present(self.page.get_by_ref(ref))
        """Finds the element that an action names, if it is there. An adapter with references of its own replaces it."""
        self._loop = asyncio._get_running_loop()
        self._active: Page | None = None
        self._start = context.pages[-1] if context.pages else None
        self._thread = threading.get_ident()
        self._serving = False
        self._calls: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._calls_lock = threading.Lock()
        self._opened = 0
        self._last_download = -math.inf
        self._unnamed: dict[Frame, bool] = {}
        context.on("page", self._on_page)
        for page in context.pages:
            self._watch(page)
        context.on("close", lambda _: setattr(self, "gone", True))
        self._agent_done: Callable[[], bool] = lambda: True
        self._dialogs: list[Dialog] = []
        if cdp_url:
            # With no listener, Playwright would dismiss a dialog before the attached agent could answer it.
            context.on("dialog", self._hold_dialog)
            context.on("dialogclosed", self._forget_dialog)

    @contextlib.contextmanager
    def following_contexts(self, install: Callable[[BrowserContext], None]) -> Iterator[None]:
        """Gives the recorder to each context that the agent opens, until the evidence is closed."""

        def follow(context: BrowserContext) -> None:
            if not self.journal.sealed:
                self.contexts.append(context)
                context.on("page", close_surely)
                with contextlib.suppress(Error):
                    install(context)

        browser = self.context.browser
        assert browser
        browser.on("context", follow)
        try:
            yield
        finally:
            browser.remove_listener("context", follow)

    def _hold_dialog(self, dialog: Dialog) -> None:
        """Runs beside whatever call the dialog blocks, and frees that call once no agent is left to answer."""
        self._dialogs.append(dialog)
        with contextlib.suppress(Error):
            while dialog.page and dialog in self._dialogs and not self._agent_done():
                dialog.page.wait_for_timeout(50)
            if dialog in self._dialogs:
                dialog.dismiss()
        self._forget_dialog(dialog)

    def _forget_dialog(self, dialog: Dialog) -> None:
        self._dialogs = [other for other in self._dialogs if other is not dialog]

    def _watch(self, page: Page) -> None:
        close_surely(page)
        page.on("download", self._on_download)
        page.on("crash", lambda _: setattr(self, "gone", True))

    def _on_page(self, page: Page) -> None:
        self._opened += 1
        self._watch(page)
        if page.url:
            self._activate(page)
        else:
            page.once("framenavigated", lambda _: self._activate(page))

    def _activate(self, page: Page) -> None:
        self._active = page
        if self.journal.setup:
            self._start = page

    def _on_download(self, download: Download) -> None:
        name, self._last_download = download.suggested_filename, self.journal.now()
        self.downloads[name] = download
        with contextlib.suppress(Error):
            if download.failure() and self.downloads.get(name) is download:
                del self.downloads[name]

    @property
    def page(self) -> Page:
        """The active tab: the newest, unless another was chosen. There always is one."""
        if self.cdp_url:
            # An attached agent does not say which tab it is in, and may open blank ones that it never uses.
            worked_in = (page for page in reversed(self.recorder.worked_in) if not page.is_closed())
            self._active = next(worked_in, self._active if self.journal.setup else self._start)
        if self._active is None or self._active.is_closed():
            try:
                pages = [page for page in self.context.pages if page.url]
                self._active = pages[-1] if pages else self.context.new_page()
            except Error as error:
                raise BrowserGone(str(error)) from error
        return self._active

    @page.setter
    def page(self, page: Page) -> None:
        self._active = page

    def final_url(self) -> str | None:
        tabs = list(self.recorder.worked_in)
        if self.cdp_url and tabs and all(page.is_closed() for page in tabs):
            return tabs[-1].url  # It closed its tabs to tidy up.
        return self.page.url if self.context.pages else None

    def settle(self, *, fully: bool = False) -> None:
        """Waits until the pages have finished reacting and all their events are in the journal.

        `fully` waits for longer timers too, where the order of events or the final state depends on it.
        """
        horizon = LONGEST_TIMER if fully else _STEP_TIMER
        end = time.monotonic() + SETTLE_LIMIT
        while (left := end - time.monotonic()) > 0:
            documents = self.activity.documents
            quiet = self._settle_frames(horizon, left)
            if self.recorder.popups > self._opened:
                with contextlib.suppress(Error):
                    self.context.wait_for_event("page", timeout=2000)
                self.recorder.popups, quiet = self._opened, False
            self.activity.await_expected(2)
            if self.activity.busy("document"):
                self.activity.await_idle("document", left)
            elif quiet and documents == self.activity.documents:
                break
        self._await_download(end)
        self.recorder.popups = self._opened = 0
        self._close_empty_tabs()
        self.recorder.drained()

    def _await_download(self, end: float) -> None:
        due, self.activity.download_due = self.activity.download_due, None
        end = min(end, time.monotonic() + _DOWNLOAD)
        while due is not None and self._last_download < due and time.monotonic() < end and not self.gone:
            time.sleep(0.01)
            self.pump()

    def _close_empty_tabs(self) -> None:
        """A tab that was opened for a download never gets a document, and whatever reads it waits for ever."""
        for page in self.context.pages:
            if not page.url and (self.downloads or not self.cdp_url):
                with contextlib.suppress(Error):
                    page.close()

    def _readable_frames(self) -> Iterator[Frame]:
        for page in [page for context in self.contexts for page in context.pages if page.url]:
            for frame in _frames(page):
                # `evaluate` blocks while a dialog is open, and an attached agent may leave one open to ask the user.
                if not (self.cdp_url and self._dialog_is_open()) and self._has_document(frame):
                    yield frame

    def _settle_frames(self, horizon: float, limit: float) -> bool:
        quiet = True
        for frame in self._readable_frames():
            try:
                if frame.evaluate(_SETTLE, [horizon * 1000, limit * 1000]) == "cannot wait":
                    frame.wait_for_load_state(timeout=max(limit * 1000, 1))
                    quiet = False
            except Error as error:
                quiet = quiet and "context was destroyed" not in error.message
        return quiet

    def _has_document(self, frame: Frame) -> bool:
        """A frame without an address is a lazy one, in which `evaluate` would wait for ever, or one that loaded in
        another process before Playwright had attached to that.
        """
        if frame.url:
            return True
        if frame not in self._unnamed:
            self._unnamed[frame] = False
            with contextlib.suppress(Error):
                if frame.frame_element().get_attribute("loading") != "lazy":
                    frame.wait_for_function("true", timeout=1000)
                    self._unnamed[frame] = True
        return self._unnamed[frame]

    def _dialog_is_open(self) -> bool:
        self.pump()
        return bool(self._dialogs) and not self._agent_done()

    def pump(self) -> None:
        """Lets Playwright deliver the events that it holds. It does so only during a call."""
        with contextlib.suppress(Error):
            self.context.cookies("http://stwab.invalid")

    def serve(self, done: Callable[[], bool]) -> None:
        """While an agent works in another thread or process: records its events and runs its `call`s."""
        self._serving, self._agent_done = True, done
        try:
            while not done():
                try:
                    function, result = self._calls.get(timeout=0.05)
                except queue.Empty:
                    self.pump()
                    continue
                try:
                    result.set_result(function())
                except Exception as error:
                    result.set_exception(error)
                finally:
                    result.cancel()
        finally:
            with self._calls_lock:
                self._serving, self._agent_done = False, lambda: True
            while not self._calls.empty():
                self._calls.get()[1].cancel()

    def call(self, function: Callable[[], T], otherwise: Callable[[], T]) -> T:
        """Runs `function` on Playwright's thread, or `otherwise` here if the agent keeps that thread busy."""
        if threading.get_ident() == self._thread:
            with running_loop(self._loop):
                return function()
        result: Future[T] = Future()
        with self._calls_lock:
            queued = self._serving
            if queued:
                self._calls.put((function, result))
        while queued:
            if wait([result], timeout=0.25).done or result.done():
                return result.result()
            # A dialog that opened in the middle of the call blocks it until the agent, which waits here, answers.
            queued = not self._dialogs
        return otherwise()
