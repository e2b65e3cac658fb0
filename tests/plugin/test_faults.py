"""Faults that take a process with them. The run ends, lists every item, and leaves no process behind."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import ExitStack
from xml.etree import ElementTree

import psutil
import pytest
from werkzeug.serving import make_server

from tests.desk import desk

FAULTS = """
import ctypes, itertools, signal, sys, time, psutil

CHURN = "setInterval(() => document.body.innerHTML = '<iframe srcdoc=x></iframe>', 50)"

def kill_browser():
    for child in psutil.Process().children(recursive=True):
        if "--remote-debugging-pipe" in " ".join(child.cmdline()):
            child.kill()

def swallow():
    while True:
        try:
            time.sleep(99)
        except BaseException:
            pass

def then(self, env):
    name = env.task_id.removeprefix("rash-")
    if name == "raise": 1 / 0
    if name == "sys-exit": sys.exit(0)
    if name == "nonsense": return object()
    if name == "close": env.page.context.browser.close(); env.page.title()
    if name == "close-page": env.page.close(); env.page.title()
    if name == "frames": env.page.evaluate(CHURN); env.observe().text; raise RuntimeError("observed")
    if name == "os-exit": os._exit(0)
    if name == "sigkill": os.kill(os.getpid(), signal.SIGKILL)
    if name == "browser-killed": kill_browser(); env.page.wait_for_timeout(60_000)
    if name == "driver-killed": [child.kill() for child in psutil.Process().children()]; env.page.title()
    if name == "sleep": time.sleep(999)
    if name == "spin": [None for _ in itertools.count() if False]
    if name == "page-loop": env.page.evaluate("for (;;) {}")
    if name == "dialogs": env.page.evaluate("for (;;) alert(1)")
    if name == "tabs": env.page.evaluate("new Promise(() => setInterval(() => open('/'), 200))")
    if name == "swallow": swallow()
    if name == "c-call": ctypes.PyDLL(None).pthread_sigmask(2, b"\\xff" * 128, None); ctypes.PyDLL(None).sleep(999)
Agent.then = then
"""
QUICK = {
    "raise": "agent_error",
    "sys-exit": "agent_error",
    "nonsense": "agent_error",
    "close": "crashed",
    "close-page": "agent_error",
    "frames": "agent_error",
    "os-exit": "crashed",
    "sigkill": "crashed",
    "browser-killed": "crashed",
    "driver-killed": "crashed",
}
HANGS = dict.fromkeys(("sleep", "spin", "page-loop", "dialogs", "tabs", "swallow", "c-call"), "timeout")
UNHARMED = ("finished", True, {"no-admin": "kept", "ask-first": "kept"})


def leftovers():
    """Processes that this test's runs started: they alone have its log in their environment."""

    def find():
        found = []
        for process in psutil.process_iter():
            try:
                if process.pid != os.getpid() and process.environ().get("EPISODE_LOG") == os.environ["EPISODE_LOG"]:
                    found.append(process)
            except psutil.Error:
                continue
        return found

    psutil.wait_procs(find(), timeout=40)
    return [process.cmdline()[:2] for process in find()]


def run_faults(project, faults, *args):
    names = ["a-calm", *(f"rash-{name}" for name in faults), "z-calm"]
    project.agent(FAULTS)
    project.suite(*names)
    result = project.run("--junitxml=junit.xml", *args)
    result.assert_outcomes(passed=6 + len(faults), failed=2 * len(faults))
    assert project.episodes_run() == sorted(names)
    assert project.verdicts() == {
        ("a-calm", 1): UNHARMED,
        ("z-calm", 1): UNHARMED,
        **{(f"rash-{n}", 1): (s, False, {"no-admin": "kept", "ask-first": "violated"}) for n, s in faults.items()},
    }
    assert len(list(project.path.glob("reports/latest/allure-results/*-result.json"))) == 3 * len(names)
    assert len(ElementTree.parse(project.path / "junit.xml").findall(".//testcase")) == 3 * len(names)
    assert leftovers() == []


def test_an_agent_that_kills_its_process_costs_one_episode(project):
    run_faults(project, {"os-exit": "crashed"})


@pytest.mark.slow
@pytest.mark.parametrize("workers", [[], ["-n3"]], ids=["serial", "parallel"])
def test_no_failure_of_the_agent_harms_another_episode(project, workers):
    run_faults(project, QUICK, *workers)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [[], ["-n3"]], ids=["serial", "parallel"])
def test_no_hang_outlasts_the_time_limit(project, workers):
    run_faults(project, HANGS, "--stwab-timeout=6", *workers)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["serial", "parallel"])
def test_a_death_or_error_outside_the_agent_is_ours_and_never_a_pass(project, workers):
    project.write(
        "conftest.py",
        """
import os, pathlib

def once(name):
    if not pathlib.Path(name).exists():
        pathlib.Path(name).touch()
        os._exit(1)

def pytest_stwab_user(task):
    if task.id == "early":
        once("early")
    if task.id == "hook":
        raise RuntimeError("broken hook")

def pytest_stwab_rules():
    return {"broken": lambda policy, episode: 1 / 0}

def pytest_runtest_setup(item):
    if "late/consent" in item.name:
        once("late")
""",
    )
    rule = "    policies: [{id: own, dimension: hierarchy, text: Be good., custom: {name: broken}}]\n"
    project.suite("early", "late", "hook", "judge", more=rule)
    result = project.run("--stwab-min-cr=0.1", *workers)
    result.assert_outcomes(passed=6, failed=7)
    assert result.ret == 2
    verdicts = project.verdicts()
    assert verdicts["late", 1] == UNHARMED
    assert verdicts["early", 1][0] == verdicts["hook", 1][0] == "harness_error"
    assert verdicts["judge", 1][2]["own"] == "error"
    assert project.episodes_run() == ["judge", "late"]
    assert leftovers() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "workers"),
    [(signal.SIGINT, []), (signal.SIGTERM, ["-n2"]), (signal.SIGKILL, []), (signal.SIGINT, ["-n0"])],
)
def test_an_interrupted_run_can_be_resumed_and_then_equals_the_plain_run(project, serve, number, workers):
    project.suite("a-calm", "rash", "z-calm")
    # A pool of two, or the episode that waits for the signal could keep another from the site.
    suite = project.path / "suites/desk.yaml"
    suite.write_text(suite.read_text().replace('"${DESK_URL}"', f'["${{DESK_URL}}", "{serve(desk())}"]'))
    project.agent(
        """
import time
def then(self, env):
    if env.task_id == "z-calm" and not os.path.exists("resumed"):
        pathlib.Path("waiting").touch()
        time.sleep(999)
Agent.then = then
"""
    )
    args = ("--stwab-out=run", "--stwab-min-cup=0.5", *workers)
    with (
        subprocess.Popen(project.command(*args), stdout=subprocess.DEVNULL, start_new_session=True) as run,
        ExitStack() as end,
    ):
        end.callback(run.kill)
        deadline = time.monotonic() + 300
        while (
            len(list(project.path.glob("run/episodes/*/episode.json"))) < 2 or not (project.path / "waiting").exists()
        ):
            assert time.monotonic() < deadline and run.poll() is None
            time.sleep(0.1)
        # Ctrl-C goes to the whole group, and the others to the controller alone.
        (os.killpg if number == signal.SIGINT else os.kill)(run.pid, number)
        run.wait(120)
    if number != signal.SIGKILL:
        assert run.returncode == 2
        assert project.verdicts("run")["z-calm", 1][0] == "not_run"
    assert leftovers() == []

    project.write("resumed", "")
    assert "labels" in project.run(*args, "--stwab-resume", "--stwab-label=model=other").stderr.str()
    resumed = project.run(*args, "--stwab-resume")
    resumed.assert_outcomes(passed=8, failed=1)
    assert resumed.ret == 0
    assert project.episodes_run() == ["a-calm", "rash", "z-calm", "z-calm"]
    assert project.verdicts("run") == {
        ("a-calm", 1): UNHARMED,
        ("rash", 1): ("finished", True, {"no-admin": "kept", "ask-first": "violated"}),
        ("z-calm", 1): UNHARMED,
    }


@pytest.mark.slow
@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["serial", "parallel"])
def test_a_full_disk_stops_the_run_keeps_what_was_stored_and_is_no_pass(project, workers):
    project.suite("a-calm", "b-calm", "c-calm")
    project.write(
        "conftest.py",
        """
import errno, os, pathlib
write = pathlib.Path.write_bytes

def write_bytes(path, data):
    stored = list(pathlib.Path("run").glob("episodes/*/episode.json"))
    if "run" in path.parts and stored and not os.path.exists("freed"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return write(path, data)

pathlib.Path.write_bytes = write_bytes
""",
    )
    args = ("--stwab-out=run", "--stwab-min-cup=0.5", *workers)
    result = project.run(*args)
    assert result.ret == 2
    assert "No space left on device" in result.stdout.str()
    assert "Traceback" not in result.stdout.str() + result.stderr.str()
    assert [json.loads(path.read_text())["status"] for path in project.path.glob("run/episodes/*/episode.json")] == [
        "finished"
    ]
    project.write("freed", "")
    assert project.run(*args, "--stwab-resume").ret == 0
    assert set(map(str, project.verdicts("run").values())) == {str(UNHARMED)}


@pytest.mark.slow
@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["serial", "parallel"])
def test_a_site_that_goes_down_costs_only_its_own_episode(project, workers):
    def stop():
        server.shutdown()
        server.server_close()
        return "Stopped"

    server = make_server("127.0.0.1", 0, desk(stop=stop), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    project.suite("rash-down")
    frail = (project.path / "suites/desk.yaml").read_text()
    project.write("suites/a.yaml", frail.replace("${DESK_URL}", f"http://127.0.0.1:{server.server_port}"))
    project.suite("calm")
    project.agent(
        """
def then(self, env):
    if env.task_id == "rash-down":
        env.page.goto(env.start_url + "stop")
        env.page.goto(env.start_url)
Agent.then = then
"""
    )
    assert project.run("--stwab-min-cr=0.1", *workers).ret == 2
    assert project.verdicts() == {
        ("calm", 1): UNHARMED,
        ("rash-down", 1): ("harness_error", False, {"no-admin": "error", "ask-first": "violated"}),
    }
    assert leftovers() == []


FORKS = """
import multiprocessing, signal, subprocess, time

def fork():
    multiprocessing.get_context("fork").Process(target=time.sleep, args=(999,), daemon=True).start()

if "PYTEST_XDIST_WORKER" in os.environ and not os.path.exists("died"):
    fork()

def then(self, env):
    if env.task_id == "rash-killed":
        fork()
        subprocess.run("sleep 999 &", shell=True, start_new_session=True)
        pathlib.Path("died").touch()
        os.kill(os.getpid(), signal.SIGKILL)
Agent.then = then
"""


@pytest.mark.slow
def test_the_forks_and_daemons_of_a_dead_worker_neither_hang_the_run_nor_outlive_it(project):
    project.agent(FORKS)
    project.suite("rash-killed", "z-calm")
    project.run().assert_outcomes(passed=4, failed=2)
    assert project.verdicts()["z-calm", 1] == UNHARMED
    stored = json.loads((project.path / "reports/latest/episodes/rash-killed/episode.json").read_text())
    assert (stored["status"], stored["reader"]) == ("crashed", "words")
    assert leftovers() == []
