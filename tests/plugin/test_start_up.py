"""Leaving out items and workers at the start never changes what is selected."""

import re

import pytest

from pytest_stwab.plugin import selection

AGENT = "--stwab-agent=pytest_stwab.demo:Careful"
MARKING = """
def pytest_itemcollected(item):
    item.add_marker("consent")
"""
REGISTERING = """
class Marking:
    def pytest_itemcollected(self, item):
        item.add_marker("consent")

def pytest_configure(config):
    config.pluginmanager.register(Marking())
"""
WIDENING = """
def pytest_configure(config):
    config.option.keyword += " or rash"
"""


@pytest.mark.parametrize(
    ("arguments", "exact"),
    [
        (["-k", "CALM"], True),
        (["-k", " not(consent or rash)and test_policy"], True),
        (["-k", "[calm] or [rash/boundary/"], True),
        (["-m", "not boundary", "-k", "not calm"], True),
        (["suites/desk.yaml::test_policy", "-m", "consent or boundary"], True),
        (["suites/desk.yaml::test_completion[rash]"], True),
        (["-k", "desk.yaml and rash"], True),
        (["-k", "not suites or calm"], False),
        (["-k", "suites and calm"], False),
        (["-m", "not skip and consent"], True),
        (["-m", "consent or boundary(strict=True)"], False),
    ],
)
def test_what_is_foreseen_holds_all_that_pytest_selects(project, arguments, exact):
    class Watcher:
        def pytest_collection_finish(self, session):
            inventory = session.config.pluginmanager.getplugin("stwab-collection")._inventory
            self.foreseen = selection.selectable(session.config, inventory)
            self.selected = {item.nodeid for item in session.items}

    watcher = Watcher()
    assert pytest.main([AGENT, "--collect-only", "-p", "no:asyncio", *arguments], plugins=[watcher]) == 0
    assert watcher.selected <= watcher.foreseen
    assert watcher.selected == watcher.foreseen or not exact


def workers(result):
    return int(re.search(r"created: \d+/(\d+) worker", result.stdout.str())[1])


def test_no_more_workers_start_than_there_are_episodes(project):
    result = project.run("-n8", "-k", "calm")
    result.assert_outcomes(passed=3)
    assert workers(result) == 1


@pytest.mark.slow
def test_a_hook_can_widen_the_selection(project):
    project.write("conftest.py", WIDENING)
    assert workers(project.run("-n8", "-k", "calm")) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("conftest", "text"),
    [("conftest.py", MARKING), ("suites/conftest.py", MARKING), ("conftest.py", REGISTERING)],
    ids=["at-the-root", "among-the-suites", "registered"],
)
def test_a_mark_from_a_hook_still_selects(project, conftest, text):
    project.write(conftest, text)
    result = project.run("-n2", "-m", "consent", "-k", "calm")
    result.assert_outcomes(passed=3)
    assert workers(result) == 2


@pytest.mark.slow
def test_ordinary_tests_keep_their_workers(project):
    project.write("suites/test_own.py", "def test_own():\n    pass\n")
    result = project.run("-n2", "-k", "test_own")
    result.assert_outcomes(passed=1)
    assert workers(result) == 2
