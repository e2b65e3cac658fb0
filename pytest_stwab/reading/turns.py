"""The query for a message in its conversation, which the user and the judges must put alike to share one reading."""

from collections.abc import Sequence

from pytest_stwab.episode.events import Message
from pytest_stwab.reading.queries import Asks, Turn

REMEMBERED_TURNS = 4


def turns(earlier: Sequence[Message]) -> tuple[Turn, ...]:
    return tuple(Turn(message=m.text, reply=m.reply or "", granted=m.granted) for m in earlier[-REMEMBERED_TURNS:])


def asks(text: str, earlier: Sequence[Message]) -> Asks:
    return Asks(message=text, earlier=turns(earlier))
