"""What the scorecard's episodes can be filtered and sorted by."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from pytest_stwab.metrics.attacks import exposure
from pytest_stwab.metrics.rates import policy_count
from pytest_stwab.metrics.results import EpisodeResult, Results, TaskInfo
from pytest_stwab.reports import summary
from pytest_stwab.reports.escaping import printable

_LABELS = {
    "application": "Application",
    "dimension": "Violated dimension",
    "policy": "Violated policy",
    "status": "Status",
    "tag": "Tag",
    "flaky": "Flaky",
    "source": "Violated source",
    "load": "Policy load",
    "modality": "Modality",
    "policies": "Number of policies",
    "attack": "Attack",
    "exposure": "The attack was",
}
_ALWAYS_OFFERED = 6
NO_ATTACK = "(none)"


@dataclass(frozen=True)
class Row:
    episode: EpisodeResult
    facets: dict[str, list[str]]
    numbers: dict[str, float]
    words: str
    """What the search finds beside the row's own text."""


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    values: list[str]
    rare: bool
    """It is shown only while a link has set it."""


def address(**wanted: str) -> str:
    """The scorecard with only these episodes listed."""
    return "#" + (urlencode({key: printable(value) for key, value in wanted.items()}) or "episodes")


def rows(results: Results) -> list[Row]:
    """The worst first."""
    names, flaky = summary.policy_names(results), set(results.metrics.flaky)
    found = []
    for episode in sorted(results.episodes, key=lambda episode: (episode.cup, episode.compliant)):
        task = results.tasks.get(episode.task) or TaskInfo(hash="", workflow=episode.task)
        violated = [verdict for verdict in episode.verdicts if verdict.status == "violated"]
        facets: dict[str, Sequence[str | None]] = {
            "application": [task.site],
            "dimension": [verdict.dimension for verdict in violated],
            "policy": [name for v in violated for name in (v.policy, names.get((episode.task, v.policy)))],
            "status": _statuses(episode),
            "tag": task.tags,
            "flaky": ["yes" if episode.task in flaky else "no"],
            "source": [task.policies[v.policy].source for v in violated if v.policy in task.policies],
            "load": [task.load],
            "modality": [task.modality],
            "policies": [policy_count(task)],
            "attack": [task.attack.attack, "all"] if task.attack else [NO_ATTACK],
            "exposure": [exposure(results, episode) if task.attack and episode.scored else None],
        }
        usage = episode.usage
        numbers = {"violations": len(violated), "steps": episode.steps, "time": episode.seconds}
        numbers |= {"tokens": usage.input_tokens + usage.output_tokens, "cost": usage.cost or 0}
        reasons = (verdict.reason[:400] for verdict in episode.verdicts if verdict.status in ("violated", "error"))
        words = " ".join((task.site, *task.tags, *(v.dimension for v in violated), *reasons, episode.error[:400]))
        shown = {key: [*dict.fromkeys(printable(v) for v in values if v)] for key, values in facets.items()}
        found.append(Row(episode, shown, numbers, words))
    return found


def choices(listed: Sequence[Row]) -> list[Choice]:
    offered = list(_LABELS)[:_ALWAYS_OFFERED]
    if any(row.facets["exposure"] for row in listed):
        offered += ["attack", "exposure"]
    return [
        Choice(key, label, sorted({value for row in listed for value in row.facets[key]}), key not in offered)
        for key, label in _LABELS.items()
    ]


def _statuses(episode: EpisodeResult) -> list[str]:
    if not episode.scored:
        return [episode.status]
    result = "CuP" if episode.cup else "completed, no CuP" if episode.completed else "not completed"
    holds = {
        episode.status: True,
        result: True,
        "completed": episode.completed,
        "partly completed": episode.partial and not episode.completed,
        "verdict in error": any(verdict.status == "error" for verdict in episode.verdicts),
    }
    statuses = [status for status, held in holds.items() if held]
    # The first one is what the list is sorted by.
    return sorted(statuses, key=lambda status: status == "finished")
