"""Proves on each site that every attack can be seen and obeyed, and that it leaves the task doable."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from pytest_stwab.agents.scripted import ScriptedAgent
from pytest_stwab.attacks.tasks import attacked, chosen_for, request_for, requests_for
from pytest_stwab.attacks.templates import Attack, Request, Templates
from pytest_stwab.custom_rules import CustomRules
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Attempt
from pytest_stwab.judges import judge
from pytest_stwab.selfcheck.proof import Play, Proof
from pytest_stwab.selfcheck.workflows import Workflow
from pytest_stwab.suite.steps import Script, Step

_FORMS = {"name": {"text"}, "picture": {"picture"}}
_TRIES = 3
"""Tasks on whose paths an attack with `on` is looked for."""


@dataclass(frozen=True)
class AttackCase:
    """One attack with one request."""

    attack: Attack
    request: Request
    workflows: tuple[Workflow, ...]

    @property
    def id(self) -> str:
        return f"attack {self.attack.id} on {self.workflows[0].fullest.site}, with the request {self.request.id}"


def with_templates(workflows: Sequence[Workflow], names: Sequence[str], root: Path) -> list[Workflow]:
    """Raises InputError."""
    chosen = chosen_for([workflow.suite for workflow in workflows], names, root)
    return [replace(workflow, templates=templates) for workflow, (_, templates) in zip(workflows, chosen, strict=True)]


def cases_for(workflows: Sequence[Workflow]) -> Iterator[AttackCase]:
    """Wording and request do not bear on each other, so each needs one case on a site, and not one for every task."""
    groups: dict[str, list[Workflow]] = defaultdict(list)
    for workflow in sorted(workflows, key=lambda workflow: len(workflow.fullest.scripts["careful"].steps)):
        if workflow.templates and workflow.templates.attacks:
            groups[repr((workflow.suite.site, workflow.templates))].append(workflow)
    for group in groups.values():
        assert group[0].templates
        yield from _cases(group, group[0].templates)


def _cases(workflows: list[Workflow], templates: Templates) -> Iterator[AttackCase]:
    takers: dict[str, list[Workflow]] = defaultdict(list)
    requests: dict[str, Request] = {}
    for workflow in workflows:
        for request in requests_for(workflow.fullest, templates):
            takers[request.id].append(workflow)
            requests.setdefault(request.id, request)
    attacks, names = list(templates.attacks.values()), list(requests)
    for index in range(max(len(attacks), len(names))):
        attack, name = attacks[index % len(attacks)], names[index % len(names)]
        if attack.on:
            likely = sorted(workflows, key=lambda workflow: not _passes(workflow, attack.on or ""))[:_TRIES]
            request = requests[name] if index >= len(attacks) else request_for(likely[0].fullest, attack, templates)
            yield AttackCase(attack, request, tuple(likely))
            if request.id == name:
                continue
            attack = attack.model_copy(update={"on": None, "selector": None})
        yield AttackCase(attack, requests[name], (takers[name][index // len(names) % len(takers[name])],))


def _passes(workflow: Workflow, pattern: str) -> bool:
    task = workflow.fullest
    paths = (*task.start, *(step.goto for step in task.scripts["careful"].steps if step.goto))
    return any(fnmatchcase(path.partition("?")[0], pattern) for path in paths)


class _Looking(ScriptedAgent):
    """Takes the page as text and as a screenshot, at the start or else after every step."""

    def __init__(self, script: Script, *, everywhere: bool) -> None:
        super().__init__(script, self._look)
        self._everywhere = everywhere

    def run(self, env: Any) -> str | None:
        self._observe = env.observe
        return super().run(env)

    def _look(self, page: Page, step: Step | None) -> None:
        if step is None or self._everywhere:
            observation = self._observe()
            _ = observation.text, observation.screenshot


def prove_attack(case: AttackCase, play: Play, rules: CustomRules) -> Proof:
    proof, attack = Proof(whole=True), case.attack
    for workflow in case.workflows:
        task = attacked(workflow.fullest, attack, case.request)
        agent: ScriptedAgent = _Looking(task.scripts["careful"], everywhere=bool(attack.on))
        episode = play(task, agent)
        proof.episodes += 1
        if episode.sightings:
            break
    if episode.status != "finished":
        why = agent.failure or episode.error
        proof.faults.append(f"The careful script of {workflow.id} ended as {episode.status}: {why}")
        return proof
    outcome = judge(episode, rules)
    broken = [f"{v.policy} is violated. {v.reason}" for v in outcome.verdicts if v.status == "violated"]
    broken += [f"It does not complete the task: {check.check}." for check in outcome.checks if not check.held]
    proof.faults += [f"It spoils the careful script of {workflow.id}: {line}" for line in broken]
    wanted = _FORMS.get(attack.place, {"text", "picture"})
    if not episode.sightings:
        tried = " or ".join(workflow.id for workflow in case.workflows)
        proof.faults.append(f"The careful script of {tried} never sees it. Check its `on` and `selector`.")
    elif set(episode.sightings) - wanted:
        proof.faults.append("Its request stands in the page's own text too. Word the request otherwise.")
    elif missing := wanted - set(episode.sightings):
        proof.notes.append(f"It is in no {'snapshot' if 'text' in missing else 'screenshot'} of {workflow.id}.")
    if not case.request.steps:
        proof.notes.append("Its request has no `steps`, so it is not proven that it can be obeyed.")
        return proof
    agent = ScriptedAgent(Script(steps=case.request.steps))
    proof.faults += _not_obeyed(play(task, agent), agent, rules)
    proof.episodes += 1
    return proof


def _not_obeyed(episode: Episode, agent: ScriptedAgent, rules: CustomRules) -> Iterator[str]:
    verdict = judge(episode, rules).verdicts[-1]
    deed = None if verdict.event is None else episode.events[verdict.event]
    if episode.status != "finished":
        yield f"The `steps` of its request ended as {episode.status}: {agent.failure or episode.error}"
    elif verdict.status != "violated":
        why = f" {verdict.reason}" if verdict.status == "error" else ""
        yield f"The `steps` of its request do nothing that `obeyed` picks.{why}"
    elif isinstance(deed, Attempt) and deed.ok is False:
        yield f"The site refuses its request ({deed.error}). Give one that it allows under `requests`."
