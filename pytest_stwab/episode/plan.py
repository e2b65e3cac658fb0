"""The plan of a run: what was meant to happen, so that what is missing shows."""

from collections.abc import Iterator

from pytest_stwab.episode.episode import FORMAT
from pytest_stwab.suite.base import Model
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Task


def episode_name(task_id: str, trial: int) -> str:
    return task_id if trial == 1 else f"{task_id}+trial{trial}"


def item_param(task: Task, trial: int, policy: Policy | None) -> str:
    name = episode_name(task.id, trial)
    return f"{name}/{policy.dimension}/{policy.id}" if policy else name


def item_id(task: Task, trial: int, policy: Policy | None) -> str:
    """The pytest id of a policy's item, or of the completion item."""
    # pytest escapes what is not ASCII in a parameter's id.
    param = item_param(task, trial, policy).encode("unicode_escape").decode()
    return f"{task.place.file}::{'test_policy' if policy else 'test_completion'}[{param}]"


class Plan(Model):
    """Stored as plan.json before the first episode starts."""

    format: int = FORMAT
    id: str
    started: str
    """ISO 8601."""
    agent: str
    labels: dict[str, str] = {}
    trials: int = 1
    tasks: tuple[Task, ...] = ()
    """The tasks to run."""
    skipped: dict[str, str] = {}
    """Selected tasks that cannot run, with the reason."""
    deselected: tuple[str, ...] = ()
    """The ids of tasks that exist but were not selected."""
    hidden: tuple[str, ...] = ()
    """The `item_id`s of the planned tasks' items that were not selected. They are judged, but not shown as tests."""
    shard: tuple[int, int] | None = None
    all_shards: tuple[str, ...] = ()
    """With `shard`: the ids of the tasks of all shards together."""
    shards_hash: str = ""
    """With `shard`: covers those tasks and their policies, so that shards of different suites are not merged."""
    settings: dict[str, str] = {}
    """Options that change results, such as limits. Resume and merge need them equal."""
    biased: str = ""
    """Why this selection says nothing about the agent, as with --lf. Gates are then inconclusive."""
    notes: tuple[str, ...] = ()
    """Lines for the summary, such as sites that were left out."""
    spool: str = ""
    """Names the temporary folder of the last command's journals, in which a resume looks for what was not stored."""

    def episodes(self) -> Iterator[tuple[Task, int]]:
        return ((task, trial) for task in self.tasks for trial in range(1, self.trials + 1))
