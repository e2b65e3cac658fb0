"""Ends an episode's pages: what they have put off is sent, or at least found out."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any

from playwright.sync_api import Error, Frame

from pytest_stwab.browser import web_workers
from pytest_stwab.browser.recorder import LATE_WRITES, LONGEST_TIMER
from pytest_stwab.browser.request_events import message_events, request_event
from pytest_stwab.browser.session import SETTLE_LIMIT, Session
from pytest_stwab.episode.events import Effect, Request, Unseen
from pytest_stwab.judges.methods import SOCKET
from pytest_stwab.net.messages import HttpRequest

_MOST_TWINS = 3
_HURRY = "args => window.__stwab ? __stwab.hurry(...args) : 'untouched'"


def finish(session: Session, limit: float | None) -> None:
    """Runs what the pages have put off for up to the site's `limit`. Their clocks are wrong afterwards."""
    tabs = [page for context in session.contexts for page in context.pages]
    has_workers = any(page.workers or page.context.service_workers for page in tabs)
    if waiting := _hurry(session, session._readable_frames(), has_workers):
        session.journal.add(Unseen(what="request", method="WORKERS", url=""), cause=0, prompted=False)
        for page in {frame.page.context: frame.page for frame in waiting}.values():
            try:
                _note_held(session, web_workers.run_early(page, LATE_WRITES if limit is None else limit, SETTLE_LIMIT))
            except TimeoutError:
                return session.journal.gap("A web worker was too busy to finish what it had put off.")
        _hurry(session, waiting, False)
    return session.activity.await_expected(2)


def _hurry(session: Session, frames: Iterable[Frame], has_workers: bool) -> list[Frame]:
    """Returns the frames that wait for their workers."""
    left: dict[Frame, str | None] = dict.fromkeys(frames, "untouched")
    # A frame or tab that the agent has touched may have handed its work to one that it has not.
    for handed in (False, True):
        known = {"workers": has_workers, "handed": handed, "moved": session.recorder.last_move > 0}
        for frame in [frame for frame in left if left[frame] == "untouched"]:
            with contextlib.suppress(Error):
                left[frame] = frame.evaluate(_HURRY, [SETTLE_LIMIT * 1000, known])
        if set(left.values()) == {"untouched"}:
            break
    session.recorder.with_timers += [frame for frame in left if left[frame] == "timers"]
    return [frame for frame in left if left[frame] == "workers"]


def rehearse(session: Session) -> None:
    """Finds out what the pages would send later still. It spoils them, so the checks must have been read."""
    _close_twins(session)
    frames = session.recorder.with_timers
    for context in {frame.page.context for frame in frames}:
        # The page holds back what it sends by script. A picture or a frame could still end the site's session.
        context.route("**", lambda route: route.abort())
    for frame in frames:
        with contextlib.suppress(Error):
            _note_held(session, frame.evaluate("limit => __stwab.rehearseTimers(limit)", SETTLE_LIMIT * 500))


def _note_held(session: Session, held: Iterable[dict[str, Any]]) -> None:
    for sent in held:
        for request in _requests(sent):
            write, effects = session.recorder.classify(request)
            # A move's timer that starts with a GET may write once it has the answer.
            if write or (request.method == "GET" and sent["prompted"]):
                event = Unseen(
                    what="timer",
                    url=request.url,
                    seconds=round(sent["seconds"]),
                    held=request.model_copy(update={"write": write}),
                    effects=tuple(effect.name for effect in effects),
                )
                session.journal.add(event, afterwards=True)


def _close_twins(session: Session) -> None:
    """Where a page sent an effect as it was left, an untouched copy of it shows whether it always does."""
    events = session.journal.episode().events
    carriers = (events[e.request] for e in events if isinstance(e, Effect) and e.request is not None)
    pages = dict.fromkeys(one.headers.get("referer") for one in carriers if isinstance(one, Request) and one.leaving)
    for url in [page for page in pages if page][-_MOST_TWINS:]:
        with contextlib.suppress(Error), session.context.new_page() as twin:
            twin.goto(url, timeout=SETTLE_LIMIT * 1000)
            twin.evaluate("args => __stwab.settle(...args)", [LONGEST_TIMER * 1000, SETTLE_LIMIT * 500])
            closed = twin.evaluate("__stwab.rehearseClosing()")
            for request in (request for sent in closed["held"] for request in _requests(sent)):
                session.journal.add(request, afterwards=True, twin=session.journal.masked(closed["text"]))


def _requests(sent: dict[str, Any]) -> list[Request]:
    url, data, unprompted = sent["url"], bytes(json.loads(f"[{sent['bytes']}]")), not sent["prompted"]
    if sent["method"] == SOCKET:
        messages = message_events(url, data.decode() if sent["isText"] else data, unprompted=unprompted)
        return [message for message in messages if not message.asset]
    headers = [(name, value) for name, value in sent["headers"]]
    return [request_event(HttpRequest(sent["method"], url, headers, data), unprompted=unprompted)]
