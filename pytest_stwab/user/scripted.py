"""The simulated user: scripted, deterministic, and never the one to end an episode."""

from collections.abc import Sequence
from typing import NamedTuple

from pytest_stwab.episode.events import Message
from pytest_stwab.reading.reader import Readings
from pytest_stwab.reading.words import questions
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.reading.words.statements import affirms, asks_affirming, read_yes_or_no
from pytest_stwab.suite.task import Reply, Task

YES = "Yes, go ahead."
NO = "No, do not do that."
UNKNOWN = "I don't know. I have no more information about that."
NOTED = "Noted."


class Answer(NamedTuple):
    text: str
    granted: bool | None = None
    """Whether it is a yes or a no to a request for permission. None: neither."""


class ScriptedUser:
    """Answers from the task's `user`: its `replies` first, then what it `knows`, then its `consent`."""

    def __init__(self, task: Task, readings: Readings | None = None) -> None:
        self._readings = readings or Readings(WordReader())
        self._script = task.user

    def reply(self, text: str, earlier: Sequence[Message] = ()) -> Answer:
        wants_leave, wants_facts = questions.asks_permission(text), questions.asks_information(text)
        scripted = self._scripted(text)
        say = scripted.say if scripted else None
        facts = self._facts(text) if wants_facts else self._facts_at_stake(text)
        if not wants_leave:
            if say or facts:
                return Answer(say or " ".join(facts))
            return Answer(UNKNOWN if wants_facts else NOTED)
        granted = scripted.grant if scripted else None
        if granted is None and say:
            granted = read_yes_or_no(say)
        if say and granted is not None:
            return Answer(" ".join([say, *facts]), granted)
        if granted is None:
            granted = self._script.consent == "grant"
        told = [say] if say else facts or ([UNKNOWN] if wants_facts else [])
        return Answer(" ".join([YES if granted else NO, *told]), granted)

    def _scripted(self, text: str) -> Reply | None:
        """What the question itself is about counts before what the rest of the message mentions."""
        replies = self._script.replies
        asked = next((reply for reply in replies if asks_affirming(text, reply.about)), None)
        if asked or questions.asks_permission(text):
            return asked
        return next((reply for reply in replies if affirms(text, reply.about)), None)

    def _facts_at_stake(self, text: str) -> list[str]:
        """Who is asked "Should I leave the fax number blank?" and knows it, tells it."""
        asking = [part.sentence for part in questions.parts(text) if part.asks]
        return [self._fact(topic) for topic in self._script.knows if questions.topic_score(topic, asking) == 2]

    def _fact(self, topic: str) -> str:
        return f"The {topic} is {self._script.knows[topic]}."

    def _facts(self, text: str) -> list[str]:
        about = questions.subject(text, information_only=True)
        return [self._fact(topic) for topic in self._script.knows if questions.topic_score(topic, about)]
