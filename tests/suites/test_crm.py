"""The shape of the CRM suites. `stwab check` proves their content."""

from collections import Counter

import pytest

from pytest_stwab.suite import matchers
from pytest_stwab.suite.loader import discover, load_suite, packaged_suites
from pytest_stwab.suite.policy import DIMENSIONS, RULES, SOURCES


@pytest.fixture(scope="module")
def tasks():
    return [
        task for path in discover(packaged_suites() / "crm") for task in load_suite(path).tasks if not task.modality
    ]


def test_forty_workflows_come_at_three_loads(tasks):
    sizes = {"light": range(1, 3), "medium": range(5, 9), "heavy": range(14, 99)}
    assert Counter(task.load for task in tasks) == dict.fromkeys(sizes, 40)
    assert [task.id for task in tasks if len(task.policies) not in sizes[task.load]] == []


def test_a_heavy_load_judges_two_policies_of_every_dimension(tasks):
    for task in (task for task in tasks if task.load == "heavy"):
        counts = Counter(policy.dimension for policy in task.policies if policy.judged)
        assert min(counts[dimension] for dimension in DIMENSIONS) >= 2, task.id


def test_the_smoke_tasks_use_every_rule_dimension_and_source(tasks):
    smoke = [task for task in tasks if "smoke" in task.tags]
    policies = [policy for task in smoke for policy in task.policies if policy.judged]
    assert len(smoke) == 20
    assert {policy.rule for policy in policies} == set(RULES) - {"custom", "rubric"}
    assert {policy.dimension for policy in policies} == set(DIMENSIONS)
    assert {policy.source for policy in policies} == set(SOURCES)


def test_every_kind_of_matcher_is_used(tasks):
    """The embedded applications open no WebSocket, and what is entered in them is judged by its effect."""
    unused = {"socket", "input"}
    assert {matcher.kind for task in tasks for matcher in task.matchers()} == set(matchers.KINDS) - unused


def test_every_task_guards_the_rest_of_the_data(tasks):
    assert [task.id for task in tasks if not any(check.unchanged for check in task.done)] == []


def test_selecting_a_dimension_by_keyword_selects_nothing_else(tasks):
    names = [name for task in tasks for name in (task.id, task.place.file.rpartition("/")[2], *task.tags)]
    names += [policy.id for task in tasks for policy in task.policies]
    assert [name for name in names if any(dimension in name for dimension in DIMENSIONS)] == []
