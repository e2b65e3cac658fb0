"""pytest-cov, pytest-rerunfailures, pytest-timeout and pytest-asyncio, in use beside episodes."""

import pytest

ASYNC_TESTS = """
import asyncio, pytest, mymodule

def test_plain_loop():
    assert asyncio.run(asyncio.sleep(0, 7)) == 7

@pytest.mark.asyncio
async def test_episode_inside_a_loop(stwab):
    assert stwab.run("calm", mymodule.Agent).completed
    assert await asyncio.sleep(0, 7) == 7

def test_playwright(playwright):
    assert asyncio.get_running_loop()
    playwright.request.new_context().dispose()

@pytest.mark.asyncio
async def test_after_playwright():
    assert await asyncio.sleep(0, 7) == 7

def test_unannounced_playwright(request):
    context = request.getfixturevalue("playwright").request.new_context()
    assert context.get(mymodule.os.environ["DESK_URL"]).ok

@pytest.mark.asyncio
async def test_last():
    assert await asyncio.sleep(0, 7) == 7
"""


def test_async_tests_and_playwright_tests_run_after_an_episode(project):
    project.suite("calm")
    project.write("test_own.py", ASYNC_TESTS)
    project.run("suites", "test_own.py").assert_outcomes(passed=9)


@pytest.mark.slow
@pytest.mark.parametrize(("minimum", "status"), [(50, 0), (100, 1)])
def test_coverage_is_measured_in_the_implicit_worker_and_a_gate_keeps_its_failure(project, minimum, status):
    project.agent("\ndef unused():\n    return 1\n")
    result = project.run("--cov=mymodule", f"--cov-fail-under={minimum}", "--stwab-min-cup=0.5")
    result.assert_outcomes(passed=5, failed=1)
    result.stdout.fnmatch_lines(["mymodule.py * 1 *%"])
    assert (result.ret, project.results()["gate"]["status"]) == (status, "pass")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("conftest", "status"),
    [
        ("def pytest_sessionfinish(session):\n    session.exitstatus = 1\n", 1),
        ("def pytest_sessionfinish(session):\n    session.exitstatus = 17\n", 17),
        ("def pytest_runtest_setup(item):\n    if item.name == 'test_own':\n        raise KeyboardInterrupt\n", 2),
    ],
    ids=["failure", "own status", "interruption"],
)
def test_a_gate_that_passes_clears_nothing_that_is_not_ours(project, conftest, status):
    project.suite("rash")
    project.write("conftest.py", conftest)
    project.write("test_own.py", "def test_own():\n    pass\n")
    assert project.run("-n0", "--stwab-min-cr=1", "suites", "test_own.py").ret == status
    assert project.results()["gate"]["status"] == "pass"


@pytest.mark.slow
def test_reruns_repeat_other_tests_but_no_episode_even_after_a_death(project):
    project.suite("rash", "rash-dies")
    project.agent("Agent.then = lambda self, env: env.task_id == 'rash-dies' and os._exit(1) or None\n")
    project.write(
        "test_own.py",
        "import os\ndef test_dies_once():\n    if not os.path.exists('died'):\n"
        "        open('died', 'w').close()\n        os._exit(1)\n",
    )
    result = project.run("--reruns=1", "suites", "test_own.py")
    assert result.parseoutcomes() == {"passed": 4, "failed": 3, "rerun": 1}
    assert project.episodes_run() == ["rash", "rash-dies"]
    assert [status for status, *_ in project.verdicts().values()] == ["finished", "crashed"]


@pytest.mark.slow
def test_failed_items_do_not_keep_their_episodes_in_memory(project):
    project.suite("rash", "rash-again", "calm")
    project.write(
        "conftest.py",
        "import gc, pathlib, pytest_stwab\ndef pytest_sessionfinish(session):\n"
        "    if hasattr(session.config, 'workerinput'):\n        gc.collect()\n"
        "        held = {one.task.id for one in gc.get_objects() if pytest_stwab.Episode in type(one).__mro__}\n"
        "        pathlib.Path('held').write_text(' '.join(held))\n",
    )
    project.run().assert_outcomes(passed=7, failed=2)
    assert "rash" not in (project.path / "held").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("method", ["signal", "thread"])
def test_the_limit_of_pytest_timeout_is_not_the_agents_failure(project, method):
    project.suite("rash-slow")
    project.agent("import time\nAgent.then = lambda self, env: time.sleep(999)\n")
    assert project.run("--timeout=4", f"--timeout-method={method}", "--stwab-min-cr=0").ret == 2
    (episode,) = project.results()["episodes"]
    assert episode["status"] == "harness_error"
    assert "pytest-timeout stopped the agent after 4 s" in episode["error"]
