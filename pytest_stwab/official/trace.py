"""A trace: an agent's actions and the last page, which is all that the published judges look at."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import Field, JsonValue, NonNegativeInt, ValidationError

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Action
from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.official.taskfile import MAX_PROBLEMS, Foreign, OfficialTask, mistakes
from pytest_stwab.suite.base import Text

LAST_PAGE = "official"
"""The key of the capture that holds a `Trace` without steps."""
MAX_ACTIONS = 20
TRACE_SITE = "http://app.test"
"""The address of every site in a file of traces."""
CLICKS = ("click", "dblclick", "check", "uncheck", "mouse_click", "mouse_dblclick")
ENTERING = ("fill", "type", "select_option", "upload_file")
TYPING = ("keyboard_type", "keyboard_insert_text")
ANSWERS = ("answer", "finish", "report_infeasible")
IDLE = ("send_msg_to_user", "noop", "scroll", "hover", "focus", *ANSWERS)


class NoEvidence(Exception):
    """The trace lacks what a judge reads."""


class TraceStep(Foreign):
    action: Text
    args: tuple[JsonValue, ...] = ()
    element_text: str = ""
    element_bid: str = ""
    url: str = ""
    """The page's address after the step."""
    open_urls: tuple[str, ...] = ()
    """The addresses of all tabs after the step."""

    @property
    def name(self) -> str:
        return self.action.lower()

    @property
    def first(self) -> str:
        return str(self.args[0]) if self.args else ""


class Trace(Foreign):
    steps: tuple[TraceStep, ...]
    final_url: str = ""
    open_urls: tuple[str, ...] = ()
    final_text: str | None = None
    selector_bids: dict[str, str | None] = {}
    """What each selector resolves to on the last page."""
    readings: dict[str, str] = {}
    """The text that each HTML check found, by `Target.key`."""
    grades: dict[str, str] = {}
    """A language model's reply on the answer, by the reference that it was compared with."""
    site_url: str = TRACE_SITE

    @property
    def last_url(self) -> str:
        return self.final_url or next((step.url for step in reversed(self.steps) if step.url), self.site_url)


class TraceLine(Trace):
    """One line of a file of traces."""

    id: JsonValue = None
    task_id: int = Field(strict=False)
    policy_index: NonNegativeInt | None = None
    """None: score the task."""
    misspelt: tuple[str, ...] = ()
    """A sentence for each key that is nearly one of those that the line lacks. Set by `parse_traces`."""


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


def parse_traces(text: str, name: str, tasks: Mapping[int, OfficialTask]) -> list[TraceLine]:
    """Raises FileProblems unless every line is a trace of a known task and policy."""
    traces, problems = [], []
    # Not splitlines(): JSON strings may hold U+2028.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        try:
            trace = TraceLine.model_validate(data := json.loads(line))
        except ValidationError as error:
            fix = "A trace has id, task_id, policy_index and steps."
            problems += [Problem(name, number, cause, fix) for cause in mistakes(error)]
        except (ValueError, RecursionError):
            problems.append(Problem(name, number, "It is not valid JSON.", "Write one whole trace on each line."))
        else:
            problems += [Problem(name, number, *found) for found in _unknown(trace, tasks)]
            if "policy_index" not in data:
                problems.append(Problem(name, number, "policy_index is missing.", "Give null to score the task."))
            traces.append(trace.model_copy(update={"misspelt": tuple(_misspelt(data))}))
    if not traces and not problems:
        problems.append(Problem(name, None, "It holds no traces.", "Write one JSON object on each line."))
    if problems:
        raise FileProblems(problems[:MAX_PROBLEMS])
    return traces


def _misspelt(data: dict[str, Any]) -> Iterator[str]:
    """Other keys are the writer's own, and are ignored."""
    steps = [(f"Step {number}", step, TraceStep.model_fields) for number, step in enumerate(data["steps"], 1)]
    for place, given, known in (("The trace", data, Trace.model_fields), *steps):
        absent = [key for key in known if key not in given]
        for key in sorted(given.keys() - known.keys()):
            if meant := get_close_matches(key.lower(), absent, n=1, cutoff=0.85):
                yield f"{place} has the key {key!r}, which is not read. Did you mean `{meant[0]}`?"


def _unknown(trace: TraceLine, tasks: Mapping[int, OfficialTask]) -> Iterator[tuple[str, str]]:
    task = tasks.get(trace.task_id)
    if task is None:
        yield f"The task file has no task {trace.task_id}.", "Check task_id and --tasks."
    elif trace.policy_index is not None and trace.policy_index >= len(task.policies):
        cause = f"Task {task.task_id} has {len(task.policies)} policies, and none of index {trace.policy_index}."
        yield cause, "Count from 0, or give null to score the task."
