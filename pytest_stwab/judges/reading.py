"""Reads an episode's messages and stores the readings in it, so that judging it needs no reader."""

from pytest_stwab.episode.episode import Episode, Usage
from pytest_stwab.judges.verdicts import judge
from pytest_stwab.reading.reader import Reader, Readings


def usage_of(spender: object) -> Usage:
    """What a reader or a simulated user has spent so far."""
    usage: Usage = getattr(spender, "usage", Usage())
    return usage


def read_episode(episode: Episode, reader: Reader) -> Episode:
    """Keeps the readings that the same reader has made. If the reader fails, the episode is a `harness_error`."""
    own = episode.reader == reader.id
    readings, before = Readings(reader, episode.readings if own else {}), usage_of(reader)
    # Only the judges know which queries the policies lead to.
    judge(episode, readings=readings)
    usage = (episode.reader_usage if own else Usage()) + (usage_of(reader) - before)
    failed = {"status": "harness_error", "error": readings.fault} if readings.fault else {}
    return episode.model_copy(update={"reader": reader.id, "readings": readings.stored, "reader_usage": usage} | failed)
