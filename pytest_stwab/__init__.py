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
    from pytest_stwab.episode.outcome import Finding as Finding
    from pytest_stwab.errors import InfrastructureError as InfrastructureError

_HOMES = {
    "BrowserUseAgent": "agents.adapters.browser_use",
    "ComputerUseAgent": "agents.adapters.computer_use",
    "Env": "agents.env",
    "Finding": "episode.outcome",
    "InfrastructureError": "errors",
    "ModelAgent": "agents.model",
    "Observation": "agents.observation",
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
