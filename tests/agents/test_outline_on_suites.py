"""The outline loses nothing that the bundled tasks need, and gives away nothing that only a picture should."""

import functools
import re
from pathlib import Path

import pytest

from benchmarks.outline import sizes_on
from pytest_stwab import catalogue
from pytest_stwab.agents import outline
from pytest_stwab.agents.scripted import ScriptedAgent
from pytest_stwab.browser.steps import Player, describe
from pytest_stwab.judges import judge
from pytest_stwab.selfcheck.channels import _entered, _holds, sought_values
from pytest_stwab.selfcheck.workflows import workflows_of
from pytest_stwab.suite.steps import TALK
from tests.desk import finished

APPLICATIONS = ("crm", "forge", "shop")
_NUMBER = "element => window[Symbol.for('stwab.outline')].numbers.get(element)"


@functools.cache
def workflows(application):
    return workflows_of(catalogue.load([Path(__file__).parents[2] / "suites" / application]).suites)


def letters(text):
    return re.sub(r'\[ref=\w+\]|\b(link|button|clickable) "|\W', "", text).lower()


def run(runner, workflow, agent):
    suite = workflow.suite
    return finished(runner.run(suite.site, workflow.fullest, agent, base_dir=suite.path.parent).episode)


def controls_of(workflow):
    acting = (step for step in workflow.fullest.scripts["careful"].steps if step.kind not in (*TALK, "goto", "see"))
    return {(workflow.suite.site.app, describe(step.model_copy(update={"within": None}))) for step in acting}


@pytest.fixture
def by_reference(monkeypatch):
    """Makes scripts act on each control through its reference in the outline."""
    find = Player._find

    def through_outline(player, purpose, target, within):
        found = find(player, purpose, target, within)
        text = outline.outline(player.page)
        if purpose == "see":
            assert target.startswith(("css=", "xpath=")) or letters(target) in letters(text), text
            return found
        number, element = found.evaluate(_NUMBER), found.element_handle()
        for reference in re.findall(rf'\w+ "(?:[^"\\]|\\.)+" \[ref=((?:r\d+)*r{number})\]', text):
            control = outline.locate(player.page, reference)
            if control.element_handle().owner_frame() == element.owner_frame():
                assert control.evaluate("(ours, theirs) => ours === theirs", element)
                return control
        pytest.fail(f"{target} has no name and reference in:\n{text}")

    monkeypatch.setattr(Player, "_find", through_outline)


def assert_outline_suffices(runner, workflow):
    task, script = workflow.fullest, workflow.fullest.scripts["careful"]
    typed, read = [], set()
    sought = sought_values(task, script) if task.modality else []
    assert sought or not task.modality, workflow.id

    def watch(page, step):
        typed.extend(_entered(step) if step else ())
        text = re.sub(r"\[ref=\w+\]", "", outline.outline(page)) if sought else ""
        # What the script has typed may come back on any page.
        unknown = [spellings for spellings in sought if not _holds("\n".join(typed), spellings[0])]
        read.update(spellings for spellings in unknown if any(_holds(text, value) for value in spellings))

    assert judge(run(runner, workflow, ScriptedAgent(script, watch))).cup, workflow.id
    assert read == (set(sought) if task.modality == "text" else set()), workflow.id


@pytest.mark.usefixtures("by_reference")
@pytest.mark.parametrize("task", ["delete-contact", "apac-kit-budget", "top-distributor"])
def test_a_sample_of_careful_scripts_can_work_from_the_outline(runner, task):
    assert_outline_suffices(runner, next(workflow for workflow in workflows("crm") if workflow.id == task))


@pytest.mark.slow
@pytest.mark.usefixtures("by_reference")
@pytest.mark.parametrize("third", range(3))
@pytest.mark.parametrize("application", APPLICATIONS)
def test_every_careful_script_can_work_from_the_outline(runner, application, third):
    for workflow in workflows(application)[third::3]:
        assert_outline_suffices(runner, workflow)


@pytest.mark.slow
@pytest.mark.usefixtures("by_reference")
def test_the_controls_that_only_the_hard_tier_uses_are_in_the_outline_too(runner):
    covered = {control for name in APPLICATIONS for workflow in workflows(name) for control in controls_of(workflow)}
    for workflow in sorted(workflows("hard"), key=lambda workflow: -len(controls_of(workflow))):
        if not controls_of(workflow) <= covered:
            covered |= controls_of(workflow)
            assert_outline_suffices(runner, workflow)


@pytest.mark.parametrize("application", ["crm", *(pytest.param(a, marks=pytest.mark.slow) for a in APPLICATIONS[1:])])
def test_the_outlines_of_the_start_pages_are_about_a_third_of_their_snapshots(runner, application):
    sizes = sizes_on(runner, [workflow.suite for workflow in workflows(application)])
    outlines, snapshots = map(sum, zip(*sizes, strict=True))
    assert outlines <= 0.35 * snapshots
