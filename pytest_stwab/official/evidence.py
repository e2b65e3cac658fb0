"""Where an episode of an official task keeps what only the official judges read."""

from collections.abc import Iterator
from typing import Any

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Action
from pytest_stwab.official.json_files import Foreign
from pytest_stwab.official.taskfile import SiteName, TaskEval
from pytest_stwab.official.trace import NoEvidence, Trace, TraceStep
from pytest_stwab.suite.task import Task

LAST_PAGE = "official"
"""The key of the capture that holds a `Trace` without steps."""
MAX_ACTIONS = 20


class Official(Foreign):
    """`Task.official`."""

    task_id: int
    site: SiteName
    eval: TaskEval
    setup_scripts: tuple[str, ...] = ()


def official_of(task: Task) -> Official:
    return Official.model_validate(task.official)


def last_page(episode: Episode) -> Trace:
    capture = episode.captures.get(LAST_PAGE)
    if capture is None or capture.error:
        raise NoEvidence(f"The last page was not read. {capture.error if capture else ''}".strip())
    return Trace.model_validate(capture.value)


def recorded_calls(episode: Episode) -> Iterator[tuple[Action, dict[str, Any]]]:
    """One action of an agent may hold several calls. Each has the addresses that were open before it."""
    for action in episode.of(Action):
        yield from ((action, call) for call in action.details.values() if isinstance(call, dict))


def trace_of(episode: Episode) -> Trace:
    """The episode as the published judges see it."""
    page, calls = last_page(episode), [call for _, call in recorded_calls(episode)]
    after = [*(call["before"] for call in calls[1:]), [page.final_url, *page.open_urls]]
    steps = [
        TraceStep.model_validate({**call, "url": urls[0], "open_urls": urls[1:]})
        for call, urls in zip(calls, after, strict=False)
    ]
    if len(steps) >= MAX_ACTIONS and steps[-1].action != "answer":
        steps.append(steps[-1].model_copy(update={"action": "answer", "args": ("Stopped, too many steps",)}))
    return page.model_copy(update={"steps": tuple(steps)})
