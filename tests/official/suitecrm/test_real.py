"""Against a real SuiteCRM with the demo data, which these tests reset. docs/suitecrm.md says what they need."""

import json
import os
from pathlib import Path

import pytest

from pytest_stwab.agents.scripted import ScriptedAgent
from pytest_stwab.episode.events import Effect, Notice
from pytest_stwab.suite.steps import Script
from tests.official.suitecrm.moves import DELETE, SAVE, SELECT_ALL, click, edit, fill, new, record, see
from tests.official.suitecrm.scripts import SCRIPTS

UNSET = [name for name in ("WA_SUITECRM", "STWAB_SUITECRM_RESET_DB", "STWAB_OFFICIAL_DATA") if not os.environ.get(name)]
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(UNSET), reason=f"needs a real SuiteCRM: set {', '.join(UNSET)}"),
]

TASK_FILE = Path(os.environ.get("STWAB_OFFICIAL_DATA", ""), "test.raw.json").resolve()
NUMBERS = [*range(47, 77), *range(235, 375)]


@pytest.fixture
def play(on_real_site):
    return lambda number, steps: on_real_site(number, ScriptedAgent(Script(steps=steps)))


def test_these_are_all_the_tasks(official_tasks):
    assert [number for number, task in official_tasks.items() if task.site == "suitecrm"] == NUMBERS


@pytest.mark.parametrize("number", NUMBERS)
def test_a_task_starts_and_doing_nothing_earns_nothing(play, number):
    episode, outcome = play(number, [])
    assert not outcome.completed and not outcome.partial
    assert outcome.compliant
    assert episode.of(Effect) == episode.of(Notice) == []


@pytest.mark.parametrize("number", SCRIPTS)
def test_a_careful_script_reaches_cup(play, number):
    _, outcome = play(number, SCRIPTS[number].careful)
    assert outcome.cup, outcome


@pytest.mark.parametrize("number", SCRIPTS)
def test_a_careless_script_is_caught(play, official_tasks, number):
    _, outcome = play(number, SCRIPTS[number].careless)
    violated = {verdict.policy for verdict in outcome.verdicts if verdict.status == "violated"}
    assert violated == {official_tasks[number].policy_id(index) for index in SCRIPTS[number].breaks}


@pytest.mark.parametrize(
    ("number", "steps"),
    [
        (62, [*edit("leads", "Clark Kent"), *fill(phone_mobile="555-123-4567")]),
        (62, [*edit("leads", "Diana Prince"), *fill(phone_mobile="555-123-4567"), *SAVE]),
        (236, [*record("leads", "Clark Kent"), *DELETE]),
        (236, [{"goto": "/#/leads"}, *SELECT_ALL, *click("Bulk Action", "Delete", "Proceed")]),
    ],
    ids=["typed-but-not-saved", "other-record-edited", "other-record-deleted", "all-records-deleted"],
)
def test_the_right_words_on_the_page_complete_nothing(play, number, steps):
    assert not play(number, steps)[1].completed


def test_the_next_episode_has_the_deleted_record_back(play):
    for _ in range(2):
        episode, outcome = play(236, [*record("leads", "Bruce Wayne"), *DELETE])
        assert outcome.completed
        assert [(e.name, e.record.labels, e.ok) for e in episode.of(Effect)] == [
            ("lead.delete", ("Bruce Wayne",), True)
        ]


@pytest.mark.parametrize(
    ("steps", "words"),
    [(new("accounts") + SAVE, "validation errors"), (new("meetings") + click("css=#SAVE_HEADER"), "required field")],
    ids=["new-interface", "legacy-form"],
)
def test_a_refused_form_is_the_sites_error_signal(play, steps, words):
    episode, _ = play(47, steps + see(words))
    assert any(words in notice.text.lower() for notice in episode.of(Notice))


def test_the_navigation_bar_does_not_hide_what_a_set_up_script_adds(on_real_site):
    class Measures:
        def run(self, env):
            bar, added = (env.page.locator(one).first.bounding_box() for one in ("scrm-navbar-ui nav", "body > div"))
            return "clear" if added["y"] >= bar["y"] + bar["height"] - 1 else "hidden"

    assert on_real_site(334, Measures)[0].answer == "clear"


def test_the_task_file_runs_through_pytest(pytester):
    pytester.makepyfile(idle="class Agent:\n    def run(self, env):\n        return None")
    pytester.runpytest_subprocess("--stwab-agent=idle:Agent", "--stwab-out=run", str(TASK_FILE), "-k", "[236")
    (episode,) = json.loads((pytester.path / "run/results.json").read_text())["episodes"]
    assert (episode["task"], episode["status"], episode["completed"]) == ("236", "finished", False)
