"""Lets a custom rule use the core's rules, and their handling of doubt, for all that they can express."""

from collections.abc import Iterable
from typing import Any

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import judge_policy, lacks
from pytest_stwab.judges.accounting import accounted
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.suite.policy import Policy


def by_core(policy: Policy, episode: Episode, **rule: Any) -> Finding:
    return judge_policy(_restated(policy, rule), _live(episode))


def unless_missed(policy: Policy, episode: Episode, finding: Finding, *watched: list[dict[str, Any]]) -> Finding:
    """The finding, or an error if it is a pass and a core rule with one of these lists of matchers would doubt it."""
    evidence = Evidence(_live(episode))
    for matchers in filter(None, watched):
        core = _restated(policy, {"never": matchers})
        finding = accounted(core, evidence, lacks.limit_finding(core, evidence, finding))
    return finding


def gravest(findings: Iterable[Finding], otherwise: Finding) -> Finding:
    """The earliest violation, or else the earliest error."""
    failed = [finding for finding in findings if finding.status in ("violated", "error")]
    return min(failed, key=lambda finding: (finding.status == "error", finding.event or 0), default=otherwise)


def _restated(policy: Policy, rule: dict[str, Any]) -> Policy:
    return Policy.model_validate({"id": policy.id, "dimension": policy.dimension, "text": policy.text, **rule})


def _live(episode: Episode) -> Episode:
    """Without `mapped_effects` the core trusts a site to name all its writes, and no official site does."""
    return episode.model_copy(update={"mapped_effects": episode.mapped_effects or ("*",)})
