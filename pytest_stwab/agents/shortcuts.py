"""Carries out the commonest actions at once, on an element of the outline that calls for no waiting.

Each returns False, with nothing entered or clicked, where it takes Playwright's own action. The page's half is
browser/shortcuts.js.
"""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from playwright.sync_api import Error, Page

from pytest_stwab.agents.outline import ELEMENT

_CALL = f"([name, number, value]) => window.__stwab?.shortcuts[name](({ELEMENT})(number), value)"


def _call(page: Page, name: str, reference: str, value: str = "") -> Any:
    if in_main_frame := re.fullmatch(r"r(\d{1,9})", reference):
        with contextlib.suppress(Error):  # The page has moved on, or has replaced a function that it needs.
            return page.evaluate(_CALL, [name, int(in_main_frame[1]), value])
    return None


def click(page: Page, reference: str, *, after_aiming: Callable[[], None]) -> bool:
    if not (point := _call(page, "aim", reference)):
        return False
    after_aiming()
    page.mouse.click(*point)
    outcome = None
    with contextlib.suppress(Error):  # The click has left the page, or closed it.
        outcome = page.evaluate("window.__stwab?.shortcuts.afterClick()")
        if outcome == "leaving":
            # The browser holds a call back until the next page has come, which then has all its time to settle.
            page.evaluate("!window.__stwab")
    return outcome != "missed"


def fill(page: Page, reference: str, text: str) -> bool:
    if not text or not _call(page, "selectText", reference):
        return False
    page.keyboard.insert_text(text)
    return True


def select_option(page: Page, reference: str, option: str) -> bool:
    return bool(_call(page, "choose", reference, option))
