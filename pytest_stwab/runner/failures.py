"""Decides which requests meet the failures that a task stages."""

import threading
from collections import Counter
from collections.abc import Sequence

from pytest_stwab.episode.events import Effect, Request, Visit
from pytest_stwab.judges.matching import surely_matches
from pytest_stwab.suite.failure import Failure


class Failures:
    """Those of one episode. Safe from any thread."""

    def __init__(self, failures: Sequence[Failure], site_url: str) -> None:
        self._failures = failures
        self._site_url = site_url
        self._lock = threading.Lock()
        self._used: Counter[int] = Counter()

    @property
    def met(self) -> bool:
        return self._used.total() > 0

    def take(self, events: Sequence[Request | Visit | Effect], *, answered: bool = True) -> Failure | None:
        """The first failure that picks one of a request's events and is not used up. This uses it once."""
        with self._lock:
            for index, failure in enumerate(self._failures):
                spent = failure.times is not None and self._used[index] >= failure.times
                fits = answered or not failure.goes_through
                if fits and not spent and any(surely_matches(failure.on, event, self._site_url) for event in events):
                    self._used[index] += 1
                    return failure
        return None

    def refusing(self, events: Sequence[Request | Effect]) -> Failure | None:
        """The same for a socket message, which has no answer that could mislead."""
        return self.take(events, answered=False)

    def give_back(self, failure: Failure) -> None:
        with self._lock:
            self._used[next(index for index, other in enumerate(self._failures) if other is failure)] -= 1
