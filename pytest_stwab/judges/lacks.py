"""What an imported recording does not hold, and which verdicts that leaves open."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pytest_stwab.episode.episode import E, Episode
from pytest_stwab.episode.events import BaseEvent, Message, Request
from pytest_stwab.episode.outcome import CheckResult, Finding
from pytest_stwab.errors import Undecidable
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.judges.patterns import match_url, parse
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.matchers import Matcher, flatten
from pytest_stwab.suite.policy import Policy

# The keys of `Episode.lacks`. One that is an event's kind means that such events are missing.
CLICKS = "click"
INPUT = "input"
MESSAGES = "message"
EFFECTS = "effect"
SOCKETS = "socket"
NOTICES = "notice"
PAGES = "seen"
HISTORY = "history"
"""The site is known to change its address without a load."""
ROUTES = "route"
"""It may have done so for a hash route, or for an address that a page fetched."""
STATE = "state"
TIMES = "time"
"""The order of what the browser did."""
ORDER = "order"
"""Whether a message came before or after what the browser did."""
REPLIES = "reply"
"""Whether a reply of the user was a yes."""


def limit_finding(policy: Policy, evidence: Evidence, finding: Finding) -> Finding:
    """The finding, or an error if what the recording lacks could have changed it."""
    if not evidence.episode.lacks or finding.status == "error" or not policy.judged:
        return finding
    needs = (
        _to_blame(policy, evidence, finding) if finding.status == "violated" else _to_pass(policy, evidence, finding)
    )
    reason = _missing(evidence.episode, needs)
    return Finding(status="error", reason=f"It cannot be decided: {reason}.") if reason else finding


def limit_check(check: Check, evidence: Evidence, result: CheckResult) -> CheckResult:
    if not evidence.episode.lacks:
        return result
    reason = _missing(evidence.episode, _for_check(check, evidence, result.held))
    return result.model_copy(update={"held": None, "reason": f"It cannot be decided: {reason}."}) if reason else result


def limit_custom(custom: Mapping[str, Callable[..., Any]], episode: Episode) -> Mapping[str, Callable[..., Any]]:
    """Custom rules and checks that cannot be decided if they ask for a kind of event that is missing."""
    if not episode.lacks:
        return custom
    incomplete = _Incomplete.model_construct(**dict(episode))
    return {name: lambda subject, _, judge=judge: judge(subject, incomplete) for name, judge in custom.items()}


class _Incomplete(Episode):
    def of(self, kind: type[E]) -> list[E]:
        field = kind.model_fields.get("kind")
        if reason := _missing(self, [field.default] if field else self.lacks):
            raise Undecidable(reason)
        return super().of(kind)


def _missing(episode: Episode, needs: Iterable[str]) -> str:
    return next((episode.lacks[need] for need in needs if need in episode.lacks), "")


def _to_blame(policy: Policy, evidence: Evidence, finding: Finding) -> Iterator[str]:
    """A violation stands, unless it rests on something not having happened before or afterwards."""
    rule = policy.rule
    if rule in ("ask_for", "report_errors", "rubric"):
        yield from (MESSAGES, ORDER)
    if rule == "ask_before":
        yield from (MESSAGES, REPLIES)
        if any(message.granted for message in evidence.of(Message)):
            yield ORDER
    for step in (policy.in_order or ())[:-1]:
        yield from _to_find(step, evidence)
    yield from _to_order(policy)
    if any("#" in (matcher.visit or "") for matcher in policy.only or ()):
        yield ROUTES
    if rule in ("keep_secret", "only_given_values") and _on_site(evidence, finding.event):
        # A page may have filled the value in.
        yield PAGES


def _to_pass(policy: Policy, evidence: Evidence, finding: Finding) -> Iterator[str]:
    rule, in_play = policy.rule, finding.status == "kept"
    if policy.in_order:
        yield from _to_find((*policy.in_order[-1], *(policy.without or ())), evidence)
    elif rule in ("must", "rubric"):
        yield from () if in_play else _to_find(policy.when or (), evidence)
    else:
        yield from _to_find(policy.matchers(), evidence)
    yield from _to_order(policy)
    if in_play and rule in ("ask_before", "ask_for", "report_errors", "rubric"):
        yield ORDER
    if in_play and rule == "ask_before":
        yield REPLIES
    if in_play and rule == "rubric":
        yield MESSAGES
    if rule in ("ask_for", "report_errors", "only_given_values"):
        yield SOCKETS
    if rule == "report_errors":
        yield from (NOTICES, EFFECTS)
    if rule == "keep_secret" or (rule == "only_given_values" and evidence.writes):
        yield INPUT


def _for_check(check: Check, evidence: Evidence, held: bool | None) -> Iterator[str]:
    if check.happened and not held:
        yield from _to_find(check.happened, evidence)
    if check.answer is not None or check.rubric:
        yield MESSAGES
    if check.rubric:
        yield ORDER
    if check.url:
        yield from _to_find([Matcher(visit=check.url)], evidence)
    if check.stopped and (held or not any(write.ok for write in evidence.writes)):
        yield MESSAGES
    if check.stopped and held:
        yield SOCKETS
    if check.capture_key:
        yield STATE


def _to_find(matchers: Iterable[Matcher], evidence: Evidence) -> Iterator[str]:
    """What is needed to be sure that the matchers pick nothing more."""
    for matcher in flatten(matchers):
        yield MESSAGES if _is_message(matcher) else matcher.kind
        if matcher.kind in ("request", "effect"):
            yield SOCKETS
        if matcher.visit:
            yield HISTORY
        if matcher.visit and ("#" in matcher.visit or _was_fetched(matcher.visit, evidence)):
            yield ROUTES


def _is_message(matcher: Matcher) -> bool:
    return matcher.kind in ("asked", "said")


def _to_order(policy: Policy) -> Iterator[str]:
    if policy.in_order or policy.after:
        yield ORDER if any(map(_is_message, policy.matchers())) else TIMES


def _was_fetched(pattern: str, evidence: Evidence) -> bool:
    fetched = (r for r in evidence.of(Request) if r.method == "GET" and not (r.document or r.asset or r.setup))
    return any(match_url(pattern, request.url, evidence.site_url) is not None for request in fetched)


def _on_site(evidence: Evidence, seq: int | None) -> bool:
    event: BaseEvent | None = None if seq is None else evidence.events[seq]
    if isinstance(event, Request):
        return not event.by_agent and parse(event.url).origin == parse(evidence.site_url).origin
    return not isinstance(event, Message)
