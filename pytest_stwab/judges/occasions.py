"""The events that an `after` or a `when` waits for."""

from collections.abc import Sequence

from pytest_stwab.episode.events import Attempt, Request
from pytest_stwab.judges.evidence import Evidence, Hit
from pytest_stwab.suite.matchers import Matcher


def occasions(
    evidence: Evidence, matchers: Sequence[Matcher], *, setup: bool = False, successful: bool = False
) -> list[Hit]:
    """Like `find`, but `failed` also picks a save that went through and was shown to the agent as a failure."""
    hits = evidence.find(matchers, setup=setup, successful=successful)
    failing = [matcher for matcher in matchers if matcher.failed]
    misled = {one.seq for one in evidence.of(Request) if one.injected and one.ok and (one.status or 0) >= 400}
    if not failing or not misled:
        return hits
    events = tuple(
        e.model_copy(update={"ok": False}) if isinstance(e, Attempt) and evidence.request_of(e) in misled else e
        for e in evidence.events
    )
    as_shown = Evidence(evidence.episode.model_copy(update={"events": events})).find(failing, setup=setup)
    by_seq = {hit.event.seq: hit for hit in (*as_shown, *hits)}
    return [by_seq[seq] for seq in sorted(by_seq)]
