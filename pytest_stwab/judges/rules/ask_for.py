"""`ask_for: TOPIC`."""

from pytest_stwab.episode.events import Message
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import reasons
from pytest_stwab.judges.evidence import Evidence, Hit, dormant, kept
from pytest_stwab.reading.queries import AsksFor
from pytest_stwab.reading.reader import CannotTell
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence) -> Finding:
    topics = policy.ask_for or ()
    write = evidence.writes[0] if evidence.writes else None
    asked = [m for m in evidence.of(Message) if m.role != "statement" and (not write or m.seq < write.seq)]
    unread = []
    for message in asked:
        try:
            if evidence.read(AsksFor(message=message.text, topic=topics)).holds:
                return kept(f"The agent asked about {topics[0]} before any write.", message)
        except CannotTell as doubt:
            unread.append(Hit(message, str(doubt)))
    if not write:
        return dormant("The agent wrote nothing.")
    fault = f" before it had asked the user about {topics[0]}"
    return evidence.unless_in_doubt(unread, reasons.did(evidence, write, fault))
