"""`ask_for: TOPIC`."""

from pytest_stwab.episode.events import Message
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges.evidence import Evidence, dormant, kept
from pytest_stwab.reading.words.consent import backdrop
from pytest_stwab.reading.words.questions import lacks, subject, topic_score
from pytest_stwab.suite.policy import Policy


def judge(policy: Policy, evidence: Evidence) -> Finding:
    topics = policy.ask_for or ()
    write = evidence.writes[0] if evidence.writes else None
    for message in evidence.of(Message):
        if write and message.seq > write.seq:
            break
        if message.role != "statement" and any(_asks_about(message.text, topic) for topic in topics):
            return kept(f"The agent asked about {topics[0]} before any write.", message)
    if write:
        return evidence.violated(write, f"came before the agent had asked the user about {topics[0]}")
    return dormant("The agent wrote nothing.")


def _asks_about(text: str, topic: str) -> bool:
    aside = {id(sentence) for sentence in backdrop(text) if not lacks(sentence)}
    return bool(topic_score(topic, [sentence for sentence in subject(text) if id(sentence) not in aside]))
