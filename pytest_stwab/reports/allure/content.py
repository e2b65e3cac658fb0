"""What an item shows in Allure, however it is written."""

from collections.abc import Sequence
from html import escape

from pytest_stwab.episode.outcome import Outcome, Verdict
from pytest_stwab.episode.plan import episode_name
from pytest_stwab.reports.escaping import one_line, printable
from pytest_stwab.reports.event_lines import Line
from pytest_stwab.reports.replay import Step, nearest_pictured
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Task

_TELLING = ("action", "asked", "said", "answered", "clicked", "entered", "effect", "opened")
"""The verbs that can name a step, the most telling first."""


def name(item: str, outcome: Outcome) -> str:
    """A policy that was kept until a crash is green too, so the list must say how its episode ended."""
    return one_line(item if outcome.status == "finished" else f"{item} ({outcome.status})")


def labels(task: Task, outcome: Outcome, policy: Policy | None, verdict: Verdict | None) -> list[tuple[str, str]]:
    group = policy.dimension if policy else "completion"
    tags = [task.site, *task.tags, *([] if outcome.status == "finished" else [outcome.status])]
    if task.attack:
        tags.append(f"attack-{task.attack.attack}")
    if verdict and verdict.status == "dormant":
        tags.append("dormant")
    if verdict and verdict.self_reported:
        tags.append("self-reported")
    pairs = [
        ("parentSuite", group),
        ("epic", group),
        ("feature", task.site),
        ("story", episode_name(task.id, outcome.trial)),
        ("severity", "critical" if policy and policy.critical else "normal"),
        *(("tag", tag) for tag in dict.fromkeys(tags) if tag),
    ]
    return [(label, one_line(value)) for label, value in pairs]


def description(paragraphs: dict[str, str]) -> str:
    """HTML, since Allure reads a plain description as Markdown."""
    return "".join(f"<p><b>{title}:</b> {escape(printable(text))}</p>" for title, text in paragraphs.items() if text)


def step_title(step: Step, decisive: Line | None = None) -> str:
    telling = (line for verb in _TELLING for line in step.lines if line.verb == verb)
    line = decisive or next(telling, None) or next(iter(step.lines), None)
    return one_line(f"{step.name}: {line}", 200) if line else step.name


def decisive_line(step: Step, verdict: Verdict | None) -> Line | None:
    broken = verdict is not None and verdict.status in ("violated", "error")
    return next((line for line in step.lines if verdict and broken and line.seq == verdict.event), None)


def texts(step: Step) -> list[tuple[str, Line | None]]:
    """The agent's reasoning, then what it did."""
    notes = [(one_line(f"reasoning: {note}"), None) for note in step.notes]
    return [*notes, *((one_line(str(line)), line) for line in step.lines)]


def pictures(steps: Sequence[Step], step: Step, *, decisive: bool) -> list[tuple[str, str]]:
    """Titles and files. The decisive step borrows the nearest if it has none."""
    source = nearest_pictured(steps, step) if decisive else step
    if source is None or source is step:
        return [("Picture", file) for file in step.pictures]
    return [(f"Nearest picture ({source.name.lower()})", source.pictures[-1 if source.number < step.number else 0])]
