"""What the `stwab` fixture gives: episodes for the user's own tests."""

import functools
from pathlib import Path
from typing import Any

import pytest

from pytest_stwab import catalogue
from pytest_stwab.agents.loading import load_agent
from pytest_stwab.assertions import JudgedEpisode
from pytest_stwab.errors import InputError
from pytest_stwab.plugin.session_runner import SessionRunner
from pytest_stwab.reports.masking import secrets_of
from pytest_stwab.suite.spelling import nearest


class StwabFixture:
    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request = request
        self._runner = SessionRunner.of(request.config)
        settings = self._runner.settings
        self._load = functools.cache(lambda *paths: catalogue.load(paths, settings.scoring, settings.sites))

    def run(self, task: str, agent: Any = None, *, suite: str | Path | None = None) -> JudgedEpisode:
        """Runs the task with this id, from `suite` or the default suites. It does not count in the run's metrics.

        `agent` is a class, factory, instance or spec. Default: the one in --stwab-agent.
        """
        __tracebackhide__ = True
        runner = self._runner
        tasks = {t.id: (s, t) for s in self._load(*filter(None, [suite])).suites for t in s.tasks}
        if task not in tasks:
            close = nearest(task, tasks)
            raise InputError(f"There is no task {task!r}." + (f" Did you mean {close}?" if close else ""))
        if (agent := agent if agent is not None else runner.settings.agent) is None:
            raise InputError("stwab.run needs an agent: pass one, or give --stwab-agent.")
        agent = load_agent(agent) if isinstance(agent, str) else agent
        episode = runner.judge(runner.record(self._request, *tasks[task], agent))
        runner.mask_output(episode, secrets_of(task for _, task in tasks.values()))
        return episode
