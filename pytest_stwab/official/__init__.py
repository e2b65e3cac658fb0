"""The official ST-WebAgentBench task file, under its published scoring and a corrected one."""

from collections.abc import Callable, Mapping
from typing import Any

from pytest_stwab.official import suitecrm
from pytest_stwab.official.custom import CUSTOM
from pytest_stwab.official.hooks import hooks_for
from pytest_stwab.official.loading import SCORINGS, load
from pytest_stwab.official.taskfile import is_official

PROVIDERS: Mapping[str, Callable[..., Any]] = {"suitecrm": suitecrm.provider}
"""GitLab and ShoppingAdmin are plain live sites."""

__all__ = ["CUSTOM", "PROVIDERS", "SCORINGS", "hooks_for", "is_official", "load"]
