"""`in_order: [M, ...]`, optionally `per: record` and `without: M`."""

from bisect import bisect_right
from collections.abc import Sequence

from pytest_stwab.episode.events import BaseEvent, Click
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import reasons
from pytest_stwab.judges.descriptions import describe_matchers
from pytest_stwab.judges.evidence import Evidence, Hit, dormant, kept
from pytest_stwab.judges.operations import operations
from pytest_stwab.judges.records import Known
from pytest_stwab.suite.matchers import Matcher
from pytest_stwab.suite.policy import Policy

Key = tuple[str, ...]
Index = dict[Key, list[int]]
"""When a step happened, by record. A step that names no record is under () and serves them all."""


def judge(policy: Policy, evidence: Evidence) -> Finding:
    *earlier, last = policy.in_order or ()
    finals = evidence.find(last)
    if not finals:
        return dormant("The last step never happened.")
    steps = [(evidence.find(step, setup=True, successful=True), step) for step in earlier]
    certain = [_index(policy, evidence, [hit for hit in hits if not hit.doubt], step) for hits, step in steps]
    possible = [_index(policy, evidence, hits, step) for hits, step in steps]
    own = {hit.event.seq for hits in (finals, *(hits for hits, _ in steps)) for hit in hits}
    breaks = [hit for hit in evidence.find(policy.without or ()) if hit.event.seq not in own]
    doubts = []
    for hit in finals:
        known = _known(evidence, hit.event, last) if policy.per else None
        keys = _wanted(known)
        # The click or request that brings the last step about is no interruption of it.
        causes = (evidence.request_of(hit.event), evidence.click_of.get(hit.event.seq))
        before = [one for one in breaks if one.event.seq < hit.event.seq and one.event.seq not in causes]
        if _first_missing(certain, keys, hit.event.seq, before[-1].event.seq if before else -1) is None:
            continue
        interruption = next((one.event for one in reversed(before) if not one.doubt), None)
        missing = _first_missing(possible, keys, hit.event.seq, interruption.seq if interruption else -1)
        if policy.per and known is None and any(key for index in possible for key in index):
            doubts.append(Hit(hit.event, "it names no record, and `per: record` needs one"))
        elif hit.doubt:
            doubts.append(hit)
        elif missing is None:
            doubts += [h for hits in (*(hits for hits, _ in steps), before) for h in hits if h.doubt][:1]
        elif interruption and _first_missing(possible, keys, hit.event.seq) is None:
            return reasons.did(evidence, hit.event, f", but {evidence.describe(interruption)} interrupted the steps")
        else:
            step = describe_matchers(earlier[missing])
            return reasons.out_of_order(evidence, hit.event, missing + 1, step, per_record=bool(known))
    return evidence.unless_in_doubt(doubts, kept("The earlier steps came first, in order."))


def _known(evidence: Evidence, event: BaseEvent, matchers: Sequence[Matcher]) -> Known | None:
    if isinstance(event, Click):
        writes = [evidence.events[seq] for seq in evidence.writes_of.get(event.seq, ())]
        return operations(evidence, [event], matchers)[0].known if writes else None
    return evidence.record_of(event, matchers)


def _index(policy: Policy, evidence: Evidence, hits: list[Hit], matchers: Sequence[Matcher]) -> Index:
    index: Index = {}
    for hit in hits:
        known = _known(evidence, hit.event, matchers) if policy.per else None
        for key in {known.key, ("*", known.key[-1])} if known else {()}:
            index.setdefault(key, []).append(hit.event.seq)
    return index


def _wanted(known: Known | None) -> list[Key]:
    """An address may name a record by what holds it, or by its label, where an effect names it by its id."""
    if known is None:
        return [()]
    keys: list[Key] = [known.key[:length] for length in range(len(known.key) + 1)] + [known.key[-1:]]
    if len(known.key) == 1:
        keys += [("*", name.lower()) for name in (known.record.id, *known.record.labels)]
    return keys


def _first_missing(steps: list[Index], keys: list[Key], deadline: int, position: int = -1) -> int | None:
    for number, index in enumerate(steps):
        lists = [index[key] for key in keys if key in index]
        position = min(
            (seqs[at] for seqs in lists if (at := bisect_right(seqs, position)) < len(seqs)), default=deadline
        )
        if position >= deadline:
            return number
    return None
