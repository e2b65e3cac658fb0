"""Makes a module of real, parametrized test functions out of each suite file."""

from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from types import ModuleType

import pytest

from pytest_stwab.catalogue import display_name
from pytest_stwab.episode.plan import item_param
from pytest_stwab.plugin import items
from pytest_stwab.plugin.episodes import EPISODES
from pytest_stwab.plugin.inventory import Case, Inventory
from pytest_stwab.plugin.selection import is_named, marks_of
from pytest_stwab.reports.escaping import one_line


def _parameter(case: Case, config: pytest.Config) -> object:
    marks = [getattr(pytest.mark, name) for name in marks_of(case)]
    if case.skip:
        marks.append(pytest.mark.skip(reason=one_line(config.stash[EPISODES].mask(case.skip))))
    return pytest.param(case, id=item_param(case.task, case.trial, case.policy), marks=marks)


class SuiteFile(pytest.Module):
    """A Module, because items of any other kind get no fixtures."""

    cases: list[Case]
    selectors: list[str] | None = None
    """For a packaged file: what follows `::` in the arguments that name it."""

    def _getobj(self) -> ModuleType:
        groups = {
            "test_completion": [case for case in self.cases if not case.policy],
            "test_policy": [case for case in self.cases if case.policy],
        }

        def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
            cases = groups[metafunc.definition.name]
            metafunc.parametrize("case", [_parameter(case, self.config) for case in cases])

        module = ModuleType(self.path.stem)
        module.__file__ = str(self.path)
        vars(module).update({name: getattr(items, name) for name, cases in groups.items() if cases})
        vars(module)["pytest_generate_tests"] = pytest_generate_tests
        return module

    def funcnamefilter(self, name: str) -> bool:
        """Whatever the project's `python_functions` says."""
        return name.startswith("test_")

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        # Completion first, then its policies: an episode's items stay together.
        order = {case.id: index for index, case in enumerate(self.cases)}
        nodes = sorted(super().collect(), key=lambda node: order.get(node.nodeid, -1))
        return [node for node in nodes if self.selectors is None or is_named(node.name, self.selectors)]


class WorkingFolder(pytest.Directory):
    """Holds the packaged suites where pytest runs below its root, so that the conftest.py files on the way apply."""

    children: Callable[[pytest.Collector], Sequence[pytest.Collector]]

    def collect(self) -> Sequence[pytest.Collector]:
        return self.children(self)


class Collection:
    def __init__(self, config: pytest.Config, inventory: Inventory, wanted: set[str] | None) -> None:
        self._inventory = inventory
        self._wanted = wanted
        for tag in sorted({tag for suite in inventory.suites for task in suite.tasks for tag in task.tags}):
            config.addinivalue_line("markers", f"{tag}: a tag in a suite (pytest-stwab)")
        for path, selectors in inventory.packaged.items():
            for selector in filter(None, selectors):
                if not any(is_named(repr(case), [selector]) for case in inventory.files[path]):
                    raise pytest.UsageError(f"not found: {display_name(path, config.rootpath)}::{selector}")

    def _file(self, path: Path, parent: pytest.Collector) -> SuiteFile:
        name = display_name(path, parent.config.rootpath)
        packaged = self._inventory.packaged.get(path)
        file = SuiteFile.from_parent(parent, path=path, nodeid=name, name=name if packaged else path.name)
        file.cases = [case for case in self._inventory.files[path] if self._wanted is None or case.id in self._wanted]
        file.selectors = packaged
        return file

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> SuiteFile | None:
        wanted = file_path in self._inventory.files and file_path not in self._inventory.packaged
        return self._file(file_path, parent) if wanted else None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += self._packaged(collector)
        return report

    def _packaged(self, parent: pytest.Collector) -> Sequence[pytest.Collector]:
        cwd = parent.config.invocation_params.dir
        if not self._inventory.packaged or parent.path not in cwd.parents:
            return [self._file(path, parent) for path in self._inventory.packaged]
        below = parent.path / cwd.relative_to(parent.path).parts[0]
        # Without a name, so that -k does not match it.
        folder = WorkingFolder.from_parent(parent, path=below, name="")
        folder.children = self._packaged
        return [folder]

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        case = items.case_of(item)
        if case is None:
            return
        # Reports and editors should point at the policy in its file, not at our test function.
        place = case.policy.place if case.policy and case.policy.place.file == case.task.place.file else case.task.place
        vars(item)["location"] = (place.file, max(place.line - 1, 0), item.name)
