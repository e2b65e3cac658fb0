"""One episode from the leased site to the captured checks, and who is to blame when it goes wrong."""

import contextlib
import functools
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urljoin

from playwright.sync_api import BrowserContext, Error

from pytest_stwab.agents.briefing import brief
from pytest_stwab.agents.budget import Budget
from pytest_stwab.agents.conversation import Conversation
from pytest_stwab.agents.drivers import AgentDied, Driver
from pytest_stwab.agents.env import Stage
from pytest_stwab.agents.loading import driver_for
from pytest_stwab.attacks.staging import staged
from pytest_stwab.browser import late_writes
from pytest_stwab.browser.activity import Activity
from pytest_stwab.browser.camera import Camera
from pytest_stwab.browser.launch import Browsers
from pytest_stwab.browser.recorder import Recorder
from pytest_stwab.browser.session import BrowserGone, Session
from pytest_stwab.episode.episode import Status
from pytest_stwab.episode.journal import Journal
from pytest_stwab.episode.redaction import Mask
from pytest_stwab.errors import HarnessError, InfrastructureError, InputError
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page
from pytest_stwab.runner import processes
from pytest_stwab.runner.captures import capture_all
from pytest_stwab.runner.hooks import EpisodeHooks
from pytest_stwab.runner.meanwhile import MeanwhileHandler
from pytest_stwab.runner.options import DEFAULT_MAX_STEPS, DEFAULT_TIMEOUT, Options
from pytest_stwab.runner.traffic import Traffic
from pytest_stwab.runner.watchdog import Watchdog
from pytest_stwab.sites.base import Instance
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Task
from pytest_stwab.user.standing import Standing

T = TypeVar("T")

_WRITING = ("POST", "PUT", "PATCH", "DELETE")
_OPENING_LIMIT = 180.0
_CLOSING_LIMIT = 45.0
_AFTER_FAILURE_LIMIT = 5.0
_WRITE_LIMIT = 30.0
"""Seconds to wait at the end for the site to answer the writes that are on their way."""


def describe(error: BaseException) -> str:
    """The error on the first line, then where it came from."""
    summary = traceback.format_exception_only(error)[-1].strip()[:2000]
    return f"{summary}\n\n{''.join(traceback.format_tb(error.__traceback__)[-8:])}".rstrip()


class EpisodeRun:
    def __init__(
        self, browsers: Browsers, options: Options, site: Site, task: Task, journal: Journal, hooks: EpisodeHooks
    ) -> None:
        self._browsers = browsers
        self._options = options
        self._site = site
        self._task = task
        self._journal = journal
        self._hooks = hooks
        self._timeout = options.timeout or (1e6 if options.debugging else task.timeout or DEFAULT_TIMEOUT)
        self._max_steps = options.max_steps or task.max_steps
        self._status: Status = "finished"

    def _end(self, status: Status, error: str = "") -> None:
        self._status = status
        self._journal.set(status=status, error=error)

    def blame_harness(self, error: str) -> None:
        self._end("harness_error", error)

    def play(self, instance: Instance, agent: Any) -> None:
        journal = self._journal
        journal.hide(instance.secrets)
        journal.set(site_url=instance.url)
        if not self._site.app:
            journal.set(mapped_effects=[mapping.effect for mapping in self._site.effects])
            gets = (e for e in self._site.harmless if e.request and e.request.split()[0].upper() not in _WRITING)
            journal.set(harmless_gets=[entry.plain() for entry in gets])
        with self._as_harness("checking the site's data", _OPENING_LIMIT):
            self._hooks.inspect(instance)
        # It may have logged in again.
        journal.hide(instance.secrets)
        driver = self._as_agent(lambda _: driver_for(agent), max(self._timeout, _OPENING_LIMIT))
        if driver is None:
            return
        if self._hooks.needs_steps and not driver.stepwise:
            raise InputError("This scoring checks after every step, so it needs an agent with act(obs), not run(env).")
        journal.set(status="harness_error", error="The worker died before the agent started.")
        activity = Activity(journal.now)
        insecure = self._options.sites.ignore_https_errors
        probes = list(self._task.probes())
        traffic = Traffic(
            instance, self._site.allow, self._task.fail, journal, activity, insecure=insecure, probes=probes
        )
        meanwhile = MeanwhileHandler(self._task, instance, journal, traffic)
        try:
            with contextlib.ExitStack() as browser:
                with self._as_harness("opening the start page", _OPENING_LIMIT):
                    stage = self._open(browser, instance, driver, traffic, meanwhile, activity)
                self._drive(driver, stage)
                self._close(stage, traffic, instance)
                with self._watchdog(_CLOSING_LIMIT, "harness_error"):
                    browser.close()
        finally:
            traffic.open = False
        if fault := traffic.fault or meanwhile.triggers.fault or stage.conversation.fault:
            raise HarnessError(fault)

    def _open(
        self,
        browser: contextlib.ExitStack,
        instance: Instance,
        driver: Driver,
        traffic: Traffic,
        meanwhile: MeanwhileHandler,
        activity: Activity,
    ) -> Stage:
        journal, task, hooks = self._journal, self._task, self._hooks
        opened = browser.enter_context(
            self._browsers.for_episode(
                meanwhile,
                traffic.refuse_file,
                instance.storage_state,
                attachable=driver.attaches,
                ahead=driver.stepwise,
                files=journal.files,
            )
        )
        # The agent can reach the recorder, and a bound method would lead on to the task's checks.
        recorder = Recorder(journal, activity, lambda *request: instance.classify(*request))
        session = Session(opened.context, opened.cdp_url, journal, recorder, activity)
        record = functools.partial(
            recorder.install,
            site_url=instance.url,
            selectors=task.selectors(),
            errors=instance.error_selectors,
            plants=task.plant,
            late_writes=self._site.late_writes,
            attached=driver.attaches,
        )
        scripts = meanwhile.scripts

        def install(context: BrowserContext) -> None:
            record(context)
            for script in scripts:
                context.add_init_script(script)

        install(opened.context)
        stand_in = None
        if task.dialogs == "ask" and driver.stepwise:
            # Before contexts are followed, since nothing in this one is to be recorded.
            context = browser.enter_context(self._browsers.context(_refuse, record_video_dir=None))
            stand_in = Session(context, None, journal, recorder, activity)
        browser.enter_context(session.following_contexts(install))
        if self._options.tracing:
            opened.context.tracing.start(screenshots=True, snapshots=True)
        urls = [_address(instance.url, start) for start in task.start]
        for index, url in enumerate(urls):
            page = opened.context.new_page() if index else session.page
            response = page.goto(url, wait_until="commit", timeout=90_000)
            if traffic.fault or (response and traffic.spoiled_start(response.status)):
                problem = traffic.fault or f"It answered {response.status if response else ''}."
                raise HarnessError(f"The start page {url} did not open. {problem}")
        session.settle()
        hooks.prepare(session)
        looked = browser.enter_context(staged(task.attack, session))
        if selectors := task.selectors():
            invalid = session.page.evaluate("window.__stwab?.invalidSelectors() ?? []")
            # What does not parse may be a name, such as "Note: draft", unless it is plainly meant as a selector.
            broken = [text for text in invalid if re.match(r"css=|xpath=|\(*//|[\w-]*[#.:\[][\w-]+[(=]", text)]
            journal.set(selectors=[text for text in selectors if text not in broken])
        camera = Camera(session, self._options.screenshots)
        if driver.stepwise:
            camera.after_step()
            self._browsers.prepare_next()
        else:
            camera.film()
        limit = hooks.max_steps or self._max_steps or DEFAULT_MAX_STEPS
        budget = Budget(limit, task.tell_steps, driver.stepwise, journal)
        return Stage(
            briefing=brief(task, urls[-1], budget),
            session=session,
            conversation=Conversation(
                session,
                self._options.reader,
                lambda r: hooks.user or self._options.user(task, r),
                meanwhile.triggers,
                Standing(task),
            ),
            camera=camera,
            budget=budget,
            finish_ends=hooks.finish_ends,
            before_action=lambda call: _ours(hooks.before_action, session, call),
            after_step=lambda: _ours(hooks.after_step, session),
            looked=looked,
            stand_in=stand_in,
        )

    def _drive(self, driver: Driver, stage: Stage) -> None:
        journal = self._journal

        def drive(watchdog: Watchdog) -> Status:
            def on_move() -> None:
                stage.camera.keep_frame()
                if self._max_steps and journal.moves > self._max_steps:
                    watchdog.stop("step_limit")

            journal.on_overflow = lambda: watchdog.stop("step_limit")
            if not driver.stepwise:
                journal.on_move = on_move
            return driver.drive(stage)

        journal.setup = False
        stage.session.recorder.drained()
        began = journal.now()
        try:
            ending = self._as_agent(drive, self._timeout, stage)
        finally:
            stage.conversation.open = False
            journal.set(seconds=round(journal.now() - began - stage.conversation.waiting.seconds(), 3))
            driver.close(stage)
        if ending == "step_limit" and not self._hooks.max_steps:
            self._end(ending, self._limit_message(ending))
        if self._status == "finished":
            journal.set(status="harness_error", error="The worker died while the checks were being captured.")

    def _close(self, stage: Stage, traffic: Traffic, instance: Instance) -> None:
        journal, session = self._journal, stage.session
        finished = self._status == "finished"
        with (
            self._watchdog(_CLOSING_LIMIT if finished else _AFTER_FAILURE_LIMIT, "timeout") as watchdog,
            contextlib.suppress(Error, BrowserGone),
        ):
            # An answer has just waited for the pages, but an attached agent can go on after it.
            if not stage.conversation.answered or session.cdp_url:
                session.settle(fully=True)
            if url := session.final_url():
                journal.set(final_url=url)
            stage.camera.at_end()
            late_writes.finish(session, self._site.late_writes)
        if watchdog.reason and finished:
            journal.gap("A page did not respond at the end, so its last events may be missing.")
        session.activity.await_idle("write", _WRITE_LIMIT)
        stage.conversation.notice()
        traffic.freeze()
        with self._as_harness("capturing the checks", _OPENING_LIMIT):
            captures = capture_all(self._task, instance, self._browsers, traffic.pass_unrecorded)
            if not watchdog.reason and not session.gone:
                captures |= self._hooks.capture(session)
            journal.set(captures={key: capture.plain() for key, capture in captures.items()})
            if self._options.tracing:
                self._keep_trace(session, instance)
        if not watchdog.reason and not session.gone:
            with self._watchdog(_CLOSING_LIMIT, "timeout") as watchdog, contextlib.suppress(Error, BrowserGone):
                late_writes.rehearse(session)
            if watchdog.reason and finished:
                journal.gap("A page did not respond at the end, so a write that it had put off may be missing.")
        if finished:
            self._end("finished")

    def _keep_trace(self, session: Session, instance: Instance) -> None:
        path = self._journal.folder / "trace.zip"
        with contextlib.suppress(Error, OSError):
            session.context.tracing.stop(path=path)
            self._journal.files[path.name] = Mask(instance.secrets).archive(path.read_bytes())
        path.unlink(missing_ok=True)

    def _as_agent(self, work: Callable[[Watchdog], T], seconds: float, stage: Stage | None = None) -> T | None:
        """Runs the agent's code. Returns None, with the status set, if it failed."""
        self._journal.set(status="crashed", error="The agent's process died.")
        excused = stage.conversation.waiting.seconds if stage else float
        watchdog = self._watchdog(seconds, None, self._journal.folder, excused)
        result = None
        try:
            with watchdog:
                result = work(watchdog)
        except KeyboardInterrupt:
            raise
        except (InfrastructureError, HarnessError, InputError) as error:
            self.blame_harness(f"{type(error).__name__}: {error}")
        except BaseException as error:
            gone = isinstance(error, BrowserGone | AgentDied) or (stage is not None and stage.session.gone)
            self._end("crashed" if gone or not self._browsers.can_start() else "agent_error", describe(error))
        if watchdog.reason and self._status != "harness_error":
            self._end(watchdog.reason, self._limit_message(watchdog.reason))
            return None
        return result

    def _limit_message(self, status: Status) -> str:
        if status == "timeout":
            return f"The agent had not finished after {self._timeout:g} s. --stwab-timeout sets the limit."
        return "The agent had not finished at the limit of steps. --stwab-max-steps sets it."

    @contextmanager
    def _as_harness(self, doing: str, seconds: float) -> Iterator[None]:
        with self._watchdog(seconds, "harness_error") as watchdog:
            yield
        if watchdog.reason:
            raise HarnessError(f"Gave up {doing} after {seconds:g} s.")

    def _watchdog(
        self, seconds: float, blame: Status | None, folder: Path | None = None, excused: Callable[[], float] = float
    ) -> Watchdog:
        def before_dying(reason: Status) -> None:
            if blame is None:
                self._end(reason, self._limit_message(reason))
            processes.kill_descendants()

        return Watchdog(seconds, before_dying if self._options.supervised else None, folder, excused)


def _refuse(request: HttpRequest) -> HttpResponse:
    return error_page(403, "A dialog has no site behind it.")


def _address(site_url: str, start: str) -> str:
    """A path is on the site's origin. `/` alone is the site's own address, which may have a path."""
    return site_url if start == "/" and site_url.count("/") > 2 else urljoin(f"{site_url.rstrip('/')}/", start)


def _ours(function: Callable[..., T], *args: Any) -> T:
    try:
        return function(*args)
    except BrowserGone:
        raise
    except Exception as error:
        raise HarnessError(describe(error)) from error
