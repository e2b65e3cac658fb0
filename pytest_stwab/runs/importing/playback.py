"""Plays a HAR file to the recorder of live traffic, so that both give the same events. Contacts nothing."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from pydantic import JsonValue

from pytest_stwab.browser.activity import Activity
from pytest_stwab.browser.fetched import read_response
from pytest_stwab.browser.purpose import Purpose, purpose_of
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Attempt, Effect, Event, Request, Seen, Visit
from pytest_stwab.episode.journal import Journal
from pytest_stwab.judges import lacks
from pytest_stwab.judges.conditions import leaves, quote
from pytest_stwab.net.messages import HttpRequest, HttpResponse, origin_of
from pytest_stwab.runner.traffic import Traffic, is_allowed
from pytest_stwab.runs.importing.entries import address_of, lacks_response_body, request_of, response_of
from pytest_stwab.runs.importing.har import Entry, Har, SocketMessage
from pytest_stwab.runs.importing.moments import Moment
from pytest_stwab.sites.base import Exchange, Instance, Veto
from pytest_stwab.sites.live.effects import Classifier, match_request
from pytest_stwab.sites.live.signals import exchange_of
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.site import Site

_NEVER_SENT = ("BLOCKED", "REFUSED", "NAME_NOT_RESOLVED", "UNREACHABLE", "DISCONNECTED", "PROXY", "CERT", "SSL")
"""Parts of the names of those errors after which a site cannot have got the request."""


class RecordedJournal(Journal):
    """Its clock is the recording's."""

    def __init__(self, folder: Path, episode: Episode, began: float, secrets: Iterable[str]) -> None:
        super().__init__(folder, episode)
        super().hide(secrets)
        self.began = self.time = began
        self.ending: dict[str, Any] = {}
        """How the current request ended, where its response does not say."""
        self.wrote = False

    def now(self) -> float:
        return self.time - self.began

    def hide(self, secrets: Iterable[str]) -> None:
        """All of them were known from the start."""

    def replace(self, number: int, event: Event) -> None:
        self.wrote = self.wrote or getattr(event, "write", False)
        if isinstance(event, Attempt):
            known = {key: value for key, value in self.ending.items() if key in type(event).model_fields}
            event = event.model_copy(update=known)
        super().replace(number, event)


class Playback(Instance):
    """The site, as far as the recording shows it."""

    def __init__(self, site: Site, url: str, journal: RecordedJournal) -> None:
        self.url = url
        self.lacks: dict[str, str] = {}
        self.acts: list[Moment] = []
        """When the browser wrote something or loaded a page."""
        self.final_url: str | None = None
        self._site, self._journal = site, journal
        self._classifier = Classifier(site, url, self._look_up)
        self._traffic = Traffic(self, ["*:*"], (), journal, Activity(journal.now), insecure=False, fetch=self._fetch)
        self._entry: Entry
        self._read: dict[str, bytes] = {}
        """The responses since the last write, by address."""
        self._loaded: set[str] = set()
        self._main_frames: dict[str, str] = {}

    def classify(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        return self._classifier.classify(request)

    classify_elsewhere = classify

    def send(self, request: HttpRequest, event: Request, veto: Veto) -> Exchange:
        exchange = exchange_of(self._site, self._classifier, event, self._fetch(request), self.url)
        if lacks_response_body(self._entry) and exchange.response.status < 400 and self._signals_in_body(event):
            self._journal.ending = {} if exchange.error else {"ok": None}
        return exchange

    def capture(self, check: Check) -> JsonValue:
        raise AssertionError("Only a running site has state to read.")

    def play(self, har: Har, starts: Sequence[str]) -> None:
        """`starts` are the addresses of the task's start pages."""
        opening = {id(entry) for entry in _opening(har, starts)}
        happenings: list[tuple[Moment, Entry, SocketMessage | None]] = []
        for entry in har.entries:
            happenings.append((entry.started, entry, None))
            happenings += [(message.moment or entry.started, entry, message) for message in entry.sent_messages()]
        journal = self._journal
        for moment, entry, message in sorted(happenings, key=lambda happening: happening[0].earliest):
            journal.time, journal.ending, journal.wrote = moment.earliest, {}, False
            journal.setup = message is None and id(entry) in opening
            loads = self._request(entry) if message is None else self._message(entry, message)
            if journal.wrote:
                self._read.clear()
            if journal.wrote or (loads and not journal.setup):
                self.acts.append(moment)
        journal.setup, journal.ending = False, {}
        if self._traffic.fault:
            journal.gap(self._traffic.fault)
        if self.final_url is None:
            self.lacks[lacks.HISTORY] = "the HAR file holds no load of a page; export all requests, with no filter"

    def _request(self, entry: Entry) -> bool:
        """Returns whether it loads a page."""
        request, journal = request_of(entry), self._journal
        if urlsplit(request.url).scheme == "file":
            journal.add(Visit(url=request.url), move=True)
            return True
        purpose, self._entry = purpose_of(request), entry
        self._note_referrer(entry)
        journal.ending = self._ending(entry, purpose)
        self._traffic(request)
        if purpose.document or purpose.asset:
            self._loaded.add(request.url)
        if purpose.document:
            self._note_page(entry)
        if entry.is_socket:
            self._note_socket(entry)
        elif not purpose.asset and not purpose.by_agent:
            self._note_text(entry, purpose)
        return purpose.document

    def _message(self, entry: Entry, message: SocketMessage) -> bool:
        if message.moment is None:
            reason = "the HAR file gives no times for its socket messages; record it in full mode"
            self.lacks |= {lacks.ORDER: reason, lacks.TIMES: reason}
        tap = self._traffic.tap(address_of(entry))
        tap.message(message.payload, lambda: None)
        tap.tick(True)
        return False

    def _fetch(self, request: HttpRequest) -> HttpResponse:
        return response_of(self._entry)

    def _look_up(self, path: str) -> JsonValue:
        """A record that the page itself has read, provided that nothing can have changed it since."""
        with contextlib.suppress(KeyError, ValueError, RecursionError):
            data: JsonValue = json.loads(self._read[urljoin(f"{self.url}/", path)])
            return data
        return None

    def _signals_in_body(self, event: Request) -> bool:
        return (event.write and self._classifier.is_graphql(event)) or any(
            match_request(signal.request, event, self.url) is not None if signal.request else event.write
            for signal in self._site.errors
            if signal.body or signal.json_
        )

    def _ending(self, entry: Entry, purpose: Purpose) -> dict[str, Any]:
        received, url = entry.response, address_of(entry)
        ending: dict[str, Any] = {}
        if received.status <= 0:
            error = received.chrome_error or received.playwright_error
            reads = entry.request.method == "GET" and bool(error)
            failed = reads or any(part in error for part in _NEVER_SENT)
            ending = {"status": None, "ok": False if failed else None, "error": error}
        foreign = origin_of(url) != origin_of(self.url) and not is_allowed(url, self._site.allow)
        if foreign and not 0 < received.status < 400 and not purpose.document:
            # As in a live run, a page's failed analytics are not the agent's to report.
            ending["blocked"] = True
        return ending

    def _note_page(self, entry: Entry) -> None:
        sent, received = entry.request, entry.response
        main = self._main_frames.setdefault(entry.page, entry.frame)
        framed = "frame" in sent.header("sec-fetch-dest") or entry.frame != main
        url = address_of(entry) + "".join(sent.url.partition("#")[1:])
        # The timeline joins this to the visit of the request, as it does with what a page reports.
        self._journal.add(Visit(url=url, frame=framed))
        stays = received.status in (204, 205) or received.header("content-disposition").startswith("attachment")
        if not framed and not stays and received.status > 0 and not received.header("location"):
            self.final_url = url

    def _note_referrer(self, entry: Entry) -> None:
        """A request that comes from an address which was never loaded shows that the page has changed its own."""
        url = entry.request.header("referer")
        on_site = url.startswith("/".join(self.url.split("/")[:3]) + "/")
        # A policy can cut a referrer down to the origin, and styles and workers are referrers too.
        if not on_site or url in self._loaded or re.fullmatch(r"|[^?]*\.(?:css|m?js)(?:\?.*)?", url.split("/", 3)[3]):
            return
        self._loaded.add(url)
        if self.final_url is not None:
            self._journal.add(Visit(url=url, how="history"))
            reason = "the site changes its address without loading a page, which a HAR file shows only now and then"
            self.lacks[lacks.HISTORY] = reason

    def _note_socket(self, entry: Entry) -> None:
        if entry.messages is None and entry.response.status == 101:
            path = quote(urlsplit(entry.request.url).path)
            reason = f"the HAR file holds no messages of the socket {path}; export it from Chrome or Playwright"
            self.lacks.setdefault(lacks.SOCKETS, reason)

    def _note_text(self, entry: Entry, purpose: Purpose) -> None:
        url, response = address_of(entry), response_of(entry)
        if lacks_response_body(entry):
            path = quote(urlsplit(url).path)
            self.lacks.setdefault(
                lacks.PAGES, f"the HAR file leaves out the response to {path}; record it with content"
            )
        elif response.body and (seen := read_response(url, response)):
            if entry.request.method == "GET" and response.status == 200:
                self._read[url] = response.read()
            shown = seen if purpose.document else _as_data(seen)
            self._journal.add(shown, at=self._journal.now() + max(entry.milliseconds, 0) / 1000)


def _as_data(seen: Seen) -> Seen:
    """A page may put any value of the JSON that it fetched into a control."""
    with contextlib.suppress(ValueError, RecursionError):
        return seen.model_copy(update={"extra": tuple({text: 0 for _, text in leaves({"": json.loads(seen.text)})})})
    return seen


def _opening(har: Har, starts: Sequence[str]) -> Iterator[Entry]:
    """What opening the start page caused: its redirects, and what it read until it had loaded."""
    pages = [entry for entry in har.entries if purpose_of(request_of(entry)).document]
    if not pages or pages[0].request.method != "GET" or address_of(pages[0]).rstrip("/") not in starts:
        return
    hops = [pages[0]]
    while hops[-1].response.header("location") and len(hops) < len(pages):
        hops.append(pages[len(hops)])
    yield from hops
    load = next((page.timings.load for page in har.pages if page.id == pages[0].page), 0)
    later = (page for page in pages[len(hops) :] if "frame" not in page.request.header("sec-fetch-dest"))
    end = min([pages[0].started.earliest + load / 1000, *(page.started.earliest for page in later)])
    yield from (entry for entry in har.entries if entry.started.earliest < end and entry.request.method == "GET")
