"""Takes the pictures for the replay. Each shows the page as a step left it."""

import asyncio
import base64
import contextlib
import time
from dataclasses import dataclass
from typing import Any, Literal

from playwright.sync_api import CDPSession, Error, Page

from pytest_stwab.browser.loops import Beside
from pytest_stwab.browser.session import Session

Screenshots = Literal["steps", "last", "off"]
_QUALITY = 60
MAX_PICTURES = 300
_LIMIT = 10.0
"""Seconds that a picture may take."""
# Not setTimeout, which the recorder would count as the page's own work. `__stwab` says that it is not the agent's.
_NEXT_FRAME = """new Promise((done) => { // __stwab
  requestAnimationFrame(() => done());
  AbortSignal.timeout(100).onabort = () => done();
})"""


@dataclass
class _Exposure:
    page: Page
    at: float
    setup: bool
    state: Literal["open", "taken", "failed"] = "open"
    work: Beside | None = None


class Camera:
    def __init__(self, session: Session, mode: Screenshots) -> None:
        self._session = session
        self._mode = mode
        self._loop = asyncio.get_running_loop()
        self._frame: tuple[bytes, float] | None = None
        self._exposure: _Exposure | None = None
        self._channels: dict[Page, CDPSession] = {}

    def after_step(self) -> None:
        """Returns once the page has drawn its frame. The browser makes the picture while the agent reads and thinks."""
        self.before_step()
        session = self._session
        if self._mode != "steps" or len(session.journal.files) >= MAX_PICTURES or not self._can_shoot():
            return
        exposure = self._exposure = _Exposure(session.page, session.journal.now(), session.journal.setup, "failed")
        with contextlib.suppress(Error):
            if exposure.page not in self._channels:
                self._channels[exposure.page] = session.context.new_cdp_session(exposure.page)
            exposure.state = "open"
            exposure.work = Beside(self._loop, lambda: self._expose(exposure))
            exposure.page.evaluate(_NEXT_FRAME)

    def _expose(self, exposure: _Exposure) -> None:
        """`page.screenshot` asks the page several things first, and would queue behind the agent's snapshot."""
        try:
            shot = self._channels[exposure.page].send("Page.captureScreenshot", {"format": "jpeg", "quality": _QUALITY})
        except Exception:  # Playwright's death is not an Error, and nobody could catch it from here.
            exposure.state = "failed"
            return
        if exposure is self._exposure:
            self._session.journal.add_picture(base64.b64decode(shot["data"]), exposure.at, setup=exposure.setup)
        exposure.state = "taken"

    def before_step(self) -> None:
        """Waits for the last step's picture, so that nothing of the next step can get into it."""
        if not (exposure := self._exposure):
            return
        try:
            if exposure.work:
                exposure.work.wait(_LIMIT)
        finally:
            self._exposure = None
        if exposure.state == "failed":
            self._shoot(exposure.at)

    def at_end(self) -> None:
        self.before_step()
        if self._channels:
            # The quicker way, for an agent whose steps were pictured so.
            self.after_step()
        if self._exposure:
            self.before_step()
        elif self._mode != "off":
            self._shoot()

    def _can_shoot(self) -> bool:
        return bool(self._session.context.pages) and not self._session.recorder.dialog_open

    def _shoot(self, at: float | None = None) -> None:
        self._frame = None
        if self._can_shoot():
            with contextlib.suppress(Error):
                # Hiding the caret would edit the page's controls.
                page = self._session.page
                jpeg = page.screenshot(type="jpeg", quality=_QUALITY, caret="initial", timeout=_LIMIT * 1000)
                self._session.journal.add_picture(jpeg, at)

    def film(self) -> None:
        """For an agent that does not pause between steps: follows the tabs' frames, so that `keep_frame` has one."""
        if self._mode == "steps":
            self._session.context.on("page", self._follow)
            for page in self._session.context.pages:
                self._follow(page)

    def _follow(self, page: Page) -> None:
        with contextlib.suppress(Error):
            page.screencast.start(on_frame=self._on_frame, quality=_QUALITY, size=page.viewport_size)

    def _on_frame(self, frame: Any) -> None:
        # When it was drawn, since the agent may have moved on by the time it arrives.
        age = max(time.time() - frame["timestamp"] / 1000, 0)
        self._frame = frame["data"], self._session.journal.now() - age

    def keep_frame(self) -> None:
        """Called from any thread when the agent moves."""
        frame, self._frame = self._frame, None
        if frame and len(self._session.journal.files) < MAX_PICTURES:
            self._session.journal.add_picture(*frame)
