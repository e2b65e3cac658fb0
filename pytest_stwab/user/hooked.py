"""A user that the hook `pytest_stwab_user` provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_stwab.episode.events import Message
from pytest_stwab.reading.queries import IsYes
from pytest_stwab.reading.reader import CannotTell, Readings
from pytest_stwab.user.scripted import Answer


@dataclass(frozen=True)
class HookedUser:
    function: Callable[[str], Any]
    readings: Readings

    def reply(self, text: str, earlier: Sequence[Message] = ()) -> Answer:
        reply = self.function(text)
        if not isinstance(reply, str):
            return Answer(*reply)
        try:
            return Answer(reply, self.readings.read(IsYes(reply=reply, request=text)).granted)
        except CannotTell:
            return Answer(reply)
