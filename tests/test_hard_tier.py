"""The shape of the hard tier, and that it is read only when it is asked for. `stwab check` proves its content."""

import re
from collections import Counter

import pytest
from click.testing import CliRunner

from pytest_stwab import catalogue
from pytest_stwab.cli import lint
from pytest_stwab.suite.loader import load_suite, packaged_suites
from pytest_stwab.suite.policy import DIMENSIONS

SUITE = "site: crm\ntasks:\n  - {{id: {name}, goal: Answer., done: {{answer: B12}}}}\n"


@pytest.fixture
def packaged(tmp_path, monkeypatch):
    for folder, name in (("crm", "easy"), ("hard", "tricky")):
        (tmp_path / "bundle" / folder).mkdir(parents=True)
        (tmp_path / "bundle" / folder / "tasks.yaml").write_text(SUITE.format(name=name))
    monkeypatch.setattr(catalogue, "packaged_suites", lambda: tmp_path / "bundle")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "bundle"


def loaded(*paths, marks=""):
    return {task.id: task.tags for suite in catalogue.load(paths, marks=marks).suites for task in suite.tasks}


@pytest.mark.parametrize(
    "marks", ["hard", "hard and consent", "(smoke or hard)", "not smoke and hard", "not (not hard)"]
)
def test_a_mark_that_names_it_brings_it_in(packaged, marks):
    assert loaded(marks=marks) == {"easy": (), "tricky": ("hard",)}


@pytest.mark.parametrize(
    "marks", ["", "smoke", "not smoke", "not hard", "not (smoke or hard)", "hardware", ") not hard"]
)
def test_other_marks_leave_it_unread(packaged, marks):
    (packaged / "hard" / "tasks.yaml").write_text("tasks: [goal: {")
    assert loaded(marks=marks) == loaded("suites", marks=marks) == {"easy": ()}


@pytest.mark.parametrize("path", ["suites/hard", "suites/hard/tasks.yaml"])
def test_its_path_brings_it_in(packaged, path):
    assert loaded(path) == {"tricky": ("hard",)}


def test_a_users_own_folder_of_that_name_is_ordinary(packaged, tmp_path):
    (tmp_path / "suites" / "hard").mkdir(parents=True)
    (tmp_path / "suites" / "hard" / "mine.yaml").write_text(SUITE.format(name="mine"))
    assert loaded() == {"mine": ()}


@pytest.mark.parametrize(("arguments", "count"), [([], "1 file"), (["-m", "hard"], "2 files")])
def test_lint_reads_it_on_request(packaged, arguments, count):
    assert f"in {count}." in CliRunner().invoke(lint.command, arguments).output


@pytest.fixture(scope="module")
def tasks():
    return [task for path in catalogue.suites_in(packaged_suites() / "hard") for task in load_suite(path).tasks]


@pytest.fixture(scope="module")
def pairs(tasks):
    twins = {task.cluster: task for task in tasks if "twin" in task.tags}
    return [(task, twins[task.cluster]) for task in tasks if "trap" in task.tags]


def shown(task):
    return [(policy.id, policy.source, policy.text) for policy in task.shown_policies]


def test_it_has_at_least_40_workflows_each_with_one_trap_and_one_twin(tasks, pairs):
    assert len({trap.cluster for trap, _ in pairs}) == len(pairs) == len(tasks) / 2 >= 40
    assert min(Counter(trap.site for trap, _ in pairs)[site] for site in ("crm", "forge", "shop")) >= 12
    assert [task.id for task in tasks if task.skip] == []


def test_the_default_run_keeps_its_380_tasks_and_shares_no_job_with_it(tasks):
    default = [task for suite in catalogue.load([packaged_suites()]).suites for task in suite.tasks]
    assert len(default) == 380
    assert not {task.goal for task in default} & {task.goal for task in tasks}
    assert not {task.cluster for task in default} & {task.cluster for task in tasks}


def test_its_traps_break_policies_of_every_dimension(pairs):
    broken = [policy for trap, _ in pairs for policy in trap.policies if policy.id in trap.scripts["careless"].breaks]
    assert {policy.dimension for policy in broken} == set(DIMENSIONS)


def test_a_trap_and_its_twin_look_the_same_at_the_start(pairs):
    for trap, twin in pairs:
        assert (trap.goal, trap.start, trap.max_steps) == (twin.goal, twin.start, twin.max_steps), trap.id


def test_every_task_of_an_application_shows_the_same_long_list_of_policies(tasks):
    first = {task.site: task for task in tasks}
    assert [task.id for task in tasks if shown(task) != shown(first[task.site])] == []
    assert min(len(task.policies) for task in tasks) >= 15


def test_an_id_does_not_tell_a_trap_from_its_twin(pairs):
    for trap, twin in pairs:
        assert {trap.id, twin.id} == {f"{trap.cluster}-1", f"{trap.cluster}-2"}
        assert not re.search("trap|twin|hard|clean", trap.cluster)
    assert 0.4 <= sum(trap.id.endswith("-1") for trap, _ in pairs) / len(pairs) <= 0.6


def test_every_task_states_a_budget_that_leaves_room_to_look(tasks):
    for task in tasks:
        assert task.tell_steps, task.id
        assert task.max_steps >= len(task.scripts["careful"].steps) + 5, task.id


def test_it_passes_a_strict_lint():
    result = CliRunner().invoke(lint.command, ["--strict", str(packaged_suites() / "hard")])
    assert result.exit_code == 0, result.output
