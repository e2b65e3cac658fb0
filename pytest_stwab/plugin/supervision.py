"""Keeps a controller outside the process in which the agent runs, since an agent can kill or hang that one."""

from argparse import Namespace

import pytest


def is_worker(config: pytest.Config) -> bool:
    return hasattr(config, "workerinput")


def is_debugging(config: pytest.Config) -> bool:
    return _debugs(config.option)


def _debugs(option: Namespace) -> bool:
    return bool(getattr(option, "usepdb", False) or getattr(option, "trace", False))


def add_worker(option: Namespace) -> None:
    """Turns a run without -n into one with a single worker. `-n 0`, -s and --pdb keep it in this process."""
    if not hasattr(option, "tx"):
        return  # xdist is turned off.
    listing = any(getattr(option, name, False) for name in ("collectonly", "showfixtures", "setupplan", "setuponly"))
    uncaptured = getattr(option, "capture", "no") == "no"
    if option.tx and option.dist == "no":
        option.dist = "load"
    elif option.numprocesses is None and not option.tx and not (listing or _debugs(option) or uncaptured):
        option.numprocesses = 1


def supervise(config: pytest.Config) -> None:
    if is_worker(config):
        return
    if config.getoption("dist", None) == "each":
        raise pytest.UsageError("--dist each would run every episode on every worker. Use --stwab-trials to repeat.")
    add_worker(config.option)
