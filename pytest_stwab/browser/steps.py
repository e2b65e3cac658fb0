"""Plays steps on a Playwright page, for logins and reference scripts."""

import mimetypes
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self
from urllib.parse import urljoin

from playwright.sync_api import Dialog, Error, FilePayload, Locator, Page, Request
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from rapidfuzz import fuzz, process

from pytest_stwab.browser import targets
from pytest_stwab.suite.steps import TALK, Step

TIMEOUT = 15.0
"""Seconds for a target to appear, and again for it to become usable."""

_EXACT_ONLY = 0.5
"""Seconds in which only the exact name counts, so that a look-alike does not beat a control that is on its way."""

_SETTLE = 5.0
"""Seconds to wait for the requests that a step set off. A long poll never ends."""

_LOOK_AGAIN_MS = 100

_QUIET = "limit => window.__stwab?.settle(600, limit) ?? new Promise(done => setTimeout(done))"
"""In an episode the recorder knows of short timers, such as a search box's. Elsewhere, new requests are announced after
one turn of the page's task queue."""


class StepError(Exception):
    """A step could not be played. The message never holds an entered value, which may be a password."""


class Unreachable(StepError):
    """The address of a `goto` did not answer."""


def describe(step: Step) -> str:
    value = getattr(step, step.kind)
    text = value if isinstance(value, str) else ", ".join(value)
    return f"{step.kind}: {text}" + (f" (within: {step.within})" if step.within else "")


def play(page: Page, step: Step, base_url: str, timeout: float = TIMEOUT) -> None:
    """Plays one step in the newest tab of the page's context. Raises StepError."""
    with Player(page, base_url, timeout) as player:
        player.play(step)


class Player:
    """Plays steps one after another, and answers the native dialogs that they open."""

    def __init__(self, page: Page, base_url: str, timeout: float = TIMEOUT) -> None:
        self._first = page
        self._context = page.context
        self._base_url = base_url
        self._timeout = timeout
        self._step: Step | None = None
        self._pending: set[Request] = set()

    def __enter__(self) -> Self:
        self._listen(self._context.on)
        return self

    def __exit__(self, *_: object) -> None:
        self._listen(self._context.remove_listener)

    @property
    def page(self) -> Page:
        """The newest tab that is still open."""
        return next((page for page in reversed(self._context.pages) if not page.is_closed()), self._first)

    def play(self, step: Step) -> None:
        self._step = step
        try:
            self._act(step)
            self._settle()
        except StepError as error:
            raise type(error)(f"{describe(step)}: {error}") from None
        except Error as error:
            # The rest of Playwright's message is a call log, which repeats entered values.
            raise StepError(f"{describe(step)}: {error.message.splitlines()[0]}{_obstacle(error)}") from None

    def _listen(self, change: Callable[..., None]) -> None:
        change("dialog", self._answer)
        change("request", self._began)
        change("requestfinished", self._ended)
        change("requestfailed", self._ended)

    def _answer(self, dialog: Dialog) -> None:
        step = self._step
        with suppress(Error):  # Another listener answered first.
            if step and step.dialog == "dismiss":
                dialog.dismiss()
            else:
                dialog.accept(step.prompt if step and step.prompt is not None else dialog.default_value)

    def _began(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr", "script"):
            self._pending.add(request)

    def _ended(self, request: Request) -> None:
        self._pending.discard(request)

    def _act(self, step: Step) -> None:
        ms = self._timeout * 1000
        if step.goto:
            self._goto(urljoin(self._base_url, step.goto))
        elif step.click:
            self._click(self._find("click", step.click, step.within))
        elif step.press:
            self._press(step.press)
        elif step.see:
            self._find("see", step.see, step.within)
        elif step.kind in TALK:
            raise StepError("Only a script has a user to talk to.")
        for target, value in (step.fill or {}).items():
            self._find("fill", target, step.within).fill(value, timeout=ms)
        for target, value in (step.select or {}).items():
            self._select(self._find("select", target, step.within), value)
        for target in step.check or step.uncheck or ():
            self._find("check", target, step.within).set_checked(step.kind == "check", timeout=ms)
        for target, text in (step.upload or {}).items():
            self._upload(self._find("upload", target, step.within), step.name or "upload.txt", text)

    def _goto(self, url: str, again: bool = True) -> None:
        try:
            self.page.goto(url, timeout=self._timeout * 2000)
        except Error as error:
            if again and "interrupted by another navigation" in error.message:
                self._settle()
                self._goto(url, again=False)
            elif "net::ERR_" in error.message:
                # Chromium's error page comes after the error, and would interrupt the next navigation.
                with suppress(Error):
                    self.page.wait_for_url(re.compile("^chrome-error:"), timeout=_SETTLE * 1000)
                raise Unreachable(error.message.splitlines()[0]) from None
            elif "Download is starting" not in error.message:
                raise

    def _click(self, control: Locator) -> None:
        page, tabs = self.page, len(self._context.pages)
        opens_tab = control.evaluate_all("all => all.some(e => e.closest('a[target=_blank]:not([download])'))")
        try:
            control.click(timeout=self._timeout * 1000)
        except Error:
            if not page.is_closed():  # A popup's Close button takes the page with it.
                raise
        if opens_tab and len(self._context.pages) == tabs:
            with suppress(PlaywrightTimeout):
                self._context.wait_for_event("page", timeout=_SETTLE * 1000)

    def _press(self, key: str) -> None:
        # Unlike the keyboard's, an element's `press` waits for the navigation that it starts.
        for frame in reversed(self.page.frames):
            focused = frame.locator(":focus:not(iframe)")
            if frame.url and focused.count():
                focused.last.press(key, timeout=self._timeout * 1000)
                return
        self.page.keyboard.press(key)

    def _select(self, control: Locator, label: str) -> None:
        labels = control.evaluate("e => e.options ? [...e.options].map(option => option.label) : null")
        if labels is None:
            self._click(control)
            self._click(self._find("click", label, None))
            return
        try:
            control.select_option(label=label, timeout=self._timeout * 1000)
        except PlaywrightTimeout:
            if label in labels:
                raise
            raise StepError(f"It has no such option. It has: {', '.join(labels[:20])}.") from None

    def _upload(self, control: Locator, name: str, text: str) -> None:
        file = FilePayload(name=name, mimeType=mimetypes.guess_type(name)[0] or "text/plain", buffer=text.encode())
        if control.evaluate("e => e.type === 'file'"):
            control.set_input_files(file, timeout=self._timeout * 1000)
            return
        with self.page.expect_file_chooser(timeout=self._timeout * 1000) as chooser:
            self._click(control)
        chooser.value.set_files(file)

    def _find(self, purpose: targets.Purpose, target: str, within: str | None) -> Locator:
        start = time.monotonic()
        while True:
            page, waited = self.page, time.monotonic() - start
            try:
                if found := targets.find(page, purpose, target, within, loosely=waited > _EXACT_ONLY):
                    return found
                if waited <= max(self._timeout, _EXACT_ONLY):
                    self._await_change(page, purpose, target)
            except Error as error:
                moved = any(word in error.message for word in ("navigat", "detached", "destroyed", "closed"))
                if not moved or self.page.is_closed():
                    raise
            if waited > max(self._timeout, _EXACT_ONLY):
                raise StepError(self._not_found(purpose, target, within))

    def _await_change(self, page: Page, purpose: targets.Purpose, target: str) -> None:
        """Waits for the name to appear, but not for long: it may come in another frame or tab."""
        likeliest = targets.likeliest(page.main_frame, purpose, target)
        with suppress(PlaywrightTimeout):
            likeliest.wait_for(state="detached" if likeliest.count() else "attached", timeout=_LOOK_AGAIN_MS)

    def _not_found(self, purpose: targets.Purpose, target: str, within: str | None) -> str:
        page = self.page
        if within and targets.find(page, purpose, target, None, loosely=True):
            return f'"{target}" is on {page.url}, but in no row, dialog, form or section that holds "{within}".'
        if purpose == "see":
            return f"That text is not on {page.url}."
        nearest = process.extract(target, targets.names_on(page), scorer=fuzz.WRatio, processor=str.lower, limit=6)
        names = ", ".join(f'"{name}"' for name, _, _ in nearest)
        return f'Nothing to {purpose} is called "{target}" on {page.url}. The nearest names are: {names or "none"}.'

    def _settle(self) -> None:
        """Waits for what the step set off, so that the next one neither cuts it short nor acts on the old view."""
        deadline = time.monotonic() + _SETTLE
        while time.monotonic() < deadline:
            with suppress(Error):  # The page moved on or closed, which the next round sees.
                self.page.wait_for_load_state("domcontentloaded", timeout=_SETTLE * 1000)
                self.page.evaluate(_QUIET, _SETTLE * 1000)
            if not self._pending:
                return
            with suppress(PlaywrightTimeout):
                self._context.wait_for_event("requestfinished", timeout=_LOOK_AGAIN_MS)
        self._pending.clear()


def _obstacle(error: Error) -> str:
    signs = ("intercepts pointer events", "is not enabled", "is not editable", "is not visible", "is not stable")
    return next((f" An element {sign}." for sign in signs if sign in error.message), "")
