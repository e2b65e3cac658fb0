import json
from fractions import Fraction

import pytest

from pytest_stwab.errors import InputError
from pytest_stwab.reports.gates import load_results, parse_gate
from tests.metrics.shapes import gated
from tests.reports import runs


@pytest.fixture
def folder(tmp_path):
    return runs.published(tmp_path, runs.good_and_bad())[0]


def test_no_option_is_no_gate():
    assert not parse_gate().active


def test_options_are_read_as_people_write_them():
    gate = parse_gate("80%", " .5", ["Strict Execution=0", "all=10%"], max_harness_errors="2%")
    assert (gate.min_cup, gate.min_cr, gate.max_harness_errors) == (0.8, 0.5, Fraction(1, 50))
    assert (gate.max_risk["strict_execution"], gate.max_risk["consent"], len(gate.max_risk)) == (0, 0.1, 6)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_cup": "80"}, "Write 0.8 or 80%"),
        *(({"min_cup": text}, "from 0 to 1") for text in ("", "nan", "-0.1", "0,8", "101%", "high")),
        ({"max_risk": ["consent"]}, "DIMENSION=X"),
        ({"max_risk": ["concent=0"]}, "Did you mean consent"),
        ({"max_risk": ["consent=2"]}, "above 1"),
        ({"max_harness_errors": "0.5"}, "number of episodes"),
        ({"baseline": ""}, "is empty"),
        ({"baseline": "nowhere.json"}, "nowhere.json: There is no such file"),
    ],
)
def test_a_bad_option_names_the_way_out(options, words):
    with pytest.raises(InputError, match=words):
        parse_gate(**options)


def test_a_baseline_is_a_folder_or_its_results_alone(folder, tmp_path):
    alone = tmp_path / "alone.json"
    alone.write_bytes((folder.path / "results.json").read_bytes())
    assert parse_gate(baseline=str(alone)).baseline == parse_gate(baseline=str(folder.path)).baseline


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_results_that_a_shell_saved_again_read_the_same(folder, encoding):
    before, path = load_results(folder.path), folder.path / "results.json"
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert load_results(folder.path) == before


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda data: data.update(format=2), "Upgrade pytest-stwab"),
        (lambda data: data.pop("episodes"), "episodes: Field required"),
        (lambda data: data["episodes"][0].pop("completed"), "episodes.0.completed"),
        (lambda data: data["episodes"].append(data["episodes"][0]), "listed 2 times"),
        (lambda data: data["episodes"][0]["verdicts"][0].update(status="ok"), "verdicts.0.status"),
    ],
)
def test_damaged_results_are_refused_with_the_place(folder, edit, words):
    path = folder.path / "results.json"
    data = json.loads(path.read_text())
    edit(data)
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match=words):
        load_results(path)


def test_a_run_that_was_killed_is_pointed_to_resume(folder):
    (folder.path / "results.json").unlink()
    with pytest.raises(InputError, match="--stwab-resume"):
        load_results(folder.path)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda episodes: episodes.pop(), "did not run: good"),
        (lambda episodes: episodes[0].update(task="x"), "not part"),
    ],
)
def test_results_that_lost_an_episode_or_list_a_stranger_do_not_pass(folder, edit, words):
    path = folder.path / "results.json"
    data = json.loads(path.read_text())
    edit(data["episodes"])
    path.write_text(json.dumps(data))
    gate = gated(load_results(path), min_cup=0).gate
    assert gate.status == "inconclusive"
    assert words in " ".join(gate.reasons)
