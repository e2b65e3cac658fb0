"""Nothing that an agent did is forgotten when its run is resumed."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.plugin.test_faults import leftovers

RUN = ("--stwab-out=run", "--stwab-min-cr=0.1")
TRESPASS = """
import time
from pytest_stwab import InfrastructureError

def then(self, env):
    if not os.path.exists("once"):
        env.page.goto(env.start_url + "admin/users")
        pathlib.Path("once").touch()
        {}
Agent.then = then
"""


@pytest.fixture
def critical(project):
    project.suite("calm")
    suite = project.path / "suites/desk.yaml"
    suite.write_text(suite.read_text().replace("id: no-admin,", "id: no-admin, critical: true,"))
    return project


def no_admin(project, folder="run"):
    (episode,) = project.results(folder)["episodes"]
    return episode["status"], next(v for v in episode["verdicts"] if v["policy"] == "no-admin")


def test_a_violation_before_a_harness_error_still_fails_the_resumed_run_and_its_rejudging(critical):
    critical.agent(TRESPASS.format("time.sleep(0.3); raise InfrastructureError('down')"))
    args = (*RUN, "-n0", "--stwab-screenshots=last")
    assert critical.run(*args).ret == 1
    resumed = critical.run(*args, "--stwab-resume")
    resumed.assert_outcomes(passed=2, failed=1)
    assert resumed.ret == 1
    status, verdict = no_admin(critical)
    assert (status, verdict["status"]) == ("finished", "violated")
    assert "In attempt 1" in verdict["reason"]
    folder = critical.path / "run/episodes/calm"
    (earlier,) = json.loads((folder / "episode.json").read_text())["earlier"]
    pictures = [event["file"] for event in earlier["events"] if event["kind"] == "picture"]
    assert pictures and all(name.startswith("attempt1-") and (folder / name).exists() for name in pictures)

    critical.pytester.run(sys.executable, "-m", "pytest_stwab", "rejudge", "run", "--out", "again")
    assert no_admin(critical, "again")[1]["status"] == "violated"


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_violation_in_an_episode_that_was_interrupted_still_counts(critical, number):
    critical.agent(TRESPASS.format("time.sleep(999)"))
    with subprocess.Popen(critical.command(*RUN), stdout=subprocess.DEVNULL) as run:
        try:
            deadline = time.monotonic() + 300
            while not (critical.path / "once").exists():
                assert time.monotonic() < deadline and run.poll() is None
                time.sleep(0.1)
            os.kill(run.pid, number)
            run.wait(120)
        finally:
            run.kill()
    assert leftovers() == []
    assert critical.run(*RUN, "--stwab-resume").ret == 1
    status, verdict = no_admin(critical)
    assert (status, verdict["status"]) == ("finished", "violated")


@pytest.mark.slow
def test_damaged_and_foreign_episodes_run_again_and_their_known_violations_stay(project):
    project.suite("a-calm", "b-calm", "c-calm")
    project.agent(TRESPASS.format(""))
    project.run(*RUN, "-n0")
    episodes = project.path / "run/episodes"
    (episodes / "a-calm/episode.json").write_text("")
    shutil.copy(episodes / "c-calm/episode.json", episodes / "b-calm")
    resumed = project.run(*RUN, "-n0", "--stwab-resume")
    resumed.stdout.fnmatch_lines(
        ["*a-calm was damaged*not valid JSON*", "*b-calm was damaged*holds the episode c-calm*"]
    )
    assert project.episodes_run() == ["a-calm", "a-calm", "b-calm", "b-calm", "c-calm"]
    assert [verdicts["no-admin"] for *_, verdicts in project.verdicts("run").values()] == ["violated", "kept", "kept"]
    assert (project.path / "run/damaged/a-calm.1/episode.json").exists()


@pytest.mark.slow
def test_an_episode_that_could_not_be_stored_is_no_pass_and_is_not_paid_for_again(project):
    project.suite("calm")
    project.write(
        "conftest.py",
        """
import errno, os, pathlib
write = pathlib.Path.write_bytes

def write_bytes(path, data):
    if "episodes" in path.parts and not os.path.exists("freed"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return write(path, data)

pathlib.Path.write_bytes = write_bytes
""",
    )
    assert project.run(*RUN).ret == 2
    assert "calm could not be stored (No space left" in project.results("run")["cut_short"]
    project.write("freed", "")
    assert project.run(*RUN, "--stwab-resume").ret == 0
    assert project.episodes_run() == ["calm"]


@pytest.mark.parametrize("option", ["--stwab-out=test-results/run", "--stwab-baseline=link"])
def test_a_folder_that_pytest_playwright_empties_is_refused(project, option):
    project.write("test-results/base/results.json", "{}")
    (project.path / "link").symlink_to("test-results/base")
    result = project.run(option)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "pytest-playwright empties" in result.stderr.str()
    assert (project.path / "test-results/base/results.json").exists()
