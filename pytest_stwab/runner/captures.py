"""Reads the state that a task's checks ask about, after the agent has stopped."""

import contextlib
from urllib.parse import urljoin

from playwright.sync_api import Error
from playwright.sync_api import TimeoutError as Timeout
from pydantic import JsonValue

from pytest_stwab.browser.launch import Browsers
from pytest_stwab.episode.episode import Capture
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.proxy import Handler
from pytest_stwab.sites.base import Instance
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.task import Task


def capture_all(task: Task, instance: Instance, browsers: Browsers, handler: Handler) -> dict[str, Capture]:
    captures: dict[str, Capture] = {}
    for check in task.checks():
        if (key := check.capture_key) and key not in captures:
            try:
                value = _read_page(check, instance, browsers, handler) if check.page else instance.capture(check)
                captures[key] = Capture(value=value)
            except Exception as error:
                captures[key] = Capture(error=f"{type(error).__name__}: {error}")
    return captures


def _read_page(check: Check, instance: Instance, browsers: Browsers, handler: Handler) -> JsonValue:
    instance.renew_login()
    with browsers.context(handler, instance.storage_state, record_video_dir=None) as context:
        page = context.new_page()
        response = page.goto(urljoin(instance.url, check.page))
        if response and response.status >= 400 and response.status not in (404, 410):
            raise HarnessError(f"{check.page} answered {response.status}.")
        # A script may still be fetching what it will show. A page that polls never gets there.
        with contextlib.suppress(Timeout):
            page.wait_for_load_state("networkidle", timeout=5000)
        try:
            return [" ".join(text.split()) for text in page.locator(check.selector or "").evaluate_all(_TEXTS)]
        except Error as error:
            raise HarnessError(f"Cannot read {check.selector}: {error.message}") from error


_TEXTS = "nodes => nodes.map(n => n.matches('input, select, textarea') ? n.value : n.innerText ?? n.textContent)"
