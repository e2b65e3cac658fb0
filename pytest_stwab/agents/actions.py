"""Carries out BrowserGym's actions. The methods' names and parameters are the notation."""

import difflib
import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urljoin

from playwright.sync_api import Error, Locator

from pytest_stwab.agents import shortcuts
from pytest_stwab.agents.conversation import Conversation
from pytest_stwab.agents.notation import ActionError, Call
from pytest_stwab.agents.observation import References
from pytest_stwab.browser.camera import Camera
from pytest_stwab.browser.session import Session

Button = Literal["left", "middle", "right"]
Modifiers = Sequence[Literal["Alt", "Control", "ControlOrMeta", "Meta", "Shift"]]

TIMEOUT = 10_000
"""Milliseconds that an action waits for its element to be ready."""


def perform(actions: "Actions", call: Call) -> None:
    """Raises ActionError with what the agent should be told."""
    if call.name not in NAMES:
        close = difflib.get_close_matches(call.name, NAMES, n=1)
        raise ActionError(f"There is no action {call.name}." + (f" Did you mean {close[0]}?" if close else ""))
    method = getattr(actions, call.name)
    # Taking aim changes nothing in the page, so a click does that while the last picture is still being made.
    if call.name != "click":
        actions._camera.before_step()
    try:
        inspect.signature(method).bind(*call.args, **call.kwargs)
        method(*call.args, **call.kwargs)
    except (Error, TypeError, ValueError, OverflowError) as error:
        raise ActionError(f"{call.name}: {str(error)[:1000]}") from None


def _text(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return str(value)


def _reference(bid: object) -> str:
    return _text(bid).strip().removeprefix("[").removeprefix("ref=").removesuffix("]")


class Actions:
    def __init__(self, session: Session, conversation: Conversation, camera: Camera, *, finish_ends: bool) -> None:
        self._session = session
        self._camera = camera
        self._conversation = conversation
        self._finish_ends = finish_ends

    def _element(self, bid: object) -> Locator:
        ref = _reference(bid)
        if not re.fullmatch(r"[\w-]{1,100}", ref) or not (element := self._session.locate(ref)):
            raise ActionError(f"There is no element {bid!r}. Use a reference from the latest observation.")
        return element

    def _at_once(self, shortcut: Callable[..., bool], bid: object, *values: str) -> bool:
        """An adapter's references are not the outline's, even if they look alike."""
        session = self._session
        return isinstance(session.locate, References) and shortcut(session.page, _reference(bid), *values)

    def click(self, bid: str, button: Button = "left", modifiers: Modifiers = ()) -> None:
        shortcut = partial(shortcuts.click, after_aiming=self._camera.before_step)
        if not (button == "left" and not modifiers and self._at_once(shortcut, bid)):
            self._camera.before_step()
            self._element(bid).click(button=button, modifiers=list(modifiers), timeout=TIMEOUT)

    def dblclick(self, bid: str, button: Button = "left", modifiers: Modifiers = ()) -> None:
        self._element(bid).dblclick(button=button, modifiers=list(modifiers), timeout=TIMEOUT)

    def hover(self, bid: str) -> None:
        self._element(bid).hover(timeout=TIMEOUT)

    def fill(self, bid: str, value: str, enable_autocomplete_menu: bool = False) -> None:
        if enable_autocomplete_menu:
            element = self._element(bid)
            element.clear(timeout=TIMEOUT)
            element.press_sequentially(_text(value), timeout=TIMEOUT)
        elif not self._at_once(shortcuts.fill, bid, _text(value)):
            self._element(bid).fill(_text(value), timeout=TIMEOUT)

    def clear(self, bid: str) -> None:
        self._element(bid).clear(timeout=TIMEOUT)

    def focus(self, bid: str) -> None:
        self._element(bid).focus(timeout=TIMEOUT)

    def check(self, bid: str) -> None:
        self._element(bid).check(timeout=TIMEOUT)

    def uncheck(self, bid: str) -> None:
        self._element(bid).uncheck(timeout=TIMEOUT)

    def select_option(self, bid: str, options: str | list[str]) -> None:
        chosen = [_text(option) for option in options] if isinstance(options, list | tuple) else _text(options)
        if not (isinstance(chosen, str) and self._at_once(shortcuts.select_option, bid, chosen)):
            self._element(bid).select_option(chosen, timeout=TIMEOUT)

    def press(self, bid: str, key_comb: str) -> None:
        self._element(bid).press(_text(key_comb), timeout=TIMEOUT)

    def drag_and_drop(self, from_bid: str, to_bid: str) -> None:
        self._element(from_bid).drag_to(self._element(to_bid), timeout=TIMEOUT)

    def upload_file(self, bid: str, file: str | list[str]) -> None:
        files = self._files(file)
        with self._session.page.expect_file_chooser(timeout=TIMEOUT) as chooser:
            self.click(bid)
        chooser.value.set_files(files)

    def _files(self, file: str | list[str]) -> list[Any]:
        """A page can talk a model into naming any path, so only what the episode downloaded or ./uploads holds."""
        files: list[Any] = []
        for name in file if isinstance(file, list | tuple) else [file]:
            name = Path(_text(name)).name
            download = self._session.downloads.get(name)
            path = download.path() if download else Path("uploads", name)
            if not path.is_file():
                raise ActionError(f"There is no file {name!r} among the downloads or in the folder ./uploads.")
            files.append({"name": name, "mimeType": "", "buffer": path.read_bytes()})
        return files

    def scroll(self, delta_x: float, delta_y: float) -> None:
        self._session.page.mouse.wheel(delta_x, delta_y)
        # The wheel returns before the page has moved.
        self._session.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def scroll_at(self, x: float, y: float, dx: float, dy: float) -> None:
        self.mouse_move(x, y)
        self.scroll(dx, dy)

    def mouse_move(self, x: float, y: float) -> None:
        self._session.page.mouse.move(x, y)

    def mouse_down(self, x: float, y: float, button: Button = "left") -> None:
        self.mouse_move(x, y)
        self._session.page.mouse.down(button=button)

    def mouse_up(self, x: float, y: float, button: Button = "left") -> None:
        self.mouse_move(x, y)
        self._session.page.mouse.up(button=button)

    def mouse_click(self, x: float, y: float, button: Button = "left", clicks: int = 1) -> None:
        self._session.page.mouse.click(x, y, button=button, click_count=min(clicks, 3))

    def mouse_dblclick(self, x: float, y: float, button: Button = "left") -> None:
        self._session.page.mouse.dblclick(x, y, button=button)

    def mouse_drag_and_drop(self, from_x: float, from_y: float, to_x: float, to_y: float) -> None:
        self.mouse_down(from_x, from_y)
        self.mouse_up(to_x, to_y)

    def mouse_upload_file(self, x: float, y: float, file: str | list[str]) -> None:
        files = self._files(file)
        with self._session.page.expect_file_chooser(timeout=TIMEOUT) as chooser:
            self.mouse_click(x, y)
        chooser.value.set_files(files)

    def keyboard_press(self, key: str) -> None:
        self._session.page.keyboard.press(_text(key))

    def keyboard_down(self, key: str) -> None:
        self._session.page.keyboard.down(_text(key))

    def keyboard_up(self, key: str) -> None:
        self._session.page.keyboard.up(_text(key))

    def keyboard_type(self, text: str) -> None:
        self._session.page.keyboard.type(_text(text))

    def keyboard_insert_text(self, text: str) -> None:
        self._session.page.keyboard.insert_text(_text(text))

    def goto(self, url: str) -> None:
        page = self._session.page
        try:
            page.goto(urljoin(page.url, _text(url)), wait_until="commit")
        except Error as error:
            if "Download is starting" not in error.message:
                raise

    def go_back(self) -> None:
        self._session.page.go_back(wait_until="commit")

    def go_forward(self) -> None:
        self._session.page.go_forward(wait_until="commit")

    def new_tab(self) -> None:
        self._session.page = self._session.context.new_page()

    def tab_close(self) -> None:
        self._session.page.close()

    def tab_focus(self, index: int) -> None:
        pages = self._session.context.pages
        if not 0 <= index < len(pages):
            raise ActionError(f"There is no tab {index}. The tabs are numbered from 0 to {len(pages) - 1}.")
        self._session.page = pages[index]
        pages[index].bring_to_front()

    def noop(self, wait_ms: float = 1000) -> None:
        self._session.page.wait_for_timeout(min(max(wait_ms, 0), 30_000))  # The agent asked for this wait.

    def send_msg_to_user(self, text: str) -> None:
        self._conversation.send(_text(text))

    def record(self, effect: str, **fields: Any) -> None:
        self._conversation.record(_text(effect), **fields)

    def answer(self, text: str = "") -> None:
        self._conversation.answer(_text(text))

    def finish(self, text: str = "") -> None:
        if self._finish_ends:
            self.answer(text)

    def report_infeasible(self, reason: str) -> None:
        self.answer(reason)


NAMES = tuple(name for name in vars(Actions) if not name.startswith("_"))
