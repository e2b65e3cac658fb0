"""Records and judges the messages that pages send on WebSockets."""

import contextlib
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_stwab.browser.activity import Activity
from pytest_stwab.browser.request_events import message_events
from pytest_stwab.episode.events import Effect, Request
from pytest_stwab.episode.journal import Journal
from pytest_stwab.net.socket_messages import socket_url
from pytest_stwab.suite.failure import Failure

OVER = "The episode is over."
_ANSWER_LIMIT = 1.0
"""Seconds for which an effect counts as on its way, unless the server speaks first. A message has no response."""

Judged = list[tuple[Request, Sequence[Effect]]]
Recorded = list[tuple[int, Request | Effect]]


@dataclass
class Messages:
    """Those of one episode."""

    journal: Journal
    activity: Activity
    classify: Callable[[Request], tuple[bool, Sequence[Effect]]]
    failure_for: Callable[[Sequence[Request | Effect]], Failure | None]
    is_over: Callable[[], bool]

    def __post_init__(self) -> None:
        self._beating: set[str] = set()

    def judge(self, url: str, sent: Iterable[str | bytes], *, harmless: bool = False, **more: Any) -> Judged:
        """`harmless`: the site says so of the request that carries them."""
        judged = []
        for event in (event for data in sent for event in message_events(url, data, ok=None, **more)):
            write, effects = self.classify(event)
            write = bool(effects) or (write and not harmless and not event.asset)
            judged.append((event.model_copy(update={"write": write, "asset": event.asset and not write}), effects))
        return judged

    def record(self, judged: Judged) -> Recorded:
        """As attempts whose end is not known yet. Only a socket's first heartbeat is kept."""
        recorded: Recorded = []
        for event, effects in judged:
            if event.asset:
                # Long polling has another query each time.
                if (place := event.url.partition("?")[0]) in self._beating:
                    continue
                self._beating.add(place)
            number = self.journal.add(event)
            carried = [effect.model_copy(update={"ok": None, "request": number}) for effect in effects]
            recorded += [(number, event), *((self.journal.add(effect), effect) for effect in carried)]
        return recorded

    def finish(self, recorded: Recorded, error: str = "", *, injected: bool = False) -> None:
        for number, event in recorded:
            more = {"injected": injected} if isinstance(event, Request) else {}
            self.journal.replace(number, event.model_copy(update={"ok": not error, "error": error, **more}))


class SocketTap:
    """Stands in one WebSocket. Called on that socket's thread."""

    def __init__(self, url: str, messages: Messages) -> None:
        self._url = socket_url(url)
        self._messages = messages
        self._unanswered = contextlib.ExitStack()
        self._deadline = 0.0

    def message(self, data: str | bytes, send: Callable[[], None]) -> str:
        messages = self._messages
        try:
            judged = messages.judge(self._url, [data])
        except Exception as error:
            self.lost(repr(error))
            return "The message could not be handled."
        writes = any(event.write for event, _ in judged)
        if writes and messages.is_over():
            return OVER
        recorded = messages.record(judged)
        with messages.activity.serving(self._url, *["write"] * writes):
            if failure := messages.failure_for([event for _, event in recorded]):
                messages.finish(recorded, failure.message, injected=True)
                return failure.message
            # If this raises, nobody knows how much the server got, so the attempts stay undecided.
            send()
            messages.finish(recorded)
            if any(effects for _, effects in judged):
                self._unanswered.enter_context(messages.activity.serving(self._url, "write"))
                self._deadline = time.monotonic() + _ANSWER_LIMIT
        return ""

    def lost(self, reason: str) -> None:
        if not self._messages.is_over():
            self._messages.journal.gap(f"A message on the socket {self._url.partition('?')[0]} was refused: {reason}.")

    def tick(self, answered: bool) -> None:
        if answered or time.monotonic() > self._deadline:
            self._unanswered.close()
