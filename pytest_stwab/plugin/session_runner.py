"""The runner that the generated items and the `stwab` fixture share: pytest-playwright's settings, and the hooks."""

import functools
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pytest

from pytest_stwab import official
from pytest_stwab.assertions import JudgedEpisode
from pytest_stwab.browser.launch import Browsers, steady_heap
from pytest_stwab.judges import judge
from pytest_stwab.plugin import time_limit
from pytest_stwab.plugin.captured import Captured, Mask
from pytest_stwab.plugin.event_loop import PlaywrightLoop
from pytest_stwab.plugin.rules import session_rules
from pytest_stwab.plugin.settings import read_settings
from pytest_stwab.plugin.supervision import is_debugging, is_worker
from pytest_stwab.reading.choosing import load_reader
from pytest_stwab.reading.reader import Reader, Readings
from pytest_stwab.reports.masking import Masker
from pytest_stwab.runner import Options, Recording, Runner
from pytest_stwab.runner.runner import OuterLimit
from pytest_stwab.sites.base import Provider, SiteSettings
from pytest_stwab.sites.live import LiveProvider
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Suite, Task
from pytest_stwab.user.choosing import SimulatedUser, UserFactory, load_user
from pytest_stwab.user.hooked import HookedUser


def _user(config: pytest.Config, default: UserFactory, task: Task, readings: Readings) -> SimulatedUser:
    function = config.hook.pytest_stwab_user(task=task)
    return HookedUser(function, readings) if function else default(task, readings)


def _hooked_site(root: Path, description: Mapping[str, Any], site: Site, settings: SiteSettings) -> Provider:
    return LiveProvider(Site.model_validate({"name": site.app, **description}), settings, root)


def _timeout_limit(seconds: float) -> OuterLimit:
    return OuterLimit(
        seconds,
        f"pytest-timeout stopped the agent after {seconds:g} s, before the episode's own limit. "
        "Raise --timeout or turn it off with --timeout=0, and limit agents with --stwab-timeout.",
    )


class SessionRunner:
    """One for each process. The browser starts with the first episode."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.settings = read_settings(config)
        self._runner: Runner | None = None
        self._loop = PlaywrightLoop()
        self._captured = Captured(config)
        config.pluginmanager.register(self._loop, "stwab-loop")
        config.pluginmanager.register(self._captured, "stwab-captured")

    @classmethod
    def of(cls, config: pytest.Config) -> "SessionRunner":
        if _RUNNER not in config.stash:
            config.stash[_RUNNER] = cls(config)
        return config.stash[_RUNNER]

    @functools.cached_property
    def reader(self) -> Reader:
        return load_reader(self.settings.reader)

    def record(
        self,
        request: pytest.FixtureRequest,
        suite: Suite,
        task: Task,
        agent: Any,
        trial: int = 1,
        folder: Path | None = None,
    ) -> Recording:
        with time_limit.paused(self._config) as seconds, self._loop.running():
            runner = self._runner = self._runner or self._open(request)
            with self._captured.bounded():
                recording = runner.run(
                    suite.site,
                    task,
                    agent,
                    trial,
                    hooks=official.hooks_for(task),
                    base_dir=suite.path.parent,
                    folder=folder,
                    limit=_timeout_limit(seconds) if seconds else None,
                )
        self._captured.mask_with(lambda: recording.hide_credentials)
        return recording

    def judge(self, recording: Recording) -> JudgedEpisode:
        episode = recording.episode
        return JudgedEpisode.of_both(episode, judge(episode, session_rules(self._config)))

    def mask_output(self, episode: JudgedEpisode, secrets: Iterable[str]) -> None:
        """Masks what pytest shows of the running item. `secrets` are those of all the tasks."""

        def make() -> Mask:
            return Masker.for_episode(episode, episode.verdicts, secrets)

        self._captured.mask_with(make)

    def _open(self, request: pytest.FixtureRequest) -> Runner:
        config, settings, fixture = self._config, self.settings, request.getfixturevalue
        providers = dict(official.PROVIDERS)
        for sites in reversed(config.hook.pytest_stwab_sites()):
            providers |= {name: functools.partial(_hooked_site, config.rootpath, site) for name, site in sites.items()}
        with steady_heap():
            playwright = fixture("playwright")
        with warnings.catch_warnings():
            # pytest-playwright's own `base_url` fixture draws this from pytest, and users can do nothing about it.
            warnings.filterwarnings("ignore", "Session-scoped fixtures defined as instance methods")
            context_args = fixture("browser_context_args")
        options = Options(
            timeout=settings.timeout,
            max_steps=settings.max_steps,
            screenshots=settings.screenshots,
            tracing=config.getoption("--tracing") != "off",
            sites=SiteSettings(urls=settings.sites, ignore_https_errors=bool(context_args.get("ignore_https_errors"))),
            providers=providers,
            user=functools.partial(_user, config, load_user(settings.user)),
            reader=self.reader,
            supervised=is_worker(config) and settings.agent is not None,
            debugging=is_debugging(config),
        )
        # Not the `browser` fixture: that one cannot be replaced after a crash.
        runner = Runner(Browsers(playwright, fixture("browser_type_launch_args"), context_args), options)
        # Added after Playwright's own, so that it runs before that.
        request.session.addfinalizer(self._close)
        return runner

    def _close(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            with self._loop.running():
                runner.close()


_RUNNER = pytest.StashKey[SessionRunner]()
