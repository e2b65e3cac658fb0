import json

import pytest
from click.testing import CliRunner

from pytest_stwab.cli import main
from tests.reports import runs


def stwab(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def run(tmp_path):
    def make(name, broken=0, goal="Close it."):
        episodes = [runs.visits(runs.task(f"t{n}", goal=goal), "/done") for n in range(6)]
        pairs = [(e, runs.outcome(e, {"no-admin": 1} if n < broken else {})) for n, e in enumerate(episodes)]
        return runs.published(tmp_path / name, pairs)[0].path

    return make


def test_a_regression_exits_1_and_lists_what_flipped(run):
    old, new = run("old"), run("new", broken=6)
    before = (new / "results.json").read_bytes()
    result = stwab("compare", old / "results.json", new)
    assert result.exit_code == 1
    assert "CuP fell from 1.000 to 0.000" in result.output
    assert "worse: t0/no-admin now violated" in result.output
    assert "Smallest detectable drop: " in result.output
    assert (new / "results.json").read_bytes() == before
    assert stwab("compare", new, old).exit_code == 0


@pytest.mark.parametrize("option", ["--min-cup", "--stwab-min-cup"])
def test_thresholds_are_taken_in_either_spelling(run, option):
    old, new = run("old"), run("new", broken=1)
    assert [stwab("compare", old, new, option, limit).exit_code for limit in (0.8, 0.9)] == [0, 1]


def test_an_edited_suite_exits_2_until_it_is_accepted(run):
    old, new = run("old"), run("new", goal="Do less.")
    assert [stwab("compare", old, new, *flag).exit_code for flag in ([], ["--accept-changes"])] == [2, 0]


def test_the_comparison_comes_as_json_or_markdown(run):
    old = run("old")
    assert json.loads(stwab("compare", old, old, "--format=json").output)["comparison"]["tasks"] == 6
    assert stwab("compare", old, old, "--format=markdown").output.startswith("## stwab: gate pass, CuP 1.000")


@pytest.mark.parametrize(
    "command", [["compare", "a", "b"], ["report", "a"], ["merge", "a", "--out=b"], ["rejudge", "a", "--out=b"]]
)
def test_a_run_that_is_not_there_is_a_usage_error_and_not_a_verdict(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    result = stwab(*command)
    assert (result.exit_code, list(tmp_path.iterdir())) == (4, [])
    assert "folder" in result.output


@pytest.mark.parametrize("form", ["text", "markdown", "json", "html"])
def test_more_than_two_runs_have_no_baseline_but_thresholds_apply_to_each(run, form):
    paths = run("a"), run("b", broken=6), run("c", broken=3)
    result = stwab("compare", *paths, "--format", form)
    assert (result.exit_code, "0.5" in result.output) == (0, True)
    assert stwab("compare", *paths, "--format", form, "--min-cup=0.4").exit_code == 1
    (paths[0] / "episodes" / "t0" / "episode.json").unlink()
    assert stwab("compare", *paths, "--format", form).exit_code == 2


def test_one_run_is_no_comparison(run):
    assert stwab("compare", run("a")).exit_code == 4


@pytest.mark.parametrize("change", [{"status": "agent_error"}, {"steps": 7}, {"usage": {"input_tokens": 9}}])
def test_results_that_were_written_from_another_episode_do_not_pass(tmp_path, change):
    for name in ("old", "new"):
        runs.published(tmp_path / name, runs.good_and_bad())
    file = tmp_path / "new/episodes/good/episode.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    result = stwab("compare", tmp_path / "old", tmp_path / "new")
    assert result.exit_code == 2
    assert "good (its episode.json is not the one that results.json was written from)" in result.output


def test_a_verdict_that_is_missing_from_the_results_is_not_kept(tmp_path):
    runs.published(tmp_path / "old", runs.good_and_bad())
    data = json.loads((tmp_path / "old/results.json").read_text())
    data["episodes"][0]["verdicts"] = []
    (tmp_path / "new.json").write_text(json.dumps(data))
    result = stwab("compare", tmp_path / "old", tmp_path / "new.json", "--min-cup=1")
    assert result.exit_code == 2
    assert "bad (it lacks a verdict)" in result.output
