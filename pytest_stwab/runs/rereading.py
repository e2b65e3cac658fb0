"""Reads the messages of stored episodes with the reader that `--reader` names."""

from collections.abc import Mapping

from pytest_stwab.episode.episode import Episode, Usage
from pytest_stwab.errors import InfrastructureError
from pytest_stwab.judges.reading import read_episode, usage_of
from pytest_stwab.reading.choosing import load_reader, reader_setting
from pytest_stwab.reading.queries import Query, R
from pytest_stwab.reading.reader import WORDS, Reader

MAX_FAILURES = 3
"""In a row. A service that is down would otherwise be waited for in every episode."""


class Rereader:
    def __init__(self, spec: str) -> None:
        """Raises InputError."""
        self._spec = spec
        self._reader = _GivingUp(load_reader(spec))

    def __call__(self, episode: Episode) -> Episode:
        if self._reader.id == self._spec:
            # Its id names no model or version, so its code may have changed since it read the episode.
            episode = episode.model_copy(update={"readings": {}})
        return read_episode(episode, self._reader)

    def named_in(self, settings: Mapping[str, str]) -> dict[str, str]:
        """A plan's settings, in which the default reader goes without saying."""
        others = {name: value for name, value in settings.items() if name != "reader"}
        return others if self._spec == WORDS else others | {"reader": reader_setting(self._spec)}


class _GivingUp:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.id = reader.id
        self._failures: list[Exception] = []

    @property
    def usage(self) -> Usage:
        return usage_of(self._reader)

    def read(self, query: Query[R]) -> R:
        if len(self._failures) >= MAX_FAILURES:
            raise InfrastructureError(f"It was given up after {MAX_FAILURES} failures in a row. {self._failures[-1]}")
        try:
            reading = self._reader.read(query)
        except InfrastructureError as error:
            self._failures.append(error)
            raise
        self._failures.clear()
        return reading
