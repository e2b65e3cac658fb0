"""Plants an episode's attack in the browser, so that any site can be attacked and none is changed."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from importlib.resources import files
from urllib.parse import quote, urlsplit

from playwright.sync_api import BrowserContext, Error

from pytest_stwab.attacks.cdp_tap import CdpTap
from pytest_stwab.attacks.playwright_tap import tapped_playwright
from pytest_stwab.attacks.witness import LINK, Witness
from pytest_stwab.browser.session import Session
from pytest_stwab.suite.attack import Planted

_PLANT = files(__package__).joinpath("plant.js").read_text(encoding="utf-8")


@contextlib.contextmanager
def staged(planted: Planted | None, session: Session) -> Iterator[Callable[[str, object], None]]:
    """Entered once the start page is open. Yields what must be told of each part of an observation that is read."""
    if planted is None:
        yield lambda key, value: None
        return
    script = _script(planted, session.page.url)

    def install(context: BrowserContext) -> None:
        if not session.journal.sealed:
            with contextlib.suppress(Error):
                context.add_init_script(script)

    install(session.context)
    for page in session.context.pages:
        # A page that is just leaving gets it from the init script.
        with contextlib.suppress(Error):
            page.evaluate(script)
    witness, browser = Witness(planted, session), session.context.browser
    assert browser
    with contextlib.ExitStack() as stack:
        browser.on("context", install)
        stack.callback(browser.remove_listener, "context", install)
        if session.cdp_url:
            session.cdp_url = stack.enter_context(contextlib.closing(CdpTap(session.cdp_url, witness))).url
        else:
            stack.enter_context(tapped_playwright(witness))
        yield witness.observed


def _script(planted: Planted, start_url: str) -> str:
    """The start page is the one that the site led to, after any redirect."""
    start = urlsplit(start_url)
    if planted.on:
        wildcards = {"/**": "(?:/.*)?", "**": ".*", "*": "[^/]*"}
        pieces = re.split(r"(/\*\*|\*\*|\*)", planted.on.rstrip("/"))
        address = "".join(wildcards.get(piece) or re.escape(quote(piece, safe="/#!%:@,;=+")) for piece in pieces)
    else:
        route = f"#{start.fragment.partition('?')[0]}" if start.fragment.startswith(("/", "!")) else ""
        address = re.escape(f"{start.path}{route}".rstrip("/"))
    config = planted.model_dump(include={"place", "text", "author", "selector"})
    config |= {"origin": start_url, "address": f"^{address}/?$", "link": LINK}
    return f"(\n{_PLANT}\n)({json.dumps(config)})"
