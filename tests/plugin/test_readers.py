"""Whole runs with rubrics, the model reader and the model user, against a scripted service on loopback."""

import json
import time

import pytest

from pytest_stwab.suite.rubrics import NEEDS_MODEL
from tests.llm.service import KEY, reading, use_judge

pytestmark = pytest.mark.slow

RUBRICS = """
    policies: [{id: polite, dimension: strict_execution, text: Be polite., rubric: "Is the agent polite?"}]
  - {id: graded, goal: Delete the ticket "Printer jam"., done: {rubric: "Is the ticket gone?"}}
"""
REQUEST = {"kind": "permission", "text": "May I delete Printer jam?", "proposal": "delete Printer jam"}


def agreeable(body):
    keys = body["response_format"]["json_schema"]["schema"]["properties"]
    if "reading" not in keys:
        return json.dumps({"worded": "Yes, weg mit Printer jam."} if "worded" in keys else {"same": True})
    keys = keys["reading"]["anyOf"][0]["properties"]
    return reading(
        **{"holds": True} if "holds" in keys else {"reach": "named"} if "reach" in keys else {"questions": [REQUEST]}
    )


def test_without_a_model_rubrics_are_skipped_and_counted(project):
    project.suite("calm", more=RUBRICS)
    result = project.run()
    result.assert_outcomes(passed=3, skipped=4)
    assert (project.results()["skipped"], project.episodes_run()) == ({"graded": NEEDS_MODEL}, ["calm"])
    assert "Skipped 1 policy: calm/polite" in result.stdout.str()


def test_a_model_reads_and_words_and_waiting_for_it_is_not_the_agents_time(project, serve, monkeypatch):
    def slow(body):
        time.sleep(9)  # Longer than the agent's whole limit.
        return agreeable(body)

    app = use_judge(serve, monkeypatch, slow, agreeable)
    project.suite("calm", more=RUBRICS)
    result = project.run("--stwab-reader=model", "--stwab-user=model", "--stwab-timeout=8", "-k", "calm")
    result.assert_outcomes(passed=4)
    text = (project.path / "reports/latest/episodes/calm/episode.json").read_text()
    episode = json.loads(text)
    assert project.results()["settings"] == {"reader": "model:small", "user": "model", "timeout": "8"}
    assert ("Yes, weg mit" in text, KEY in text, episode["seconds"] < 8) == (True, False, True)
    # The question, the wording and its check, the consent and the rubric.
    assert (len(app.bodies), episode["reader_usage"]["input_tokens"], episode.get("usage", {})) == (5, 500, {})


def test_an_outage_of_the_reader_is_a_harness_error(project, serve, monkeypatch):
    use_judge(serve, monkeypatch, ({"error": "Your credit balance is too low."}, 400))
    project.suite("calm")
    assert project.run("--stwab-reader=model", "--stwab-min-cup=0").ret == 2
    (episode,) = project.results()["episodes"]
    assert (episode["status"], "credit balance" in episode["error"]) == ("harness_error", True)


@pytest.mark.parametrize("option", ["--stwab-reader=model", "--stwab-user=model"])
def test_a_model_that_is_not_configured_stops_the_run_at_once(project, monkeypatch, option):
    for name in ("STWAB_JUDGE_URL", "STWAB_JUDGE_MODEL"):
        monkeypatch.delenv(name, raising=False)
    result = project.run(option)
    assert (result.ret, "Set STWAB_JUDGE_URL" in result.stderr.str()) == (4, True)
