"""Finds the conftest.py files from which pytest would take a suite's custom rules."""

from collections.abc import Iterable
from pathlib import Path

from pytest_stwab.selfcheck.workflows import custom_names
from pytest_stwab.suite.task import Suite


def with_rules(suites: Iterable[Suite], cwd: Path) -> list[str]:
    """Outer ones first. None for suites without custom rules, since loading one runs the user's code."""
    folders: dict[Path, None] = {}
    for suite in suites:
        if any(custom_names(task) for task in suite.tasks):
            inside = [folder for folder in reversed(suite.path.parents) if folder.is_relative_to(cwd)]
            folders |= dict.fromkeys(inside or [cwd, suite.path.parent])
    files = (folder / "conftest.py" for folder in folders)
    return [str(file) for file in files if file.is_file() and b"pytest_stwab_rules" in file.read_bytes()]
