"""The page in few tokens, and the elements that its references name.

A reference is `r12`, or `r5r12` for the element 12 in the frame `r5`. It lasts as long as its element.
"""

import contextlib
import itertools
import re
import textwrap
from importlib.resources import files

from playwright.sync_api import Error, Frame, Locator, Page

_SCRIPT = files(__package__).joinpath("outline.js").read_text(encoding="utf-8")
_WRITE = f"prefix => (window[Symbol.for('stwab.outline')] ??= (\n{_SCRIPT})()).write(prefix)"
# The recorder takes a script that does not say `__stwab` for the agent's, and its arguments for entered values.
ELEMENT = "number => /* __stwab */ window[Symbol.for('stwab.outline')]?.elements[number - 1]?.deref()"
_MARK = f"""([number, mark]) => {{
  const element = ({ELEMENT})(number);
  element?.setAttribute('data-stwab-ref', mark);
  return element?.isConnected && element.ownerDocument === document;
}}"""
_FRAME = re.compile(r"(?m)( *)\x02(\d+)\x02")
REFERENCE = re.compile(r"(?:r\d{1,9})+")
_marks = itertools.count()


def outline(page: Page) -> str:
    return _read(page.main_frame, "")


def _read(frame: Frame, prefix: str) -> str:
    def inner(place: re.Match[str]) -> str:
        with contextlib.suppress(Error):  # It went away.
            if child := _child(frame, int(place[2])):
                return textwrap.indent(_read(child, f"{prefix}r{place[2]}"), place[1])
        return ""

    return _FRAME.sub(inner, frame.evaluate(_WRITE, prefix))


def _child(frame: Frame, number: int) -> Frame | None:
    handle = frame.evaluate_handle(ELEMENT, number)
    element = handle.as_element()
    child = element.content_frame() if element else None
    handle.dispose()
    # A frame that has not begun to load has no document to answer from.
    return child if child and child.url else None


def locate(page: Page, reference: str) -> Locator | None:
    """None if the element is gone."""
    *holders, number = map(int, reference.split("r")[1:])
    # A mark that is new each time is on no copy that the page has made of the element.
    frame, mark = page.main_frame, str(next(_marks))
    for holder in holders:
        if not (child := _child(frame, holder)):
            return None
        frame = child
    return frame.locator(f"[data-stwab-ref='{mark}']").first if frame.evaluate(_MARK, [number, mark]) else None
