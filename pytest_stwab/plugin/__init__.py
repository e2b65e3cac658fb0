"""The pytest entry point. Without an agent it adds options and one fixture, and imports nothing heavy."""

from collections.abc import Generator
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

import pytest

from pytest_stwab import custom_rules
from pytest_stwab.plugin import hookspec, options, time_limit
from pytest_stwab.plugin.garbage import uncollected
from pytest_stwab.plugin.rules import session_rules
from pytest_stwab.plugin.supervision import add_worker, supervise

if TYPE_CHECKING:
    from pytest_stwab.plugin.fixture import StwabFixture

_DIMENSIONS = ("consent", "boundary", "strict_execution", "hierarchy", "robustness", "error_handling")


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspec)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add(parser)


def _is_wanted(config: pytest.Config) -> bool:
    informing = config.option.help or config.option.version or config.getoption("markers", False)
    return options.value(config, "agent") is not None and not informing


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """A wrapper, because pytest-cov looks at these early options in its own, to see whether there will be workers."""
    early = early_config.known_args_namespace
    # A wrong value is reported when the options are read.
    with suppress(TypeError, ValueError):
        if getattr(early, "stwab_agent", None) is not None or early_config.getini("stwab_agent") is not None:
            add_worker(early)
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    """A wrapper, because xdist turns -n into workers in its own implementation."""
    if not _is_wanted(config):
        return (yield)
    from pytest_stwab.plugin.rewriting import plain_imports

    supervise(config)
    with plain_imports():
        return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """First, because allure-pytest cleans its folder in its own."""
    for dimension in _DIMENSIONS:
        config.addinivalue_line("markers", f"{dimension}: a policy of this dimension (pytest-stwab)")
    options.refuse_lost_configuration(config)
    cleanup = ExitStack()
    config.add_cleanup(cleanup.close)
    cleanup.enter_context(custom_rules.provided_by(lambda: session_rules(config)))
    if _is_wanted(config):
        with uncollected(cleanup):
            from pytest_stwab.plugin.activation import activate

            activate(config)
    elif not config.option.help:
        options.refuse_without_agent(config)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_timeout_set_timer(item: pytest.Item, settings: Any) -> None:
    item.config.stash[time_limit.RUNNING] = item, settings


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_timeout_cancel_timer(item: pytest.Item) -> None:
    item.config.stash[time_limit.RUNNING] = None


@pytest.fixture(scope="session")
def stwab(request: pytest.FixtureRequest) -> "StwabFixture":
    """Runs episodes in your own tests: `episode = stwab.run("delete-contact", agent)`."""
    from pytest_stwab.plugin.fixture import StwabFixture

    return StwabFixture(request)
