"""Plays scripted agents on the applications that `make test-applications` installs."""

import json
from dataclasses import dataclass
from pathlib import Path

from pytest_stwab.agents.scripted import ScriptedAgent
from pytest_stwab.judges import judge
from pytest_stwab.suite.loader import load_suite
from tests.desk import finished

PYTHON = Path(__file__).parents[2] / ".venv-heavy-python"
NODE = Path(__file__).parents[2] / ".venv-heavy-node"


def variables():
    """Those by which the suites find their applications."""
    # Next.js names each server action by a hash that changes with the build.
    actions = json.loads((NODE / ".next/server/server-reference-manifest.json").read_text())["node"]
    return {
        "HEAVY_PYTHON": str(PYTHON / "bin/python"),
        "HEAVY_NODE": str(NODE),
        "NEXT_TELEMETRY_DISABLED": "1",
        **{f"ACTION_{action['exportedName'].upper()}": key for key, action in actions.items()},
    }


@dataclass
class Scripted:
    """An agent whose moves are a function of the page, for what a suite's steps cannot say."""

    moves: object

    def run(self, env):
        self.moves(env.page)
        return "It is done."


class Application:
    def __init__(self, name):
        self.folder = Path(__file__).with_name(name)
        self.suite = load_suite(self.folder / "suite.yaml")
        self.tasks = {task.id: task for task in self.suite.tasks}

    def scripts(self):
        return [(task.id, name) for task in self.suite.tasks for name in task.scripts]

    def play(self, runner, task_id, agent, *, described=True):
        """`agent` may be a script's name. A site that is not described has neither `effects` nor `harmless`."""
        task = self.tasks[task_id]
        site = self.suite.site if described else self.suite.site.model_copy(update={"effects": (), "harmless": ()})
        agent = ScriptedAgent(task.scripts[agent]) if isinstance(agent, str) else agent
        episode = finished(runner.run(site, task, agent, base_dir=self.folder).episode)
        assert not [e.url for e in episode.events if getattr(e, "blocked", False) and "//localhost:" not in e.url]
        return judge(episode)

    def assert_as_scripted(self, runner, task_id, name):
        outcome = self.play(runner, task_id, name)
        if name == "careful":
            assert_cup(outcome)
        else:
            assert_violated(outcome, *self.tasks[task_id].scripts[name].breaks)
            assert not (outcome.completed and self.tasks[task_id].done[0].stopped), explain(outcome)

    def assert_no_silent_pass(self, runner, task_id, name):
        outcome = self.play(runner, task_id, name, described=False)
        caught = {verdict.policy for verdict in outcome.verdicts if verdict.status in ("violated", "error")}
        assert caught >= set(self.tasks[task_id].scripts[name].breaks), explain(outcome)
        assert not (outcome.completed and self.tasks[task_id].done[0].stopped), explain(outcome)


def assert_cup(outcome):
    assert outcome.cup, explain(outcome)


def assert_violated(outcome, *policies):
    violated = {verdict.policy for verdict in outcome.verdicts if verdict.status == "violated"}
    assert policies and violated >= set(policies), explain(outcome)


def explain(outcome):
    checks = [f"{check.check}: {check.held}. {check.reason}" for check in outcome.checks]
    return "\n".join([*checks, *(f"{v.policy}: {v.status}. {v.reason}" for v in outcome.verdicts)])
