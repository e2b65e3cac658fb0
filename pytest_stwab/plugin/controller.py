"""The run as a whole: plans it, stores episodes as they arrive, writes the reports and decides the exit status."""

import contextlib
import datetime
import secrets
import signal
import threading
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from pytest_stwab.episode.plan import Plan
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import Results
from pytest_stwab.metrics.wording import some
from pytest_stwab.plugin import junit, output, planning
from pytest_stwab.plugin.episodes import DELIVERY, EPISODES, Delivery, Orders
from pytest_stwab.plugin.exit_status import ExitStatus
from pytest_stwab.plugin.inventory import Inventory
from pytest_stwab.plugin.progress import Progress
from pytest_stwab.plugin.scheduler import MAX_DEATHS, EpisodeScheduling
from pytest_stwab.plugin.settings import Settings, read_gate
from pytest_stwab.plugin.spool import Spool
from pytest_stwab.plugin.storing import RunEpisodes
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.allure import describe_run
from pytest_stwab.reports.escaping import one_line

_RETRIED = "stwab_retried"


def _is_remote(spec: str) -> bool:
    return "popen" not in spec or "via=" in spec


def has_remote_workers(config: pytest.Config) -> bool:
    return any(map(_is_remote, config.getoption("tx", None) or ()))


class Controller:
    def __init__(self, config: pytest.Config, settings: Settings, inventory: Inventory) -> None:
        self._config = config
        self._settings = settings
        self._inventory = inventory
        if settings.baseline:
            output.refuse_emptied(config, "--stwab-baseline", settings.baseline)
        self._gate = read_gate(config)
        self._started = datetime.datetime.now().astimezone()
        self._id = f"{self._started:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self._folder = RunFolder(settings.out or config.invocation_params.dir / "reports" / self._id)
        self._listing = any(config.getoption(name, False) for name in ("collectonly", "setupplan", "setuponly"))
        self._plan: Plan | None = None
        self._stored_plan: Plan | None = None
        self._results: Results | None = None
        self._selected = 0
        self._status = ExitStatus(inventory.cases, gated=self._gate.active)
        config.pluginmanager.register(self._status, "stwab-exit-status")
        self._cleanup = contextlib.ExitStack()
        config.add_cleanup(self._cleanup.close)
        self.orders = Orders(spool=secrets.token_hex(8), remote=False, out=str(self._folder.path), stored={}, spent={})
        self._episodes = RunEpisodes(config, self._folder, Spool(self.orders["spool"]))
        self._warnings = self._episodes.warnings
        planning.check_site_names(settings, inventory)
        if not self._listing:
            output.refuse_emptied(config, "--stwab-out", self._folder.path)
            self._cleanup.enter_context(output.claim(self._folder, resume=settings.resume))
            self._cleanup.callback(self._episodes.close)
            if settings.resume:
                self._stored_plan = self._folder.load_plan()
                self.orders["stored"] = self._episodes.take_up(self._stored_plan)
                self.orders["spent"] = self._episodes.spent.plain()
        if config.getoption("maxworkerrestart", 0) is None:
            # xdist would give up after a few deaths, and an agent may cause one in every episode.
            episodes = len({case.episode for case in inventory.cases.values()})
            config.option.maxworkerrestart = str(4 * len(config.option.tx) + MAX_DEATHS * episodes)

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
        self._status.expect(ids)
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
        plan = plan.model_copy(update={"spool": self.orders["spool"]})
        self._folder.save_plan(plan)
        if settings.out is None:
            output.point_latest(self._folder)
        self._plan = plan
        self._progress = Progress(len(plan.tasks) * plan.trials, len(self._episodes.done))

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
        node.workerinput["stwab"] = {**self.orders, "remote": _is_remote(str(node.gateway.spec))}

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

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "node"):
            self._session.testscollected = self._selected
        if delivery := vars(report).pop(DELIVERY, None):
            self._receive(delivery)

    def _receive(self, delivery: Delivery) -> None:
        episodes = self._episodes
        episodes.receive(delivery)
        if episodes.unstored:
            self._stop("episodes cannot be stored")
        elif has_remote_workers(self._config) and (reason := self._out_of_budget()):
            # Each machine knows only what it has spent itself.
            self._stop(reason)
        reporter = self._config.pluginmanager.getplugin("terminalreporter")
        if reporter and (line := self._progress.line([episodes.outcomes[name] for name in episodes.done])):
            reporter.write_line(f"\n{line}")

    def _stop(self, reason: str) -> None:
        self._session.shouldstop = f"stwab: {reason}"
        if dsession := self._config.pluginmanager.getplugin("dsession"):
            dsession.shouldstop = self._session.shouldstop

    def _is_unfinished(self) -> bool:
        return self._plan is not None and len(self._episodes.done) < len(self._plan.tasks) * self._plan.trials

    def _out_of_budget(self) -> str:
        return self._settings.budget.used_up(self._episodes.spent) if self._is_unfinished() else ""

    def _cut_short(self, session: pytest.Session) -> str:
        if unstored := self._episodes.unstored:
            return f"the episode {some(unstored)} could not be stored ({next(iter(unstored.values()))})"
        if reason := self._out_of_budget():
            return f"{reason}. Raise that limit to resume it"
        interrupted = "it was interrupted" if session.exitstatus == pytest.ExitCode.INTERRUPTED else ""
        return str(session.shouldfail or session.shouldstop or interrupted) if self._is_unfinished() else ""

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._plan is None:
            return
        episodes = self._episodes
        if session.exitstatus == pytest.ExitCode.USAGE_ERROR and not episodes.outcomes and not self._stored_plan:
            # A worker refuses a malformed -m after it has reported its items. The corrected command needs the folder.
            (self._folder.path / "plan.json").unlink(missing_ok=True)
            return
        episodes.salvage(self._plan)
        if episodes.done:
            self._warnings += self._settings.budget.warnings(episodes.spent)
        results = self._results = publish(
            self._folder,
            episodes.outcomes.values(),
            self._gate,
            today=datetime.date.today(),
            cut_short=self._cut_short(session),
            out_of_budget=bool(self._out_of_budget()),
            render_allure=session.exitstatus != pytest.ExitCode.INTERRUPTED,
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
        own = self._status.under(results.gate, own)
        if own == code.NO_TESTS_COLLECTED and self._plan and self._plan.all_shards:
            return code.OK  # There are more shards than tasks.
        lost = self._episodes.unstored or not (self._folder.path / "results.json").exists()
        return code.INTERRUPTED if own == code.OK and lost else own

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._results:
            terminalreporter.section("stwab")
            for warning in self._warnings:
                terminalreporter.line(one_line(f"Warning: {self._config.stash[EPISODES].mask(warning)}"), yellow=True)
            for line in terminal.section(self._results, self._folder):
                terminalreporter.line(line)
