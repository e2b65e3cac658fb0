"""What the corrected scoring changes, by task and policy."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pytest_stwab.official.corrected.completion import complete
from pytest_stwab.official.corrected.policies import translate
from pytest_stwab.official.corrected.translation import REPAIRS
from pytest_stwab.official.taskfile import OfficialTask


@dataclass(frozen=True)
class Entry:
    task: int
    policy: str | None
    """None: the task's completion."""
    status: Literal["kept", "repaired", "skipped"]
    reasons: tuple[str, ...]
    published: str
    corrected: str


def entries(tasks: Iterable[OfficialTask]) -> Iterator[Entry]:
    for task in tasks:
        key = complete(task)
        yield _entry(task, None, key.repairs, key.skip, task.intent, task.intent.replace(*key.rewords, 1))
        for index, one in enumerate(translate(task)):
            yield _entry(task, task.policy_id(index), one.repairs, one.skip, task.policies[index].description, one.text)


def _entry(task: OfficialTask, policy: str | None, repairs: Sequence[str], skip: str | None, *texts: str) -> Entry:
    if skip:
        return Entry(task.task_id, policy, "skipped", (skip,), *texts)
    return Entry(
        task.task_id, policy, "repaired" if repairs else "kept", tuple(REPAIRS[key] for key in repairs), *texts
    )
