"""From `--stwab-user` to a simulated user."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from pytest_stwab.episode.events import Message
from pytest_stwab.errors import InputError
from pytest_stwab.llm.judge import JudgeModel
from pytest_stwab.reading.reader import Readings
from pytest_stwab.suite.task import Task
from pytest_stwab.user.scripted import Answer, ScriptedUser
from pytest_stwab.user.worded import WordedUser


class SimulatedUser(Protocol):
    """Made anew for each episode.

    One that costs tokens also has `usage`, a `Usage` with its totals so far. One that answers from the task's script
    also has `follow(script)`, which is called when that changes.
    """

    def reply(self, text: str, earlier: Sequence[Message] = ()) -> Answer: ...


UserFactory = Callable[[Task, Readings], SimulatedUser]


def load_user(spec: str) -> UserFactory:
    """Raises InputError."""
    if spec == "script":
        return ScriptedUser
    if spec == "model":
        return partial(WordedUser, JudgeModel("The user `model`"))
    raise InputError(f"There is no user {spec!r}. Give script or model.")
