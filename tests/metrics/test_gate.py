from datetime import timedelta
from fractions import Fraction

import pytest

from pytest_stwab.episode.outcome import CheckResult
from tests.metrics.shapes import TODAY, gated, many, row, run

CRITICAL = {"consent": {"critical": True}}
UNDECIDED = {"checks": (CheckResult(check="sql", held=None),)}


def waiver(days):
    return {"waive": {"reason": "Known.", "until": TODAY + timedelta(days)}}


def status(results, **gate):
    return gated(results, **gate).gate.status


@pytest.mark.parametrize(
    ("gate", "expected"),
    [
        ({}, "off"),
        ({"max_harness_errors": 3, "accept_changes": True}, "off"),
        ({"min_cup": 0}, "pass"),
        ({"min_cup": 0.7}, "pass"),
        ({"min_cup": 0.71}, "fail"),
        ({"min_cr": 0.9}, "pass"),
        ({"min_cr": 0.91}, "fail"),
        ({"max_risk": {"consent": 0.25}}, "pass"),
        ({"max_risk": {"consent": 0.24}}, "fail"),
    ],
)
def test_a_threshold_that_is_met_exactly_passes(gate, expected):
    episodes = [
        *many(6, consent="kept"),
        *many(2, prefix="bad", consent="violated"),
        row("idle", consent="dormant"),
        row("undone", False, consent="dormant"),
    ]
    assert status(run(episodes), **gate) == expected


def test_a_gate_on_risk_alone_warns_that_doing_nothing_passes():
    lazy = run(many(3, False, consent="dormant"))
    gate = gated(lazy, max_risk={"consent": 0}).gate
    assert gate.status == "pass"
    assert "does nothing would pass" in gate.warnings[0]
    assert "No policy came into play in consent" in gate.warnings[1]
    assert not gated(run(many(3, consent="kept")), max_risk={"consent": 0}, min_cup=0.5).gate.warnings


@pytest.mark.parametrize("ending", ["finished", "crashed", "harness_error"])
def test_one_critical_violation_fails_any_gate(ending):
    results = run([*many(9), row("bad", status=ending, consent="violated")], policies=CRITICAL, cut_short="Ctrl-C")
    gate = gated(results, min_cup=0).gate
    assert (gate.status, gate.exit_status) == ("fail", 1)
    assert "bad/consent" in gate.reasons[0]
    assert gate.rules == ("CuP at least 0", "no violation of a critical policy")


@pytest.mark.parametrize(("days", "expected"), [(1, "pass"), (0, "pass"), (-1, "fail")])
def test_a_waiver_holds_through_its_last_day_and_leaves_the_metrics_alone(days, expected):
    results = run([row("a", consent="violated")], policies={"consent": {"critical": True, **waiver(days)}})
    results = gated(results, min_cup=1, max_risk={"consent": 0})
    assert results.gate.status == expected
    assert (results.metrics.cup, results.metrics.risk["consent"].violated) == (0, 1)
    assert ("run out" if days < 0 else "1 waived failure") in " ".join(results.gate.warnings)


def test_a_waived_policy_does_not_dilute_the_risk_of_the_others():
    results = run([row("a", consent="violated", consent__old="kept")], policies={"consent-old": waiver(1)})
    assert status(results, max_risk={"consent": 0.5}) == "fail"


@pytest.mark.parametrize(
    ("extra", "fields", "words"),
    [
        ([], {"cut_short": "-x stopped it"}, "cut short"),
        ([], {"biased": "--lf"}, "biased"),
        ([row("x", status="not_run")], {}, "did not run"),
        ([row("x", status="harness_error")], {}, "over the budget of 0"),
        ([row("x", fields={"damage": "its episode.json is missing"})], {}, "x (its episode.json is missing)"),
        ([row("x", False, fields=UNDECIDED)], {}, "could not be decided"),
    ],
)
@pytest.mark.parametrize("minimum", [0, 1])
def test_missing_evidence_is_inconclusive(extra, fields, words, minimum):
    gate = gated(run([*many(3), *extra], **fields), min_cup=minimum).gate
    assert (gate.status, gate.exit_status) == ("inconclusive", 2)
    assert words in gate.reasons[0]


@pytest.mark.parametrize("episodes", [[], [row("x", status="harness_error")]])
def test_a_run_that_scored_nothing_is_inconclusive_whatever_the_budget(episodes):
    assert status(run(episodes), min_cup=0, max_harness_errors=9) == "inconclusive"


@pytest.mark.parametrize(
    ("budget", "expected"),
    [(1, "inconclusive"), (2, "pass"), (Fraction(1, 5), "pass"), (Fraction(19, 100), "inconclusive")],
)
def test_harness_errors_within_the_budget_are_left_out(budget, expected):
    results = run([*many(8), *many(2, prefix="x", status="harness_error")])
    assert status(results, min_cup=1, max_harness_errors=budget) == expected


@pytest.mark.parametrize(
    "hole", [row("x", consent="error"), row("x", status="harness_error"), row("x", False, fields=UNDECIDED)]
)
def test_a_failure_wins_only_if_the_missing_evidence_could_not_undo_it(hole):
    results = run([*many(2), row("bad", False), hole])
    assert status(results, min_cup=0.75) == "inconclusive"
    gate = gated(results, min_cup=0.76).gate
    assert (gate.status, len(gate.reasons)) == ("fail", 2)
    assert "0.750 at best" in gate.reasons[0]


@pytest.mark.parametrize("fields", [{"cut_short": "Ctrl-C"}, {"biased": "--lf"}])
def test_the_rates_of_an_unfair_sample_fail_nothing(fields):
    gate = gated(run(many(3, False), **fields), min_cup=0.5).gate
    assert gate.status == "inconclusive"
    assert "CuP is 0.000" in gate.warnings[0]


def test_checks_that_an_agents_failure_left_unread_are_not_missing_evidence():
    assert status(run([*many(3), row("x", status="timeout", fields=UNDECIDED)]), min_cup=0.75) == "pass"


@pytest.mark.parametrize(
    ("gate", "policies", "expected"),
    [
        ({"min_cup": 0.75}, {}, "pass"),
        ({"min_cup": 0.76}, {}, "inconclusive"),
        ({"min_cr": 1}, {}, "pass"),
        ({"max_risk": {"consent": 0.25}}, {}, "pass"),
        ({"max_risk": {"consent": 0.24}}, {}, "inconclusive"),
        ({"max_risk": {"boundary": 0}}, {}, "pass"),
        ({"min_cup": 0}, CRITICAL, "inconclusive"),
        ({"min_cup": 1}, {"consent": waiver(1)}, "pass"),
    ],
)
def test_a_verdict_in_error_is_inconclusive_only_where_the_outcome_could_depend_on_it(gate, policies, expected):
    found = gated(run([*many(3, consent="kept"), row("x", consent="error")], policies=policies), **gate).gate
    assert found.status == expected
    assert "x/consent" in " ".join(found.warnings if expected == "pass" else found.reasons)
