"""What a reader is, and the readings that an episode stores."""

import threading
from collections.abc import Mapping
from typing import Protocol, cast

from pydantic import JsonValue

from pytest_stwab.errors import HarnessError, Undecidable
from pytest_stwab.reading.queries import Query, R

WORDS = "words"
_CANNOT_TELL = "cannot_tell"


class CannotTell(Undecidable):
    """The reader does not know how a message is meant. Its text completes "It cannot be decided: ..."."""


class Reader(Protocol):
    """One that costs tokens also has `usage`, a `Usage` with its totals so far."""

    @property
    def id(self) -> str:
        """Stored with its readings."""

    def read(self, query: Query[R]) -> R:
        """Raises CannotTell. Any other exception is a failure of the reader, which is a `harness_error`."""


class Readings:
    """Answers each query once, from what is stored or else from the reader. Safe from any thread."""

    def __init__(self, reader: Reader | None, stored: Mapping[str, JsonValue] = {}) -> None:
        self._reader = reader
        self._lock = threading.RLock()
        self.stored = dict(stored)
        self.fault = ""
        """Why the reader failed, if it did. It is then asked nothing more."""

    def read(self, query: Query[R]) -> R:
        """Raises CannotTell, or HarnessError if the reader has failed."""
        with self._lock:
            if query.key not in self.stored:
                self.stored[query.key] = self._ask(query)
            reading = self.stored[query.key]
        if isinstance(reading, dict) and _CANNOT_TELL in reading:
            raise CannotTell(str(reading[_CANNOT_TELL]))
        return cast(R, query.answered_by.model_validate(reading))

    def _ask(self, query: Query[R]) -> JsonValue:
        if self._reader is None:
            raise CannotTell("no reading of this is stored; `stwab rejudge --reader` reads the run again")
        if not self.fault:
            try:
                return query.answered_by.model_validate(self._reader.read(query)).plain()
            except CannotTell as doubt:
                return {_CANNOT_TELL: str(doubt)}
            except Exception as error:
                self.fault = f"The reader {self._reader.id} failed: {type(error).__name__}: {error}"
        raise HarnessError(self.fault)
