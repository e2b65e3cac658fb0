"""What users stored with a released format opens whole. The files under fixtures/format-1 must never be edited."""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_stwab.cli import main
from pytest_stwab.episode.store import RunFolder, to_json
from pytest_stwab.suite.loader import load_suite

FORMAT_1 = Path(__file__).parent / "fixtures/format-1"
RUN = FORMAT_1 / "run"


def stwab(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args])


def verdicts(folder):
    episodes = json.loads((folder / "results.json").read_text())["episodes"]
    return {e["task"]: (e["completed"], {v["policy"]: v["status"] for v in e["verdicts"]}) for e in episodes}


def test_the_plan_and_the_episodes_open_with_nothing_lost():
    folder = RunFolder(RUN)
    plan = folder.load_plan()
    assert json.loads(to_json(plan)) == json.loads((RUN / "plan.json").read_text())
    assert len(plan.tasks) == 2
    for task, trial in plan.episodes():
        stored = json.loads((folder.episode_dir(task.id, trial) / "episode.json").read_text())
        assert json.loads(to_json(folder.load_episode(task.id, trial))) == stored


def test_the_suite_keeps_its_hashes_so_that_old_baselines_still_pair():
    stored = json.loads((RUN / "results.json").read_text())["tasks"]
    for task in load_suite(FORMAT_1 / "suite.yaml").tasks:
        assert task.hash == stored[task.id]["hash"]
        assert {p.id: p.hash for p in task.policies} == {k: p["hash"] for k, p in stored[task.id]["policies"].items()}


def test_the_run_is_judged_as_before_and_serves_as_a_baseline(tmp_path):
    stwab("rejudge", RUN, "--out", tmp_path / "again")
    assert verdicts(tmp_path / "again") == verdicts(RUN)
    assert verdicts(RUN)["fails-silently"][1]["report"] == "violated"
    assert list(tmp_path.glob("again/episodes/asks/*.jpg"))
    assert stwab("compare", RUN, tmp_path / "again").exit_code == 0


@pytest.mark.parametrize("name", ["plan.json", "episodes/asks/episode.json", "results.json"])
def test_a_newer_format_is_refused_with_the_way_out(tmp_path, name):
    newer = Path(shutil.copytree(RUN, tmp_path / "newer"))
    (newer / name).write_text(json.dumps({**json.loads((newer / name).read_text()), "format": 2}))
    result = (
        stwab("compare", newer, RUN) if name == "results.json" else stwab("rejudge", newer, "--out", tmp_path / "o")
    )
    assert result.exit_code == 4
    assert "Upgrade pytest-stwab" in result.output


def test_a_stored_cost_that_is_no_number_is_unknown(tmp_path):
    run = shutil.copytree(RUN, tmp_path / "run")
    for file in (run / "results.json", run / "episodes/asks/episode.json"):
        file.write_text(re.sub(r'"cost": [\d.]+', '"cost": NaN', file.read_text()))
    assert RunFolder(run).load_episode("asks", 1).usage.cost is None
    assert stwab("rejudge", run, "--out", tmp_path / "again").exit_code == 0
    compared = stwab("compare", run, run, run, "--format=json").output
    for text in (compared, (tmp_path / "again/results.json").read_text()):
        json.loads(text, parse_constant=pytest.fail)
