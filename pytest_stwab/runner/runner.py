"""Runs episodes, one at a time, in one process."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from pytest_stwab.browser.launch import Browsers, steady_heap
from pytest_stwab.episode.episode import Episode, Status
from pytest_stwab.episode.journal import Journal, read_journal
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.judges.reading import read_episode
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page
from pytest_stwab.runner import processes
from pytest_stwab.runner.episode_run import EpisodeRun, describe
from pytest_stwab.runner.hooks import EpisodeHooks
from pytest_stwab.runner.options import DEFAULT_TIMEOUT, Options
from pytest_stwab.runner.providers import provider_for
from pytest_stwab.runner.traffic import fetch_directly
from pytest_stwab.runner.watchdog import STACK_FILE
from pytest_stwab.sites.base import Provider, Serve
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Task


@dataclass(frozen=True)
class Recording:
    episode: Episode
    files: dict[str, bytes] = field(default_factory=dict)
    """Pictures, the trace and videos, by name."""
    hide_credentials: Callable[[str], str] = str
    """Takes the site's credentials out of a text, as they were taken out of the episode."""


@dataclass(frozen=True)
class OuterLimit:
    """Someone else's limit on the agent's time. An agent that it stops has not had its time, so it is not scored."""

    seconds: float
    message: str


_OUTER_LIMIT_FILE = "outer-limit.txt"


def _blaming_outer_limit(episode: Episode, folder: Path) -> Episode:
    """By a file, since the limit may have cost the process its life."""
    file = folder / _OUTER_LIMIT_FILE
    if episode.status != "timeout" or not file.exists():
        return episode
    return episode.model_copy(update={"status": "harness_error", "error": file.read_text(encoding="utf-8")})


def blank_episode(task: Task, trial: int, status: Status, error: str) -> Episode:
    hashes = {policy.id: policy.hash for policy in task.policies}
    stored = task.model_copy(update={"scripts": {}})
    return Episode(task=stored, trial=trial, task_hash=task.hash, policy_hashes=hashes, status=status, error=error)


def recover(folder: Path, task: Task, trial: int) -> Recording:
    """The episode that a process was running in `folder` when it died. Its messages are not read yet."""
    episode = read_journal(folder) or blank_episode(
        task, trial, "harness_error", "The worker died and left no journal."
    )
    with contextlib.suppress(OSError):
        if episode.status == "crashed" and (folder / STACK_FILE).stat().st_size:
            episode = episode.model_copy(update={"status": "timeout", "error": "The agent ran out of time."})
    return Recording(
        _blaming_outer_limit(episode, folder), {path.name: path.read_bytes() for path in folder.glob("*.jpg")}
    )


class Runner:
    def __init__(self, browsers: Browsers, options: Options) -> None:
        self.browsers = browsers
        self.options = options
        self._providers: dict[str, Provider] = {}

    def run(
        self,
        site: Site,
        task: Task,
        agent: Any,
        trial: int = 1,
        *,
        hooks: EpisodeHooks | None = None,
        base_dir: Path | None = None,
        folder: Path | None = None,
        limit: OuterLimit | None = None,
    ) -> Recording:
        """Whatever fails is in the episode's status; only Ctrl-C is raised.

        `base_dir` is the suite's folder, and `folder` is where the journal goes, for `recover`.
        """
        blank = blank_episode(task, trial, "harness_error", "The worker died before the agent started.")
        options = self.options
        with contextlib.ExitStack() as stack:
            try:
                folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="stwab-")))
                journal = stack.enter_context(contextlib.closing(Journal(folder, blank)))
                own = options.timeout or task.timeout or DEFAULT_TIMEOUT
                if limit and limit.seconds < own and not options.debugging:
                    options = replace(options, timeout=limit.seconds)
                    (folder / _OUTER_LIMIT_FILE).write_text(limit.message, encoding="utf-8")
            except (HarnessError, OSError) as error:
                return Recording(blank.model_copy(update={"error": str(error)}))
            run = EpisodeRun(self.browsers, options, site, task, journal, hooks or EpisodeHooks())
            try:
                provider = self._provider(site, base_dir or Path.cwd())
                with provider.lease(task, self._open_page) as instance, processes.ending_new_ones():
                    run.play(instance, agent)
            except Exception as error:
                run.blame_harness(str(error) if isinstance(error, HarnessError | InputError) else describe(error))
            episode = _blaming_outer_limit(journal.episode(), folder)
            if self.options.supervised and episode.status != "finished" and not self.browsers.can_start():
                # Every later episode here would fail. A new worker takes over, and judges this one from its journal.
                os._exit(1)
            return Recording(read_episode(episode, self.options.reader), journal.files, journal.masked)

    def _provider(self, site: Site, base_dir: Path) -> Provider:
        key = site.model_dump_json() + ("" if site.app else str(base_dir))
        if key not in self._providers:
            self._providers[key] = provider_for(site, base_dir, self.options.sites, self.options.providers)
        return self._providers[key]

    @contextmanager
    def _open_page(self, storage_state: dict[str, Any] | None, serve: Serve | None = None) -> Iterator[Page]:
        with self.browsers.context(partial(self._pass_on, serve), storage_state, record_video_dir=None) as context:
            yield context.new_page()

    def _pass_on(self, serve: Serve | None, request: HttpRequest) -> HttpResponse:
        try:
            response = serve(request) if serve else None
            return response or fetch_directly(request, insecure=self.options.sites.ignore_https_errors)
        except OSError as error:
            return error_page(502, str(error))

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            stack.callback(self.browsers.close)
            for provider in self._providers.values():
                stack.callback(provider.close)


@contextmanager
def open_runner(options: Options | None = None) -> Iterator[Runner]:
    """A runner with a Playwright of its own, for use outside pytest."""
    with contextlib.ExitStack() as stack:
        with steady_heap():
            playwright = stack.enter_context(sync_playwright())
        yield stack.enter_context(contextlib.closing(Runner(Browsers(playwright), options or Options())))
