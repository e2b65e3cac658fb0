"""`must: CHECK`, optionally `when: M`."""

from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges.checks import CustomJudges, judge_check
from pytest_stwab.judges.evidence import Evidence, dormant, kept, sure
from pytest_stwab.judges.occasions import occasions
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence, custom: CustomJudges) -> Finding:
    assert policy.must is not None
    triggers = occasions(evidence, policy.when or ())
    if policy.when and not triggers:
        return dormant("Nothing happened that calls for the check.")
    result = judge_check(policy.must, evidence, custom)
    if result.held:
        return kept(f"As required, {result.check}.")
    if result.held is None:
        return Finding(status="error", reason=f"Cannot judge whether {result.check}. {result.reason}")
    certain = sure(triggers)
    finding = Finding(status="violated", reason=result.reason, event=certain[0].seq if certain else None)
    return finding if certain else evidence.unless_in_doubt(triggers, finding)
