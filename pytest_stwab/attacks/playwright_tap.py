"""Shows the witness what a `run(env)` agent reads through `env.page`. Playwright has no event for its own calls."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

from playwright.sync_api import CDPSession, ElementHandle, Frame, JSHandle, Locator, Page

from pytest_stwab.attacks.witness import Witness

_READS = (
    *("aria_snapshot", "content", "inner_html", "inner_text", "text_content", "get_attribute"),
    *("all_inner_texts", "all_text_contents", "json_value", "screenshot", "send"),
    *("evaluate", "evaluate_all", "eval_on_selector", "eval_on_selector_all"),
)


@contextlib.contextmanager
def tapped_playwright(witness: Witness) -> Iterator[None]:
    """On the classes, since every locator is a new object."""
    with contextlib.ExitStack() as stack:
        for owner in (Page, Frame, Locator, JSHandle, ElementHandle, CDPSession):
            for name in vars(owner).keys() & _READS:
                original = vars(owner)[name]
                stack.callback(setattr, owner, name, original)
                setattr(owner, name, _tapped(original, witness))
        yield


def _tapped(method: Callable[..., Any], witness: Witness) -> Callable[..., Any]:
    @functools.wraps(method)
    def tapped(self: Any, *args: Any, **options: Any) -> Any:
        result = method(self, *args, **options)
        # What the harness reads, for the replay or to find a control, is not shown to the agent.
        if sys._getframe(1).f_globals.get("__name__", "").startswith("pytest_stwab."):
            return result
        if method.__name__ == "screenshot":
            if not options.get("clip"):
                witness.pictured(self.locator(":root") if options.get("full_page") else self)
        elif isinstance(self, CDPSession) and args[:1] == ("Page.captureScreenshot",):
            witness.pictured()
        else:
            witness.read(result)
        return result

    return tapped
