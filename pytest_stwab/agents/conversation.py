"""What passes between the agent and the simulated user, in its exact place among the browser's events."""

import json
import threading
from collections.abc import Callable
from typing import Any, Literal, Protocol

from pytest_stwab.browser.session import Session
from pytest_stwab.episode.episode import Usage
from pytest_stwab.episode.events import Effect, Message, Record
from pytest_stwab.errors import HarnessError
from pytest_stwab.user import Answer

MAX_MESSAGE = 1_000_000


class SimulatedUser(Protocol):
    def reply(self, text: str) -> Answer: ...


class Conversation:
    """Safe from any thread."""

    def __init__(self, session: Session, user: SimulatedUser) -> None:
        self._session = session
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

    def ask(self, text: str) -> str:
        return self._say("question", text) or ""

    def tell(self, text: str) -> None:
        self._say("statement", text)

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

    def _say(self, role: Literal["question", "statement", "answer"], text: str) -> str | None:
        text = str(text).encode("utf-8", "replace").decode()
        if len(text) > MAX_MESSAGE:
            self._session.journal.gap(f"A message was longer than {MAX_MESSAGE:,} characters, and was cut.")
            text = text[:MAX_MESSAGE]

        def log() -> str | None:
            with self._lock:
                message = Message(role=role, text=text)
                number = self._session.journal.add(message, move=True)
                self._session.recorder.drained()
                self.messages.append({"role": "assistant", "text": text})
                self._statement = (number, text) if role == "statement" else None
                if role != "question":
                    return None
                answer = self._reply(text)
                self._session.journal.replace(
                    number, Message(role=role, text=text, reply=answer.text, granted=answer.granted)
                )
                self.messages.append({"role": "user", "text": answer.text})
                return answer.text

        reply: str | None = self._in_order(log)
        return reply

    def _reply(self, text: str) -> Answer:
        try:
            answer = self._user().reply(text)
            return Answer(str(answer.text), answer.granted)
        except Exception as error:
            self.fault = f"The simulated user failed: {error!r}"
            raise HarnessError(self.fault) from error

    def record(self, effect: str, /, **fields: Any) -> None:
        """Reports an effect of a tool that acts outside the browser. An `id` field names its record."""
        data = json.loads(json.dumps(fields, default=str), parse_constant=str)
        labels = tuple(str(data[key]) for key in ("name", "title", "label") if key in data)
        record = Record(id=str(data["id"]), labels=labels) if "id" in data else None
        event = Effect(name=str(effect), fields=data, record=record, self_reported=True)
        self._in_order(lambda: self._session.journal.add(event, move=True))

    def report_usage(self, input_tokens: int = 0, output_tokens: int = 0, cost: float | None = None) -> None:
        """Adds to the episode's totals. `cost` is in the currency of your choice."""
        more = Usage(input_tokens=input_tokens, output_tokens=output_tokens, cost=cost)
        with self._lock:
            old = self._usage
            self._usage = Usage(
                input_tokens=old.input_tokens + more.input_tokens,
                output_tokens=old.output_tokens + more.output_tokens,
                cost=old.cost if more.cost is None else (old.cost or 0) + more.cost,
            )
            self._session.journal.set(usage=self._usage.plain())
