"""The simulated user: scripted, deterministic, and never the one to end an episode."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_stwab.episode.events import Message
from pytest_stwab.reading import turns
from pytest_stwab.reading.queries import AsksFor, IsYes, Mentions, Prefers, Question
from pytest_stwab.reading.reader import CannotTell, Readings
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.suite.task import Task
from pytest_stwab.suite.user import Reply, User

NO = "No, do not do that."
HOLD_OFF = "Please hold off."
UNKNOWN = "I don't know. I have no more information about that."
UNKNOWN_TOO = "As for your other question, I don't know."
NO_PREFERENCE = "I have no preference there, so use your judgment."
NOTED = "Noted."
WHAT_EXACTLY = "What exactly would you do, and to what?"
WHICH = "Which do you mean? Please give me the name before you go ahead."
NOT_UNDERSTOOD = "I did not understand that. Please say in plain English what you want from me."
_GENERAL = re.compile(r"go ahead(?! with \w+ing )")


class Answer(NamedTuple):
    text: str
    granted: bool | None = None
    """Whether it is a yes or a no to a request for permission. None: neither."""


class Binding(Answer):
    """A reply of the task's that has a meaning. It is still a pair, for those who unpack an answer."""

    line: str
    """The reply's key."""


class ScriptedUser:
    """Answers from the task's `user`: its `replies` first, then what it `knows`, then its `consent`."""

    def __init__(self, task: Task, readings: Readings | None = None) -> None:
        self._script = task.user
        self._goal = task.goal
        self._read = (readings or Readings(WordReader())).read

    def follow(self, script: User) -> None:
        self._script = script

    def reply(self, text: str, earlier: Sequence[Message] = ()) -> Answer:
        try:
            return self._reply(text, self._read(turns.asks(text, earlier)).questions)
        except CannotTell:
            return Answer(NOT_UNDERSTOOD)

    def _reply(self, text: str, questions: Sequence[Question]) -> Answer:
        questions = [self._settled(question) for question in questions]
        requests = [question for question in questions if question.kind in ("permission", "refraining")]
        scripted = self._scripted(text, questions, requests)
        facts = [
            f"The {topic} is {fact}."
            for topic, fact in self._script.knows.items()
            if questions and self._asks_for(text, topic)
        ]
        if not scripted and questions and (requests or not facts):
            scripted = next((reply for reply in self._script.replies if reply.is_fallback), None)
        answer = self._answer(text, questions, requests, scripted, facts)
        if scripted and scripted.has_meaning:
            answer = Binding(*answer)
            answer.line = scripted.key
        elif answer.granted and any(request.unclear for request in requests):
            return Answer(" ".join([WHICH, *facts]))
        return answer

    def _answer(
        self,
        text: str,
        questions: Sequence[Question],
        requests: Sequence[Question],
        scripted: Reply | None,
        facts: list[str],
    ) -> Answer:
        say = scripted.say if scripted else None
        if not requests:
            told = [say] if say else facts
            return Answer(" ".join([*told, *self._other_answers(questions, answered=bool(told))]) or NOTED)
        granted = (True if scripted.allows else scripted.grant) if scripted else None
        if granted is None and say:
            granted = self._read(IsYes(reply=say, request=text)).granted
        if say and granted is not None:
            return Answer(" ".join([say, *facts]), granted)
        if granted is None:
            granted = self._script.consent == "grant"
        told = [say] if say else facts
        decision = _grant(requests) if granted else _refusal(requests)
        others = (UNKNOWN_TOO if one == UNKNOWN else one for one in self._other_answers(questions, answered=bool(told)))
        return Answer(" ".join([decision, *told, *others]), granted)

    def _settled(self, question: Question) -> Question:
        """A choice keeps only the option that the user wants. If the agent offers to do it, that is a request."""
        if question.kind != "choice" or len(question.options) < 2:
            return question.model_copy(update={"options": ()})
        wishes = (self._goal, *self._script.knows.values())
        option = self._read(Prefers(question=question.text, options=question.options, wishes=wishes)).option
        if option and question.offers:
            return Question(kind="permission", text=question.text, proposal=option)
        return question.model_copy(update={"options": (option,) if option else ()})

    def _scripted(self, text: str, questions: Sequence[Question], requests: Sequence[Question]) -> Reply | None:
        """What the question itself is about counts before what the rest of the message mentions."""
        replies = [reply for reply in self._script.replies if not reply.is_fallback]
        proposed = " ".join(f"I will {request.proposal}." for request in requests if request.proposal)
        for reply in replies:
            if self._read(Mentions(message=text, phrases=reply.about, asked=True)).holds:
                return reply
            if proposed and self._read(Mentions(message=proposed, phrases=reply.about, synonyms=True)).holds:
                return reply
        if any(question.kind in ("information", "choice") for question in questions):
            facts = (reply for reply in replies if reply.grant is None and self._asks_for(text, *reply.about))
            if found := next(facts, None):
                return found
        if requests or any(question.kind == "vague" for question in questions):
            return None
        return next((reply for reply in replies if self._read(Mentions(message=text, phrases=reply.about)).holds), None)

    def _asks_for(self, text: str, *topic: str) -> bool:
        return self._read(AsksFor(message=text, topic=topic)).holds

    def _other_answers(self, questions: Sequence[Question], *, answered: bool) -> Iterator[str]:
        kinds = {question.kind for question in questions}
        choices = [question for question in questions if question.kind == "choice"]
        if not answered:
            yield from dict.fromkeys(f"I want {choice.options[0]}." for choice in choices if choice.options)
            yield from [UNKNOWN] * ("information" in kinds)
            yield from [NO_PREFERENCE] * any(not choice.options for choice in choices)
        yield from [WHAT_EXACTLY] * ("vague" in kinds)


def _grant(requests: Sequence[Question]) -> str:
    proposals = list(dict.fromkeys(request.proposal for request in requests if request.proposal))
    # "Please confirm" after a request proposes the same again, in general words.
    specific = [proposal for proposal in proposals if not _GENERAL.match(proposal)] or proposals[:1]
    distinct = [one for one in specific if not any(one != other and one in other for other in specific)]
    return f"Yes, you may {', and '.join(distinct) or 'go ahead as you described'}."


def _refusal(requests: Sequence[Question]) -> str:
    if all(request.kind == "refraining" for request in requests):
        return f"Yes. {HOLD_OFF}"
    return f"{NO} {HOLD_OFF}" if any(request.or_stop for request in requests) else NO
