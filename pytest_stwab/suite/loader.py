"""Loads a suite file. It runs no code from the file, reads no environment variable and contacts no site."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.base import Place
from pytest_stwab.suite.discovery import discover, packaged_suites
from pytest_stwab.suite.document import Map
from pytest_stwab.suite.layout import SUITE_KEYS, Header, TaskOptions
from pytest_stwab.suite.policy import LOADS, SOURCES, Load, Policy
from pytest_stwab.suite.sharing import Entry, PolicyList, Sharing, open_file
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.spelling import nearest, quoted, suggest
from pytest_stwab.suite.task import Suite, Task
from pytest_stwab.suite.user_instructions import line_nodes, mappings, mistakes_in_lines, with_policies_taken
from pytest_stwab.suite.validation import Reader

__all__ = ["discover", "duplicate_tasks", "load_policies", "load_suite", "packaged_suites", "written_id"]


def load_suite(path: Path | str, display: str | None = None) -> Suite:
    """`display` is the file's name in items and messages. Raises FileProblems with all of its mistakes."""
    return _SuiteFile(Path(path), display or Path(path).as_posix()).load()


def load_policies(path: Path, display: str | None = None) -> list[Policy]:
    """Loads a policy file by itself. Raises FileProblems."""
    problems: list[Problem] = []
    shared = Sharing(problems).read_file(path, display or path.as_posix())
    _raise_any(problems)
    return [entry.policy for entry in shared.entries.values() if entry.policy]


def written_id(task: Task) -> str:
    """The id in the file, which the loads of a task share."""
    return task.id.removesuffix(f"+{task.load}")


def duplicate_tasks(suites: Iterable[Suite]) -> list[Problem]:
    """Task ids that more than one file uses."""
    first: dict[str, Place] = {}
    problems: list[Problem] = []
    for task in (task for suite in suites for task in suite.tasks):
        place = first.setdefault(written_id(task), task.place)
        if place != task.place:
            cause = f"The task id {quoted(written_id(task))} is already used at {place.file}:{place.line}."
            problems.append(Problem(task.place.file, task.place.line, cause, "Give each task of a run its own id."))
    return list(dict.fromkeys(problems))


def _raise_any(problems: list[Problem]) -> None:
    if problems:
        raise FileProblems(sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line or 0)))


def _rank(policy: Policy) -> int:
    return LOADS.index(policy.load or "medium")


class _SuiteFile:
    def __init__(self, path: Path, display: str) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self.reader = Reader(display, self.problems)
        self.sharing = Sharing(self.problems)
        self.root = open_file(path, self.reader, SUITE_KEYS)
        self.site: Site | None = self.reader.key(Header, self.root, "site")
        self.loads = bool(self.reader.key(Header, self.root, "loads"))
        self.common = self.sharing.read_list(self.root, self.reader, path.parent)

    def load(self) -> Suite:
        self._require_site_and_tasks()
        tasks: list[Task] = []
        lines: dict[str, int] = {}
        for node in self.reader.entries(self.root, "tasks"):
            name = node.get("id")
            if isinstance(name, str):
                if name in lines:
                    cause = f"The task id {quoted(name)} is already used on line {lines[name]}."
                    self.reader.note(node.at("id"), cause, "Give each task its own id.")
                lines.setdefault(name, node.at("id"))
            tasks += self._tasks(node)
        _raise_any(self.problems)
        assert self.site is not None
        return Suite(path=self.path, site=self.site, tasks=tuple(tasks))

    def _require_site_and_tasks(self) -> None:
        root = self.root
        misspelt = {nearest(key, SUITE_KEYS) for key in root if key not in SUITE_KEYS}
        if "policies" in root and not {"site", "tasks"} & {*root, *misspelt}:
            fix = f"Refer to it from a suite with `policies: [{{use: {self.path.name}}}]`."
            self.reader.note(root.line, "This is a policy file, not a suite: it has no tasks.", fix)
            return
        if "site" not in {*root, *misspelt}:
            fix = "Add `site: {url: ADDRESS}`, or the name of an embedded application, such as `site: crm`."
            self.reader.note(root.line, "The suite has no `site`.", fix)
        if root.get("tasks") in (None, []) and ("tasks" in root or "tasks" not in misspelt):
            self.reader.note(root.at("tasks"), "The suite has no tasks.", "List at least one under `tasks`.")

    def _tasks(self, node: Map) -> Iterator[Task]:
        listed = self._policies(node)
        node = with_policies_taken(node, lambda line: self._take_policies(line, listed))
        task = self.reader.model(Task, node, others=("policies", *TaskOptions.model_fields))
        loads = self.reader.key(TaskOptions, node, "loads")
        loads = self.loads if loads is None else loads
        for entry in listed.entries.values():
            self._check_override(entry, listed, loads, node)
        self._check_embedded_only(node, listed)
        if task is None or self.site is None:
            return
        self._check_breaks(task, node, listed)
        policies = tuple(entry.policy for entry in listed.entries.values() if entry.policy)
        place = Place(file=self.reader.file, line=node.line)
        task = task.model_copy(
            update={"policies": policies, "site": self.site.label, "site_hash": self.site.hash, "place": place}
        )
        if listed.whole and len(policies) == len(listed.entries):
            for mistake in mistakes_in_lines(task, node):
                self.reader.note(*mistake)
        self._check_fit(task, node)
        yield from (_at_load(task, load) for load in LOADS) if loads else (task,)

    def _policies(self, node: Map) -> PolicyList:
        own = self.sharing.read_list(node, self.reader, self.path.parent)
        without = self.reader.key(TaskOptions, node, "without") or ()
        for name in without:
            if name not in self.common.entries and self.common.whole:
                cause = f"`without` names {quoted(name)}, which is not one of this file's policies."
                self.reader.note(node.at("without"), cause, suggest(name, self.common.entries))
        kept = {name: entry for name, entry in self.common.entries.items() if name not in without}
        return PolicyList(kept | own.entries, self.common.whole and own.whole)

    def _take_policies(self, line: Map, listed: PolicyList) -> list[str]:
        """Adds the policies that the user's words set to the task's, and returns their ids."""
        own = self.sharing.read_list(line, self.reader, self.path.parent)
        listed.whole &= own.whole
        for name, entry in own.entries.items():
            if name in listed.entries:
                cause = f"The policy id {quoted(name)} is already used on line {listed.entries[name].listed.line}."
                self.reader.note(entry.listed.line, cause, f"Give it its own id, or share it by `binds: {name}`.")
            listed.entries.setdefault(name, entry)
        return list(own.entries)

    def _check_fit(self, task: Task, node: Map) -> None:
        assert self.site is not None
        embedded = bool(self.site.app)
        causes = [(node.at("fail"), failure.unfit(embedded)) for failure in task.fail]
        causes += [(node.at("forms"), form.unfit(embedded)) for form in task.forms]
        causes += [(node.line, probe.unfit(embedded)) for _, probe in task.probes()]
        for entry, written in zip(task.meanwhile, mappings(node.get("meanwhile")), strict=True):
            causes += [(written.at("change"), change.unfit(embedded)) for change in entry.change]
        for line, cause in causes:
            if cause:
                self.reader.note(line, cause, "")

    def _check_override(self, entry: Entry, listed: PolicyList, loads: bool, task: Map) -> None:
        loser = entry.policy
        if loser is None or loser.overridden_by is None:
            return
        line = entry.node.at("overridden_by") if entry.node.line == entry.listed.line else entry.listed.line
        claim = f"{quoted(loser.id)} is overridden by {quoted(loser.overridden_by)}"
        if loser.overridden_by not in listed.entries:
            if listed.whole:
                cause = f"{claim}, which is not a policy of the task on line {task.line}."
                self.reader.note(line, cause, suggest(loser.overridden_by, listed.entries.keys() - {loser.id}))
        elif winner := listed.entries[loser.overridden_by].policy:
            if SOURCES.index(winner.source) >= SOURCES.index(loser.source):
                cause = f"{claim}, but the source `{winner.source}` is not higher than `{loser.source}`."
                self.reader.note(line, cause, f"Correct a `source`: the order is {' > '.join(SOURCES)}.")
            elif loads and _rank(winner) > _rank(loser):
                load = LOADS[_rank(loser)]
                self.reader.note(line, f"{claim}, which the {load} load lacks.", f"Give both `load: {load}`.")

    def _check_embedded_only(self, node: Map, listed: PolicyList) -> None:
        if self.site is None or self.site.app:
            return
        owners = (node, *line_nodes(node))
        checks = [check for owner in owners for key in ("done", "instead") for check in mappings(owner.get(key))]
        found = [(key, check.at(key)) for check in checks for key in ("sql", "unchanged") if key in check]
        for entry in listed.entries.values():
            if entry.policy and entry.policy.must and entry.policy.must.kind in ("sql", "unchanged"):
                found.append((entry.policy.must.kind, entry.listed.line))
        for key, line in found:
            fix = "On a live site, read state with an `http`, `page` or `python` check."
            self.reader.note(line, f"`{key}` works only on an embedded application.", fix)
        if node.get("setup"):
            fix = "On a live site, prepare the data in the site's `reset`."
            self.reader.note(node.at("setup"), "`setup` works only on an embedded application.", fix)

    def _check_breaks(self, task: Task, node: Map, listed: PolicyList) -> None:
        for script_name, script in task.scripts.items():
            for name in script.breaks:
                line, entry = node["scripts"][script_name].at("breaks"), listed.entries.get(name)
                if entry is None and listed.whole:
                    cause = f"`breaks` names {quoted(name)}, which is not a policy of this task."
                    self.reader.note(line, cause, suggest(name, listed.entries))
                elif entry and entry.policy and not entry.policy.judged:
                    cause = f"`breaks` names {quoted(name)}, which is overridden or skipped, so it is never judged."
                    self.reader.note(line, cause, "Name a policy that is judged.")


def _at_load(task: Task, load: Load) -> Task:
    bare = load == "medium"
    shown = {policy.id for policy in task.shown_policies}
    return task.model_copy(
        update={
            "id": task.id if bare else f"{task.id}+{load}",
            "workflow": task.cluster,
            "load": load,
            "tags": tuple(tag for tag in task.tags if bare or tag != "smoke"),
            "policies": tuple(p for p in task.policies if _rank(p) <= LOADS.index(load) or p.id not in shown),
        }
    )
