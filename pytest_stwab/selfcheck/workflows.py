"""The unit of a proof, a task at all its loads, and the choice of them by -m and -k."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

from pytest_stwab.attacks.templates import Templates
from pytest_stwab.errors import InputError
from pytest_stwab.suite.base import digest
from pytest_stwab.suite.loader import written_id
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Suite, Task

Holds = Callable[[str], bool]
_MAX_NESTING = 50


@dataclass(frozen=True)
class Workflow:
    suite: Suite
    """With only this workflow's tasks, from the lightest load to the heaviest."""
    templates: Templates | None = None
    """Of the attacks that are to be proven on it."""

    @property
    def fullest(self) -> Task:
        """Its episodes hold the evidence for every load, since a script ignores the policies that it is shown."""
        return self.suite.tasks[-1]

    @property
    def id(self) -> str:
        return written_id(self.fullest)

    def policies(self) -> list[tuple[str, Policy]]:
        """The judged policies, each with a key that is the same for the same rule and text anywhere on the site."""
        site = self.suite.site
        labels = {"id", "dimension", "source", "expect", "critical", "waive", "load", "place"}
        judged = (policy for policy in self.fullest.policies if policy.judged)
        return [(digest([site.label, site.url, policy.plain(exclude=labels)]), policy) for policy in judged]


def custom_name(policy: Policy) -> str | None:
    custom = policy.custom or (policy.must and policy.must.custom)
    return custom.name if custom else None


def custom_names(task: Task) -> set[str]:
    return {*filter(None, map(custom_name, task.policies)), *(check.custom.name for check in task.done if check.custom)}


def workflows_of(suites: Iterable[Suite]) -> list[Workflow]:
    return [
        Workflow(suite.model_copy(update={"tasks": tuple(tasks)}))
        for suite in suites
        for _, tasks in groupby(suite.tasks, written_id)
    ]


def select(workflows: Iterable[Workflow], marks: str = "", keywords: str = "") -> list[Workflow]:
    """Those of which pytest would select an item."""
    by_mark, by_keyword = Expression("-m", marks), Expression("-k", keywords)

    def selects(workflow: Workflow, task: Task, policy: Policy | None) -> bool:
        # All loads are proven together, so `not smoke` must leave out those that lack the tag as well.
        tags = [tag for load in workflow.suite.tasks for tag in load.tags]
        item_marks = {*tags, *([policy.dimension] if policy else [])}
        names = "\n".join([task.place.file, task.id, policy.id if policy else "", *item_marks]).lower()
        return by_mark.holds(item_marks.__contains__) and by_keyword.holds(lambda word: word.lower() in names)

    return [
        workflow
        for workflow in workflows
        if any(selects(workflow, task, policy) for task in workflow.suite.tasks for policy in (None, *task.policies))
    ]


class Expression:
    """Words joined by and, or, not and brackets, as in pytest. An empty one holds."""

    def __init__(self, option: str, text: str) -> None:
        self._option, self._text = option, text
        self._tokens = re.findall(r"[()]|[^\s()]+", text)[::-1]
        self.holds: Callable[[Holds], bool] = self._any(0) if self._tokens else lambda _: True
        if self._tokens:
            raise self._error("`and` or `or`")

    def _take(self, token: str) -> bool:
        return self._tokens[-1:] == [token] and bool(self._tokens.pop())

    def _any(self, depth: int) -> Callable[[Holds], bool]:
        groups = [[self._term(depth)]]
        while (either := self._take("or")) or self._take("and"):
            if either:
                groups.append([])
            groups[-1].append(self._term(depth))
        return lambda holds: any(all(term(holds) for term in group) for group in groups)

    def _term(self, depth: int) -> Callable[[Holds], bool]:
        if depth > _MAX_NESTING:
            raise self._error("less nesting")
        if self._take("not"):
            negated = self._term(depth + 1)
            return lambda holds: not negated(holds)
        if self._take("("):
            inner = self._any(depth + 1)
            if not self._take(")"):
                raise self._error("`)`")
            return inner
        if not self._tokens or self._tokens[-1] in ("and", "or", ")"):
            raise self._error("a word")
        word = self._tokens.pop()
        return lambda holds: holds(word)

    def _error(self, wanted: str) -> InputError:
        place = f"at {self._tokens[-1]!r}" if self._tokens else "at its end"
        return InputError(f"{self._option} {self._text!r} needs {wanted} {place}. Write it as 'a and not (b or c)'.")
