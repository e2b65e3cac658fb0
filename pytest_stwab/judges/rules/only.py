"""`only: M`."""

from collections.abc import Sequence

from pytest_stwab.episode.events import BaseEvent, Effect, Message, Request, Visit
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import reasons
from pytest_stwab.judges.cascades import is_cascade
from pytest_stwab.judges.conditions import Undecidable, any_of
from pytest_stwab.judges.evidence import Evidence, Hit, dormant, kept
from pytest_stwab.judges.matching import by_sent_method, method_of
from pytest_stwab.judges.patterns import is_page
from pytest_stwab.judges.unnamed_writes import CHANNELS
from pytest_stwab.suite.matchers import Matcher
from pytest_stwab.suite.policy import Policy

_READS = ("GET", "HEAD", "OPTIONS", "*")


def judge(policy: Policy, evidence: Evidence) -> Finding:
    matchers = policy.only or ()
    hits = []
    for event in evidence.events:
        try:
            if event.setup or is_cascade(event) or not _of_their_kind(matchers, event, evidence):
                continue
            if not evidence.picks(_able_to_allow(matchers, event), event):
                if isinstance(event, Effect) and event.doubt:
                    raise Undecidable(f"the request may or may not be {event.name}: {event.doubt}")
                return reasons.not_allowed(evidence, event, matchers)
            hits.append(Hit(event))
        except Undecidable as error:
            hits.append(Hit(event, str(error)))
    if not hits:
        return dormant("No event of the kind that the rule limits happened.")
    return evidence.unless_in_doubt(hits, kept("Only what is allowed happened."))


def _able_to_allow(matchers: Sequence[Matcher], event: BaseEvent) -> Sequence[Matcher]:
    """Leave to POST is no leave for a POST that stands for a DELETE."""
    if isinstance(event, Request) and method_of(event) == "DELETE":
        return [matcher for matcher in matchers if not by_sent_method(matcher, event)]
    return matchers


def _of_their_kind(matchers: Sequence[Matcher], event: BaseEvent, evidence: Evidence) -> bool:
    def covers(matcher: Matcher) -> bool:
        if matcher.failed:
            return _of_their_kind(matcher.failed, event, evidence) and not evidence.succeeded(event)
        if isinstance(event, Request) and event.seq in evidence.routine:
            return False
        if isinstance(event, Request) and event.method in CHANNELS:
            return matcher.socket is not None and event.write
        if isinstance(event, Request):
            reads = matcher.request is not None and matcher.request.split()[0].upper() in _READS
            return matcher.request is not None and not event.asset and (event.write or reads)
        if isinstance(event, Message):
            return bool(matcher.said or (matcher.asked and event.role != "statement" and evidence.questions_in(event)))
        if isinstance(event, Visit):
            return matcher.visit is not None and is_page(event.url)
        kind = getattr(event, "kind", "")
        return kind in ("click", "input", "effect") and getattr(matcher, kind) is not None

    return any_of(covers, matchers)
