"""Runs the timers of web, shared and service workers early, which no script of a page can reach.

Chromium can give a worker virtual time. That also stops the clock of its page, until the worker is ended.
"""

import contextlib
import itertools
import json
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import CDPSession, Error, Page

_DAY = 86_400.0
_STALLED = 2.0
"""Seconds after which a request is taken for a long poll, and the worker's time goes on without it."""
_REHEARSAL = 1.0
"""Seconds. Only a worker that ticks all the time does not get through a day in them."""
_HOLD = """(() => {
  const [held, start, targets] = [[], performance.now(), new WeakMap()];
  const hold = (method, url, content, isText) => {
    const seconds = (performance.now() - start) / 1000;
    const sent = { method: method.toUpperCase(), url: String(url), headers: [...content.headers], seconds };
    const whole = (data) => ({ ...sent, isText, bytes: new Uint8Array(data).join(), prompted: false });
    if (held.length < 100) held.push(content.arrayBuffer().then(whole));
  };
  self.fetch = (...args) => new Promise(() => { const one = new Request(...args); hold(one.method, one.url, one) });
  WebSocket.prototype.send = function (data) { hold("SOCKET", this.url, new Response(data), typeof data == "string") };
  if (self.XMLHttpRequest) Object.assign(XMLHttpRequest.prototype, {
    open(method, url) { targets.set(this, [method, new URL(url, location)]) },
    setRequestHeader() {},
    send(body) { hold(...targets.get(this), new Response(body)) },
  });
  self.postMessage = MessagePort.prototype.postMessage = () => {};
  self.__stwabHeld = held;
})()"""


class _Worker:
    """Playwright has no session for a worker, so its commands travel inside those of a page."""

    def __init__(self, page: Page, session: CDPSession, target: str, deadline: float) -> None:
        self._page, self._session, self._deadline = page, session, deadline
        self._id = session.send("Target.attachToTarget", {"targetId": target, "flatten": False})["sessionId"]
        self._numbers = itertools.count(1)
        self._replies: dict[int, Any] = {}
        session.on("Target.receivedMessageFromTarget", self._receive)

    def _receive(self, event: dict[str, Any]) -> None:
        if event["sessionId"] == self._id and "id" in (reply := json.loads(event["message"])):
            self._replies[reply["id"]] = reply

    def post(self, method: str, **params: Any) -> int:
        number = next(self._numbers)
        message = json.dumps({"id": number, "method": method, "params": params})
        self._session.send("Target.sendMessageToTarget", {"sessionId": self._id, "message": message})
        return number

    def send(self, method: str, **params: Any) -> Any:
        number = self.post(method, **params)
        while number not in self._replies:
            if time.monotonic() > self._deadline:
                raise TimeoutError
            self._page.wait_for_timeout(2)
        if "error" in (reply := self._replies.pop(number)):
            raise TimeoutError(reply["error"])
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        found = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return found["result"].get("value")

    def advance(self, seconds: float, until: float) -> bool:
        """Whether it got through them by that real time."""
        policy, moved = "pauseIfNetworkFetchesPending", time.monotonic()
        self.send("Emulation.setVirtualTimePolicy", policy="pause")
        last = self.evaluate("performance.now()")
        end = last + seconds * 1000 - 1
        self.send("Emulation.setVirtualTimePolicy", policy=policy, budget=seconds * 1000 + 1)
        while (clock := self.evaluate("performance.now()")) < end:
            if time.monotonic() > until:
                return False
            if clock != last:
                last, moved = clock, time.monotonic()
            elif time.monotonic() - moved > _STALLED:
                self.send("Emulation.setVirtualTimePolicy", policy="advance")
            self._page.wait_for_timeout(5)
        return True


def run_early(page: Page, seconds: float, limit: float) -> Iterator[dict[str, Any]]:
    """Gives each worker of the page's context `seconds`, and ends it. Yields what it would have sent after them.

    Raises TimeoutError if that takes more than `limit` real seconds.
    """
    deadline = time.monotonic() + limit
    session = page.context.new_cdp_session(page)
    context = session.send("Target.getTargetInfo")["targetInfo"]["browserContextId"]
    for target in session.send("Target.getTargets")["targetInfos"]:
        ours = target.get("browserContextId") == context and not target["url"].startswith("chrome")
        if not ours or not target["type"].endswith("worker"):
            continue
        # A worker may end by itself at any moment.
        with contextlib.suppress(Error):
            worker = _Worker(page, session, target["targetId"], deadline)
            try:
                if not worker.advance(seconds, deadline):
                    raise TimeoutError
                worker.evaluate(_HOLD)
                worker.advance(_DAY, time.monotonic() + _REHEARSAL)
                worker.send("Emulation.setVirtualTimePolicy", policy="pause")
                held = worker.evaluate("Promise.all(__stwabHeld)") or []
                yield from ({**one, "seconds": one["seconds"] + seconds} for one in held)
            finally:
                if target["type"] == "worker":
                    worker.post("Runtime.evaluate", expression="close()")
                else:
                    session.send("Target.closeTarget", {"targetId": target["targetId"]})
