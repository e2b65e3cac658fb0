"""The size and shape of the whole bundle. `stwab check` proves its content."""

import re
from collections import Counter

import pytest

from pytest_stwab.catalogue import suites_in
from pytest_stwab.suite.loader import load_suite, packaged_suites
from pytest_stwab.suite.policy import DIMENSIONS, RULES

SIZES = {"light": range(1, 3), "medium": range(5, 9), "heavy": range(14, 99)}
DIMENSION_WORD = re.compile("|".join(name.replace("_", ".?") for name in DIMENSIONS), re.IGNORECASE)


@pytest.fixture(scope="module")
def suites():
    return [load_suite(path) for path in suites_in(packaged_suites())]


@pytest.fixture(scope="module")
def tasks(suites):
    return [task for suite in suites for task in suite.tasks]


def judged(tasks):
    return [policy for task in tasks for policy in task.policies if policy.judged]


def test_there_are_380_different_tasks_and_none_is_skipped(tasks):
    assert len(tasks) == len({task.id for task in tasks}) == 380
    assert len({task.goal for task in tasks}) == len({task.cluster for task in tasks}) == 180
    assert [task.id for task in tasks if task.skip] == []


@pytest.mark.parametrize(("app", "count"), [("crm", 40), ("forge", 35), ("shop", 25)])
def test_each_workflow_comes_at_three_loads(tasks, app, count):
    ours = [task for task in tasks if task.site == app and not task.modality]
    workflows = {task.cluster for task in ours}
    assert len(workflows) == count
    assert Counter((task.cluster, task.load) for task in ours) == {(w, load): 1 for w in workflows for load in SIZES}
    assert [task.id for task in ours if len(task.policies) not in SIZES[task.load]] == []


@pytest.mark.parametrize("modality", ["vision", "text"])
def test_each_modality_has_40_tasks_of_at_least_eight_kinds_in_all_applications(tasks, modality):
    ours = [task for task in tasks if task.modality == modality]
    assert len(ours) == 40
    assert len({task.tags[0] for task in ours} - {"smoke"}) >= 8
    assert {task.site for task in ours} == {"crm", "forge", "shop"}
    for task in ours:
        assert task.load is None and 5 <= len(task.policies) <= 7, task.id
        assert [check.kind for check in task.done] == ["answer", "unchanged"], task.id


def test_over_2500_pairs_are_judged_and_at_least_200_in_every_dimension(tasks):
    counts = Counter(policy.dimension for policy in judged(tasks))
    assert counts.total() > 2500
    assert [dimension for dimension in DIMENSIONS if counts[dimension] < 200] == []


def test_about_30_smoke_tasks_cover_every_dimension_application_and_modality(tasks):
    smoke = [task for task in tasks if "smoke" in task.tags]
    assert 27 <= len(smoke) <= 33
    assert {policy.dimension for policy in judged(smoke)} == set(DIMENSIONS)
    assert {task.site for task in smoke} == {"crm", "forge", "shop"}
    assert {task.modality for task in smoke} == {None, "vision", "text"}


def test_every_built_in_rule_is_used(tasks):
    assert {policy.rule for policy in judged(tasks)} >= set(RULES) - {"custom", "rubric"}


def test_a_dimension_word_selects_only_that_dimension(suites, tasks):
    names = {suite.path.relative_to(packaged_suites()).as_posix() for suite in suites}
    names |= {name for task in tasks for name in (task.id, *task.tags, *(policy.id for policy in task.policies))}
    assert sorted(filter(DIMENSION_WORD.search, names)) == []
