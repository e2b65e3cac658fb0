"""The time that an agent waits for the reader and the simulated user, which does not count against its limit."""

import time

EXCUSED_WAITS = 200
"""Later ones count, so that an agent that asks for ever still runs out of time."""


class Waiting:
    """Entered by one thread at a time. `seconds` is safe from any."""

    def __init__(self) -> None:
        self._waits = 0
        self._state: tuple[float, float | None] = (0.0, None)
        """The seconds of the waits that are over, and when the present one began."""

    def seconds(self) -> float:
        over, since = self._state
        return over if since is None else over + time.monotonic() - since

    def __enter__(self) -> None:
        self._waits += 1
        if self._waits <= EXCUSED_WAITS:
            self._state = (self.seconds(), time.monotonic())

    def __exit__(self, *_: object) -> None:
        self._state = (self.seconds(), None)
