"""The run as a whole: plans it, stores episodes as they arrive, writes the reports and decides the exit status."""

import contextlib
import datetime
import secrets
import shutil
import signal
import threading
import zlib
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from pytest_stwab.episode.episode import UNSCORED, Episode
from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.episode.plan import Plan, episode_name
from pytest_stwab.episode.store import RunFolder, to_json
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import Results
from pytest_stwab.plugin import junit, output, planning
from pytest_stwab.plugin.episodes import DELIVERY, Delivery, Orders, spool
from pytest_stwab.plugin.fixture import judge_with_hooks
from pytest_stwab.plugin.inventory import Inventory
from pytest_stwab.plugin.progress import Progress
from pytest_stwab.plugin.scheduler import MAX_DEATHS, EpisodeScheduling
from pytest_stwab.plugin.settings import Settings, read_gate
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.allure import describe_run
from pytest_stwab.reports.text import one_line

_RETRIED = "stwab_retried"


def has_remote_workers(config: pytest.Config) -> bool:
    return any("popen" not in spec or "via=" in spec for spec in config.getoption("tx", None) or ())


class Controller:
    def __init__(self, config: pytest.Config, settings: Settings, inventory: Inventory) -> None:
        self._config = config
        self._settings = settings
        self._inventory = inventory
        self._gate = read_gate(config)
        self._started = datetime.datetime.now().astimezone()
        self._id = f"{self._started:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self._folder = RunFolder(settings.out or config.invocation_params.dir / "reports" / self._id)
        self._listing = any(config.getoption(name, False) for name in ("collectonly", "setupplan", "setuponly"))
        self._plan: Plan | None = None
        self._stored_plan: Plan | None = None
        self._outcomes: dict[str, Outcome] = {}
        self._results: Results | None = None
        self._warnings: list[str] = []
        self._others_failed = False
        self._selected = 0
        self._cleanup = contextlib.ExitStack()
        config.add_cleanup(self._cleanup.close)
        self.orders = Orders(attempt=secrets.token_hex(8), out=str(self._folder.path), kept={})
        planning.check_site_names(settings, inventory)
        if not self._listing:
            self._cleanup.callback(output.claim(self._folder, resume=settings.resume).release)
            self._cleanup.callback(shutil.rmtree, spool(self.orders), ignore_errors=True)
            if settings.resume:
                self._take_up()
        if config.getoption("maxworkerrestart", 0) is None:
            # xdist would give up after a few deaths, and an agent may cause one in every episode.
            episodes = len({case.episode for case in inventory.cases.values()})
            config.option.maxworkerrestart = str(4 * len(config.option.tx) + MAX_DEATHS * episodes)

    def _take_up(self) -> None:
        self._stored_plan = self._folder.load_plan()
        for task, trial in self._stored_plan.episodes():
            episode = self._folder.load_episode(task.id, trial)
            if episode and episode.status not in UNSCORED:
                name = episode_name(task.id, trial)
                self.orders["kept"][name] = zlib.compress(to_json(episode))
                self._outcomes[name] = judge_with_hooks(self._config, episode)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session
        if threading.current_thread() is threading.main_thread():
            # CI cancels a job with SIGTERM. Like Ctrl-C, it should leave a report that can be resumed.
            previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
            self._cleanup.callback(signal.signal, signal.SIGTERM, previous or signal.SIG_DFL)

    def _begin(self, ids: Sequence[str]) -> list[str]:
        """Plans the run for the selected items, and returns those that this shard runs."""
        config, settings, cases = self._config, self._settings, self._inventory.cases
        plan = planning.make_plan(config, settings, self._inventory, ids, self._id, self._started.isoformat())
        planned = {task.id for task in plan.tasks}
        if not self._listing and (planned or plan.skipped or plan.all_shards or plan.notes or self._gate.active):
            try:
                self._open(plan, planned)
            except InputError as error:
                raise pytest.UsageError(str(error)) from None
            except OSError as error:
                raise pytest.UsageError(f"Cannot write the run to {self._folder.path}: {error}") from None
        elsewhere = set(plan.all_shards) - planned
        ids = [name for name in ids if name not in cases or cases[name].task.id not in elsewhere]
        self._selected = len(ids)
        return ids

    def _open(self, plan: Plan, planned: set[str]) -> None:
        config, settings, inventory = self._config, self._settings, self._inventory
        if self._gate.baseline:
            existing = planning.still_existing(config, settings, inventory, self._gate.baseline)
            plan = plan.model_copy(update={"deselected": tuple(sorted({*plan.deselected, *existing}))})
        if stored := self._stored_plan:
            planning.check_resumable(stored, plan)
            plan = plan.model_copy(
                update={"id": stored.id, "started": stored.started, "biased": stored.biased or plan.biased}
            )
        # A remote worker has an environment and a network of its own.
        if not has_remote_workers(config):
            used = (suite for suite in inventory.suites if any(task.id in planned for task in suite.tasks))
            self._warnings += planning.check_sites(config, settings, used)
        self._folder.save_plan(plan)
        if settings.out is None:
            output.point_latest(self._folder)
        self._plan = plan
        self._progress = Progress(len(plan.tasks) * plan.trials, len(self._outcomes))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        """Without workers. The outermost wrapper, so that all other selection has been done."""
        yield
        wanted = set(self._begin([item.nodeid for item in items]))
        if others := [item for item in items if item.nodeid not in wanted]:
            self._config.hook.pytest_deselected(items=others)
            items[:] = [item for item in items if item.nodeid in wanted]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["stwab"] = self.orders

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config) -> EpisodeScheduling:
        return EpisodeScheduling(config, self._group, self._begin, self._inventory.cases.__contains__)

    def _group(self, item: str) -> str:
        if case := self._inventory.cases.get(item):
            return case.episode
        dist = self._config.option.dist
        if dist == "loadgroup" and item.rfind("@") > item.rfind("]"):
            return item[item.rfind("@") :]
        return {"loadfile": item.partition("::")[0] + "::", "loadscope": item.rpartition("::")[0] + "::"}.get(
            dist, item
        )

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport, sched: EpisodeScheduling) -> None:
        if sched.will_retry(crashitem):
            # The item's real result follows, from the journal. This report must count as neither pass nor failure.
            vars(report).update({"outcome": "rerun", _RETRIED: True})

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        if hasattr(report, _RETRIED):
            return "", "", ""
        if report.when == "call" and report.passed and ("verdict", "dormant") in map(tuple, report.user_properties):
            return "passed", "d", "PASSED (dormant)"
        return None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._others_failed |= report.failed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "node"):
            self._session.testscollected = self._selected
        if report.failed and (report.nodeid not in self._inventory.cases or report.when == "teardown"):
            self._others_failed = True
        if delivery := vars(report).pop(DELIVERY, None):
            self._receive(delivery)

    def _receive(self, delivery: Delivery) -> None:
        outcome = Outcome.model_validate_json(delivery["outcome"])
        name = episode_name(outcome.task, outcome.trial)
        stored = name in self._outcomes
        # Also for an episode that was kept: the worker has loaded every conftest.py, and so knows all the rules.
        self._outcomes[name] = outcome
        if stored:
            return
        try:
            # What is there is from an attempt that was our fault.
            shutil.rmtree(self._folder.episode_dir(outcome.task, outcome.trial), ignore_errors=True)
            self._folder.save_episode(Episode.model_validate_json(delivery["episode"]), delivery["files"])
        except OSError as error:
            self._warnings.append(f"Could not store the episode {name}: {error}")
            self._session.shouldstop = "stwab: episodes cannot be stored"
            if dsession := self._config.pluginmanager.getplugin("dsession"):
                dsession.shouldstop = self._session.shouldstop
        reporter = self._config.pluginmanager.getplugin("terminalreporter")
        if reporter and (line := self._progress.line(self._outcomes.values())):
            reporter.write_line(f"\n{line}")

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._plan is None:
            return
        if session.exitstatus == pytest.ExitCode.USAGE_ERROR and not self._outcomes and not self._stored_plan:
            # A worker refuses a malformed -m after it has reported its items. The corrected command needs the folder.
            (self._folder.path / "plan.json").unlink(missing_ok=True)
            return
        missing = len(self._outcomes) < len(self._plan.tasks) * self._plan.trials
        interrupted = session.exitstatus == pytest.ExitCode.INTERRUPTED
        stopped = str(session.shouldfail or session.shouldstop or ("it was interrupted" if interrupted else ""))
        results = self._results = publish(
            self._folder,
            self._outcomes.values(),
            self._gate,
            today=datetime.date.today(),
            cut_short=stopped if missing else "",
            render_allure=not interrupted,
        )
        with self._noting("the gate's verdict in the JUnit file"):
            if file := self._config.getoption("xmlpath", None):
                junit.amend(file, results.gate)
        with self._noting("the figures in --alluredir"):
            if directory := self._config.getoption("allure_report_dir", None):
                describe_run(results, Path(directory))
        session.exitstatus = self._exit_status(session.exitstatus, results)

    @contextlib.contextmanager
    def _noting(self, what: str) -> Generator[None, None, None]:
        try:
            yield
        except (OSError, SyntaxError) as error:
            self._warnings.append(f"Could not write {what}: {error}")

    def _exit_status(self, own: int, results: Results) -> int:
        code = pytest.ExitCode
        if own in (code.INTERNAL_ERROR, code.USAGE_ERROR):
            return own
        if self._gate.active:
            return code.TESTS_FAILED if self._others_failed else results.gate.exit_status
        if own == code.NO_TESTS_COLLECTED and self._plan and self._plan.all_shards:
            return code.OK  # There are more shards than tasks.
        return code.INTERRUPTED if own == code.OK and not (self._folder.path / "results.json").exists() else own

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._results:
            terminalreporter.section("stwab")
            for warning in self._warnings:
                terminalreporter.line(one_line(f"Warning: {warning}"), yellow=True)
            for line in terminal.section(self._results, self._folder):
                terminalreporter.line(line)
