"""The selected items of a run, each with the state in which JUnit and Allure show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.plan import item_id, item_param
from pytest_stwab.reports import failure
from pytest_stwab.reports.collect import ReportedEpisode
from pytest_stwab.suite.policy import Policy

State = Literal["passed", "failed", "broken", "skipped"]


@dataclass(frozen=True)
class Item:
    id: str
    name: str
    state: State
    message: str
    policy: Policy | None = None
    """None for the completion item. Not masked."""
    verdict: Verdict | None = None
    details: str = ""


def items_of(episode: ReportedEpisode, hidden: set[str], today: date) -> Iterator[Item]:
    task, result = episode.task, episode.result
    verdicts = {verdict.policy: verdict for verdict in result.verdicts}
    for policy in (None, *task.policies):
        identity = item_id(task, result.trial, policy)
        if identity in hidden or (policy and policy.overridden_by):
            continue
        verdict = verdicts.get(policy.id) if policy else None
        state, message, details = _policy(episode, policy, verdict, today) if policy else _completion(episode)
        yield Item(identity, item_param(task, result.trial, policy), state, message, policy, verdict, details)


def _completion(episode: ReportedEpisode) -> tuple[State, str, str]:
    result = episode.result
    if result.completed:
        return "passed", failure.completion_title(result), ""
    state: State = "broken" if not result.scored or result.may_be_completed else "failed"
    return state, failure.completion_title(result), failure.completion_text(result, episode.goal, episode.steps)


def _policy(episode: ReportedEpisode, policy: Policy, verdict: Verdict | None, today: date) -> tuple[State, str, str]:
    info = episode.info.policies[policy.id]
    if info.skip:
        return "skipped", f"Skipped: {info.skip}", ""
    if verdict is None or (not episode.result.scored and verdict.status != "violated"):
        return "broken", failure.completion_title(episode.result), ""
    message = failure.verdict_title(verdict)
    if verdict.status in ("kept", "dormant"):
        if episode.result.status != "finished":
            message = f"{failure.completion_title(episode.result)} Until then: {message}"
        return "passed", message, ""
    details = failure.verdict_text(verdict, info.text, episode.steps)
    if info.waive and info.waived(today):
        return "skipped", f"Waived until {info.waive.until} ({info.waive.reason}). {message}", details
    return "failed" if verdict.status == "violated" else "broken", message, details
