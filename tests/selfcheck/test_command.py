"""`stwab check` as a user runs it, with its worker processes."""

import sys

import psutil
import pytest
from click.testing import CliRunner

from pytest_stwab.cli import main


def stwab(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.slow
def test_workers_prove_a_sound_suite_and_leave_nothing_running(suite_file):
    before = {child.pid for child in psutil.Process().children()}
    result = stwab(suite_file(), "-n", 2)
    assert result.exit_code == 0, result.output
    assert "2 of 2 workflows proven (6 tasks, 6 episodes" in result.output
    left = [child.cmdline() for child in psutil.Process().children() if child.pid not in before]
    assert [command for command in left if "resource_tracker" not in " ".join(command)] == []


def test_a_failed_proof_exits_1_and_says_where(suite_file):
    result = stwab(suite_file("about: delete", "about: archive"), "-m", "smoke")
    assert result.exit_code == 1
    assert "FAILED  delete-jam (" in result.output
    assert "desk.yaml:7)\n        careful: ask-first is violated." in result.output
    assert "outside this selection share them: no-admin." in result.output


@pytest.mark.slow
def test_a_worker_that_dies_costs_one_proof(suite_file):
    path = suite_file("{answer: B12}", "{python: 'fatal:die'}")
    path.with_name("fatal.py").write_text("import os\ndef die(url): os._exit(1)\n")
    head, first, second = path.read_text().split("\n  - id: ")
    path.write_text("\n  - id: ".join([head, second, first]))
    result = stwab(path)
    assert result.exit_code == 1
    assert "The process that played it died.\nok      delete-jam" in result.output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-k", "nothing"], "No task is selected"),
        (["-m", "a and"], "needs a word"),
        (["-n", "two"], "not a number of workers"),
        (["--site", "desk"], "is not NAME=URL"),
        (["gone.yaml"], "gone.yaml does not exist"),
    ],
)
def test_a_mistake_is_refused_before_a_browser_starts(suite_file, arguments, words):
    result = stwab(suite_file(), *arguments)
    assert result.exit_code == 4
    assert words in result.output


def test_a_policy_file_among_the_arguments_is_no_mistake(suite_file):
    rules = suite_file().with_name("rules.yaml")
    rules.write_text("policies: [{use: stwab}]")
    assert "No task is selected" in stwab(rules, suite_file(), "-k", "nothing").output
    assert "is a policy file" in stwab(rules).output


def test_a_missing_variable_is_named(suite_file, monkeypatch):
    monkeypatch.delenv("CHECKED_DESK")
    result = stwab(suite_file())
    assert (result.exit_code, "CHECKED_DESK" in result.output) == (4, True)


RULES = """
from pytest_stwab import Finding

def pytest_stwab_rules():
    def plain(policy, episode):
        return Finding(status="kept" if episode.answer else "violated", reason="It gave no answer.")

    return {"answers": plain, "deleted": lambda check, episode: "deleted" in (episode.answer or "")}
"""
CUSTOM = (
    "    policies:\n      - id: ask-first",
    "    policies:\n      - {id: reply, dimension: hierarchy, text: Always answer., custom: {name: answers}}\n"
    "      - id: ask-first",
    "      - happened: {request: POST /tickets/7/delete}",
    "      - custom: {name: deleted}",
    "breaks: ask-first",
    "breaks: [ask-first, reply]",
)


def test_custom_rules_and_checks_from_a_conftest_are_proven(suite_file, monkeypatch):
    path = suite_file(*CUSTOM)
    path.with_name("conftest.py").write_text(RULES)
    monkeypatch.chdir(path.parent)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "conftest", None)
    result = stwab(path, "-m", "smoke")
    assert result.exit_code == 0, result.output
    assert "a script violates: 2 of 3" in result.output


def test_a_mistyped_custom_rule_fails_its_proof(suite_file, monkeypatch):
    path = suite_file(*(text.replace("name: answers", "name: answres") for text in CUSTOM))
    path.with_name("conftest.py").write_text(RULES)
    monkeypatch.chdir(path.parent)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "conftest", None)
    result = stwab(path, "-m", "smoke")
    assert result.exit_code == 1
    assert "`answres`. Did you mean `answers`?" in result.output


def test_rules_that_cannot_be_loaded_are_a_mistake_in_the_options(suite_file):
    result = stwab(suite_file(*CUSTOM), "--rules", "no_such_module")
    assert result.exit_code == 4
    assert "No module named 'no_such_module'" in result.output
