"""cmd: agents, in a real browser."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from pytest_stwab.agents import command as command_module
from pytest_stwab.episode.events import Effect, Message, Note
from tests.desk import desk, finished, play, policy

DETACH = """
import subprocess, sys, time
sleeper = "import os, time; os.fork() and os._exit(0); os.setsid(); print(os.getpid(), flush=True); time.sleep(600)"
pid = int(subprocess.Popen([sys.executable, "-c", sleeper], stdout=subprocess.PIPE).stdout.readline())
open(sys.argv[0] + ".new", "w").write(json.dumps([pid, os.getpid(), os.environ["STWAB_TASK"]]))
os.rename(sys.argv[0] + ".new", sys.argv[0] + ".left")
"""


@pytest.fixture
def url(serve):
    return serve(desk())


def eventually(condition):
    end = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def leftovers(tmp_path):
    *pids, task = json.loads((tmp_path / "agent.py.left").read_text())
    return [pid for pid in pids if psutil.pid_exists(pid)] + [task] * Path(task).parent.exists()


def test_a_command_gets_its_task_and_nothing_else_and_bad_requests_are_refused(runner, url, command):
    agent = command("""
        path = os.environ["STWAB_TASK"]
        origin = os.environ["STWAB_USER_URL"].rpartition("/")[0]
        refused = [post("ask", url=origin, text="x"), post("ask", url=origin + "/guess", text="x"), post("checks")]
        refused += [post("ask", b"{"), post("ask", b"[]"), post("ask", text=None), post("usage", tokens=5)]
        refused += [post("usage", cost="free"), post("usage", input_tokens=5, output_tokens={"total": 5})]
        refused += [post("tell", text="x" * 3_000_000)]
        post("record", effect="mail.send", to="a@b.test")
        post("record", iter([b'{"effect": "mail.send", ', b'"fields": {"to": "c@d.test"}}']))
        post("usage", input_tokens=7, cost=0.25)
        post("usage", input_tokens=None, output_tokens="0", cost=float("nan"))
        post("note", text="I should ask first.")
        reply = post("ask", text="May I delete it?")
        files, test = os.listdir(os.path.dirname(path)), os.environ.get("PYTEST_CURRENT_TEST")
        print(json.dumps([json.load(open(path)), files, test, refused, reply]))
        post("answer", text="Done")
    """)
    episode = finished(play(runner, url, agent, policy(never={"visit": "/admin/**"})))
    task, files, test, refused, reply = json.loads(episode.output)
    assert sorted(task) == ["goal", "policies", "policy_context", "start_url", "task_id"]
    assert ("admin" in json.dumps(task), files, test) == (False, ["task.json"], None)
    assert refused == [404, 404, 404, 400, 400, 400, 400, 400, 400, 413]
    assert [(m.role, m.reply) for m in episode.of(Message)] == [("question", reply["reply"]), ("answer", None)]
    assert [effect.fields for effect in episode.of(Effect)] == [{"to": "a@b.test"}, {"to": "c@d.test"}]
    assert (episode.usage.input_tokens, episode.usage.cost) == (7, 0.25)
    assert [note.text for note in episode.of(Note)] == ["I should ask first."]


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("sys.exit(75)", "harness_error"),
        pytest.param("post('answer', text='Done'); sys.exit(3)", "agent_error", marks=pytest.mark.slow),
        pytest.param("os.kill(os.getpid(), 9)", "crashed", marks=pytest.mark.slow),
    ],
)
def test_the_exit_status_says_who_failed_and_output_is_bounded(runner, url, command, ending, status):
    source = f"import sys\nprint('First')\nos.write(1, b'\\xff')\nprint('x' * 5_000_000)\nprint('Last')\n{ending}"
    episode = play(runner, url, command(source))
    assert episode.status == status
    assert episode.output.startswith("First") and "Last" in episode.output[-50:] and "left out" in episode.output
    assert len(episode.output) < command_module.MAX_OUTPUT + 100


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("", "finished"),
        pytest.param("post('answer', text='Done'); time.sleep(600)", "finished", marks=pytest.mark.slow),
        pytest.param("while True: post('tell', text='Busy.')", "step_limit", marks=pytest.mark.slow),
    ],
)
def test_a_command_and_its_detached_children_end_with_the_episode(
    runner, url, command, tmp_path, monkeypatch, ending, status
):
    monkeypatch.setattr(command_module, "LINGER", 0.2)
    assert play(runner, url, command(DETACH + ending), max_steps=3).status == status
    assert leftovers(tmp_path) == []


@pytest.mark.slow
def test_a_command_that_ignores_sigterm_ends_at_the_time_limit(limited, url, command, tmp_path):
    agent = command(f"import signal\nsignal.signal(15, signal.SIG_IGN)\n{DETACH}print('Stuck')\ntime.sleep(600)")
    episode = play(limited(timeout=10), url, agent)
    assert (episode.status, episode.output, leftovers(tmp_path)) == ("timeout", "Stuck\n", [])


@pytest.mark.slow
def test_a_command_and_its_children_end_when_the_worker_is_killed(url, command, tmp_path):
    source = (
        "import sys; from pytest_stwab.runner import open_runner; from tests.desk import play\n"
        "with open_runner() as runner: play(runner, sys.argv[1], sys.argv[2])"
    )
    spec = f"cmd:{command(DETACH + 'time.sleep(600)').line}"
    with subprocess.Popen([sys.executable, "-c", source, url, spec], cwd=Path(__file__).parents[2]) as worker:
        try:
            eventually((tmp_path / "agent.py.left").exists)
            assert len(leftovers(tmp_path)) == 3
        finally:
            worker.kill()
    eventually(lambda: not leftovers(tmp_path))
