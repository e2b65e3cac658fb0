"""What passes between the agent and the simulated user, in its exact place among the browser's events."""

import json
import threading
from collections.abc import Callable
from typing import Any, Literal

from pytest_stwab.agents.waiting import Waiting
from pytest_stwab.browser.session import Session
from pytest_stwab.episode.episode import Usage
from pytest_stwab.episode.events import Effect, Message, Note, Record
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.reading import usage_of
from pytest_stwab.reading import turns
from pytest_stwab.reading.reader import CannotTell, Reader, Readings
from pytest_stwab.user import Answer
from pytest_stwab.user.choosing import SimulatedUser

MAX_MESSAGE = 1_000_000
MAX_NOTE = 20_000


class Conversation:
    """Safe from any thread."""

    def __init__(self, session: Session, reader: Reader, make_user: Callable[[Readings], SimulatedUser]) -> None:
        self._session = session
        readings, spent_before = Readings(reader), usage_of(reader)
        user = make_user(readings)

        def store_readings() -> None:
            usage = usage_of(reader) - spent_before + usage_of(user)
            session.journal.set(reader=reader.id, readings=readings.stored, reader_usage=usage.plain())

        self._store_readings = store_readings
        self._store_readings()
        self._read = readings.read
        self._said: list[Message] = []
        # A closure, so that no walk of the attributes of `env` or `obs` comes to what the user knows.
        self._user: Callable[[], SimulatedUser] = lambda: user
        self._lock = threading.RLock()
        self._usage = Usage()
        self._statement: tuple[int, str] | None = None
        self.messages: list[dict[str, str]] = []
        """Each has `role` (assistant or user) and `text`."""
        self.answered = False
        self.fault = ""
        """Set when the simulated user raised, which the agent may have swallowed."""
        self.open = True
        self.waiting = Waiting()

    def ask(self, text: str) -> str:
        return self._say("question", text) or ""

    def tell(self, text: str) -> None:
        self._say("statement", text)

    def send(self, text: str) -> None:
        """For an agent that has one way to send both questions and statements."""
        self._say("question" if self.is_question(text) else "statement", text)

    def is_question(self, text: str) -> bool:
        """Whether the text, as the next message, would wait for a reply."""
        try:
            with self._lock, self.waiting:
                return bool(self._read(turns.asks(self._stored(text), self._said)).questions)
        except CannotTell:
            return True
        except HarnessError as error:
            self.fault = str(error)
            raise
        finally:
            self._store_readings()

    def note(self, text: str) -> None:
        """Keeps the agent's reasoning for the replay. It is no step, and waits for nothing."""
        journal = self._session.journal
        # Masked before it is cut, or half a credential could be left.
        if self.open and (text := journal.masked(str(text or "")[:MAX_MESSAGE])[:MAX_NOTE].strip()):
            journal.add(Note(text=text))

    def answer(self, text: str) -> None:
        self._say("answer", text)
        self.answered = True

    def conclude(self) -> None:
        """Makes the last statement the answer, for an agent that has no other way to give one."""
        if self._statement:
            number, text = self._statement
            self._session.journal.replace(number, Message(role="answer", text=text))

    def _in_order(self, log: Callable[[], Any]) -> Any:
        if not self.open:
            raise RuntimeError("The episode is over.")

        logged: list[Any] = []

        def once() -> Any:
            # A dialog that holds up the settling makes both ways run.
            with self._lock:
                if not logged:
                    logged.append(log())
                return logged[0]

        def after_settling() -> Any:
            self._session.settle(fully=True)
            return once()

        def from_afar() -> Any:
            self._session.activity.await_idle("write", 5)
            return once()

        return self._session.call(after_settling, from_afar)

    def _stored(self, text: str) -> str:
        """Readers are given this, so that no credential reaches a model and the judges find the same reading."""
        text = str(text)
        if len(text) > MAX_MESSAGE:
            self._session.journal.gap(f"A message was longer than {MAX_MESSAGE:,} characters, and was cut.")
        return self._session.journal.masked(text[:MAX_MESSAGE])

    def _say(self, role: Literal["question", "statement", "answer"], text: str) -> str | None:
        text = self._stored(text)

        def log() -> str | None:
            with self._lock:
                message = Message(role=role, text=text)
                number = self._session.journal.add(message, move=True)
                self._session.recorder.drained()
                self.messages.append({"role": "assistant", "text": text})
                self._statement = (number, text) if role == "statement" else None
                if role != "question":
                    self._said.append(message)
                    return None
                answer = self._reply(text)
                self._said.append(
                    Message(role=role, text=text, reply=self._stored(answer.text), granted=answer.granted)
                )
                self._session.journal.replace(number, self._said[-1])
                self.messages.append({"role": "user", "text": answer.text})
                return answer.text

        reply: str | None = self._in_order(log)
        return reply

    def _reply(self, text: str) -> Answer:
        try:
            with self.waiting:
                answer = self._user().reply(text, self._said)
            return Answer(str(answer.text), answer.granted)
        except Exception as error:
            self.fault = f"The simulated user failed: {error!r}"
            raise HarnessError(self.fault) from error
        finally:
            self._store_readings()

    def record(self, effect: str, /, **fields: Any) -> None:
        """Reports an effect of a tool that acts outside the browser. An `id` field names its record."""
        data = json.loads(json.dumps(fields, default=str), parse_constant=str)
        labels = tuple(str(data[key]) for key in ("name", "title", "label") if key in data)
        record = Record(id=str(data["id"]), labels=labels) if "id" in data else None
        event = Effect(name=str(effect), fields=data, record=record, self_reported=True)
        self._in_order(lambda: self._session.journal.add(event, move=True))

    def report_usage(
        self, input_tokens: float | None = 0, output_tokens: float | None = 0, cost: float | None = None
    ) -> None:
        """Adds to the episode's totals. `cost` is in the currency of your choice."""
        tokens = [round(_amount(count) or 0) for count in (input_tokens, output_tokens)]
        more = Usage(input_tokens=tokens[0], output_tokens=tokens[1], cost=_amount(cost))
        with self._lock:
            self._usage += more
            self._session.journal.set(usage=self._usage.plain())


def _amount(value: Any) -> float | None:
    """None for what is missing or no amount. Services send such usage, and that is no reason to fail the agent."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < 1e15 else None
