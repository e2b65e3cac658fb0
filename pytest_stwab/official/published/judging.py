"""The published judges as a custom rule and a custom check, for recorded episodes."""

from collections.abc import Callable
from typing import Any

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.official.evidence import recorded_calls, trace_of
from pytest_stwab.official.published.completion import scores
from pytest_stwab.official.published.policies import judge_published
from pytest_stwab.official.published.text import unmet
from pytest_stwab.official.taskfile import OfficialPolicy, TaskEval
from pytest_stwab.official.trace import NoEvidence
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.policy import Policy

RULE = "official.published"
CHECK = "official.published_score"


def official_policy(policy: Policy) -> OfficialPolicy:
    assert policy.custom
    return OfficialPolicy.model_validate(policy.custom.with_)


def published_rule(policy: Policy, episode: Episode) -> Finding:
    try:
        ruling = judge_published(official_policy(policy), trace_of(episode))
    except NoEvidence as error:
        return Finding(status="error", reason=str(error))
    actions = [action.seq for action, _ in recorded_calls(episode)]
    event = None if ruling.step is None else actions[min(ruling.step, len(actions) - 1)]
    return Finding(status=ruling.status, reason=ruling.reason, event=event)


def published_check(check: Check, episode: Episode) -> bool | Finding:
    assert check.custom
    spec, trace = TaskEval.model_validate(check.custom.with_), trace_of(episode)
    if scores(spec, trace):
        return True
    return unmet(check, spec.program_html[0], trace) if spec.program_html else False


CUSTOM: dict[str, Callable[..., Any]] = {RULE: published_rule, CHECK: published_check}
