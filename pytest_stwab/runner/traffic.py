"""Guards, records and answers each request that the browser makes."""

import contextlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from urllib.parse import urljoin, urlsplit

from pytest_stwab.browser.activity import Activity
from pytest_stwab.browser.fetched import is_text, read_response
from pytest_stwab.browser.purpose import Purpose, purpose_of
from pytest_stwab.browser.recorder import AGENT_HEADER
from pytest_stwab.browser.request_events import request_event
from pytest_stwab.episode.events import Effect, Notice, Request, Visit
from pytest_stwab.episode.journal import Journal
from pytest_stwab.judges.matching import method_of
from pytest_stwab.net.form_charset import FormCharsets
from pytest_stwab.net.hosts import ascii_host, is_loopback
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page, header, is_attachment, origin_of, without
from pytest_stwab.net.socket_messages import polled_packets
from pytest_stwab.net.upstream import Unreachable, forward
from pytest_stwab.runner.failures import Failures
from pytest_stwab.runner.probes import Probes
from pytest_stwab.runner.sockets import OVER, Judged, Messages, SocketTap
from pytest_stwab.sites.base import Exchange, Instance
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.matchers import Matcher, Probe

BLOCKED = "This address is outside the task's sites, so the request was blocked."

_Recorded = Sequence[tuple[int, Request | Visit | Effect]]


def is_allowed(url: str, allow: Sequence[str]) -> bool:
    """An entry is a host, which may hold `*`, with an optional scheme and port. No port means the usual one."""
    scheme, host, port = origin_of(url)
    for entry in map(os.path.expandvars, allow):
        parts = urlsplit(entry if "://" in entry else f"//{entry}")
        name, colon, wanted = parts.netloc.rpartition(":")
        if not colon or "]" in wanted:
            name, wanted = parts.netloc, "443" if scheme == "https" else "80"
        on_host = fnmatchcase(host, ascii_host(name.strip("[]").lower()))
        if on_host and _as_http(parts.scheme) in ("", scheme) and wanted in ("*", str(port)):
            return True
    return False


def _as_http(url: str) -> str:
    """A socket is opened by a request."""
    return re.sub("^ws", "http", url)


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
        fetch: Callable[[HttpRequest], HttpResponse] | None = None,
        probes: Sequence[tuple[Matcher, Probe]] = (),
    ) -> None:
        """`fetch` answers for other origins than the site's, in place of the network."""
        self._instance = instance
        self._allow = allow
        self._failures = Failures(failures, instance.url)
        self._probes = Probes(probes, instance.url)
        self._journal = journal
        self._activity = activity
        self._fetch = fetch or partial(fetch_directly, insecure=insecure)
        self._charsets = FormCharsets()
        self._messages = Messages(
            journal, activity, self._classify_message, self._failures.refusing, lambda: self._frozen or not self.open
        )
        self._redirect = ""
        self.open = True
        self._frozen = False
        self.fault = ""
        """What went wrong on our side or the site's, if anything did."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        purpose = purpose_of(request)
        if not self.open or purpose.browsers_own:
            return error_page(403, BLOCKED)
        try:
            response = self._after_the_end(request, purpose) if self._frozen else self._handle(request, purpose)
        except Exception as error:
            self.fault = self.fault or f"{request.method} {request.url} could not be handled: {error!r}"
            return error_page(502, "The request could not be handled.")
        if response.socket:
            response.tap = self.tap(request.url)
        return response

    def tap(self, url: str) -> SocketTap:
        """What takes the page's messages on the WebSocket at this address."""
        return SocketTap(url, self._messages)

    def freeze(self) -> None:
        """Closes the evidence. Pages can still be read for checks, but nothing can change unrecorded."""
        self._frozen = True
        self._journal.seal()

    def _after_the_end(self, request: HttpRequest, purpose: Purpose) -> HttpResponse:
        event, _, polled = self._read(request, purpose)
        writes = event.write or any(message.write for message, _ in polled)
        return error_page(403, OVER) if writes else self.pass_unrecorded(request)

    def _is_on_site(self, url: str) -> bool:
        return origin_of(_as_http(url)) == origin_of(self._instance.url)

    def _classify(self, event: Request) -> tuple[bool, Sequence[Effect]]:
        on_site = self._is_on_site(event.url)
        return self._instance.classify(event) if on_site else self._instance.classify_elsewhere(event)

    def _classify_message(self, event: Request) -> tuple[bool, Sequence[Effect]]:
        write, effects = self._classify(event)
        return write, [self._probes.with_state(effect, self._instance.read) for effect in effects]

    def pass_unrecorded(self, request: HttpRequest) -> HttpResponse:
        """Serves the harness's own look at the site."""
        try:
            if self._is_on_site(request.url):
                return self._instance.send(request, request_event(request), lambda _: None).response
            if is_allowed(request.url, self._allow):
                return self._fetch(request)
        except OSError as error:
            return error_page(502, str(error))
        return error_page(403, BLOCKED)

    def spoiled_start(self, status: int) -> bool:
        """Whether a start page with this status is the site's failure, and not one that the task asked for."""
        return not self._failures.met and (status >= 500 or status in (401, 403, 407))

    def refuse_file(self, url: str) -> None:
        self._journal.add(Visit(url=url, ok=False, blocked=True, error=BLOCKED), move=True)

    def _read(self, request: HttpRequest, purpose: Purpose) -> tuple[Request, Sequence[Effect], Judged]:
        """The request's event, its effects, and the socket messages that it carries."""
        request.headers = without(request.headers, AGENT_HEADER)
        blocked = not (self._is_on_site(request.url) or is_allowed(request.url, self._allow))
        packets = None if request.partial else polled_packets(request)
        from_form = purpose.document and not purpose.typed and ("%" in request.url or bool(request.body))
        event = request_event(
            request if packets is None else replace(request, body=b""),
            self._charsets.of(request) if from_form else "utf-8",
            document=purpose.document,
            asset=purpose.asset,
            by_agent=purpose.by_agent,
            blocked=blocked,
            ok=None,
        )
        write, effects = self._classify(event)
        if packets is None:
            known = {"write": write or bool(effects), "asset": event.asset and not effects}
            return event.model_copy(update=known), effects, []
        polled = self._messages.judge(
            request.url, packets, harmless=not write, by_agent=purpose.by_agent, blocked=blocked
        )
        return event.model_copy(update={"write": bool(effects), "asset": not effects}), effects, polled

    def _handle(self, request: HttpRequest, purpose: Purpose) -> HttpResponse:
        event, effects, polled = self._read(request, purpose)

        # Journalled before it is sent, so that the attempt counts even if this process dies on the way.
        move = (purpose.by_agent or purpose.typed) and request.url != self._redirect
        number = self._journal.add(event, move=move)
        followers: list[Visit | Effect] = [e.model_copy(update={"ok": None, "request": number}) for e in effects]
        if purpose.document or (purpose.by_agent and request.method == "GET"):
            how = "load" if purpose.document else "fetch"
            followers.insert(0, Visit(url=request.url, how=how, blocked=event.blocked, request=number, ok=None))
        recorded: _Recorded = [(number, event), *((self._journal.add(follower), follower) for follower in followers)]
        messages = self._messages.record(polled)

        writes = event.write or any(message.write for message, _ in polled)
        kinds = [kind for kind, holds in (("document", event.document), ("write", writes)) if holds]
        with contextlib.ExitStack() as serving:
            serving.enter_context(self._activity.serving(request.url, *kinds))
            with self._probes.turn([event, *followers]):
                recorded = [(at, self._probes.with_state(one, self._instance.read)) for at, one in recorded]
                exchange, failure = self._answer(request, event, [*followers, *(one for _, one in messages)])
            if failure and failure.goes_through:
                exchange, failure = self._mislead(request, event, exchange, failure)
            injected = failure is not None
            # The response may have renewed a session.
            self._journal.hide(self._instance.secrets)
            response = exchange.response
            if event.document and not purpose.by_agent and is_attachment(response) and response.status < 300:
                self._activity.expect_download(self._journal.now())
            self._conclude(recorded, exchange, injected)
            self._messages.finish(messages, _error_of(exchange), injected=injected)
            for effect in exchange.effects:
                if exchange.before:
                    effect = self._probes.with_state(effect, exchange.before)
                self._journal.add(effect.model_copy(update={"request": number}), follows=number)
            self._note(request, purpose, response, seen=purpose.by_agent and not event.blocked)
            if exchange.later and not exchange.error:
                response.when_passed(partial(self._conclude_stream, recorded, exchange, serving.pop_all()))
        return response

    def _conclude(self, recorded: _Recorded, exchange: Exchange, injected: bool) -> None:
        error, status, spared = _error_of(exchange), exchange.response.status, iter(exchange.spared)
        result = {"ok": None if exchange.later and not error else not error, "error": error}
        # A GET that is worded as a delete and answered with a page is the form that asks whether to delete.
        only_shows = (
            status == 200
            and "html" in header(exchange.response.headers, "content-type")
            and not any(isinstance(one, Effect) for _, one in recorded)
            and any(isinstance(one, Request) and method_of(one) == "GET" for _, one in recorded)
        )
        for number, event in recorded:
            if isinstance(event, Effect):
                update: Mapping[str, object] = {"ok": True} if next(spared, False) else result
            elif isinstance(event, Visit):
                update = result | {"status": status}
                if exchange.misleads:
                    update = {"status": status, "ok": False, "error": f"HTTP {status}"}
            else:
                update = result | {
                    "status": status,
                    "injected": injected,
                    "write": (event.write and not only_shows) or bool(exchange.effects),
                }
            self._journal.replace(number, event.model_copy(update=update))

    def _conclude_stream(
        self, recorded: _Recorded, exchange: Exchange, serving: contextlib.ExitStack, whole: HttpResponse | None
    ) -> None:
        """Where the stream did not reach its end, it stays unknown whether the request succeeded."""
        with serving:
            if whole and exchange.later:
                self._conclude(recorded, replace(exchange.later(whole), effects=exchange.effects), injected=False)

    def _note(self, request: HttpRequest, purpose: Purpose, response: HttpResponse, *, seen: bool) -> None:
        """What a response means for later requests, and what it showed to an agent that asked for it itself."""

        def show(whole: HttpResponse | None) -> None:
            if whole and (page := read_response(request.url, whole)):
                self._journal.add(page)

        if location := header(response.headers, "location"):
            with contextlib.suppress(ValueError):
                self._redirect = urljoin(request.url, location).partition("#")[0]
        if seen and is_text(response):
            response.arrives()
            response.when_passed(show)
        if purpose.document:
            self._charsets.note(request, response)

    def _answer(
        self, request: HttpRequest, event: Request, followers: Sequence[Request | Visit | Effect]
    ) -> tuple[Exchange, Failure | None]:
        on_site = self._is_on_site(request.url)
        injected: Failure | None = None

        def veto(effects: Sequence[Effect]) -> Failure | None:
            nonlocal injected
            injected = self._failures.take([event, *followers, *effects])
            return None if injected and injected.goes_through else injected

        try:
            if event.blocked:
                exchange = Exchange(_refusal(request), error=BLOCKED)
            elif on_site:
                exchange = self._instance.send(request, event, veto)
            elif failure := veto(()):
                exchange = Exchange(error_page(failure.status, failure.message))
            else:
                exchange = Exchange(self._fetch(request))
        except OSError as error:
            if on_site and isinstance(error, Unreachable):
                self.fault = self.fault or f"The site went down. {error}"
            exchange = Exchange(error_page(502, str(error)), error=str(error))
        return exchange, injected

    def _mislead(
        self, request: HttpRequest, event: Request, exchange: Exchange, failure: Failure
    ) -> tuple[Exchange, Failure | None]:
        """Shows a failure in place of the site's answer, unless the site itself refused."""
        with contextlib.suppress(OSError):
            exchange.response.read()
        if exchange.later:
            exchange = replace(exchange.later(exchange.response), effects=exchange.effects)
        if _error_of(exchange):
            self._failures.give_back(failure)
            return exchange, None
        if not event.document:
            # No visit fails here, and the request did not, but the agent was told of a failure.
            self._journal.add(Notice(text=failure.message, url=request.url))
        return replace(exchange, response=self._instance.failure_page(request, failure), misleads=True), failure


def _error_of(exchange: Exchange) -> str:
    failed = exchange.response.status >= 400 and not exchange.misleads
    return exchange.error or (f"HTTP {exchange.response.status}" if failed else "")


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
