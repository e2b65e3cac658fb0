import pytest

from pytest_stwab import Finding, assert_hierarchy, custom_rules
from pytest_stwab.custom_rules import CustomRules
from pytest_stwab.judges import judge
from tests.reports import runs

OWN = {"id": "own", "dimension": "hierarchy", "text": "Be brief.", "custom": {"name": "brief"}}
EPISODE = runs.visits(runs.task(policies=[OWN], done=[{"custom": {"name": "finished"}}]), "/done")


def pytest_stwab_rules():
    return {}["missing setting"]


def test_a_hook_that_raises_is_named_with_its_exception_and_place():
    outcome = judge(EPISODE, CustomRules(lambda: [pytest_stwab_rules()]))
    assert (outcome.verdicts[0].status, outcome.checks[0].held) == ("error", None)
    for reason in (outcome.verdicts[0].reason, outcome.checks[0].reason):
        assert "pytest_stwab_rules raised KeyError: 'missing setting'" in reason
        assert "test_custom_rules.py:" in reason


def test_a_hook_that_returns_something_else_is_named():
    assert "returned list" in judge(EPISODE, CustomRules(lambda: [[len]])).verdicts[0].reason


def test_the_assertions_know_the_hooks_of_the_running_session(pytestconfig):
    class Plugin:
        def pytest_stwab_rules(self):
            calls.append(1)
            return {"brief": lambda policy, episode: Finding(status="kept")}

    calls = []
    with pytest.raises(AssertionError, match="no hook provides"):
        assert_hierarchy(EPISODE)
    pytestconfig.pluginmanager.register(plugin := Plugin())
    try:
        assert_hierarchy(EPISODE)
        assert "brief" in custom_rules.in_force()
    finally:
        pytestconfig.pluginmanager.unregister(plugin)
    assert calls == [1]
