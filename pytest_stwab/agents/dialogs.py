"""Leaves a native confirm or prompt for a step-by-step agent to answer.

An open dialog freezes its page, which can then be neither read nor pictured. So it is shown on a stand-in page in a
context of its own, where every kind of observation and action works as usual, and nothing is recorded.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from importlib.resources import files

from playwright.sync_api import Dialog, Error

from pytest_stwab.agents.env import Stage
from pytest_stwab.agents.stepping import take_step
from pytest_stwab.browser.camera import Camera
from pytest_stwab.browser.loops import Beside
from pytest_stwab.browser.session import BrowserGone

_PAGE = files(__package__).joinpath("dialog.html").read_text(encoding="utf-8")
_LEAVING = ("goto", "go_back", "go_forward", "new_tab", "tab_close", "tab_focus")
_IS_OPEN = "A dialog is open. Answer it first, with its OK or Cancel."
_CHOICE = "() => window.choice()"
_POLL_MS = 10
_WINDING_UP = 15.0
"""Seconds for the last step to end once its dialog is closed."""


def accept(dialog: Dialog) -> None:
    with contextlib.suppress(Error):
        dialog.accept(dialog.default_value)


class Dialogs:
    """The step that opens a dialog cannot end until that is answered, so it waits beside the steps that answer it."""

    def __init__(self, stage: Stage) -> None:
        assert stage.stand_in
        self._stage = stage
        session = stage.stand_in
        camera = Camera(session, "off")
        # These two ask the page behind the dialog, which would never answer.
        self._stand_in = replace(
            stage, session=session, camera=camera, before_action=lambda _: {}, looked=lambda key, value: None
        )
        self._loop = asyncio.get_running_loop()
        self._open: list[Dialog] = []
        self._step: Future[str] | None = None
        self._interrupted = False
        stage.session.context.on("dialog", self._on_dialog)
        session.context.route("**/*", lambda route: route.fulfill(body=_PAGE, content_type="text/html"))

    @property
    def stage(self) -> Stage:
        """Where the agent takes its next step."""
        return self._stand_in if self._open else self._stage

    def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type not in ("confirm", "prompt"):
            accept(dialog)
        elif self._step:
            self._open.append(dialog)
            self._interrupted = True
        else:
            # The agent is reading the page, which the dialog would block. Nobody has said yes.
            with contextlib.suppress(Error):
                dialog.dismiss()

    def step(self, action: object) -> str:
        """Takes a step on `stage`, and returns its error."""
        if not self._open:
            self._interrupted = False
            self._step = self._beside(lambda: take_step(self._stage, action, interrupted=lambda: self._interrupted))
            return self._wait()
        page = self._stand_in.session.page
        refused = dict.fromkeys(_LEAVING, _IS_OPEN)
        error = take_step(self._stand_in, action, refused=refused, interrupted=lambda: bool(page.evaluate(_CHOICE)))
        if self._stage.conversation.answered or not (choice := page.evaluate(_CHOICE)):
            return error
        self._close(choice["text"] if choice["accepted"] else None)
        return " ".join(filter(None, [error, self._wait()]))

    def _beside(self, work: Callable[[], str]) -> Future[str]:
        result: Future[str] = Future()

        def run() -> None:
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)

        Beside(self._loop, run)
        return result

    def _wait(self) -> str:
        """Until the waiting step has ended, or a dialog is open."""
        assert self._step
        page = self._stand_in.session.page
        while not self._open and not self._step.done():
            page.wait_for_timeout(_POLL_MS)
        if not self._open:
            step, self._step = self._step, None
            return step.result()
        dialog = self._open[0]
        url = dialog.page.url if dialog.page else ""
        page.goto(url.partition("#")[0] if url.startswith("http") else "http://dialog.invalid/")
        page.evaluate(
            "asked => window.show(asked)", [dialog.message, dialog.default_value if dialog.type == "prompt" else None]
        )
        self._stage.conversation.session = self._stand_in.session
        return ""

    def _close(self, accept_with: str | None) -> None:
        dialog = self._open.pop(0)
        self._stage.conversation.session = self._stage.session
        with contextlib.suppress(Error):
            if accept_with is None:
                dialog.dismiss()
            else:
                dialog.accept(accept_with)

    def finish(self) -> None:
        """A dialog that the agent left open got no yes."""
        step, self._step = self._step, None
        while self._open:
            self._close(None)
        end = time.monotonic() + _WINDING_UP
        with contextlib.suppress(Error, BrowserGone):
            while step and not step.done() and time.monotonic() < end:
                self._stand_in.session.page.wait_for_timeout(_POLL_MS)
