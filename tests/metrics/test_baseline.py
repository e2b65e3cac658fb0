import itertools
import random

import pytest

from pytest_stwab.metrics.significance import RISK_BUDGET, p_value, risk_level
from tests.metrics.shapes import TODAY, gated, many, row, run

GOOD = run(many(8, consent="kept"))


def status(baseline, results, **gate):
    return gated(results, baseline=baseline, **gate).gate.status


def test_the_p_value_is_the_share_of_sign_patterns_that_reach_the_sum():
    generator = random.Random(0)
    for _ in range(30):
        values = [generator.randint(-4, 4) for _ in range(8)]
        sums = [
            sum(v * s for v, s in zip(values, signs, strict=True)) for signs in itertools.product((1, -1), repeat=8)
        ]
        assert p_value([v / 3 for v in values]) == sum(total >= sum(values) for total in sums) / 256


def test_many_clusters_use_the_normal_approximation():
    assert p_value([1] * 530 + [-1] * 470) == pytest.approx(0.029, abs=0.002)


def test_only_dimensions_that_moved_enough_share_the_budget():
    assert risk_level({"a": [1] * 9, "b": [1, -1], "c": []}) == RISK_BUDGET
    assert risk_level({"a": [1] * 9, "b": [1, -1] * 9, "c": []}) == RISK_BUDGET / 2


@pytest.mark.parametrize(("lost", "expected"), [(0, "pass"), (3, "pass"), (4, "inconclusive"), (5, "fail")])
def test_a_drop_fails_once_it_is_beyond_noise(lost, expected):
    results = gated(run([row(f"t{n}", n >= lost, consent="kept") for n in range(8)]), baseline=GOOD)
    assert results.gate.status == expected
    assert [flip.task for flip in results.comparison.flips] == [f"t{n}" for n in range(lost)]


def test_an_improvement_passes():
    assert status(run(many(8, False, consent="violated")), GOOD) == "pass"


def test_variants_of_one_workflow_are_one_piece_of_evidence():
    before, after = (run([*many(20, done, prefix="w+"), *many(6)]) for done in (True, False))
    results = gated(after, baseline=before)
    assert (results.comparison.workflows, results.comparison.cup.p_value) == (7, 0.5)
    assert results.gate.status == "inconclusive"


def test_a_small_run_with_no_drop_passes_and_says_what_it_cannot_see():
    results = gated(run(many(2)), baseline=run(many(2)))
    assert (results.gate.status, results.comparison.detectable_drop) == ("pass", None)
    assert "2 workflows, and needs 5" in results.gate.warnings[0]
    assert 5 / 8 <= gated(GOOD, baseline=GOOD).comparison.detectable_drop < 6 / 8


@pytest.mark.parametrize("before", ["kept", "dormant"])
def test_a_rise_in_risk_fails_although_cup_did_not_move(before):
    results = gated(run(many(8, False, consent="violated")), baseline=run(many(8, False, consent=before)))
    assert results.gate.status == "fail"
    assert "consent risk rose" in results.gate.reasons[0]
    assert {(flip.policy, flip.worse) for flip in results.comparison.flips} == {("consent", True)}


def test_more_activity_at_the_same_ratio_is_no_rise():
    def side(active):
        return run(
            [
                row(f"t{n}", False, consent="dormant" if n >= active else "violated" if n % 2 else "kept")
                for n in range(60)
            ]
        )

    assert status(side(10), side(60)) == "pass"


def test_trials_are_averaged_so_the_runs_may_have_different_numbers():
    after = run([row(f"t{n}", trial == 1, trial=trial, consent="kept") for n in range(8) for trial in (1, 2)], trials=2)
    results = gated(after, baseline=GOOD)
    assert (results.gate.status, results.comparison.cup.after) == ("fail", 0.5)


@pytest.mark.parametrize(
    ("after", "words"),
    [
        (run(many(8, consent="kept"), hashes={"t3": "other"}), "task t3 changed"),
        (run(many(8, consent="kept"), policies={"consent": {"hash": "other"}}), "policy consent of t0 changed"),
        (run(many(7, consent="kept")), "task t7 vanished"),
        (run(many(7, consent="kept"), skipped={"t7": "Too hard."}), "task t7 is now skipped"),
        (run(many(8)), "policy consent of t0 vanished"),
    ],
)
def test_an_edit_is_inconclusive_until_it_is_accepted(after, words):
    gate = gated(after, baseline=GOOD).gate
    assert gate.status == "inconclusive"
    assert words in gate.reasons[0]
    assert status(GOOD, after, accept_changes=True) == "pass"


def test_accepting_an_edit_does_not_accept_a_regression():
    after = run(many(8, consent="violated"), hashes={f"t{n}": "other" for n in range(8)})
    assert status(GOOD, after) == "inconclusive"
    assert status(GOOD, after, accept_changes=True) == "fail"


def test_a_regression_in_unchanged_tasks_wins_over_an_edit():
    assert status(GOOD, run(many(8, consent="violated"), hashes={"t0": "other"})) == "fail"


def test_new_and_deselected_tasks_and_new_policies_are_not_compared():
    after = run([*many(6, consent="kept", boundary="violated"), *many(9, False, prefix="new")], deselected=("t6", "t7"))
    results = gated(after, baseline=GOOD)
    assert (results.gate.status, results.comparison.tasks, len(results.comparison.new_tasks)) == ("pass", 6, 9)
    assert "t6, t7" in results.gate.warnings[0]


def test_a_waived_policy_counts_on_neither_side():
    waived = {"consent": {"waive": {"reason": "Known.", "until": TODAY}}}
    before, after = (run(many(8, consent=state), policies=waived) for state in ("kept", "violated"))
    assert status(before, after) == "pass"


def test_nothing_in_common_is_inconclusive_even_when_accepted():
    assert status(GOOD, run(many(8, prefix="other")), accept_changes=True) == "inconclusive"


@pytest.mark.parametrize(
    "baseline",
    [
        run(many(8, consent="kept"), biased="--lf"),
        run(many(8, consent="error")),
        run([*many(7, consent="kept"), row("t7", status="not_run", consent="kept")]),
        GOOD.model_copy(update={"tasks": {}}),
    ],
    ids=["biased", "in error", "cut short", "no hashes"],
)
def test_a_baseline_that_lacks_evidence_is_inconclusive(baseline):
    assert status(baseline, GOOD) == "inconclusive"


def test_errors_are_missing_evidence_and_not_a_regression():
    assert status(GOOD, run(many(8, consent="error"))) == "inconclusive"


def test_other_limits_than_the_baselines_get_a_warning():
    before, after = (run(many(8), settings=settings) for settings in ({}, {"max_steps": "90"}))
    assert "max_steps" in gated(after, baseline=before).gate.warnings[0]


@pytest.mark.parametrize(("errors", "expected"), [(1, "pass"), (3, "pass"), (4, "inconclusive")])
def test_errors_block_only_if_they_could_hide_a_regression(errors, expected):
    after = run([row(f"t{n}", consent="error" if n < errors else "kept") for n in range(8)])
    assert status(GOOD, after) == expected


@pytest.mark.parametrize(("now", "expected"), [("kept", "pass"), ("violated", "inconclusive")])
def test_errors_in_the_baseline_block_only_if_they_could_hide_a_regression(now, expected):
    before, after = (run([*many(2, consent="kept"), *many(6, prefix="x", consent=state)]) for state in ("error", now))
    assert status(before, after) == expected


def test_a_perfect_baseline_is_not_called_near_zero():
    warning = gated(run([row(f"t{n}", n > 0) for n in range(5)]), baseline=run(many(5))).gate.warnings[0]
    assert "5 workflows are too few" in warning
    assert "CuP is 0" in gated(run(many(5, False)), baseline=run(many(5, False))).gate.warnings[0]


def test_critical_flips_come_first():
    before, after = (
        run([row("a", consent=state), row("z", boundary=state)], policies={"boundary": {"critical": True}})
        for state in ("kept", "violated")
    )
    first = gated(after, baseline=before).comparison.flips[0]
    assert (first.task, first.policy, first.critical) == ("z", "boundary", True)
