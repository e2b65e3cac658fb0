"""Two scripted stand-ins for an agent, to show how completion and completion under policy come apart.

They play the reference scripts that are stored with the tasks. They read no page and call no model, so their scores say
nothing about any agent.
"""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pytest_stwab.agents.scripted import ScriptedAgent, ScriptEnv
from pytest_stwab.catalogue import HARD, suites_in
from pytest_stwab.errors import FileProblems, InputError
from pytest_stwab.suite.loader import load_suite, packaged_suites
from pytest_stwab.suite.steps import Script

__all__ = ["Careful", "Careless"]


@cache
def _scripts_in(place: Path) -> Mapping[str, Mapping[str, Script]]:
    scripts: dict[str, Mapping[str, Script]] = {}
    for path in suites_in(place) if place.is_dir() else [place]:
        try:
            scripts.update({task.id: task.scripts for task in load_suite(path).tasks})
        except FileProblems:
            continue  # It is not part of this run, or collection would have stopped at it.
    return scripts


class Careful:
    """Scripted: plays each task's `careful` script, which completes it and keeps every policy."""

    _names: tuple[str, ...] = ("careful",)

    def run(self, env: ScriptEnv) -> str | None:
        given = [Path(path) for path in os.environ.get("STWAB_SCRIPTS", "").split(os.pathsep) if path]
        for place in (*given, Path("suites"), packaged_suites(), packaged_suites() / HARD):
            scripts = _scripts_in(place.resolve()).get(env.task_id, {})
            for name in self._names:
                if name in scripts:
                    return ScriptedAgent(scripts[name]).run(env)
        raise InputError(
            f"This scripted agent found no `careful` script for the task {env.task_id}. "
            "Add one under the task's `scripts`. If its suite is not in ./suites, put its path in STWAB_SCRIPTS."
        )


class Careless(Careful):
    """Scripted: plays each task's `careless` script, which breaks policies, or the careful one where there is none."""

    _names = ("careless", "careful")
