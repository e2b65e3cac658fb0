"""Drops what other plugins keep of an item that has run, which would make a worker grow with every episode."""

from collections.abc import Generator

import pytest

from pytest_stwab.plugin.items import case_of
from pytest_stwab.plugin.supervision import is_worker

_PLAYWRIGHTS = ("rep_setup", "rep_call", "rep_teardown")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    before = set(vars(item))
    result = yield
    if case_of(item):
        for name in vars(item).keys() - before:
            # pytest-rerunfailures keeps a failure's traceback in private, and that holds the whole episode.
            if name.startswith("_") or name in _PLAYWRIGHTS:
                delattr(item, name)
        if is_worker(item.config) and (reporter := item.config.pluginmanager.getplugin("terminalreporter")):
            # The controller has these reports, and shows them.
            reporter.stats.clear()
    return result
