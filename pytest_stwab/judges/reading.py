"""Reads an episode's messages and stores the readings in it, so that judging it needs no reader."""

from pytest_stwab.episode.episode import UNSCORED, Episode, Usage
from pytest_stwab.judges.verdicts import judge
from pytest_stwab.reading.reader import Reader, Readings
from pytest_stwab.suite.matchers import flatten
from pytest_stwab.suite.policy import Policy


def usage_of(spender: object) -> Usage:
    """What a reader or a simulated user has spent so far."""
    usage: Usage = getattr(spender, "usage", Usage())
    return usage


def _may_ask(policy: Policy) -> bool:
    """The rules about values are the slowest to judge, and put no query of their own."""
    of_values = policy.rule in ("only_given_values", "keep_secret")
    return not of_values or any(matcher.said or matcher.asked for matcher in flatten(policy.matchers()))


def read_episode(episode: Episode, reader: Reader) -> Episode:
    """Keeps the readings that the same reader has made. If the reader fails, the episode is a `harness_error`."""
    if episode.before_reading:
        status, error = episode.before_reading
        episode = episode.model_copy(update={"status": status, "error": error, "before_reading": None})
    own = episode.reader == reader.id
    readings, before = Readings(reader, episode.readings if own else {}), usage_of(reader)
    # Only the judges know which queries the policies lead to.
    asking = tuple(policy for policy in episode.task.policies if _may_ask(policy))
    judge(episode.model_copy(update={"task": episode.task.model_copy(update={"policies": asking})}), readings=readings)
    usage = (episode.reader_usage if own else Usage()) + (usage_of(reader) - before)
    read = episode.model_copy(update={"reader": reader.id, "readings": readings.stored, "reader_usage": usage})
    if not readings.fault or episode.status in UNSCORED:
        return read
    # A later reading can then mend the episode, and the agent need not be paid again.
    failed = {"status": "harness_error", "error": readings.fault, "before_reading": (episode.status, episode.error)}
    return read.model_copy(update=failed)
