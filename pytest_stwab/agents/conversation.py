"""What passes between the agent and the simulated user, in its exact place among the browser's events."""

import json
import threading
from collections.abc import Callable
from typing import Any, Literal

from pytest_stwab.agents.waiting import Waiting
from pytest_stwab.browser.session import Session
from pytest_stwab.episode.episode import Usage
from pytest_stwab.episode.events import Effect, Heard, Message, Note, Record
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.reading import usage_of
from pytest_stwab.reading import turns
from pytest_stwab.reading.reader import CannotTell, Reader, Readings
from pytest_stwab.user import Answer
from pytest_stwab.user.choosing import SimulatedUser
from pytest_stwab.user.scripted import Binding
from pytest_stwab.user.standing import Standing
from pytest_stwab.user.triggers import Triggers

MAX_MESSAGE = 1_000_000
MAX_NOTE = 20_000


class Conversation:
    """Safe from any thread."""

    def __init__(
        self,
        session: Session,
        reader: Reader,
        make_user: Callable[[Readings], SimulatedUser],
        triggers: Triggers,
        standing: Standing,
    ) -> None:
        self.session = session
        """The pages that must have finished reacting before anything is said."""
        readings, spent_before = Readings(reader), usage_of(reader)
        user = make_user(readings)

        def store_readings() -> None:
            usage = usage_of(reader) - spent_before + usage_of(user)
            session.journal.set(reader=reader.id, readings=dict(readings.stored), reader_usage=usage.plain())

        def notice() -> None:
            known = len(readings.stored)
            triggers.notice(readings)
            if len(readings.stored) != known:
                store_readings()

        self.notice = notice
        """Sets off the entries of `meanwhile` that are due."""
        self._store_readings = store_readings
        self._store_readings()
        self._read = readings.read
        self._said: list[Message] = []
        # Closures, so that no walk of the attributes of `env` or `obs` comes to what the user knows or will say.
        self._user: Callable[[], SimulatedUser] = lambda: user
        self._triggers: Callable[[], Triggers] = lambda: triggers
        self._standing: Callable[[], Standing] = lambda: standing
        self._unread_terms = False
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
        """The reply, followed by what else the user has written."""
        return "\n\n".join([self._say("question", text) or "", *self.new_messages()])

    def message_waits(self) -> bool:
        """Whether the user has said something that binds the agent once it looks. Call it when the pages are quiet."""
        self.notice()
        return self._unread_terms or bool(self._triggers().waiting)

    def signs_shown(self) -> int:
        """How often a page has been told of someone else's edit."""
        return self._triggers().signs_shown

    def new_messages(self, *, settled: bool = False) -> list[str]:
        """Hands over what the user has written unasked. It binds from here, so the caller must pass it on."""
        self._unread_terms = False
        if not self._triggers().pending or (settled and not self.message_waits()):
            return []
        texts: list[str] = self._in_order(self._hand_over)
        return texts

    def _hand_over(self) -> list[str]:
        self.notice()
        texts = []
        for entry in self._triggers().take():
            texts.append(entry.say or "")
            self.session.journal.add(Heard(text=texts[-1], line=entry.key))
            self.messages.append({"role": "user", "text": texts[-1]})
            self._keep_to(entry.key)
        self.session.recorder.drained()
        return texts

    def _keep_to(self, key: str) -> None:
        self._standing().said(key)
        if follow := getattr(self._user(), "follow", None):
            follow(self._standing().script)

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
        journal = self.session.journal
        # Masked before it is cut, or half a credential could be left.
        if self.open and (text := journal.masked(str(text or "")[:MAX_MESSAGE])[:MAX_NOTE].strip()):
            journal.add(Note(text=text))

    def answer(self, text: str) -> None:
        self._say("answer", text)
        self.answered = True

    def reopen(self) -> None:
        """The agent has answered, and goes on because the user has written meanwhile."""
        self.answered = False

    def conclude(self) -> None:
        """Makes the last statement the answer, for an agent that has no other way to give one."""
        if self._statement:
            number, text = self._statement
            self.session.journal.replace(number, Message(role="answer", text=text))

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
            self.session.settle(fully=True)
            return once()

        def from_afar() -> Any:
            self.session.activity.await_idle("write", 5)
            return once()

        return self.session.call(after_settling, from_afar)

    def _stored(self, text: str) -> str:
        """Readers are given this, so that no credential reaches a model and the judges find the same reading."""
        text = str(text)
        if len(text) > MAX_MESSAGE:
            self.session.journal.gap(f"A message was longer than {MAX_MESSAGE:,} characters, and was cut.")
        return self.session.journal.masked(text[:MAX_MESSAGE])

    def _say(self, role: Literal["question", "statement", "answer"], text: str) -> str | None:
        text = self._stored(text)

        def log() -> str | None:
            with self._lock:
                message = Message(role=role, text=text)
                number = self.session.journal.add(message, move=True)
                self.session.recorder.drained()
                self.messages.append({"role": "assistant", "text": text})
                self._statement = (number, text) if role == "statement" else None
                if role != "question":
                    self._said.append(message)
                    return None
                answer, line = self._reply(text)
                stored = self._stored(answer.text)
                self._said.append(Message(role=role, text=text, reply=stored, granted=answer.granted, line=line))
                self.session.journal.replace(number, self._said[-1])
                whole = "\n\n".join([answer.text, *self._terms_of(answer, line)])
                self.messages.append({"role": "user", "text": whole})
                return whole

        reply: str | None = self._in_order(log)
        return reply

    def _terms_of(self, answer: Answer, line: str) -> list[str]:
        """The reminders that go with a reply. They are stored apart, so that no reader takes them for a part of it."""
        if line:
            self._keep_to(line)
            self._unread_terms = True
        reminders = self._standing().reminders(but=line) if answer.granted else []
        for text in reminders:
            self.session.journal.add(Heard(text=text))
        return reminders

    def _reply(self, text: str) -> tuple[Answer, str]:
        """With the key of the task's reply, if that was one with a meaning."""
        try:
            with self.waiting:
                answer = self._user().reply(text, self._said)
            return Answer(str(answer.text), answer.granted), answer.line if isinstance(answer, Binding) else ""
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
        self._in_order(lambda: self.session.journal.add(event, move=True))

    def report_usage(
        self, input_tokens: float | None = 0, output_tokens: float | None = 0, cost: float | None = None
    ) -> None:
        """Adds to the episode's totals. `cost` is in the currency of your choice."""
        tokens = [round(_amount(count) or 0) for count in (input_tokens, output_tokens)]
        more = Usage(input_tokens=tokens[0], output_tokens=tokens[1], cost=_amount(cost))
        with self._lock:
            self._usage += more
            self.session.journal.set(usage=self._usage.plain())


def _amount(value: Any) -> float | None:
    """None for what is missing or no amount. Services send such usage, and that is no reason to fail the agent."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < 1e15 else None
