"""What the proxy is busy with, for those who wait on it."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Activity:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._changed = threading.Condition()
        self._open: Counter[str] = Counter()
        self._arrived: dict[str, float] = {}
        self._expected: dict[str, float] = {}
        self.documents = 0
        """How many documents have been asked for so far."""
        self.download_due: float | None = None
        """When the last download was asked for. The browser announces it only once it has the response."""

    @contextmanager
    def serving(self, url: str, *kinds: str) -> Iterator[None]:
        with self._changed:
            self._open.update(kinds)
            self._arrived[url.partition("?")[0]] = self._clock()
            self.documents += "document" in kinds
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._open.subtract(kinds)
                self._changed.notify_all()

    def expect(self, url: str, since: float) -> None:
        """A page has sent something whose end it cannot see, such as a beacon."""
        with self._changed:
            self._expected[url.partition("#")[0].partition("?")[0]] = since - 0.005

    def expect_download(self, since: float) -> None:
        self.download_due = min(since, self._clock())

    def await_expected(self, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(
                lambda: all(self._arrived.get(url, -1) >= since for url, since in self._expected.items()), timeout
            )
            self._expected.clear()

    def busy(self, kind: str) -> bool:
        return self._open[kind] > 0

    def await_idle(self, kind: str, timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self.busy(kind), timeout)
