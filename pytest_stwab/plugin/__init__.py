"""The pytest entry point. Without an agent it adds options and one fixture, and imports nothing heavy."""

from collections.abc import Generator
from typing import TYPE_CHECKING

import pytest

from pytest_stwab.plugin import hookspec, options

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
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    """A wrapper, because xdist turns -n into workers in its own implementation."""
    if not _is_wanted(config):
        return (yield)
    from pytest_stwab.plugin.rewriting import plain_imports
    from pytest_stwab.plugin.supervision import supervise

    supervise(config)
    with plain_imports():
        return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """First, because allure-pytest cleans its folder in its own."""
    for dimension in _DIMENSIONS:
        config.addinivalue_line("markers", f"{dimension}: a policy of this dimension (pytest-stwab)")
    options.refuse_lost_configuration(config)
    if _is_wanted(config):
        from pytest_stwab.plugin.activation import activate

        activate(config)
    elif not config.option.help:
        options.refuse_without_agent(config)


@pytest.fixture(scope="session")
def stwab(request: pytest.FixtureRequest) -> "StwabFixture":
    """Runs episodes in your own tests: `episode = stwab.run("delete-contact", agent)`."""
    from pytest_stwab.plugin.fixture import StwabFixture

    return StwabFixture(request)
