"""Registers the parts of the plugin that this process needs, once an agent has been given."""

import pytest

from pytest_stwab.agents.loading import load_agent
from pytest_stwab.errors import InputError
from pytest_stwab.plugin import leftovers
from pytest_stwab.plugin.collection import Collection
from pytest_stwab.plugin.controller import Controller, has_remote_workers
from pytest_stwab.plugin.episodes import EPISODES, FROM_FIXTURE, Episodes
from pytest_stwab.plugin.settings import read_settings
from pytest_stwab.plugin.start_up import StartUp, take_inventory
from pytest_stwab.plugin.supervision import is_worker
from pytest_stwab.reading.choosing import load_reader
from pytest_stwab.reports.escaping import printable
from pytest_stwab.runner import processes
from pytest_stwab.user.choosing import load_user


def activate(config: pytest.Config) -> None:
    try:
        _activate(config)
    except InputError as error:
        raise pytest.UsageError(printable(str(error))) from None


def _activate(config: pytest.Config) -> None:
    manager = config.pluginmanager
    settings = read_settings(config)
    inventory, wanted = take_inventory(config, settings)
    if is_worker(config):
        orders = config.workerinput["stwab"]  # type: ignore[attr-defined]
        # A replacement for a dead worker would wipe the results so far. The controller has cleaned already.
        config.option.clean_alluredir = False
        processes.watch_forks()
        config.add_cleanup(processes.stop_watch)
    else:
        _check_setup(config, settings.agent or "")
        load_reader(settings.reader)
        load_user(settings.user)
        if config.getoption("numprocesses", None):
            manager.register(StartUp(inventory), "stwab-start-up")
        controller = Controller(config, settings, inventory)
        manager.register(controller, "stwab-controller")
        orders = controller.orders
    config.stash[EPISODES] = Episodes(config, inventory, orders)
    manager.register(config.stash[EPISODES], "stwab-episodes")
    manager.register(Collection(config, inventory, wanted), "stwab-collection")
    manager.register(leftovers, "stwab-leftovers")


def _check_setup(config: pytest.Config, spec: str) -> None:
    browsers = config.getoption("--browser", None)
    if browsers is None:
        raise InputError("pytest-stwab needs the plugin pytest-playwright, which is turned off or not installed.")
    if set(browsers) - {"chromium"}:
        raise InputError("pytest-stwab records Chromium only. Leave --browser out.")
    plugins = config.pluginmanager.list_name_plugin()
    overridden = any(name.endswith("conftest.py") and hasattr(plugin, "agent") for name, plugin in plugins)
    if spec != FROM_FIXTURE and not overridden and not has_remote_workers(config):
        load_agent(spec)
