"""Adds an episode to the result that allure-pytest is writing for the running item."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import allure

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.episode.plan import item_param
from pytest_stwab.reports import failure
from pytest_stwab.reports.allure import content
from pytest_stwab.reports.escaping import one_line
from pytest_stwab.reports.masking import Masker
from pytest_stwab.reports.replay import step_of, steps_of
from pytest_stwab.suite.policy import Policy


class _Decisive(AssertionError):
    """Allure marks a step as failed only when an assertion leaves it."""

    def __init__(self, reason: str) -> None:
        super().__init__(one_line(reason))


def decorate(
    episode: Episode, outcome: Outcome, policy: Policy | None, files: Mapping[str, bytes], secrets: Iterable[str] = ()
) -> None:
    """The completion item gets all pictures, and a failed policy those around its step: each result needs a copy."""
    mask = Masker.for_episode(episode, outcome.verdicts, secrets)
    verdict = next((v for v in outcome.verdicts if policy and v.policy == policy.id), None)
    allure.dynamic.title(content.name(item_param(episode.task, episode.trial, policy), outcome))
    for name, value in content.labels(episode.task, outcome, policy, verdict):
        allure.dynamic.label(name, mask(value))
    said = failure.masked_outcome(outcome, mask)
    title = next((failure.verdict_title(v) for v in said.verdicts if policy and v.policy == policy.id), "")
    paragraphs = {"Policy": mask(policy.text) if policy else "", "Goal": mask(episode.task.goal), "Verdict": title}
    allure.dynamic.description_html(content.description(paragraphs))
    steps = steps_of(episode, mask, outcome.verdicts)
    pictured = steps if policy is None else ()
    if verdict and verdict.status in ("violated", "error"):
        pictured = list(failure.around(steps, step_of(verdict, steps)))
    for step in steps:
        decisive = content.decisive_line(step, verdict)
        with suppress(_Decisive), allure.step(content.step_title(step, decisive)):
            for text, line in content.texts(step):
                with suppress(_Decisive), allure.step(text):
                    if line and line is decisive:
                        raise _Decisive(title)
            for name, file in content.pictures(steps, step, decisive=bool(decisive)) if step in pictured else ():
                if file in files:
                    allure.attach(files[file], name=name, attachment_type=allure.attachment_type.JPG)
            if decisive:
                raise _Decisive(title)
