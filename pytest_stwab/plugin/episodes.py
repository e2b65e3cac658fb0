"""Where items run: gives all the items of a task the same episode, and sends it to the controller once."""

import re
import shlex
import shutil
import tempfile
import zlib
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any, TypedDict

import pytest

from pytest_stwab.agents.loading import load_agent
from pytest_stwab.assertions import JudgedEpisode
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.store import RunFolder, file_name, to_json
from pytest_stwab.plugin.fixture import judge_with_hooks
from pytest_stwab.plugin.inventory import Case, Inventory
from pytest_stwab.plugin.settings import Settings
from pytest_stwab.reports.allure import decorate
from pytest_stwab.reports.text import printable
from pytest_stwab.runner import Recording, recover
from pytest_stwab.runner.episode_run import describe
from pytest_stwab.runner.runner import blank_episode

FROM_FIXTURE = "fixture"
"""The agent's spec where a conftest.py provides the agent."""
DELIVERY = "stwab_delivery"
"""The attribute of a report that carries an episode."""


class Orders(TypedDict):
    """What the controller tells each worker. Plain data, as xdist requires."""

    attempt: str
    """Differs for each pytest command, also one that resumes."""
    out: str
    kept: dict[str, bytes]
    """The compressed episodes of a resumed run, by name."""


class Delivery(TypedDict):
    episode: bytes
    outcome: str
    files: dict[str, bytes]


def spool(orders: Orders) -> Path:
    """Where the workers of one machine keep their journals."""
    return Path(tempfile.gettempdir()) / f"stwab-{orders['attempt']}"


class Episodes:
    def __init__(self, config: pytest.Config, settings: Settings, inventory: Inventory, orders: Orders) -> None:
        self._config = config
        self._settings = settings
        self._inventory = inventory
        self._orders = orders
        self._held: dict[str, tuple[JudgedEpisode, dict[str, bytes]]] = {}
        self._waiting: Counter[str] = Counter()
        self._delivery: Delivery | None = None
        self._folders: list[Path] = []

    @pytest.fixture
    def agent(self) -> Any:
        """The class, factory or instance that --stwab-agent names. A conftest.py can override this fixture."""
        if self._settings.agent == FROM_FIXTURE:
            raise pytest.UsageError("--stwab-agent=fixture needs a fixture named `agent` in a conftest.py.")
        return load_agent(self._settings.agent or "")

    def get(self, case: Case, request: pytest.FixtureRequest) -> JudgedEpisode:
        if case.episode not in self._held:
            recording = self._obtain(case, request)
            episode = recording.episode
            outcome = judge_with_hooks(self._config, episode)
            files = {name: data for name, data in recording.files.items() if self._is_wanted(name, outcome.cup)}
            self._held[case.episode] = JudgedEpisode.of_both(episode, outcome), files
            self._delivery = Delivery(episode=to_json(episode), outcome=outcome.model_dump_json(), files=files)
        judged, files = self._held[case.episode]
        if self._config.getoption("allure_report_dir", None):
            decorate(judged, judged.outcome, case.policy, files)
        return judged

    def _is_wanted(self, name: str, passed: bool) -> bool:
        """pytest-playwright would decide by the first item alone, and drop the trace that a sibling needs."""
        option = {".zip": "--tracing", ".webm": "--video"}.get(Path(name).suffix)
        return not (option and passed and self._config.getoption(option) == "retain-on-failure")

    def _obtain(self, case: Case, request: pytest.FixtureRequest) -> Recording:
        if kept := self._orders["kept"].get(case.episode):
            return Recording(Episode.model_validate_json(zlib.decompress(kept)))
        folder = spool(self._orders) / file_name(case.episode)
        self._folders.append(folder)
        try:
            folder.parent.mkdir(mode=0o700, exist_ok=True)
            if folder.exists():
                # A worker started this episode and died. It is judged as it stands, and never paid for twice.
                return recover(folder, case.task, case.trial)
            folder.mkdir()
            agent = request.getfixturevalue("agent")
            recording: Recording = request.getfixturevalue("stwab")._record(
                case.suite, case.task, agent, case.trial, folder
            )
            return recording
        except (Exception, SystemExit, pytest.fail.Exception) as error:
            return Recording(blank_episode(case.task, case.trial, "harness_error", describe(error)))

    def pointers(self, case: Case) -> str:
        settings = self._settings
        replay = RunFolder(Path(self._orders["out"])).replay_path(case.task.id, case.trial)
        words = ["pytest", f"--stwab-agent={settings.agent}"]
        words += [f"--stwab-site={name}={re.sub(r'//[^/]*@', '//', urls[0])}" for name, urls in settings.sites.items()]
        words += [f"--stwab-{key.replace('_', '-')}={text}" for key, text in settings.affecting_results().items()]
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
        """Reports live as long as the run, so nothing large may stay on them, nor here."""
        yield
        vars(report).pop(DELIVERY, None)
        if report.when == "teardown" and (case := self._inventory.cases.get(report.nodeid)):
            self._waiting[case.episode] -= 1
            if self._waiting[case.episode] <= 0:
                self._held.pop(case.episode, None)

    def pytest_unconfigure(self) -> None:
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)


EPISODES = pytest.StashKey[Episodes]()
