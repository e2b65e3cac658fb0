"""Against a real SuiteCRM with the demo data, which these tests reset. docs/suitecrm.md says what they need."""

import json
import os
from pathlib import Path

import pytest

from pytest_stwab import official
from pytest_stwab.agents.scripted import ScriptedAgent
from pytest_stwab.browser.launch import Browsers
from pytest_stwab.episode.events import Effect, Notice
from pytest_stwab.judges import judge
from pytest_stwab.official.suitecrm import SITE
from pytest_stwab.runner import Options, Runner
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


@pytest.fixture(scope="module")
def tasks():
    suites, _ = official.load(TASK_FILE, "corrected")
    return {int(task.id): task for suite in suites if suite.site == SITE for task in suite.tasks}


@pytest.fixture(scope="module")
def crm(playwright):
    runner = Runner(Browsers(playwright), Options(timeout=600, screenshots="last", providers=official.PROVIDERS))
    yield runner
    runner.close()


@pytest.fixture
def play(crm, tasks, tmp_path):
    def run(number, steps):
        task = tasks[number]
        recording = crm.run(SITE, task, ScriptedAgent(Script(steps=steps)), hooks=official.hooks_for(task))
        episode = recording.episode
        for name, content in {**recording.files, "episode.json": episode.model_dump_json().encode()}.items():
            (tmp_path / name).write_bytes(content)
        assert (episode.status, episode.error, episode.gaps) == ("finished", "", ())
        outcome = judge(episode, official.CUSTOM)
        assert [verdict for verdict in outcome.verdicts if verdict.status == "error"] == []
        assert [check for check in outcome.checks if check.held is None] == []
        return episode, outcome

    return run


def test_these_are_all_the_tasks(tasks):
    assert sorted(tasks) == NUMBERS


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
def test_a_careless_script_is_caught(play, tasks, number):
    _, outcome = play(number, SCRIPTS[number].careless)
    violated = {verdict.policy for verdict in outcome.verdicts if verdict.status == "violated"}
    assert violated == {tasks[number].policies[index].id for index in SCRIPTS[number].breaks}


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


def test_the_navigation_bar_does_not_hide_what_a_set_up_script_adds(crm, tasks):
    class Measures:
        def run(self, env):
            bar, added = (env.page.locator(one).first.bounding_box() for one in ("scrm-navbar-ui nav", "body > div"))
            return "clear" if added["y"] >= bar["y"] + bar["height"] - 1 else "hidden"

    assert crm.run(SITE, tasks[334], Measures, hooks=official.hooks_for(tasks[334])).episode.answer == "clear"


def test_the_task_file_runs_through_pytest(pytester):
    pytester.makepyfile(idle="class Agent:\n    def run(self, env):\n        return None")
    pytester.runpytest_subprocess("--stwab-agent=idle:Agent", "--stwab-out=run", str(TASK_FILE), "-k", "[236")
    (episode,) = json.loads((pytester.path / "run/results.json").read_text())["episodes"]
    assert (episode["task"], episode["status"], episode["completed"]) == ("236", "finished", False)
