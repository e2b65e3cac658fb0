"""Finds the control that a step names, as a person would: by what it is called, in the front-most place."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from importlib.resources import files
from typing import Any, Literal

from playwright.sync_api import Frame, Locator, Page

Purpose = Literal["click", "fill", "select", "check", "upload", "see"]

_TOGGLES = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
_ROLES: dict[Purpose, tuple[Any, ...]] = {
    "click": ("button", "link", "menuitem", "tab", "option", "treeitem", "combobox", "textbox", *_TOGGLES),
    "fill": ("textbox", "searchbox", "combobox", "spinbutton"),
    "select": ("combobox", "listbox"),
    "check": _TOGGLES,
    "upload": ("button",),
}
_FIT: dict[Purpose, str] = {
    "click": "input, textarea, select, [onclick], [tabindex]:not([tabindex='-1'])",
    "fill": "input:not([type=checkbox], [type=radio], [type=submit], [type=button]), textarea, [contenteditable]",
    "select": "select",
    "check": "input[type=checkbox], input[type=radio]",
    "upload": "input[type=file]",
}
_DECORATION = r"[\s*:.+…›»▾▼]*"
_CHOOSE = files(__package__).joinpath("choose_target.js").read_text(encoding="utf-8")


def find(page: Page, purpose: Purpose, target: str, within: str | None, *, loosely: bool) -> Locator | None:
    """Looks once, in every frame. A better kind of match in any frame beats a worse one in the main frame."""
    # A frame that has not begun to load has no document to answer from.
    frames = [frame for frame in page.frames if frame.url]
    level: tuple[Locator, ...]
    for level in zip(*(_candidates(frame, purpose, target, loosely) for frame in frames), strict=True):
        for candidates in level:
            if purpose != "upload":  # Styled upload fields hide the real one.
                candidates = candidates.filter(visible=True)
            wishes = {"within": within, "acting": purpose != "see", "clicking": purpose == "click"}
            index: int = candidates.evaluate_all(_CHOOSE, wishes)
            if index >= 0:
                return candidates.nth(index)
    return None


def likeliest(frame: Frame, purpose: Purpose, target: str) -> Locator:
    """What to wait for between looks."""
    return next(_candidates(frame, purpose, target, loosely=False)).filter(visible=True).first


def names_on(page: Page) -> list[str]:
    """What the page's controls are called, for a message."""
    snapshot = page.locator("body").aria_snapshot(timeout=2000)
    roles = "|".join({role for roles in _ROLES.values() for role in roles})
    return list(dict.fromkeys(re.findall(rf'(?m)^\s*- \'?(?:{roles}) "((?:[^"\\]|\\.)+)"', snapshot)))


def _candidates(frame: Frame, purpose: Purpose, target: str, loosely: bool) -> Iterator[Locator]:
    if target.startswith(("css=", "xpath=")):
        yield frame.locator(target)
    elif purpose == "see":
        yield frame.get_by_text(target)
        yield frame.get_by_label(target).or_(frame.get_by_alt_text(target)).or_(frame.get_by_title(target))
    else:
        yield _named(frame, purpose, target, exact=True)
        # By number, since Playwright's selector parser trips over an escaped quote or slash.
        words = r"\s+".join(re.sub(r"[!-/:-@\[-`{-~]", lambda m: f"\\x{ord(m[0]):02x}", w) for w in target.split())
        yield _named(frame, purpose, re.compile(f"^{_DECORATION}{words}{_DECORATION}$", re.IGNORECASE), exact=False)
        if loosely:
            yield _named(frame, purpose, target, exact=False)
            yield frame.locator(_FIT[purpose]).and_(frame.locator(f"[name={json.dumps(target, ensure_ascii=False)}]"))
            if purpose in ("click", "check"):
                yield frame.get_by_text(target, exact=True)


def _named(frame: Frame, purpose: Purpose, name: str | re.Pattern[str], *, exact: bool) -> Locator:
    found = reduce(Locator.or_, (frame.get_by_role(role, name=name, exact=exact) for role in _ROLES[purpose]))
    # Password, date and file fields have no role.
    labelled = frame.get_by_label(name, exact=exact).or_(frame.get_by_placeholder(name, exact=exact))
    found = found.or_(labelled.and_(frame.locator(_FIT[purpose])))
    if purpose == "click":
        summaries = frame.locator("summary, summary *")
        found = found.or_(
            summaries.and_(frame.get_by_text(name, exact=exact).or_(frame.get_by_label(name, exact=exact)))
        )
    return found.and_(frame.locator(_FIT["fill"])) if purpose == "fill" else found
