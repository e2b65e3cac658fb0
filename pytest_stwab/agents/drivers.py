"""Drivers, which take one kind of agent through an episode."""

import asyncio
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from pytest_stwab.agents.dialogs import Dialogs, accept
from pytest_stwab.agents.env import Env, Stage
from pytest_stwab.agents.outages import blaming_the_service
from pytest_stwab.agents.stepping import take_step
from pytest_stwab.browser.loops import running_loop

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
    _dialogs: Dialogs | None = None

    @abstractmethod
    def next_action(self, stage: Stage, last_error: str) -> object:
        """Text in the action notation. Anything else goes back to the agent as an error."""

    def _drive(self, stage: Stage) -> Ending:
        if stage.stand_in is None:
            # The click that opened a dialog said what the agent wants.
            stage.session.context.on("dialog", accept)
            return self._loop(lambda: stage, partial(take_step, stage))
        dialogs = self._dialogs = Dialogs(stage)
        return self._loop(lambda: dialogs.stage, dialogs.step)

    def _loop(self, where: Callable[[], Stage], step: Callable[[object], str]) -> Ending:
        error = ""
        while (stage := where()).budget.left:
            if (action := self.next_action(stage, error)) is STOP:
                if stage.conversation.message_waits():
                    continue
                return "finished"
            error = step(action)
            if stage.conversation.answered or stage.after_step():
                return "finished"
        return "step_limit"

    def close(self, stage: Stage) -> None:
        if self._dialogs:
            self._dialogs.finish()


class ActDriver(StepDriver):
    """`act(obs)`, plain or async."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent
        self._runner = asyncio.Runner()

    def _drive(self, stage: Stage) -> Ending:
        try:
            return super()._drive(stage)
        finally:
            with running_loop(None):
                self._runner.close()

    def next_action(self, stage: Stage, last_error: str) -> object:
        observation = stage.observe(last_error)
        observation.step = stage.budget.turns + 1
        with running_loop(None):
            action = self._agent.act(observation)
            # One loop for all steps, since an async client is bound to the loop that first used it.
            return self._runner.run(action) if inspect.iscoroutine(action) else action
