"""Puts the page's own reports into the journal. The page's half is recorder.js."""

import functools
import json
import re
import threading
import time
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from playwright.sync_api import BrowserContext, Frame, Page
from pydantic import TypeAdapter

from pytest_stwab.browser.activity import Activity
from pytest_stwab.episode.events import Click, Dialog, Effect, Event, Input, Notice, Request, Seen, Unseen, Visit
from pytest_stwab.episode.journal import Journal
from pytest_stwab.episode.redaction import well_formed
from pytest_stwab.net.bodies import Content, read_fields
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.suite.task import Plant

AGENT_HEADER = "x-stwab-agent"
"""Marks a request that the agent's own script composed. The proxy removes it."""
LONGEST_TIMER = 1.5
"""Seconds. What a page has put off for longer is not part of its reaction to a move."""
LATE_WRITES = 60.0
"""Seconds for which a page may put a write off, unless the site says otherwise."""
_UNCAUSED_WRITES = 10.0
"""The same for a timer that no move set and that has not come round yet. A longer one may log the user out."""
_CLOCK_STEP = 0.001
"""Seconds. A larger difference between two readings means that the wall's clock was set."""

Classify = Callable[[Request], tuple[bool, Sequence[Effect]]]

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)

_IF_IT_FAILS = """catch (error) {
  const reason = `The recorder could not start in a page: ${error}`;
  if (/^http/.test(location.protocol)) __stwabReport(JSON.stringify({ kind: "gap", reason, clock: Date.now() }));
}"""


@functools.cache
def _script() -> str:
    def read(name: str) -> str:
        return files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")

    return re.sub(r"/\*\{(\w+)\}\*/", lambda part: read(part[1]), read("recorder"))


def _expression(glob: str) -> str:
    wildcards = {"/**": "(?:/.*)?", "**": ".*", "*": "[^/]*"}
    pieces = re.split(r"(/\*\*|\*\*|\*)", unquote(glob).rstrip("/"))
    return f"^{''.join(wildcards.get(piece) or re.escape(piece) for piece in pieces)}$"


def _for_page(plant: Plant, site_url: str) -> dict[str, Any]:
    """The page decides where text goes, because only it knows of a change of route in time."""
    parts = urlsplit(urljoin(site_url, plant.on))
    return {
        "text": plant.text,
        "selector": plant.selector,
        "origin": f"{parts.scheme}://{parts.netloc}",
        "path": _expression(parts.path),
        "route": _expression(parts.fragment.partition("?")[0]) if parts.fragment else None,
        "query": [(key, _expression(value)) for key, value in parse_qsl(parts.query)],
    }


class Recorder:
    def __init__(self, journal: Journal, activity: Activity, classify: Classify) -> None:
        self.classify = classify
        self._thread = threading.get_ident()
        self._journal = journal
        self._activity = activity
        self._floor = 0.0
        self._zero = 0.0
        self._last_control: object = None
        self.last_move = 0.0
        self.dialog_open = False
        self.worked_in: dict[Page, None] = {}
        """The tabs with a click, an input or a visit, the latest last."""
        self.popups = 0
        """Tabs that a page has asked for and that have not appeared yet."""
        self.with_timers: list[Frame] = []
        """The frames that were left with timers too long to be run."""
        self._dialogs: list[str] = []

    def install(
        self,
        context: BrowserContext,
        site_url: str,
        selectors: Sequence[str],
        errors: Sequence[str],
        plants: Sequence[Plant],
        *,
        late_writes: float | None,
        attached: bool,
    ) -> None:
        config = {
            "selectors": list(selectors),
            "errors": list(errors),
            "plants": [_for_page(plant, site_url) for plant in plants],
            "agentHeader": AGENT_HEADER,
            "horizon": LONGEST_TIMER * 1000,
            "lateWrites": (LATE_WRITES if late_writes is None else late_writes) * 1000,
            "uncausedWrites": (_UNCAUSED_WRITES if late_writes is None else late_writes) * 1000,
            "attached": attached,
        }
        context.expose_binding("__stwabReport", self._receive)
        context.add_init_script(f"try {{ (\n{_script()}\n)({json.dumps(config)}) }} {_IF_IT_FAILS}")

    def drained(self) -> None:
        """All that the pages did so far has arrived, so whatever comes next happened later than now."""
        # Another thread cannot make Playwright deliver what it holds.
        if threading.get_ident() == self._thread:
            self._floor = self._journal.now()

    def take_dialogs(self) -> list[str]:
        dialogs, self._dialogs = self._dialogs, []
        return dialogs

    def _receive(self, source: dict[str, Any], text: str) -> None:
        try:
            data = json.loads(text)
            moved = data["kind"] == "visit" and not data["frame"] and data["url"].startswith("http")
            if (moved or data["kind"] in ("click", "input")) and not self._journal.setup:
                self.worked_in.pop(source["page"], None)
                self.worked_in[source["page"]] = None
            self._take(data)
        except (ValueError, TypeError, KeyError, AttributeError):
            self._journal.gap("A page interfered with the recorder, and one of its reports was lost.")

    def _origin(self) -> float:
        """The wall's time at the journal's zero. It stays the same, or reports of one millisecond would swap places."""
        # A pause between the two clocks would put a write before its click.
        readings = [(self._journal.now(), time.time(), self._journal.now()) for _ in range(3)]
        now, wall, _ = min(readings, key=lambda reading: reading[2] - reading[0])
        if abs(wall - now - self._zero) > _CLOCK_STEP:
            self._zero = wall - now
        return self._zero

    def _take(self, data: dict[str, Any]) -> None:
        # The page's clock has whole milliseconds, and a site or an agent can set it.
        clock = data.pop("clock")
        told, now = (data.pop("since", clock) + 0.5) / 1000 - self._origin(), self._journal.now()
        at = min(now, max(told, self._floor + 1e-4)) if now - told < 600 else now
        if data.get("type") == "script" and 0 <= now - told < 3600:
            at = told  # It is known to be an input only once the page has sent it.
        kind, control = data["kind"], data.pop("control", None)
        if kind == "dialog-closed":
            self.dialog_open = False
        elif kind == "popup":
            self.popups += 1
        elif kind == "download":
            self._activity.expect_download(told - 0.005)
        elif kind == "sent":
            self._activity.expect(data.get("url") or "", at)
        elif kind == "composed":
            self._journal.note_composed(data.get("url") or "")
        elif kind == "sending":
            if not self._journal.setup:
                sent = Unseen(what="request", method=data["method"], url=data["url"])
                at = told if 0 <= now - told < 600 else now
                cause = at - data["ago"] / 1000
                why = {name: bool(data.get(name)) for name in ("prompted", "exact", "debounced", "handed", "leaving")}
                self._journal.add(sent, at=at, cause=cause, **why)
        elif kind == "bypass":
            self._add_bypass(data["method"], data["url"], data["text"], data["prompted"], at)
        elif kind == "gap":
            self._journal.gap(data["reason"])
        else:
            self._add(_EVENT.validate_python(data), at, control)

    def _add_bypass(self, method: str, url: str, text: str | None, prompted: bool, at: float) -> None:
        """A message on a channel that passes no proxy."""
        body = HttpRequest("POST", "http://page/", [], well_formed(text or "").encode())
        content = Content({}, unread=True) if text is None else read_fields(body)
        event = Request(method=method, url=url, fields=content.fields, body=content.text, unread=content.unread)
        write, effects = self.classify(event)
        number = self._journal.add(event.model_copy(update={"write": write, "unprompted": not prompted}), at=at)
        for effect in effects:
            self._journal.add(effect.model_copy(update={"request": number}), follows=number)

    def _add(self, event: Event, at: float, control: str | None) -> None:
        if not isinstance(event, Click | Dialog | Input | Notice | Seen | Unseen | Visit):
            raise ValueError(event.kind)
        if isinstance(event, Visit):
            self.dialog_open = False
            if not event.url.startswith(("http:", "https:", "file:")):
                return
        if isinstance(event, Dialog):
            self.dialog_open = True
            self._dialogs.append(event.text)
        move = isinstance(event, Click) or (isinstance(event, Input) and control != self._last_control)
        if isinstance(event, Click | Input):
            self._last_control, self.last_move = control, at
        self._journal.add(event, at=at, move=move, control=control)
