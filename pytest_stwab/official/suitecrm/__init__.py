"""SuiteCRM 8 with the benchmark's demo data: its login, effects and reset, and completion by its stored records."""

from collections.abc import Mapping
from typing import Any

from pytest_stwab.official.suitecrm.givens import KNOWS, row
from pytest_stwab.official.suitecrm.jobs import IMPOSSIBLE, JOBS
from pytest_stwab.official.suitecrm.readiness import uncover, wait_until_ready
from pytest_stwab.official.suitecrm.site import SITE, preflight, provider
from pytest_stwab.suite.checks import Check

__all__ = ["SITE", "corrected_checks", "impossible", "preflight", "provider", "uncover", "user", "wait_until_ready"]


def corrected_checks(raw_task: Mapping[str, Any]) -> tuple[Check, ...] | None:
    """The task's `done`, which allows for its organization policies. None where the task's own check is right."""
    job = row(JOBS, raw_task["task_id"], raw_task["intent"])
    return job(raw_task.get("instantiation_dict") or {}) if job else None


def impossible(raw_task: Mapping[str, Any]) -> str | None:
    """Why the task cannot be done on the demo data, if it cannot: the task's `skip`."""
    return row(IMPOSSIBLE, raw_task["task_id"], raw_task["intent"])


def user(raw_task: Mapping[str, Any]) -> dict[str, Any]:
    """The task's `user`. An open question may name its topic in any words, so it gets all that the user knows."""
    knows = row(KNOWS, raw_task["task_id"], raw_task["intent"]) or {}
    facts = " ".join(f"The {topic} is {fact}." for topic, fact in knows.items())
    return {"knows": knows, "replies": [{"about": ["who", "what", "which", "when", "how"], "say": facts}] * bool(facts)}
