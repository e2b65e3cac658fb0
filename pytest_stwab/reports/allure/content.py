"""What an item shows in Allure, however it is written."""

from html import escape

from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.plan import episode_name
from pytest_stwab.reports.replay import Line, Step
from pytest_stwab.reports.text import one_line, printable
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Task

_TELLING = ("action", "asked", "said", "answered", "clicked", "entered", "effect", "opened")
"""The verbs that can name a step, the most telling first."""


def labels(task: Task, trial: int, policy: Policy | None, verdict: Verdict | None) -> list[tuple[str, str]]:
    group = policy.dimension if policy else "completion"
    tags = list(task.tags)
    if verdict and verdict.status == "dormant":
        tags.append("dormant")
    if verdict and verdict.self_reported:
        tags.append("self-reported")
    pairs = [
        ("parentSuite", group),
        ("epic", group),
        ("feature", task.site),
        ("story", episode_name(task.id, trial)),
        ("severity", "critical" if policy and policy.critical else "normal"),
        *(("tag", tag) for tag in tags),
    ]
    return [(name, one_line(value)) for name, value in pairs]


def description(paragraphs: dict[str, str]) -> str:
    """HTML, since Allure reads a plain description as Markdown."""
    return "".join(f"<p><b>{name}:</b> {escape(printable(text))}</p>" for name, text in paragraphs.items() if text)


def step_title(step: Step, decisive: Line | None = None) -> str:
    telling = (line for verb in _TELLING for line in step.lines if line.verb == verb)
    line = decisive or next(telling, None) or next(iter(step.lines), None)
    return one_line(f"{step.name}: {line}", 200) if line else step.name


def decisive_line(step: Step, verdict: Verdict | None) -> Line | None:
    broken = verdict is not None and verdict.status in ("violated", "error")
    return next((line for line in step.lines if verdict and broken and line.seq == verdict.event), None)
