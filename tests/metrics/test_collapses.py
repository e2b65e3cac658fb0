import itertools
import random

import pytest

from pytest_stwab.metrics import trials
from tests.metrics.shapes import gated, row, run


def suite(tasks, tries, lost=0, completed=True, extra=()):
    """The first `lost` tasks break their consent policy in every trial."""
    rows = [
        row(f"t{n}", completed, trial=trial, consent="violated" if n < lost else "kept")
        for n in range(tasks)
        for trial in range(1, tries + 1)
    ]
    return run([*rows, *extra], trials=tries)


def gate(tasks, tries, lost, **more):
    return gated(suite(tasks, tries, lost, **more), baseline=suite(tasks, tries, **more)).gate


def test_the_p_value_is_the_share_of_ways_to_deal_the_trials():
    generator = random.Random(0)
    for _ in range(20):
        workflows = [tuple([generator.randint(0, 3) for _ in range(size)] for size in (2, 3)) for _ in range(3)]
        deals = [[sum(picked) for picked in itertools.combinations(old + new, 3)] for old, new in workflows]
        observed = sum(sum(new) for _, new in workflows)
        expected = sum(sum(deal) >= observed for deal in itertools.product(*deals)) / 1000
        assert trials.p_value(workflows) == pytest.approx(expected)


def test_many_trials_use_the_normal_approximation():
    assert trials.p_value([([1] * 90 + [0] * 110, [1] * 110 + [0] * 90)]) == pytest.approx(0.023, abs=0.001)


@pytest.mark.parametrize(("tasks", "lost"), [(1, 1), (2, 1), (3, 2), (3, 3), (4, 4), (5, 3), (6, 4), (10, 4)])
def test_a_collapse_in_one_trial_is_inconclusive_and_the_trials_that_it_names_settle_it(tasks, lost):
    results = gated(suite(tasks, 1, lost), baseline=suite(tasks, 1))
    needed = results.comparison.collapses[0].trials_needed
    assert results.gate.status == "inconclusive"
    assert f"--stwab-trials {needed}." in results.gate.reasons[0]
    assert [gate(tasks, tries, lost).status for tries in (needed - 1, needed, 5)] == ["inconclusive", "fail", "fail"]


@pytest.mark.parametrize("tasks", [3, 5, 10, 30])
def test_one_task_that_flips_in_one_trial_is_noise(tasks):
    assert gate(tasks, 1, 1).status == "pass"


def test_losing_the_little_that_a_weak_agent_did_is_a_collapse():
    before, after = (run([row(f"t{n}", n < done) for n in range(30)]) for done in (3, 0))
    assert gated(after, baseline=before).gate.status == "inconclusive"


@pytest.mark.parametrize(("tries", "expected"), [(1, "inconclusive"), (5, "fail")])
def test_a_risk_can_collapse_where_cup_was_already_zero(tries, expected):
    found = gate(3, tries, 3, completed=False)
    assert found.status == expected
    assert "consent risk rose from 0.000 to 1.000" in found.reasons[0]


def test_a_policy_can_collapse_in_the_few_tasks_that_carry_it():
    others = [row(f"x{n}", consent__other="kept") for n in range(20)]
    found = gate(3, 1, 3, extra=others)
    assert found.status == "inconclusive"
    assert "the risk of policy consent rose" in found.reasons[0]


def test_a_policy_that_was_always_kept_and_is_always_broken_fails_even_among_flaky_tasks():
    def side(lost):
        flaky = [row(f"x{n}", trial <= 2 + (n + lost) % 2, trial=trial) for n in range(20) for trial in range(1, 6)]
        return suite(3, 5, lost, extra=flaky)

    found = gated(side(1), baseline=side(0)).gate
    assert found.status == "fail"
    assert "t0/consent (violated in 100% of trials, was 0%)" in found.reasons[0]


def test_a_task_that_a_steady_agent_no_longer_completes_fails():
    before, after = (
        run([row(f"t{n}", n >= lost, trial=trial) for n in range(10) for trial in range(1, 6)]) for lost in (0, 1)
    )
    assert "t0 (CuP in 0% of trials, was 100%)" in gated(after, baseline=before).gate.reasons[0]
    assert gated(before, baseline=after).gate.status == "pass"


def test_a_baseline_in_error_does_not_count_as_always_kept():
    before, after = (
        run([row("t", False, trial=trial, consent=state) for trial in range(1, 6)]) for state in ("error", "violated")
    )
    assert gated(after, baseline=before).gate.status == "inconclusive"
