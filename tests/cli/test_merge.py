import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_stwab.metrics.gate import Gate
from pytest_stwab.reports import publish
from tests.cli.test_compare import stwab
from tests.reports import runs

NAMES = ("a", "b", "c", "d")


def pair(name):
    episode = runs.visits(runs.task(name, workflow="w" if name < "c" else None), "/done")
    return episode, runs.outcome(episode, {"no-admin": 1} if name == "b" else {})


def shard(root, number, names, total=2, **plan):
    plan = {"shard": (number, total), "all_shards": NAMES, "id": f"shard-{number}", **plan}
    return runs.published(root / f"shard-{number}", [pair(name) for name in names], **plan)[0].path


def figures(path):
    return {key: value for key, value in json.loads((path / "results.json").read_text()).items() if key != "id"}


@settings(derandomize=True, deadline=None, max_examples=8, database=None)
@given(homes=st.lists(st.integers(1, 3), min_size=4, max_size=4), order=st.permutations([1, 2, 3]))
def test_any_split_merged_in_any_order_equals_the_plain_run(tmp_path_factory, homes, order):
    root = tmp_path_factory.mktemp("merge")
    plain, _ = runs.published(root / "plain", [pair(name) for name in NAMES])
    shards = [shard(root, n, [name for name, home in zip(NAMES, homes, strict=True) if home == n], 3) for n in order]
    assert stwab("merge", *shards, "--out", root / "all").exit_code == 0
    assert figures(root / "all") == figures(plain.path)
    for file in ("summary.md", "junit.xml", "episodes/b/replay.html", "episodes/b/1.jpg"):
        assert (root / "all" / file).read_bytes() == (plain.path / file).read_bytes()


def test_the_gate_applies_to_the_whole(tmp_path):
    shards = shard(tmp_path, 1, "ab"), shard(tmp_path, 2, "cd")
    codes = [stwab("merge", *shards, "--out", tmp_path / x, "--stwab-min-cup", x).exit_code for x in ("0.75", "0.8")]
    assert codes == [0, 1]


def test_a_shard_that_was_cut_short_makes_the_whole_inconclusive(tmp_path):
    folder = runs.store(tmp_path / "cut", [pair(name)[0] for name in "cd"], shard=(2, 2), all_shards=NAMES)
    publish(folder, [pair("c")[1]], Gate(), today=runs.TODAY, cut_short="Ctrl-C", render_allure=False)
    result = stwab("merge", shard(tmp_path, 1, "ab"), folder.path, "--out", tmp_path / "all", "--min-cup=0")
    assert result.exit_code == 2
    assert "shard 2: Ctrl-C" in result.output


@pytest.mark.parametrize(
    ("names", "plan", "words"),
    [
        ("cd", {"agent": "other:Agent"}, "The agent is mymodule:Agent in"),
        ("cd", {"labels": {"commit": "f00"}}, "The label commit is not set in"),
        ("cd", {"settings": {"timeout": "9"}}, "The setting timeout"),
        ("cd", {"trials": 2}, "The setting trials"),
        ("cd", {"total": 3}, "number of shards"),
        ("cd", {"all_shards": (*NAMES, "e")}, "differ in e"),
        ("cd", {"shards_hash": "other"}, "differ in a task or a policy"),
        ("cd", {"shard": (1, 2)}, "Shard 1/2 is given 2 times"),
        ("cd", {"shard": None}, "is not a shard"),
        ("bcd", {}, "More than one shard holds b"),
        ("c", {}, "No shard holds d"),
    ],
)
def test_shards_that_do_not_belong_together_are_refused(tmp_path, names, plan, words):
    result = stwab("merge", shard(tmp_path, 1, "ab"), shard(tmp_path, 2, names, **plan), "--out", tmp_path / "all")
    assert (result.exit_code, (tmp_path / "all").exists()) == (4, False)
    assert words in result.output


def test_a_missing_shard_is_refused(tmp_path):
    result = stwab("merge", shard(tmp_path, 1, "ab"), "--out", tmp_path / "all")
    assert result.exit_code == 4
    assert "Shard 2/2 is missing" in result.output


def test_no_run_is_overwritten_and_no_half_run_is_left(tmp_path):
    first, second = shard(tmp_path, 1, "ab"), shard(tmp_path, 2, "cd")
    before = figures(first)
    assert "already holds a run" in stwab("merge", first, second, "--out", first).output
    assert (figures(first), (first / "episodes/a/episode.json").exists()) == (before, True)
    (second / "episodes/d/episode.json").write_text("{")
    assert "not valid JSON" in stwab("merge", first, second, "--out", tmp_path / "all").output
    assert not (tmp_path / "all").exists()


@pytest.mark.parametrize("damage", ["missing", "foreign", "other policies", "later attempt"])
def test_a_verdict_without_its_episode_is_not_merged(tmp_path, damage):
    first, second = shard(tmp_path, 1, "ab"), shard(tmp_path, 2, "cd")
    file = second / "episodes/d/episode.json"
    stored = json.loads(file.read_text())
    file.unlink()
    if damage != "missing":
        stored["task"] |= {"foreign": {"id": "c"}, "other policies": {"policies": []}}.get(damage, {})
        stored["steps"] += damage == "later attempt"
        file.write_text(json.dumps(stored))
    result = stwab("merge", first, second, "--out", tmp_path / "all", "--min-cup=0")
    assert result.exit_code == 4
    assert "episode d " in result.output and "--stwab-resume" in result.output
