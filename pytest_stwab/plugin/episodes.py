"""Where items run: gives all the items of a task the same episode, and sends it to the controller once."""

import re
import shlex
import zlib
from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

import pytest

from pytest_stwab.agents.loading import load_agent
from pytest_stwab.assertions import JudgedEpisode
from pytest_stwab.episode.episode import UNSCORED, Episode, Usage
from pytest_stwab.episode.store import RunFolder, to_json
from pytest_stwab.judges.reading import read_episode
from pytest_stwab.plugin.budget import spent_on
from pytest_stwab.plugin.inventory import Case, Inventory
from pytest_stwab.plugin.options import flag
from pytest_stwab.plugin.session_runner import SessionRunner
from pytest_stwab.plugin.spool import Spool
from pytest_stwab.reports.allure import decorate
from pytest_stwab.reports.escaping import printable
from pytest_stwab.reports.masking import Masker, secrets_of
from pytest_stwab.runner import Recording, recover
from pytest_stwab.runner.episode_run import describe
from pytest_stwab.runner.runner import blank_episode

FROM_FIXTURE = "fixture"
"""The agent's spec where a conftest.py provides the agent."""
DELIVERY = "stwab_delivery"
"""The attribute of a report that carries an episode."""


class Orders(TypedDict):
    """What the controller tells each worker. Plain data, as xdist requires."""

    spool: str
    """Its name, which differs for each pytest command, also one that resumes."""
    remote: bool
    """Whether the worker has a spool of its own, which the controller cannot reach."""
    out: str
    stored: dict[str, bytes]
    """The compressed episodes of a resumed run, by name. The unscored ones run again."""
    spent: dict[str, Any]
    """Their `Usage`."""


class Delivery(TypedDict):
    episode: bytes
    outcome: str
    files: dict[str, bytes]


class Episodes:
    def __init__(self, config: pytest.Config, inventory: Inventory, orders: Orders) -> None:
        self._config = config
        self._runner = SessionRunner.of(config)
        self._settings = self._runner.settings
        self._inventory = inventory
        self._orders = orders
        self._spool = Spool(orders["spool"])
        self._secrets = secrets_of(task for suite in inventory.suites for task in suite.tasks)
        self.mask = Masker(self._secrets)
        """For the texts of suites."""
        self._held: dict[str, tuple[JudgedEpisode, dict[str, bytes]]] = {}
        self._waiting: Counter[str] = Counter()
        self._delivery: Delivery | None = None
        self._begun: list[str] = []

    @pytest.fixture
    def agent(self) -> Any:
        """The class, factory or instance that --stwab-agent names. A conftest.py can override this fixture."""
        if self._settings.agent == FROM_FIXTURE:
            raise pytest.UsageError("--stwab-agent=fixture needs a fixture named `agent` in a conftest.py.")
        return load_agent(self._settings.agent or "")

    def get(self, case: Case, request: pytest.FixtureRequest) -> JudgedEpisode:
        if case.episode not in self._held:
            recording = self._obtain(case, request)
            judged = self._runner.judge(recording)
            outcome = judged.outcome
            files = {name: data for name, data in recording.files.items() if self._is_wanted(name, outcome.cup)}
            self._held[case.episode] = judged, files
            self._delivery = Delivery(
                episode=to_json(recording.episode), outcome=outcome.model_dump_json(), files=files
            )
        judged, files = self._held[case.episode]
        self._runner.mask_output(judged, self._secrets)
        if self._config.getoption("allure_report_dir", None):
            decorate(judged, judged.outcome, case.policy, files, self._secrets)
        return judged

    def _is_wanted(self, name: str, passed: bool) -> bool:
        """pytest-playwright would decide by the first item alone, and drop the trace that a sibling needs."""
        option = {".zip": "--tracing", ".webm": "--video"}.get(Path(name).suffix)
        return not (option and passed and self._config.getoption(option) == "retain-on-failure")

    def _obtain(self, case: Case, request: pytest.FixtureRequest) -> Recording:
        packed = self._orders["stored"].get(case.episode)
        stored = Episode.model_validate_json(zlib.decompress(packed)) if packed else None
        if stored and stored.status not in UNSCORED:
            return Recording(stored)
        self._begun.append(case.episode)
        if whole := self._spool.whole(case.episode):
            return whole
        recording = self._record(case, request)
        episode = recording.episode
        if stored:
            episode = read_episode(episode.after(stored), self._runner.reader)
        self._spool.keep(case.episode, episode)
        self._spool.spend(spent_on(episode))
        return replace(recording, episode=episode)

    def _record(self, case: Case, request: pytest.FixtureRequest) -> Recording:
        try:
            if (folder := self._spool.folder(case.episode)).exists():
                # A worker started this episode and died. It is judged as it stands, and never paid for twice.
                found = recover(folder, case.task, case.trial)
                return replace(found, episode=read_episode(found.episode, self._runner.reader))
            if reason := self._out_of_budget():
                pytest.skip(f"The run was cut short: {reason}.")
            self._spool.start(case.episode)
            agent = request.getfixturevalue("agent")
            # For a conftest.py that overrides it, to set something up for all episodes.
            request.getfixturevalue("stwab")
            return self._runner.record(request, case.suite, case.task, agent, case.trial, folder)
        except (Exception, SystemExit, pytest.fail.Exception) as error:
            return Recording(blank_episode(case.task, case.trial, "harness_error", describe(error)))

    def _out_of_budget(self) -> str:
        budget = self._settings.budget
        return budget.used_up(Usage(**self._orders["spent"]) + self._spool.spent()) if budget else ""

    def pointers(self, case: Case) -> str:
        settings = self._settings
        replay = RunFolder(Path(self._orders["out"])).replay_path(case.task.id, case.trial)
        words = ["pytest", f"--stwab-agent={settings.agent}"]
        words += [f"--stwab-site={name}={re.sub(r'//[^/]*@', '//', urls[0])}" for name, urls in settings.sites.items()]
        for key, text in settings.affecting_results().items():
            # The plan names the reader's model, which the option does not take.
            words.append(f"{flag(key)}={settings.reader if key == 'reader' else text}")
        words += [f"--stwab-trials={case.trial}"] * (case.trial > 1)
        words += [f"--stwab-scoring={settings.scoring}"] * (settings.scoring != "corrected")
        words.append(self._as_argument(case))
        return printable(f"Replay: {replay}\nRerun:  {shlex.join(words)}")

    def _as_argument(self, case: Case) -> str:
        cwd, path = self._config.invocation_params.dir, case.suite.path
        if path in self._inventory.packaged or cwd == self._config.rootpath:
            return case.id
        return f"{path.relative_to(cwd) if path.is_relative_to(cwd) else path}::{case!r}"

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        cases = self._inventory.cases
        self._waiting = Counter(cases[item.nodeid].episode for item in session.items if item.nodeid in cases)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._delivery:
            setattr(report, DELIVERY, self._delivery)
            self._delivery = None
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, None, None]:
        """Reports live as long as the run, so nothing large may stay on them."""
        yield
        vars(report).pop(DELIVERY, None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """Keeps our items from pytest-rerunfailures. It cannot change a verdict, and after a crash it drops items."""
        manager = self._config.pluginmanager
        reruns = manager.getplugin("rerunfailures")
        if reruns is None or item.nodeid not in self._inventory.cases:
            return None
        own: Any = manager.getplugin("runner")
        return bool(own.pytest_runtest_protocol(item, nextitem))

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if case := self._inventory.cases.get(nodeid):
            self._waiting[case.episode] -= 1
            if self._waiting[case.episode] <= 0:
                self._held.pop(case.episode, None)

    def pytest_unconfigure(self) -> None:
        if self._orders["remote"]:
            for name in self._begun:
                self._spool.discard(name)


EPISODES = pytest.StashKey[Episodes]()
