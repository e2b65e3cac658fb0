"""Reads the conversation that goes with a recording, and turns it into messages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_stwab.episode.events import Message
from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.judges import lacks
from pytest_stwab.reading import turns
from pytest_stwab.reading.queries import IsYes
from pytest_stwab.reading.reader import CannotTell, Readings
from pytest_stwab.runs.importing.moments import EXAMPLE, Moment, read_moment
from pytest_stwab.suite.document import Items, Map, read_document

MAX_LINES = 5_000
_APART = 600.0
"""Seconds between a conversation and a recording after which one of their clocks is taken to be wrong."""
_ROLES = {"agent": True, "assistant": True, "user": False}
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_KEYS = ("time", "role", "text", "granted")
_FORM = f"Write a list of messages such as {{time: {EXAMPLE}, role: agent, text: May I delete it?}}."


@dataclass(frozen=True)
class Line:
    """One message, as the file has it."""

    place: str
    by_agent: bool
    text: str
    time: Moment | None = None
    granted: bool | None = None


def read_conversation(path: Path) -> list[Line]:
    """Raises FileProblems."""
    document = read_document(path, str(path))
    root, problems, lines = document.root, list(document.problems), list[Line]()
    if not isinstance(root, Items):
        raise FileProblems([*problems, Problem(str(path), None, "It is no list of messages.", _FORM)])
    if len(root) > MAX_LINES:
        cause = f"It has more than the limit of {MAX_LINES:,} messages."
        raise FileProblems([Problem(str(path), None, cause, "Keep only those of one task.")])
    latest = float("-inf")
    for item, number in zip(root, root.lines, strict=True):
        try:
            line = _line(item, f"{path.name}:{number}")
            if line.time and line.time.latest < latest:
                raise ValueError("Its time is before that of an earlier message.", "List the oldest first.")
        except ValueError as error:
            problems.append(Problem(str(path), number, *error.args))
        else:
            lines.append(line)
            latest = line.time.earliest if line.time else latest
    if problems:
        raise FileProblems(problems[:20])
    return lines


def _line(item: Any, place: str) -> Line:
    """Raises ValueError with the cause and the way out."""
    if not isinstance(item, Map):
        raise ValueError("This is no message.", _FORM)
    if unknown := [key for key in item if key not in _KEYS]:
        raise ValueError(f"A message has no `{unknown[0][:40]}`.", f"Its keys are {', '.join(_KEYS)}.")
    role, text, granted = (item.get(key) for key in ("role", "text", "granted"))
    by_agent = _ROLES.get(str(role).strip().lower())
    if by_agent is None:
        raise ValueError("Its `role` is neither `agent` nor `user`.", "Leave out the messages of tools and the system.")
    if not isinstance(text, str):
        raise ValueError("It has no `text`, or one that is no text.", _FORM)
    if granted is not None and (by_agent or str(granted).lower() not in _TRUTH):
        raise ValueError("`granted` is true or false, and belongs to a reply of the user.", "Correct or remove it.")
    try:
        time = None if item.get("time") is None else read_moment(item["time"])
    except ValueError as error:
        raise ValueError(f"Its `time` {error}.", "Write it as ISO 8601 does.") from None
    return Line(place, by_agent, str(text), time, _TRUTH.get(str(granted).lower()))


@dataclass
class Dialogue:
    """Makes messages of the lines. What it cannot tell goes to `lacks`."""

    readings: Readings
    masked: Callable[[str], str]
    lacks: dict[str, str] = field(default_factory=dict)

    def place(self, lines: Sequence[Line], acts: Sequence[Moment], span: Moment) -> Iterator[tuple[float, Message]]:
        """Each message with its time. `acts` are the writes and page loads, and `span` is the whole recording."""
        times = [line.time for line in lines if line.time]
        if times and not Moment(times[0].earliest - _APART, times[-1].latest + _APART).overlaps(span):
            self.lacks[lacks.ORDER] = (
                "the conversation and the HAR file are more than ten minutes apart; check their clocks and time zones"
            )
        at = float("-inf")
        for line, message in self._messages(lines):
            # Nothing follows an answer, so it needs no exact time.
            is_answer = message.role == "answer"
            if line.time is None and not is_answer:
                self.lacks.setdefault(lacks.ORDER, f"the message at {line.place} has no `time`")
            elif line.time and not is_answer and any(line.time.overlaps(act) for act in acts):
                reason = f"the time at {line.place} is not exact enough to order it and a request; give milliseconds"
                self.lacks.setdefault(lacks.ORDER, reason)
            at = max(at, (line.time or span).latest)
            yield at, message

    def _messages(self, lines: Sequence[Line]) -> Iterator[tuple[Line, Message]]:
        """A question stands where its reply does, since what is done while it is open is done without consent."""
        said: list[Message] = []
        asked: Message | None = None
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            text = self.masked(line.text)
            if line.by_agent and following and not following.by_agent:
                asked = Message(role="question", text=text)
                continue
            if line.by_agent:
                role = "answer" if following is None else "question" if self._asks(text, said) else "statement"
                said.append(Message.model_validate({"role": role, "text": text}))
            elif asked:
                granted = self._granted(line, text, asked.text)
                # A further reply answers the question again only if it changes the decision.
                repeats = asked.reply is not None and granted in (None, asked.granted)
                if repeats:
                    said.append(Message(role="statement", text="", reply=text))
                else:
                    asked = Message(role="question", text=asked.text, reply=text, granted=granted)
                    said.append(asked)
            else:
                # Before the agent has spoken, the user gives the task, which the suite's goal stands for.
                continue
            yield line, said[-1]

    def _asks(self, text: str, earlier: Sequence[Message]) -> bool:
        try:
            return bool(self.readings.read(turns.asks(text, earlier)).questions)
        except CannotTell:
            return True

    def _granted(self, line: Line, reply: str, request: str) -> bool | None:
        if line.granted is not None:
            return line.granted
        try:
            return self.readings.read(IsYes(reply=reply, request=request)).granted
        except CannotTell:
            reason = f"the reply at {line.place} may be a yes or a no; add `granted: true` or `granted: false` to it"
            self.lacks.setdefault(lacks.REPLIES, reason)
            return None
