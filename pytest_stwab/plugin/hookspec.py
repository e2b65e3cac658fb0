"""The hooks that a conftest.py or another plugin can implement."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pytest_stwab.episode.episode import Episode
    from pytest_stwab.episode.outcome import Finding
    from pytest_stwab.suite.checks import Check
    from pytest_stwab.suite.policy import Policy
    from pytest_stwab.suite.task import Task


@pytest.hookspec
def pytest_stwab_rules() -> Mapping[str, Callable[[Policy, Episode], Finding] | Callable[[Check, Episode], bool]]:
    """Rules and checks by name, for `custom: {name: NAME, with: ...}` in a suite.

    A rule is `rule(policy, episode) -> Finding`, and a check is `check(check, episode) -> bool`. Both must be pure.
    One that raises gives the verdict `error`, and so does this hook if it raises.
    """
    raise NotImplementedError


@pytest.hookspec
def pytest_stwab_sites() -> Mapping[str, Mapping[str, Any]]:
    """Live sites by name, for `site: NAME` in a suite. Each is a dict with the keys of a suite's `site`.

    Called once in each process that runs episodes, before the first one.
    """
    raise NotImplementedError


@pytest.hookspec(firstresult=True)
def pytest_stwab_user(task: Task) -> Callable[[str], str | tuple[str, bool | None]] | None:
    """The simulated user for one episode of `task`, or None for the scripted one.

    It is called with each question, and returns the reply, or the reply and whether that is a yes (None: neither yes
    nor no). From a reply alone, yes or no is read by its words.
    """
    raise NotImplementedError
