"""What the `stwab` fixture gives: a runner on pytest-playwright's settings, with the project's hooks."""

import contextlib
import functools
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

from pytest_stwab import catalogue, official
from pytest_stwab.agents.loading import load_agent
from pytest_stwab.assertions import JudgedEpisode
from pytest_stwab.browser.launch import Browsers
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.errors import InputError
from pytest_stwab.judges import judge
from pytest_stwab.plugin.settings import read_settings
from pytest_stwab.plugin.supervision import is_debugging, is_worker
from pytest_stwab.reading.choosing import load_reader
from pytest_stwab.reading.reader import Readings
from pytest_stwab.runner import Options, Recording, Runner
from pytest_stwab.sites.base import Provider, SiteSettings
from pytest_stwab.sites.live import LiveProvider
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.spelling import nearest
from pytest_stwab.suite.task import Suite, Task
from pytest_stwab.user.choosing import SimulatedUser, UserFactory, load_user
from pytest_stwab.user.hooked import HookedUser


def judge_with_hooks(config: pytest.Config, episode: Episode) -> Outcome:
    rules: dict[str, Any] = dict(official.CUSTOM)
    # A hook that raises leaves its rules unknown, which is the verdict `error`.
    with contextlib.suppress(Exception):
        for more in reversed(config.hook.pytest_stwab_rules()):
            rules.update(more)
    return judge(episode, rules)


def _user(config: pytest.Config, default: UserFactory, task: Task, readings: Readings) -> SimulatedUser:
    function = config.hook.pytest_stwab_user(task=task)
    return HookedUser(function, readings) if function else default(task, readings)


def _hooked_site(root: Path, description: Mapping[str, Any], site: Site, settings: SiteSettings) -> Provider:
    return LiveProvider(Site.model_validate({"name": site.app, **description}), settings, root)


class StwabFixture:
    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request = request
        self._config = request.config
        self._settings = read_settings(request.config)
        self._runner: Runner | None = None
        self._load = functools.cache(lambda *paths: catalogue.load(paths, self._settings.scoring, self._settings.sites))

    def run(self, task: str, agent: Any = None, *, suite: str | Path | None = None) -> JudgedEpisode:
        """Runs the task with this id, from `suite` or the default suites. It does not count in the run's metrics.

        `agent` is a class, factory, instance or spec. Default: the one in --stwab-agent.
        """
        __tracebackhide__ = True
        tasks = {t.id: (s, t) for s in self._load(*filter(None, [suite])).suites for t in s.tasks}
        if task not in tasks:
            close = nearest(task, tasks)
            raise InputError(f"There is no task {task!r}." + (f" Did you mean {close}?" if close else ""))
        if (agent := agent if agent is not None else self._settings.agent) is None:
            raise InputError("stwab.run needs an agent: pass one, or give --stwab-agent.")
        episode = self._record(*tasks[task], load_agent(agent) if isinstance(agent, str) else agent).episode
        return JudgedEpisode.of_both(episode, judge_with_hooks(self._config, episode))

    def _record(self, suite: Suite, task: Task, agent: Any, trial: int = 1, folder: Path | None = None) -> Recording:
        self._runner = self._runner or self._open_runner()
        hooks = official.hooks_for(task)
        return self._runner.run(suite.site, task, agent, trial, hooks=hooks, base_dir=suite.path.parent, folder=folder)

    def _open_runner(self) -> Runner:
        config, settings, fixture = self._config, self._settings, self._request.getfixturevalue
        providers = dict(official.PROVIDERS)
        for sites in reversed(config.hook.pytest_stwab_sites()):
            providers |= {name: functools.partial(_hooked_site, config.rootpath, site) for name, site in sites.items()}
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
            reader=load_reader(settings.reader),
            supervised=is_worker(config) and settings.agent is not None,
            debugging=is_debugging(config),
        )
        # Not the `browser` fixture: that one cannot be replaced after a crash.
        runner = Runner(Browsers(fixture("playwright"), fixture("browser_type_launch_args"), context_args), options)
        # Added after Playwright's own, so that it runs before that.
        self._request.session.addfinalizer(self._close)
        return runner

    def _close(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            runner.close()
