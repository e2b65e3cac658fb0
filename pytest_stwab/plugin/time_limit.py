"""Takes over from pytest-timeout during an episode. Its own ways to stop a test would pass for the agent's failure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest

RUNNING = pytest.StashKey[tuple[pytest.Item, Any] | None]()
"""The item whose timer runs, with pytest-timeout's settings for it."""


@contextmanager
def paused(config: pytest.Config) -> Iterator[float | None]:
    """Gives the limit in seconds, if there is one. The timer starts anew afterwards."""
    running = config.stash.get(RUNNING, None)
    if running is None:
        yield None
        return
    item, settings = running
    config.hook.pytest_timeout_cancel_timer(item=item)
    try:
        yield settings.timeout
    finally:
        config.hook.pytest_timeout_set_timer(item=item, settings=settings)
