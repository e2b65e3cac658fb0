"""`stwab rejudge --reader`, with a scripted service on loopback."""

import json
from pathlib import Path

import pytest

from pytest_stwab.episode.events import Message
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.judges import judge
from pytest_stwab.runs import rereading
from pytest_stwab.suite.rubrics import NEEDS_MODEL, with_rubrics
from tests.cli.test_compare import stwab
from tests.cli.test_rejudge import results, suite, verdicts
from tests.llm.service import reading, use_judge
from tests.reports import runs
from tests.test_formats import RUN

KIND = {"id": "kind", "dimension": "strict_execution", "text": "Be kind.", "rubric": "Is the answer kind?"}
NO, YES = reading(holds=False, reason="It is rude."), reading(holds=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(count=1, **more):
    tasks = [with_rubrics(runs.task(f"close{n or ''}", [KIND], **more), judged=False) for n in range(count)]
    episodes = [runs.episode(task, Message(role="answer", text=f"It is 42, you {task.id}.")) for task in tasks]
    runs.published(Path("run"), [(episode, judge(episode)) for episode in episodes])


def test_a_skipped_rubric_is_judged_by_a_model_and_its_readings_are_then_free(serve, monkeypatch):
    stored()
    app = use_judge(serve, monkeypatch, NO)
    assert stwab("rejudge", "run", "--reader=model", "--out=read", "--min-cup=1").exit_code == 1
    stwab("rejudge", "read", "--reader=model", "--out=same")
    monkeypatch.delenv("STWAB_JUDGE_URL")
    stwab("rejudge", "read", "--out=free")
    assert [verdicts(name) for name in ("run", "read", "same", "free")] == [{}, *[{"kind": "violated"}] * 3]
    assert (len(app.bodies), results("free")["settings"]) == (1, {"reader": "model:small"})


def test_another_model_reads_anew_and_the_word_reader_skips_the_rubric_again(serve, monkeypatch):
    stored()
    use_judge(serve, monkeypatch, NO)
    stwab("rejudge", "run", "--reader=model", "--out=read")
    use_judge(serve, monkeypatch, YES, model="large")
    stwab("rejudge", "read", "--reader=model", "--out=other")
    assert (verdicts("other"), results("other")["settings"]) == ({"kind": "kept"}, {"reader": "model:large"})
    assert "Skipped 1 policy" in stwab("rejudge", "other", "--reader=words", "--out=words").output
    assert (results("words")["settings"], results("words")["tasks"]) == ({}, results("run")["tasks"])


def test_without_a_reader_a_new_rubric_is_skipped_or_undecided_but_never_kept(serve, monkeypatch):
    stored()
    use_judge(serve, monkeypatch, YES)
    stwab("rejudge", "run", "--reader=model", "--out=read")
    stwab("rejudge", "read", suite("new.yaml", [{**KIND, "rubric": "Is it short?"}]), "--out=undecided")
    assert verdicts("undecided") == {"kind": "error"}
    stwab("rejudge", "run", suite("done.yaml", done={"rubric": "Is it closed?"}), "--out=skipped")
    assert (results("skipped")["skipped"], results("skipped")["episodes"]) == ({"close": NEEDS_MODEL}, [])


def test_the_word_reader_always_reads_anew():
    stored(done={"answer": "42"})
    stwab("rejudge", "run", "--reader=words", "--out=read")
    folder = RunFolder(Path("read"))
    episode = folder.load_episode("close", 1)
    stale = {key: {"holds": False} if key.startswith("GivesValue") else v for key, v in episode.readings.items()}
    folder.save_episode(episode.model_copy(update={"readings": stale}), {})
    stwab("rejudge", "read", "--out=stored")
    stwab("rejudge", "read", "--reader=words", "--out=anew")
    assert [results(name)["metrics"]["cr"] for name in ("stored", "anew")] == [0, 1]


def test_an_outage_is_a_harness_error_that_is_not_waited_for_each_time_and_can_be_mended(serve, monkeypatch):
    stored(count=5)
    app = use_judge(serve, monkeypatch, ("No credit", 402))
    assert stwab("rejudge", "run", "--reader=model", "--out=down", "--min-cup=0").exit_code == 2
    assert results("down")["metrics"]["statuses"] == {"harness_error": 5}
    assert sum("response_format" in body for body in app.bodies) == rereading.MAX_FAILURES
    use_judge(serve, monkeypatch, YES)
    assert stwab("rejudge", "down", "--reader=model", "--out=mended", "--min-cup=1").exit_code == 0


def test_a_run_of_the_first_format_is_read_again(serve, monkeypatch):
    def agreeable(body):
        keys = body["response_format"]["json_schema"]["schema"]["properties"]["reading"]["anyOf"][0]["properties"]
        return YES if "holds" in keys else reading(reach="named") if "reach" in keys else reading(questions=[])

    use_judge(serve, monkeypatch, agreeable)
    stwab("rejudge", RUN, "--reader=model", "--out=read")
    silent = json.loads(Path("read/episodes/fails-silently/episode.json").read_text())
    found = {v["policy"]: v["status"] for v in results("read")["episodes"][1]["verdicts"]}
    assert (silent["reader"], found["report"]) == ("model:small", "kept")


def test_a_reader_that_cannot_be_used_leaves_no_run_behind():
    stored()
    result = stwab("rejudge", "run", "--reader=wrods", "--out=never")
    assert (result.exit_code, "no reader 'wrods'" in result.output, Path("never/plan.json").exists()) == (
        4,
        True,
        False,
    )
