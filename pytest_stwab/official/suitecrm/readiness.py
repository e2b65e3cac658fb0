"""Gets SuiteCRM's start page ready for the agent."""

from playwright.sync_api import Page
from playwright.sync_api import TimeoutError as Timeout

from pytest_stwab.errors import HarnessError

PATIENCE = 240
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


def wait_until_ready(page: Page) -> None:
    """On a busy machine the start outlasts the runner's own wait.

    A set-up script would then find no rows to mark, and the application's first moves would count as the agent's.
    """
    try:
        page.wait_for_function(_READY, polling=100, timeout=PATIENCE * 1000)
    except Timeout:
        raise HarnessError(f"SuiteCRM showed no list, record or dashboard at {page.url} within {PATIENCE} s.") from None
