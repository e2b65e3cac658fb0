"""The suites that pytest's arguments name, and the items that they make."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

from pytest_stwab import catalogue
from pytest_stwab.attacks.tasks import with_attacks
from pytest_stwab.episode.plan import episode_name, item_id
from pytest_stwab.plugin.settings import Settings
from pytest_stwab.reading.reader import WORDS
from pytest_stwab.suite.discovery import SUFFIXES, packaged_suites
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.rubrics import without_rubrics
from pytest_stwab.suite.task import Suite, Task


@dataclass(frozen=True, repr=False)
class Case:
    """The parameter of one item."""

    suite: Suite
    task: Task
    trial: int
    policy: Policy | None
    """None for the completion item."""

    @property
    def episode(self) -> str:
        return episode_name(self.task.id, self.trial)

    @cached_property
    def id(self) -> str:
        return item_id(self.task, self.trial, self.policy)

    @property
    def skip(self) -> str | None:
        return self.task.skip or (self.policy.skip if self.policy else None)

    def __repr__(self) -> str:
        # Allure makes an item's history id from this.
        return self.id.partition("::")[2]


class Inventory:
    """Made alike on the controller and on each worker. It rewrites `config.args`. Raises InputError."""

    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        cwd, root = config.invocation_params.dir, config.rootpath
        given = (
            config.args if config.args_source == pytest.Config.ArgsSource.ARGS else [str(catalogue.default_folder(cwd))]
        )
        files: list[Path] = []
        ordinary: list[str] = []
        self.packaged: dict[Path, list[str]] = {}
        """Installed suite files, which pytest must not reach by walking, with what follows `::` in each argument."""
        for argument in given:
            text, _, selector = argument.partition("::")
            path = catalogue.locate(text, cwd, root)
            if path.is_dir():
                found = catalogue.suites_in(path, config.getoption("markexpr"))
            else:
                found = [path] if path.is_file() and path.suffix.lower() in SUFFIXES else []
            files += found
            if path.is_relative_to(packaged_suites()) and path.exists() and root / "suites" != packaged_suites():
                for file in found:
                    self.packaged.setdefault(file, []).append(selector)
            else:
                ordinary.append(f"{path}::{selector}".removesuffix("::") if found else argument)
        config.args = ordinary
        loaded = catalogue.load_files(files, root, settings.scoring, settings.sites)
        self.suites = list(map(without_rubrics, loaded.suites)) if settings.reader == WORDS else loaded.suites
        self.notes = loaded.notes
        if settings.attacks:
            self.suites, notes = with_attacks(self.suites, settings.attacks, root)
            self.notes += tuple(notes)
        self.files: dict[Path, list[Case]] = {path: [] for path in files}
        for suite in self.suites:
            self.files[suite.path] += _cases(suite, settings.trials)
        self.cases = {case.id: case for cases in self.files.values() for case in cases}


def _cases(suite: Suite, trials: int) -> Iterator[Case]:
    for task in suite.tasks:
        for trial in range(1, trials + 1):
            yield Case(suite, task, trial, None)
            yield from (Case(suite, task, trial, policy) for policy in task.policies if not policy.overridden_by)
