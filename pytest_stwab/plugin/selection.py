"""Foresees what -k, -m and the arguments can select, so that no item and no worker is made in vain.

pytest still does the selecting. Whatever it might select is kept, and so is everything where that cannot be told.
"""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from pathlib import Path

import pytest

from pytest_stwab.errors import InputError
from pytest_stwab.plugin.inventory import Case, Inventory
from pytest_stwab.selfcheck.workflows import Expression

_HOOKS = ("collectstart", "generate_tests", "itemcollected", "collection_modifyitems", "deselected")
"""Through these, a plugin can give an item a name or a mark, or depend on the items that are not selected."""
_HARMLESS = re.compile(
    r"(_pytest|xdist|anyio|allure_pytest|_hypothesis_pytestplugin|pytest_(stwab|playwright|asyncio|rerunfailures))\b"
)


def marks_of(case: Case) -> list[str]:
    return [*case.task.tags, *([case.policy.dimension] if case.policy else [])]


def is_named(name: str, selectors: Iterable[str]) -> bool:
    """Whether an item is among those that the arguments name after `::`."""
    return not {"", name, name.partition("[")[0]}.isdisjoint(selectors)


def selectable(config: pytest.Config, inventory: Inventory) -> set[str] | None:
    """The ids of the cases that may be selected. None if there may be other items too."""
    selectors = {path: list(given) for path, given in inventory.packaged.items()}
    for argument in config.args:
        text, _, selector = argument.partition("::")
        files = [file for file in inventory.files if file.is_relative_to(text)]
        if not files or _may_hold_more(Path(text), config):
            return None
        for file in files:
            selectors.setdefault(file, []).append(selector)
    cases = filter(_filter(config), inventory.cases.values())
    return {case.id for case in cases if is_named(repr(case), selectors.get(case.suite.path, [""]))}


def _filter(config: pytest.Config) -> Callable[[Case], bool]:
    """Whether a case may pass -k and -m."""
    if config.getoption("lf", False) or _is_hooked(config):
        return lambda case: True
    try:
        by_keyword, by_mark = Expression("-k", config.option.keyword), Expression("-m", config.option.markexpr)
    except InputError:  # pytest reports the mistake, or understands more than we do.
        return lambda case: True
    words = set(re.findall(r"[^\s()]+", config.option.keyword.lower())) - {"and", "or", "not"}

    def passes(case: Case) -> bool:
        marks = [*marks_of(case), *["skip"] * bool(case.skip)]
        names = "\n".join([repr(case), case.suite.path.name, *marks]).lower()
        # Which of a file's folders count as its names depends on pytest's root.
        folders = f"{case.suite.path}\n{case.task.place.file}".lower()
        unsure = any(word in folders and word not in names for word in words)
        return by_mark.holds(marks.__contains__) and (unsure or by_keyword.holds(lambda word: word.lower() in names))

    return passes


def _is_hooked(config: pytest.Config) -> bool:
    hooks = [one for name in _HOOKS for one in getattr(config.hook, f"pytest_{name}").get_hookimpls()]
    return not all(_HARMLESS.match(getattr(hook.function, "__module__", "")) for hook in hooks)


def _may_hold_more(path: Path, config: pytest.Config) -> bool:
    """Whether it has ordinary tests, or a conftest.py whose hooks this process has not loaded."""
    patterns = [f"*/{pattern}" for pattern in ("conftest.py", *config.getini("python_files"))]
    files = (file for file in path.rglob("*.py") if not config.pluginmanager.has_plugin(str(file)))
    return any(fnmatch(file.as_posix(), pattern) for file in files for pattern in patterns)
