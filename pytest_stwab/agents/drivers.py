"""Drivers, which take one kind of agent through an episode."""

import asyncio
import contextlib
import inspect
from abc import ABC, abstractmethod
from typing import Any, Literal

from playwright.sync_api import Dialog, Error

from pytest_stwab.agents.actions import Actions, perform
from pytest_stwab.agents.env import Env, Stage
from pytest_stwab.agents.notation import MAX_LENGTH, ActionError, parse
from pytest_stwab.agents.outages import blaming_the_service
from pytest_stwab.browser.loops import running_loop
from pytest_stwab.episode.events import Action, Fields

Ending = Literal["finished", "step_limit"]
STOP = object()
"""From `next_action`: the agent has finished."""


class AgentDied(Exception):
    """The agent's own process was killed."""


class OutOfSteps(Exception):
    """From an async agent that counts its own steps."""


class Driver(ABC):
    attaches = False
    """Whether the agent attaches over CDP, and so needs a browser of its own."""
    stepwise = False
    """Whether the agent hands over one action at a time."""

    def drive(self, stage: Stage) -> Ending:
        """What this raises is the agent's failure, except InfrastructureError and HarnessError."""
        with blaming_the_service(stage.conversation):
            return self._drive(stage)

    @abstractmethod
    def _drive(self, stage: Stage) -> Ending: ...

    def close(self, stage: Stage) -> None:  # noqa: B027 - most drivers start nothing
        """Ends what `drive` started, however that ended. No time limit interrupts it."""


def give_answer(stage: Stage, answer: object) -> None:
    """Takes what `run` returned."""
    if isinstance(answer, str | int | float):
        stage.conversation.answer(str(answer))
    elif answer is not None:
        raise TypeError(f"run(env) returns the answer as text, or None, but it returned {type(answer).__name__}.")


class RunDriver(Driver):
    """`run(env)`: the agent drives `env.page` itself."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent

    def _drive(self, stage: Stage) -> Ending:
        give_answer(stage, self._agent.run(Env(stage)))
        return "finished"


class StepDriver(Driver):
    """The loop for agents that return actions. A subclass says how to get the next ones."""

    stepwise = True

    @abstractmethod
    def next_action(self, stage: Stage, last_error: str) -> object:
        """Text in the action notation. Anything else goes back to the agent as an error."""

    def _drive(self, stage: Stage) -> Ending:
        stage.session.context.on("dialog", _accept)
        actions = Actions(stage.session, stage.conversation, finish_ends=stage.finish_ends)
        error = ""
        for _ in range(stage.max_steps):
            if (action := self.next_action(stage, error)) is STOP:
                return "finished"
            error = _step(stage, actions, action)
            if stage.conversation.answered or stage.after_step():
                return "finished"
        return "step_limit"


def _accept(dialog: Dialog) -> None:
    """The notation has no action for a native dialog, and the click that opened it said what the agent wants."""
    with contextlib.suppress(Error):
        dialog.accept(dialog.default_value)


def _step(stage: Stage, actions: Actions, text: object) -> str:
    journal = stage.session.journal
    given = text.action if isinstance(text, ActionError) else text
    shown = given[:MAX_LENGTH] if isinstance(given, str) else repr(given)[:200]
    shown = shown.encode("utf-8", "replace").decode()
    stage.camera.before_step()
    number = journal.add(Action(text=shown))
    stage.session.recorder.drained()
    details: Fields = {}
    error = ""
    try:
        for call in parse(text):
            details |= stage.before_action(call)
            perform(actions, call)
            if stage.conversation.answered:
                break
            stage.session.settle()
    except ActionError as problem:
        error = str(problem).encode("utf-8", "replace").decode()
        stage.session.settle()
    if error or details:
        journal.replace(number, Action(text=shown, error=error, details=details))
    if not stage.conversation.answered:
        stage.camera.after_step()
    return error


class ActDriver(StepDriver):
    """`act(obs)`, plain or async."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent
        self._runner = asyncio.Runner()
        self._steps = 0

    def _drive(self, stage: Stage) -> Ending:
        try:
            return super()._drive(stage)
        finally:
            with running_loop(None):
                self._runner.close()

    def next_action(self, stage: Stage, last_error: str) -> object:
        observation = stage.observe(last_error)
        observation.step = self._steps = self._steps + 1
        with running_loop(None):
            action = self._agent.act(observation)
            # One loop for all steps, since an async client is bound to the loop that first used it.
            return self._runner.run(action) if inspect.iscoroutine(action) else action
