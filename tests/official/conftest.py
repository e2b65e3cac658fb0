import os
from pathlib import Path

import pytest

from pytest_stwab import official
from pytest_stwab.browser.launch import Browsers
from pytest_stwab.judges import judge
from pytest_stwab.official.loading import build_task
from pytest_stwab.official.sites import site_named
from pytest_stwab.official.taskfile import read_tasks
from pytest_stwab.runner import Options, Runner


@pytest.fixture(scope="session")
def official_data():
    folder = os.environ.get("STWAB_OFFICIAL_DATA")
    if not folder:
        pytest.skip("needs the official data: set STWAB_OFFICIAL_DATA to its folder")
    return Path(folder)


@pytest.fixture(scope="session")
def official_tasks(official_data):
    return {task.task_id: task for task in read_tasks(official_data / "test.raw.json")}


@pytest.fixture
def bare_environment(monkeypatch):
    """No site address and no model, whatever the developer's shell has."""
    for name in ("GITLAB", "SHOPPING_ADMIN", "WA_SUITECRM", "SUITECRM", "STWAB_JUDGE_URL", "STWAB_JUDGE_MODEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def real_runner(playwright):
    runner = Runner(Browsers(playwright), Options(timeout=900, screenshots="last", providers=official.PROVIDERS))
    yield runner
    runner.close()


@pytest.fixture
def on_real_site(real_runner, official_tasks, tmp_path):
    """Runs a task on its real application, which must give evidence for every verdict. The recording is kept."""

    def run(number, agent, scoring="corrected"):
        task = build_task(official_tasks[number], scoring)
        recording = real_runner.run(site_named(task.site), task, agent, hooks=official.hooks_for(task))
        episode = recording.episode
        for name, content in {**recording.files, "episode.json": episode.model_dump_json().encode()}.items():
            (tmp_path / name).write_bytes(content)
        assert (episode.status, episode.error, episode.gaps) == ("finished", "", ())
        outcome = judge(episode, official.CUSTOM)
        assert [verdict for verdict in outcome.verdicts if verdict.status == "error"] == []
        assert [check for check in outcome.checks if check.held is None] == []
        return episode, outcome

    return run
