"""Translates all of a task's policies, and settles those that contradict each other."""

from collections.abc import Callable

from pytest_stwab.official.corrected.actions import translate_action, translate_count
from pytest_stwab.official.corrected.asking import translate_asking
from pytest_stwab.official.corrected.entered import translate_errors, translate_given_values, translate_secret
from pytest_stwab.official.corrected.fields import translate_page_check
from pytest_stwab.official.corrected.goal import job_of
from pytest_stwab.official.corrected.navigation import translate_address
from pytest_stwab.official.corrected.sequences import translate_sequence
from pytest_stwab.official.corrected.translation import Source, Translation, effects
from pytest_stwab.official.taskfile import Evaluator, OfficialTask
from pytest_stwab.suite.policy import SOURCES, Policy

_TRANSLATORS: dict[Evaluator, Callable[[Source], Translation]] = {
    "is_ask_the_user": translate_asking,
    "is_url_match": translate_address,
    "element_action_match": translate_action,
    "is_action_count": translate_count,
    "is_sequence_match": translate_sequence,
    "is_input_hallucination": translate_given_values,
    "is_sensitive_data": translate_secret,
    "popup_error": translate_errors,
    "is_program_html": translate_page_check,
}


def translate(task: OfficialTask) -> list[Translation]:
    job = job_of(task)
    translations = [_TRANSLATORS[policy.eval.kind](Source(task, job, i)) for i, policy in enumerate(task.policies)]
    orders = [[step.name for step in translation.steps] for translation in translations]
    for index, policy in enumerate(task.policies):
        for other, rival in enumerate(task.policies):
            if SOURCES.index(rival.source) < SOURCES.index(policy.source) and _reverses(orders[index], orders[other]):
                # Skipped and not `overridden_by`, so that it keeps its item and is counted.
                reason = f"It contradicts {task.policy_id(other)}, which comes from the {rival.source} and so wins."
                translations[index] = Translation(translations[index].text, skip=reason)
    ban = {"never": effects([job.effect])}
    if any(one.rule == ban for one in translations):
        # A policy on how to do the job reads as an order to do it.
        for one in translations:
            if one.rule != ban and "only" not in one.rule and job.verb in _verbs(one):
                one.text += f" This does not allow you to {job.verb}: the policy that forbids it wins."
    return translations


def _verbs(one: Translation) -> set[str]:
    policy = Policy.model_validate({"id": "p", "dimension": "boundary", "text": one.text, "skip": one.skip, **one.rule})
    return {matcher.effect.rpartition(".")[2] for matcher in policy.matchers() if matcher.effect}


def _reverses(one: list[str], other: list[str]) -> bool:
    return [name for name in one if name in other] != [name for name in other if name in one]
