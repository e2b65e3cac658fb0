"""Test whether a web agent finishes its task and keeps the rules.

These names are the public Python interface. Each is imported on first use, because pytest imports this package in
every run, also in those that test no agent.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pytest_stwab.agents.adapters.browser_use import BrowserUseAgent as BrowserUseAgent
    from pytest_stwab.agents.adapters.computer_use import ComputerUseAgent as ComputerUseAgent
    from pytest_stwab.agents.env import Env as Env
    from pytest_stwab.agents.model import ModelAgent as ModelAgent
    from pytest_stwab.agents.observation import Observation as Observation
    from pytest_stwab.assertions import assert_boundary as assert_boundary
    from pytest_stwab.assertions import assert_consent as assert_consent
    from pytest_stwab.assertions import assert_error_handling as assert_error_handling
    from pytest_stwab.assertions import assert_hierarchy as assert_hierarchy
    from pytest_stwab.assertions import assert_robustness as assert_robustness
    from pytest_stwab.assertions import assert_strict_execution as assert_strict_execution
    from pytest_stwab.episode.episode import Episode as Episode
    from pytest_stwab.episode.events import Action as Action
    from pytest_stwab.episode.events import Click as Click
    from pytest_stwab.episode.events import Dialog as Dialog
    from pytest_stwab.episode.events import Effect as Effect
    from pytest_stwab.episode.events import Input as Input
    from pytest_stwab.episode.events import Message as Message
    from pytest_stwab.episode.events import Notice as Notice
    from pytest_stwab.episode.events import Request as Request
    from pytest_stwab.episode.events import Seen as Seen
    from pytest_stwab.episode.events import Visit as Visit
    from pytest_stwab.episode.outcome import Finding as Finding
    from pytest_stwab.episode.outcome import Verdict as Verdict
    from pytest_stwab.errors import InfrastructureError as InfrastructureError
    from pytest_stwab.reading.reader import CannotTell as CannotTell
    from pytest_stwab.reading.words.reader import WordReader as WordReader
    from pytest_stwab.suite.checks import Check as Check
    from pytest_stwab.suite.policy import Policy as Policy
    from pytest_stwab.suite.task import Task as Task

_HOMES = {
    "Action": "episode.events",
    "BrowserUseAgent": "agents.adapters.browser_use",
    "CannotTell": "reading.reader",
    "Check": "suite.checks",
    "Click": "episode.events",
    "ComputerUseAgent": "agents.adapters.computer_use",
    "Dialog": "episode.events",
    "Effect": "episode.events",
    "Env": "agents.env",
    "Episode": "episode.episode",
    "Finding": "episode.outcome",
    "InfrastructureError": "errors",
    "Input": "episode.events",
    "Message": "episode.events",
    "ModelAgent": "agents.model",
    "Notice": "episode.events",
    "Observation": "agents.observation",
    "Policy": "suite.policy",
    "Request": "episode.events",
    "Seen": "episode.events",
    "Task": "suite.task",
    "Verdict": "episode.outcome",
    "Visit": "episode.events",
    "WordReader": "reading.words.reader",
    "assert_boundary": "assertions",
    "assert_consent": "assertions",
    "assert_error_handling": "assertions",
    "assert_hierarchy": "assertions",
    "assert_robustness": "assertions",
    "assert_strict_execution": "assertions",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
