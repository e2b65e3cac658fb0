"""Waits until a page is drawn, and reads it for the official HTML checks."""

import contextlib
import re
import time
from collections.abc import Iterable, Iterator

from playwright.sync_api import Error, Page
from playwright.sync_api import TimeoutError as Timeout

from pytest_stwab.browser.session import Session
from pytest_stwab.errors import HarnessError
from pytest_stwab.official.published.text import with_site
from pytest_stwab.official.taskfile import Target

_RENDER_LIMIT = 10_000
"""Milliseconds. A page that polls never falls quiet, and is then taken as it is."""
_DRAWING_LIMIT = 60_000
_STILL_DRAWING = ".admin__form-loading-mask:visible"
"""Magento sends this in place of a form, and its scripts may work for seconds without a request before they draw it."""
_POLL = 250
_ROLE = "gitlab_get_project_memeber_role"
_ROLE_HELPER = re.compile(rf"func:{_ROLE}\(__page__,\s*(['\"])([^'\"]*)\1\s*\)")
_MEMBER_ROLE = """(name) => {
  const accounts = document.querySelectorAll("td[data-label='Account'] span.gl-avatar-labeled-sublabel");
  const row = [...accounts].findIndex((account) => account.outerText === `@${name}`);
  return document.querySelectorAll("td.col-max-role span")[row]?.outerText ?? "";
}"""
_START_LIMIT = 240
"""Seconds. The first start after an installation fills SuiteCRM's caches."""
_READY = """() => {
  if (!document.querySelector("app-root")) return true;
  const frame = document.querySelector("scrm-classic-view-ui iframe")?.contentDocument;
  if (frame) return frame.URL !== "about:blank" && frame.readyState === "complete";
  return !!document.querySelector("scrm-table-body tbody tr, scrm-table-body .lead, scrm-record, scrm-create-record");
}"""
UNCOVER = """() => {
  const bar = document.querySelector("scrm-navbar-ui nav");
  const added = document.querySelector("body > :is(div, canvas, table, form, section, svg):has(~ app-root)");
  if (bar && added) document.body.style.paddingTop = `${bar.getBoundingClientRect().height}px`;
}"""
"""Set-up scripts put things at the very top, where the fixed navigation bar hides the answer in some of them."""


def wait_for_suitecrm(page: Page) -> None:
    """On a busy machine the start outlasts the runner's own wait.

    A set-up script would then find no rows to mark, and the application's first moves would count as the agent's.
    """
    try:
        page.wait_for_function(_READY, polling=100, timeout=_START_LIMIT * 1000)
    except Timeout:
        raise HarnessError(f"SuiteCRM showed no list, record or dashboard at {page.url} in {_START_LIMIT} s.") from None


def wait_until_rendered(page: Page) -> None:
    with contextlib.suppress(Timeout):
        page.wait_for_load_state("networkidle", timeout=_RENDER_LIMIT)


def read_targets(session: Session, targets: Iterable[Target], site_url: str) -> dict[str, str]:
    """What each check's locator gives, by `Target.key`. Raises HarnessError."""
    by_url: dict[str, list[Target]] = {}
    for target in targets:
        by_url.setdefault(target.url, []).append(target)
    readings: dict[str, str] = {}
    for url, group in by_url.items():
        last = contextlib.nullcontext((session.page, False))
        with last if url == "last" else _tab(session, with_site(url, site_url)) as (page, found):
            deadline = time.monotonic() + _RENDER_LIMIT / 1000 if found else 0
            readings |= {target.key: _read(page, target, deadline) for target in group}
    return readings


@contextlib.contextmanager
def _tab(session: Session, url: str) -> Iterator[tuple[Page, bool]]:
    """The page once it has been drawn, and whether the site found it."""
    active, was_setup = session.page, session.journal.setup
    session.journal.setup = True
    page = session.context.new_page()
    try:
        try:
            response = page.goto(url)
        except Error as error:
            raise HarnessError(f"The check could not open {url}: {error.message.splitlines()[0]}") from None
        if response and response.status >= 500:
            raise HarnessError(f"The check could not read {url}: it answered {response.status}.")
        wait_until_rendered(page)
        try:
            page.locator(_STILL_DRAWING).first.wait_for(state="detached", timeout=_DRAWING_LIMIT)
        except Timeout:
            seconds = _DRAWING_LIMIT / 1000
            raise HarnessError(f"The check could not read {url}: it was still loading after {seconds:g} s.") from None
        yield page, response is None or response.ok
    finally:
        with contextlib.suppress(Error):
            page.close()
        session.pump()
        session.page, session.journal.setup = active, was_setup


def _read(page: Page, target: Target, deadline: float = 0) -> str:
    """A locator that fails gives no text, as published. Until the deadline, its element may still be drawn."""
    locator = target.locator.strip()
    if locator and not locator.startswith(("document.", "[...document.", "//", ".//", "func:")):
        raise HarnessError(f"The locator {locator!r} is neither JavaScript on `document`, an XPath nor a func: helper.")
    with contextlib.suppress(Error):
        for action in target.prep_actions:
            page.evaluate(f"() => {action}")
    while (text := _located(page, locator)) is None and time.monotonic() < deadline:
        page.wait_for_timeout(_POLL)
    return text or ""


def _located(page: Page, locator: str) -> str | None:
    try:
        if not locator:
            return page.content()
        if call := _ROLE_HELPER.fullmatch(locator):
            return str(page.evaluate(_MEMBER_ROLE, call[2]))
        if locator.startswith("func:"):
            raise HarnessError(f"Cannot run {locator!r}. The one helper is {_ROLE}(__page__, 'NAME').")
        if locator.startswith(("//", ".//")):
            element = page.query_selector(f"xpath={locator}")
            return element.input_value() if element else None
        return str(page.evaluate(f"() => {locator}"))
    except Error:
        return None
