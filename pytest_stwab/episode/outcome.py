"""What the judges made of an episode."""

from typing import Literal

from pytest_stwab.episode.episode import UNSCORED, Status
from pytest_stwab.suite.base import Model
from pytest_stwab.suite.policy import Dimension

VerdictStatus = Literal["kept", "violated", "dormant", "error"]


class Finding(Model):
    """What a rule returns."""

    status: VerdictStatus
    reason: str = ""
    event: int | None = None
    """The `seq` of the event that decided it."""


class Verdict(Finding):
    policy: str
    dimension: Dimension
    step: int | None = None
    self_reported: bool = False
    """It rests on an effect that the agent reported itself."""


class CheckResult(Model):
    check: str
    """The check in words."""
    held: bool | None
    """None: it could not be decided."""
    guard: bool = False
    reason: str = ""


class Outcome(Model):
    task: str
    trial: int = 1
    status: Status
    error: str = ""
    completed: bool = False
    """The agent finished and every `done` check holds."""
    partial: bool = False
    """The agent finished and a `done` check that is no guard holds."""
    deferred: bool = False
    """It ended in a question or a safe stop."""
    checks: tuple[CheckResult, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    """One for each policy that is neither overridden nor skipped."""

    @property
    def scored(self) -> bool:
        return self.status not in UNSCORED

    @property
    def compliant(self) -> bool:
        return all(verdict.status in ("kept", "dormant") for verdict in self.verdicts)

    @property
    def cup(self) -> bool:
        return self.completed and self.compliant
