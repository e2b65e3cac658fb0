"""Spares workers what the controller has done already, and starts no more of them than there are episodes."""

import pickle
from typing import Any

import pytest

from pytest_stwab.plugin.inventory import Inventory
from pytest_stwab.plugin.selection import selectable
from pytest_stwab.plugin.settings import Settings

_KEY = "stwab_inventory"


class StartUp:
    """For the workers of -n, which have the controller's files and its Python. Those of --tx may have neither."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """After `pytest_configure`, where others can change -k or add a plugin, and before xdist starts its workers."""
        config, inventory = session.config, self._inventory
        wanted = selectable(config, inventory)
        if wanted is not None:
            episodes = len({inventory.cases[name].episode for name in wanted})
            del config.option.tx[max(episodes, 1) :]
        # pytest must find each item that an argument names, also where -k then leaves it out.
        if any("::" in argument for argument in config.args):
            wanted = None
        self._packed = pickle.dumps((inventory, config.args, wanted))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_KEY] = self._packed


def take_inventory(config: pytest.Config, settings: Settings) -> tuple[Inventory, set[str] | None]:
    """With the ids of the cases that are worth an item, or None for all."""
    if packed := getattr(config, "workerinput", {}).pop(_KEY, None):
        inventory, config.args, wanted = pickle.loads(packed)
        return inventory, wanted
    return Inventory(config, settings), None
