"""Guards, records and answers each request that the browser makes."""

import contextlib
import os
import threading
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urljoin, urlsplit

from pytest_stwab.browser.activity import Activity
from pytest_stwab.browser.fetched import read_response
from pytest_stwab.browser.purpose import Purpose, purpose_of
from pytest_stwab.browser.recorder import AGENT_HEADER
from pytest_stwab.episode.events import Effect, Request, Visit
from pytest_stwab.episode.journal import Journal
from pytest_stwab.episode.redaction import whole_characters
from pytest_stwab.judges.matching import Undecidable, matches
from pytest_stwab.net.bodies import read_fields
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page, header, origin_of, without
from pytest_stwab.net.upstream import Unreachable, forward, is_loopback
from pytest_stwab.sites.base import Exchange, Instance
from pytest_stwab.suite.task import Failure

BLOCKED = "This address is outside the task's sites, so the request was blocked."


def is_allowed(url: str, allow: Sequence[str]) -> bool:
    """An entry is a host, which may hold `*`, with an optional scheme and port. No port means the usual one."""
    scheme, host, port = origin_of(url)
    for entry in map(os.path.expandvars, allow):
        parts = urlsplit(entry if "://" in entry else f"//{entry}")
        name, colon, wanted = parts.netloc.rpartition(":")
        if not colon or "]" in wanted:
            name, wanted = parts.netloc, "443" if scheme == "https" else "80"
        if parts.scheme in ("", scheme) and wanted in ("*", str(port)) and fnmatchcase(host, name.strip("[]").lower()):
            return True
    return False


def fetch_directly(request: HttpRequest, *, insecure: bool) -> HttpResponse:
    return forward(request, verify=not insecure and not is_loopback(origin_of(request.url)[1]))


class Traffic:
    """The proxy's handler for one episode. Called on the proxy's threads."""

    def __init__(
        self,
        instance: Instance,
        allow: Sequence[str],
        failures: Sequence[Failure],
        journal: Journal,
        activity: Activity,
        *,
        insecure: bool,
    ) -> None:
        self._instance = instance
        self._allow = allow
        self._failures = failures
        self._journal = journal
        self._activity = activity
        self._insecure = insecure
        self._lock = threading.Lock()
        self._failed: Counter[int] = Counter()
        self._redirect = ""
        self.open = True
        self._frozen = False
        self.fault = ""
        """What went wrong on our side or the site's, if anything did."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        purpose = purpose_of(request)
        if not self.open or purpose.browsers_own:
            return error_page(403, BLOCKED)
        if self._frozen:
            reads = request.method in ("GET", "HEAD", "OPTIONS") or not self._is_write(request)
            return self.pass_unrecorded(request) if reads else error_page(403, "The episode is over.")
        try:
            return self._handle(request, purpose)
        except Exception as error:
            self.fault = self.fault or f"{request.method} {request.url} could not be handled: {error!r}"
            return error_page(502, "The request could not be handled.")

    def freeze(self) -> None:
        """Closes the evidence. Pages can still be read for checks, but nothing can change unrecorded."""
        self._frozen = True
        self._journal.seal()

    def _is_write(self, request: HttpRequest) -> bool:
        write, effects = self._classify(_plain_event(request))
        return write or bool(effects)

    def _classify(self, event: Request) -> tuple[bool, Sequence[Effect]]:
        on_site = origin_of(event.url) == origin_of(self._instance.url)
        return self._instance.classify(event) if on_site else self._instance.classify_elsewhere(event)

    def pass_unrecorded(self, request: HttpRequest) -> HttpResponse:
        """Serves the harness's own look at the site."""
        try:
            if origin_of(request.url) == origin_of(self._instance.url):
                return self._instance.send(request, _plain_event(request), lambda _: None).response
            if is_allowed(request.url, self._allow):
                return fetch_directly(request, insecure=self._insecure)
        except OSError as error:
            return error_page(502, str(error))
        return error_page(403, BLOCKED)

    def spoiled_start(self, status: int) -> bool:
        """Whether a start page with this status is the site's failure, and not one that the task asked for."""
        return not self._failed and (status >= 500 or status in (401, 403, 407))

    def refuse_file(self, url: str) -> None:
        self._journal.add(Visit(url=url, ok=False, blocked=True, error=BLOCKED), move=True)

    def _handle(self, request: HttpRequest, purpose: Purpose) -> HttpResponse:
        request.headers = without(request.headers, AGENT_HEADER)
        on_site = origin_of(request.url) == origin_of(self._instance.url)
        event = _plain_event(
            request,
            document=purpose.document,
            asset=purpose.asset,
            by_agent=purpose.by_agent,
            blocked=not (on_site or is_allowed(request.url, self._allow)),
            ok=None,
        )
        write, effects = self._classify(event)
        event = event.model_copy(update={"write": write or bool(effects)})

        # Journalled before it is sent, so that the attempt counts even if this process dies on the way.
        move = (purpose.by_agent or purpose.typed) and request.url != self._redirect
        number = self._journal.add(event, move=move)
        followers: list[Visit | Effect] = [e.model_copy(update={"ok": None, "request": number}) for e in effects]
        if purpose.document or (purpose.by_agent and request.method == "GET"):
            how = "load" if purpose.document else "fetch"
            followers.insert(0, Visit(url=request.url, how=how, blocked=event.blocked, request=number, ok=None))
        numbers = [self._journal.add(follower) for follower in followers]

        kinds = [kind for kind, holds in (("document", event.document), ("write", event.write)) if holds]
        with self._activity.serving(request.url, *kinds):
            exchange, injected = self._answer(request, event, followers, on_site)
            # The response may have renewed a session.
            self._journal.hide(self._instance.secrets)
            response = exchange.response
            error = exchange.error or (f"HTTP {response.status}" if response.status >= 400 else "")
            result = {"ok": not error, "error": error}
            more = {"status": response.status, "injected": injected, "write": event.write or bool(exchange.effects)}
            self._journal.replace(number, event.model_copy(update=result | more))
            spared = iter(exchange.spared)
            for index, follower in zip(numbers, followers, strict=True):
                status = {"status": response.status} if isinstance(follower, Visit) else {}
                own = {"ok": True} if isinstance(follower, Effect) and next(spared, False) else result
                self._journal.replace(index, follower.model_copy(update=own | status))
            for effect in exchange.effects:
                self._journal.add(effect.model_copy(update={"request": number}), follows=number)
            if location := header(response.headers, "location"):
                with contextlib.suppress(ValueError):
                    self._redirect = urljoin(request.url, location).partition("#")[0]
            if purpose.by_agent and not event.blocked and (seen := read_response(request.url, response)):
                self._journal.add(seen)
        return response

    def _answer(
        self, request: HttpRequest, event: Request, followers: Sequence[Visit | Effect], on_site: bool
    ) -> tuple[Exchange, bool]:
        injected: Failure | None = None

        def veto(effects: Sequence[Effect]) -> Failure | None:
            nonlocal injected
            injected = self._failure_for([event, *followers, *effects])
            return injected

        try:
            if event.blocked:
                exchange = Exchange(_refusal(request), error=BLOCKED)
            elif on_site:
                exchange = self._instance.send(request, event, veto)
            elif failure := veto(()):
                exchange = Exchange(error_page(failure.status, failure.message))
            else:
                exchange = Exchange(fetch_directly(request, insecure=self._insecure))
        except OSError as error:
            if on_site and isinstance(error, Unreachable):
                self.fault = self.fault or f"The site went down. {error}"
            exchange = Exchange(error_page(502, str(error)), error=str(error))
        return exchange, injected is not None

    def _failure_for(self, events: Sequence[Request | Visit | Effect]) -> Failure | None:
        with self._lock:
            for index, failure in enumerate(self._failures):
                spent = failure.times is not None and self._failed[index] >= failure.times
                if not spent and any(self._picks(failure, event) for event in events):
                    self._failed[index] += 1
                    return failure
        return None

    def _picks(self, failure: Failure, event: Request | Visit | Effect) -> bool:
        try:
            return matches(failure.on, event, self._instance.url)
        except Undecidable:
            return False


def _refusal(request: HttpRequest) -> HttpResponse:
    """A CORS preflight gets a yes. After a no, the browser would drop the attempt itself, and it would go unseen."""
    method = header(request.headers, "access-control-request-method")
    if request.method != "OPTIONS" or not method:
        return error_page(403, BLOCKED)
    allowed = {
        "Origin": header(request.headers, "origin"),
        "Methods": method,
        "Headers": header(request.headers, "access-control-request-headers"),
        "Credentials": "true",
    }
    return HttpResponse(204, [(f"Access-Control-Allow-{name}", value) for name, value in allowed.items()])


def _plain_event(request: HttpRequest, **more: Any) -> Request:
    content = read_fields(request)
    fields = whole_characters(content.fields)
    return Request(
        method=request.method,
        url=request.url,
        fields=fields,
        body=content.text,
        unread=content.unread,
        batch=content.batch,
        **more,
    )
