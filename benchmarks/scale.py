"""Collecting and rejudging ten times the bundled suite, against once."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from benchmarks.agents import Glancer
from benchmarks.measuring import PYTEST, Cost, Figure, timed
from pytest_stwab import catalogue
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.plan import Plan
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.runner import Options, open_runner
from pytest_stwab.suite.discovery import packaged_suites
from pytest_stwab.suite.task import Suite


def _copy_suites(source: Path, target: Path, suffix: str) -> None:
    """Task ids must be unique in a run, so each gets the suffix. All else stays as it was written."""
    shutil.copytree(source, target)
    for path in target.rglob("*.yaml"):
        text = path.read_text(encoding="utf-8")
        root = yaml.compose(text, yaml.CSafeLoader)
        tasks = [value for key, value in (root.value if root else ()) if key.value == "tasks"]
        ids = [value for found in tasks for task in found.value for key, value in task.value if key.value == "id"]
        for node in reversed(ids):
            text = f"{text[: node.start_mark.index]}{node.value}{suffix}{text[node.end_mark.index :]}"
        path.write_text(text, encoding="utf-8")


def _record_one_each(suites: Sequence[Suite]) -> dict[str, Episode]:
    with open_runner(Options(screenshots="off")) as runner:
        firsts = {suite.tasks[0].site: suite for suite in suites}
        return {site: runner.run(suite.site, suite.tasks[0], Glancer).episode for site, suite in firsts.items()}


def _store_run(folder: RunFolder, suites: Sequence[Suite], recorded: dict[str, Episode]) -> None:
    """Every task gets the events of one real episode on its application."""
    tasks = tuple(task.model_copy(update={"scripts": {}}) for suite in suites for task in suite.tasks)
    folder.save_plan(Plan(id="benchmark", started="2026-01-01T00:00:00", agent="scripted", tasks=tasks))
    for task in tasks:
        hashes = {policy.id: policy.hash for policy in task.policies}
        update = {"task": task, "task_hash": task.hash, "policy_hashes": hashes}
        folder.save_episode(recorded[task.site].model_copy(update=update), {})


def measure(quick: bool) -> Iterator[Figure]:
    source = packaged_suites() / "shop" if quick else packaged_suites()
    factor = 2 if quick else 10
    recorded = _record_one_each(catalogue.load([source]).suites)
    costs: dict[str, list[Cost]] = {"Collecting": [], "Rejudging": []}
    sizes = []
    for copies in (1, factor):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for copy in range(copies):
                _copy_suites(source, folder / "suites" / f"copy{copy}", f"-{copy}")
            suites = catalogue.load([folder / "suites"]).suites
            sizes.append(sum(len(suite.tasks) for suite in suites))
            _store_run(RunFolder(folder / "run"), suites, recorded)
            agent = "--stwab-agent=benchmarks.agents:Glancer"
            costs["Collecting"].append(timed(*PYTEST, agent, "--collect-only", cwd=folder))
            command = (sys.executable, "-m", "pytest_stwab", "rejudge", "run", "--out", "again")
            costs["Rejudging"].append(timed(*command, cwd=folder))
    for doing, (once, many) in costs.items():
        for unit, small, large in zip(("s", "MB"), once, many, strict=True):
            value = f"{small:.1f} {unit}, {large:.1f} {unit}: {large / small:.1f}x"
            yield Figure(f"{doing} {sizes[0]} and {sizes[1]} tasks", value, "at most 12x", large / small <= 12)
