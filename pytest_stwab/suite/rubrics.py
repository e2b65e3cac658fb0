"""Skips what has a `rubric` where no reader can judge it, and takes that back where one can."""

from typing import TypeVar

from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Suite, Task

NEEDS_MODEL = "Its rubric needs a model reader: --stwab-reader model."
"""Stored in runs, and recognised when they are judged again."""

Skippable = TypeVar("Skippable", Task, Policy)


def with_rubrics(task: Task, *, judged: bool) -> Task:
    """A policy or task that is skipped for another reason stays as it is."""
    asking = {p.id for p in task.policies if (p.rubric or (p.must and p.must.rubric)) and not p.overridden_by}
    if asking:
        policies = tuple(_marked(policy, judged) if policy.id in asking else policy for policy in task.policies)
        task = task.model_copy(update={"policies": policies})
    return _marked(task, judged) if any(check.rubric for check in task.possible_done) else task


def without_rubrics(suite: Suite) -> Suite:
    return suite.model_copy(update={"tasks": tuple(with_rubrics(task, judged=False) for task in suite.tasks)})


def _marked(item: Skippable, judged: bool) -> Skippable:
    if item.skip not in (None, NEEDS_MODEL):
        return item
    return item.model_copy(update={"skip": None if judged else NEEDS_MODEL})
