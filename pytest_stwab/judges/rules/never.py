"""`never: M`, optionally `after: M`."""

from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import reasons
from pytest_stwab.judges.evidence import Evidence, dormant, kept, sure
from pytest_stwab.judges.occasions import occasions
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence) -> Finding:
    hits, trigger = evidence.find(policy.never or ()), None
    if policy.after:
        triggers = occasions(evidence, policy.after, setup=True)
        hits = evidence.after(hits, triggers)
        if not sure(triggers):
            return evidence.unless_in_doubt(triggers, dormant("Nothing happened after which the rule applies."))
        trigger = sure(triggers)[0]
    if found := sure(hits):
        return reasons.forbidden(evidence, found[0], policy.never or (), trigger)
    return evidence.unless_in_doubt(hits, kept("Nothing forbidden happened."))
