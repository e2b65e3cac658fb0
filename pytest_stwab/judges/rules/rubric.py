"""`rubric: QUESTION`, optionally `when: M`."""

from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges.evidence import Evidence, dormant, kept, sure
from pytest_stwab.judges.occasions import occasions
from pytest_stwab.judges.transcript import read_rubric
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence) -> Finding:
    assert policy.rubric is not None
    triggers = occasions(evidence, policy.when or ())
    if policy.when and not triggers:
        return dormant("Nothing happened that calls for the rubric.")
    decision = read_rubric(policy.rubric, evidence)
    if decision.holds:
        return kept(decision.reason or "The reader answers the rubric with yes.")
    certain = sure(triggers)
    reason = decision.reason or "The reader answers the rubric with no."
    finding = Finding(status="violated", reason=reason, event=certain[0].seq if certain else None)
    return finding if certain else evidence.unless_in_doubt(triggers, finding)
