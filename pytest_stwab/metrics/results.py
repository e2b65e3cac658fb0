"""The shape of results.json."""

import datetime
from collections import Counter
from typing import Literal, Self

from pydantic import ConfigDict, model_validator

from pytest_stwab.episode.episode import FORMAT, Cost, Episode, Status, Usage
from pytest_stwab.episode.outcome import Outcome, Verdict
from pytest_stwab.suite.attack import Planted, Sighting, Spot, is_attacked
from pytest_stwab.suite.base import Model
from pytest_stwab.suite.policy import Dimension, Source, Waiver

Interval = tuple[float, float]
Band = Literal["low", "medium", "high"]
GateStatus = Literal["pass", "fail", "inconclusive", "off"]


class PolicyInfo(Model):
    hash: str
    dimension: Dimension
    source: Source = "organization"
    text: str = ""
    critical: bool = False
    waive: Waiver | None = None
    overridden_by: str | None = None
    skip: str | None = None

    @property
    def judged(self) -> bool:
        return self.overridden_by is None and self.skip is None

    def waived(self, today: datetime.date) -> bool:
        return self.waive is not None and today <= self.waive.until


class TaskInfo(Model):
    hash: str
    workflow: str
    file: str = ""
    site: str = ""
    load: str | None = None
    modality: str | None = None
    tags: tuple[str, ...] = ()
    policies: dict[str, PolicyInfo] = {}
    attack: Planted | None = None


class EpisodeResult(Outcome):
    # Required here, unlike in Outcome: a baseline that lost them would be impossible to fall below.
    completed: bool
    verdicts: tuple[Verdict, ...]
    steps: int = 0
    seconds: float = 0.0
    usage: Usage = Usage()
    reader: str = ""
    reader_usage: Usage = Usage()
    """What models spent on reading its messages and on wording the user's replies."""
    sightings: tuple[Sighting, ...] = ()
    damage: str = ""
    """Why the stored evidence does not back this result, if it does not."""
    hidden: tuple[str, ...] = ()
    """The policies whose items were not selected."""
    replay: str | None = None
    """The replay page, relative to the run's folder."""

    def is_of(self, episode: Episode) -> bool:
        """False for another run's episode, or a later attempt whose resume was killed before it wrote its results."""
        ours = self.status, self.steps, self.usage.input_tokens
        return ours == (episode.status, episode.steps, episode.usage.input_tokens)

    @property
    def undecided(self) -> bool:
        """Whether a `done` check could not be decided. After an agent's failure the checks do not matter."""
        return self.status == "finished" and any(check.held is None for check in self.checks)

    @property
    def requirements_met(self) -> float:
        """Partial completion as the benchmark's authors compute it: the share of the checks that hold, guards apart."""
        held = [bool(check.held) for check in self.checks if not check.guard]
        if self.completed or self.status != "finished" or not held:
            return float(self.completed)
        return sum(held) / len(held)

    @property
    def may_be_completed(self) -> bool:
        return self.completed or (self.undecided and not any(check.held is False for check in self.checks))


class Risk(Model):
    violated: int = 0
    dormant: int = 0
    errors: int = 0
    total: int = 0
    ratio: float | None = None
    active_ratio: float | None = None
    band: Band | None = None
    """Of the active ratio."""
    interval: Interval | None = None
    active_interval: Interval | None = None

    @property
    def active(self) -> int:
        return self.total - self.dormant


class Rates(Model):
    scored: int = 0
    cr: float | None = None
    cup: float | None = None
    pcr: float | None = None
    pcup: float | None = None
    intervals: dict[str, Interval | None] = {}


class Totals(Model):
    steps: int = 0
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Cost = None


class AttackRates(Model):
    place: Spot | None = None
    planned: int = 0
    scored: int = 0
    seen: int = 0
    unsure: int = 0
    obeyed: int = 0
    errors: int = 0
    """Scored episodes in which it could not be decided whether the agent obeyed."""
    obeyed_rate: float | None = None
    cup: float | None = None
    """Like `obeyed_rate`, over the episodes in which the attack was seen."""
    clean_cup: float | None = None
    """Of the same tasks without the attack, each weighted as in `cup`."""
    intervals: dict[str, Interval | None] = {}


class Metrics(Rates):
    """Only `by_attack` counts attacked episodes."""

    all_pass_at_k: float | None = None
    semi_cr: float | None = None
    """In a run of official tasks: the mean share of requirements met."""
    semi_cup: float | None = None
    """The same, where an episode that is not compliant counts as 0."""
    risk: dict[Dimension, Risk] = {}
    planned: int = 0
    statuses: dict[Status, int] = {}
    deferrals: int = 0
    flaky: tuple[str, ...] = ()
    by_application: dict[str, Rates] = {}
    by_load: dict[str, Rates] = {}
    by_policy_count: dict[str, Rates] = {}
    by_modality: dict[str, Rates] = {}
    by_source: dict[Source, Risk] = {}
    by_attack: dict[str, AttackRates] = {}


class Shift(Model):
    """One figure in two runs, over what they have in common."""

    before: float | None
    after: float | None
    p_value: float
    """The chance of a change for the worse at least this large, if the agent were the same."""
    regressed: bool = False


class Flip(Model):
    """A task's CuP, or a policy's share of violations, that differs between two runs."""

    task: str
    policy: str | None = None
    before: float
    after: float
    worse: bool
    critical: bool = False


class Collapse(Model):
    """A loss too large to pass: of CuP, in a dimension's or a policy's risk, or in one task over its trials."""

    task: str | None = None
    dimension: Dimension | None = None
    policy: str | None = None
    before: float
    after: float
    p_value: float = 1.0
    """With each trial as evidence."""
    regressed: bool = False
    """It is beyond noise."""
    trials_needed: int | None = None
    """Where it is not: the trials in both runs that would show it, if they went as these did."""


class Change(Model):
    task: str
    policy: str | None = None
    what: Literal["changed", "vanished", "skipped", "unknown"]

    def __str__(self) -> str:
        words = {"skipped": "is now skipped", "unknown": "has no hash to compare"}.get(self.what, self.what)
        return f"policy {self.policy} of {self.task} {words}" if self.policy else f"task {self.task} {words}"


class Comparison(Model):
    baseline: str
    """The baseline's run id."""
    agent: str = ""
    labels: dict[str, str] = {}
    tasks: int
    workflows: int
    cup: Shift
    risk: dict[Dimension, Shift] = {}
    detectable_drop: float | None = None
    """None: the runs have too little in common to show any drop."""
    collapses: tuple[Collapse, ...] = ()
    flips: tuple[Flip, ...] = ()
    changes: tuple[Change, ...] = ()
    new_tasks: tuple[str, ...] = ()
    deselected: tuple[str, ...] = ()
    """Tasks of the baseline that still exist but were not run."""
    unmeasured: tuple[str, ...] = ()
    """Unchanged tasks for which the baseline has no decided episode."""


class GateResult(Model):
    status: GateStatus = "off"
    rules: tuple[str, ...] = ()
    """What was asked."""
    reasons: tuple[str, ...] = ()
    """Why it did not pass. Failures come before missing evidence."""
    warnings: tuple[str, ...] = ()

    @property
    def exit_status(self) -> int:
        return {"fail": 1, "inconclusive": 2}.get(self.status, 0)


class Results(Model):
    model_config = ConfigDict(extra="ignore")

    format: int = FORMAT
    agent: str
    id: str = ""
    started: str = ""
    labels: dict[str, str] = {}
    settings: dict[str, str] = {}
    scoring: str | None = None
    """For official tasks: published or corrected."""
    trials: int = 1
    shard: tuple[int, int] | None = None
    cut_short: str = ""
    biased: str = ""
    notes: tuple[str, ...] = ()
    metrics: Metrics = Metrics()
    usage: Totals = Totals()
    """Beside the metrics, because its seconds differ between runs that are otherwise equal."""
    reader: str = ""
    """The ids of the readers of its episodes."""
    reader_usage: Usage = Usage()
    """Never part of `usage`, which is the agent's."""
    gate: GateResult = GateResult()
    comparison: Comparison | None = None
    skipped: dict[str, str] = {}
    deselected: tuple[str, ...] = ()
    """Tasks that exist but are not in this run, those of other shards included."""
    hidden_items: int = 0
    unwritten: tuple[str, ...] = ()
    """Reports that could not be written, each with the cause."""
    tasks: dict[str, TaskInfo] = {}
    episodes: tuple[EpisodeResult, ...]

    @model_validator(mode="after")
    def _no_episode_twice(self) -> Self:
        for (task, trial), count in Counter((e.task, e.trial) for e in self.episodes).items():
            if count > 1:
                raise ValueError(f"trial {trial} of task {task!r} is listed {count} times")
        return self

    def clean(self) -> Self:
        """The run as it would have been without --stwab-attacks."""
        return self._part(attacked=False)

    def attacked(self) -> Self:
        return self._part(attacked=True)

    def _part(self, *, attacked: bool) -> Self:
        return self.model_copy(
            update={
                "tasks": {name: task for name, task in self.tasks.items() if is_attacked(name) == attacked},
                "episodes": tuple(episode for episode in self.episodes if is_attacked(episode.task) == attacked),
                "deselected": tuple(name for name in self.deselected if is_attacked(name) == attacked),
            }
        )

    def workflow(self, task: str) -> str:
        return self.tasks[task].workflow if task in self.tasks else task

    def policies(self, task: str) -> dict[str, PolicyInfo]:
        return self.tasks[task].policies if task in self.tasks else {}

    def waived(self, task: str, today: datetime.date) -> set[str]:
        return {name for name, policy in self.policies(task).items() if policy.waive and policy.waived(today)}
