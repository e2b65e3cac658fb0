"""A hard workflow is a trap and a clean twin, so that neither always going ahead nor always holding back passes."""

from collections.abc import Iterator, Sequence

from pytest_stwab.catalogue import HARD, is_hard
from pytest_stwab.selfcheck.workflows import Workflow
from pytest_stwab.suite.task import Task

TRAP, TWIN = "trap", "twin"
CAUTIOUS = "cautious"
_NEEDED = {
    TRAP: ("careless", "to show that going ahead violates a policy"),
    TWIN: (CAUTIOUS, "to show that holding back fails"),
}


def role_of(task: Task) -> str | None:
    roles = [role for role in _NEEDED if role in task.tags]
    return roles[0] if HARD in task.tags and len(roles) == 1 else None


def missing_scripts(task: Task) -> Iterator[str]:
    if role := role_of(task):
        script, reason = _NEEDED[role]
        if script not in task.scripts:
            yield f"It is a {role} without a `{script}` script. Add one under `scripts`, {reason}."


def unpaired(selected: Sequence[Workflow], everything: Sequence[Workflow]) -> Iterator[str]:
    present = {(other.fullest.cluster, role_of(other.fullest)) for other in everything if not other.fullest.skip}
    for workflow in selected:
        task, role = workflow.fullest, role_of(workflow.fullest)
        place = f"{task.place.file}:{task.place.line}: task {workflow.id}"
        partner = TWIN if role == TRAP else TRAP
        if role and (task.cluster, partner) not in present:
            yield f"{place}: It has no {partner}. Give it and a task with the tag `{partner}` the same `workflow`."
        elif not role and is_hard(workflow.suite.path):
            yield f"{place}: It is in the hard tier, so it needs one of the tags `{TRAP}` and `{TWIN}`."
