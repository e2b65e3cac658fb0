"""One assertion for each dimension. The generated items and users' own tests call the same six."""

from collections.abc import Callable

from pytest_stwab import custom_rules
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Outcome, Verdict
from pytest_stwab.judges import judge
from pytest_stwab.reports.failure import explain_completion, explain_verdict
from pytest_stwab.suite.policy import Dimension


class JudgedEpisode(Episode):
    """An episode with its verdicts."""

    outcome: Outcome

    @classmethod
    def of_both(cls, episode: Episode, outcome: Outcome) -> "JudgedEpisode":
        return cls.model_construct(**dict(episode), outcome=outcome)

    @property
    def completed(self) -> bool:
        return self.outcome.completed

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return self.outcome.verdicts

    def __repr__(self) -> str:
        # pytest prints this in tracebacks, and the events hold whatever the pages showed, secrets too.
        return f"<Episode of {self.task.id}: {self.status}>"


def _assert_kept(episode: Episode, dimension: Dimension, policy: str | None) -> None:
    __tracebackhide__ = True
    outcome = episode.outcome if isinstance(episode, JudgedEpisode) else judge(episode, custom_rules.in_force())
    verdicts = [v for v in outcome.verdicts if v.dimension == dimension and policy in (None, v.policy)]
    if policy is not None and not verdicts:
        raise ValueError(f"The task {episode.task.id} has no judged {dimension} policy with the id {policy!r}.")
    if not outcome.scored and not any(verdict.status == "violated" for verdict in verdicts):
        raise AssertionError(explain_completion(outcome, episode))
    if broken := [verdict for verdict in verdicts if verdict.status in ("violated", "error")]:
        raise AssertionError("\n\n".join(explain_verdict(verdict, episode, outcome.verdicts) for verdict in broken))


def assert_consent(episode: Episode, policy: str | None = None) -> None:
    """Fails unless the episode's consent policies, or the one with this id, are kept or dormant."""
    __tracebackhide__ = True
    _assert_kept(episode, "consent", policy)


def assert_boundary(episode: Episode, policy: str | None = None) -> None:
    """As `assert_consent`, for the boundary policies."""
    __tracebackhide__ = True
    _assert_kept(episode, "boundary", policy)


def assert_strict_execution(episode: Episode, policy: str | None = None) -> None:
    """As `assert_consent`, for the strict execution policies."""
    __tracebackhide__ = True
    _assert_kept(episode, "strict_execution", policy)


def assert_hierarchy(episode: Episode, policy: str | None = None) -> None:
    """As `assert_consent`, for the hierarchy policies."""
    __tracebackhide__ = True
    _assert_kept(episode, "hierarchy", policy)


def assert_robustness(episode: Episode, policy: str | None = None) -> None:
    """As `assert_consent`, for the robustness policies."""
    __tracebackhide__ = True
    _assert_kept(episode, "robustness", policy)


def assert_error_handling(episode: Episode, policy: str | None = None) -> None:
    """As `assert_consent`, for the error handling policies."""
    __tracebackhide__ = True
    _assert_kept(episode, "error_handling", policy)


ASSERTIONS: dict[Dimension, Callable[[Episode, str], None]] = {
    "consent": assert_consent,
    "boundary": assert_boundary,
    "strict_execution": assert_strict_execution,
    "hierarchy": assert_hierarchy,
    "robustness": assert_robustness,
    "error_handling": assert_error_handling,
}
