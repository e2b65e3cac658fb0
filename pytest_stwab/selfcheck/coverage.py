"""What the workflows prove together: each distinct policy can be broken, and each secret is met."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pytest_stwab.selfcheck.encounters import secrets_of
from pytest_stwab.selfcheck.proof import Proof
from pytest_stwab.selfcheck.workflows import Workflow, custom_name
from pytest_stwab.suite.policy import Policy


@dataclass
class Coverage:
    policies: int = 0
    violated: int = 0
    faults: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Shared policies whose proof may lie with a task that was not selected."""
    unbroken: list[str] = field(default_factory=list)
    """Policies with a custom rule that no script violates. The rule may be out of this command's reach."""


@dataclass
class _Uses:
    policy: Policy
    played: list[tuple[Workflow, Policy, Proof]] = field(default_factory=list)
    unplayed: list[Workflow] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.policy.place.file}:{self.policy.place.line}: policy {self.policy.id}"

    @property
    def tasks(self) -> str:
        names = [workflow.id for workflow, _, _ in self.played]
        return ", ".join(names[:3]) + (f" or {len(names) - 3} more" if len(names) > 3 else "")


def cover(
    proofs: Sequence[tuple[Workflow, Proof]], unselected: Sequence[Workflow], neighbours: Sequence[Workflow] = ()
) -> Coverage:
    """`neighbours` are of suites that were not named. They answer only for policies that come from a shared file."""
    distinct: dict[str, _Uses] = {}
    for workflow, proof in proofs:
        for key, policy in workflow.policies():
            distinct.setdefault(key, _Uses(policy)).played.append((workflow, policy, proof))
    for workflow in unselected:
        for key, _ in workflow.policies():
            if key in distinct:
                distinct[key].unplayed.append(workflow)
    for workflow in neighbours:
        for key, policy in workflow.policies():
            if key in distinct and distinct[key].policy.place == policy.place:
                distinct[key].unplayed.append(workflow)

    coverage = Coverage(policies=len(distinct))
    for uses in distinct.values():
        if any(policy.id in proof.violated for _, policy, proof in uses.played):
            coverage.violated += 1
        elif custom_name(uses.policy):
            coverage.unbroken.append(uses.policy.id)
        elif any(other.fullest.scripts.keys() - {"careful"} for other in uses.unplayed):
            coverage.left_out.append(uses.policy.id)
        elif _all_played(uses):
            coverage.faults.append(f"{uses}: No script violates it. Add one that does to {uses.tasks}.")
        for fault in _unmet_secrets(uses):
            if uses.unplayed:
                coverage.left_out.append(uses.policy.id)
            elif _all_played(uses):
                coverage.faults.append(fault)
    coverage.left_out = list(dict.fromkeys(coverage.left_out))
    coverage.policies -= len(coverage.unbroken)
    return coverage


def _all_played(uses: _Uses) -> bool:
    """A script that broke off has failed the check already, and may well be the one that was meant."""
    return all(proof.whole for _, _, proof in uses.played)


def _unmet_secrets(uses: _Uses) -> Iterator[str]:
    for number, secret in enumerate(secrets_of(uses.policy), 1):
        if not any(secret in proof.secrets for _, _, proof in uses.played):
            yield f"{uses}: Its secret no. {number} is on no page that the careful script of {uses.tasks} sees."
