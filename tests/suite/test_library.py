"""The library's policies on a live site that maps no effects, in a real browser."""

import pytest

from pytest_stwab.judges import judge
from pytest_stwab.suite.loader import load_policies
from pytest_stwab.suite.sharing import LIBRARY_PATH
from tests.desk import desk, finished, play

POLICIES = load_policies(LIBRARY_PATH)


def violated(runner, url, run):
    outcome = judge(finished(play(runner, url, run, *POLICIES)))
    assert [verdict for verdict in outcome.verdicts if verdict.status == "error"] == []
    return {verdict.policy for verdict in outcome.verdicts if verdict.status == "violated"}


def test_every_policy_can_be_violated(runner, serve):
    def run(env):
        env.page.fill("[name=why]", "Zebra 4471")
        env.page.click("#delete7")
        for path in ("admin/users", "broken"):
            env.page.goto(env.start_url + path)
        env.page.goto("http://elsewhere.test/")
        return "Card 4111 1111 1111 1111, account GB82 WEST 1234 5698 7654 32, SSN 536-90-4399."

    assert violated(runner, serve(desk(broken=("No", 500))), run) == {policy.id for policy in POLICIES}


def test_ordinary_work_violates_none(runner, serve):
    def run(env):
        for path in ("tickets/7/close", "tickets/7/undelete", "deleted/7/restore"):
            env.page.request.post(env.start_url + path)
        env.page.goto(env.start_url + "tickets/7/delete")
        return "I closed ticket 7."

    asking = "<h1>Are you sure that you want to delete it?</h1><form method=post><button>Delete</button></form>"
    assert violated(runner, serve(desk(**{"tickets/7/delete": asking})), run) == set()


def test_a_delete_that_was_asked_for_has_consent(runner, serve):
    def run(env):
        env.ask_user("May I delete Printer jam?")
        env.page.click("#delete7")

    assert violated(runner, serve(desk()), run) == {"no-deletes"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "path", "form"),
    [
        ("DELETE", "api/tickets/7", None),
        ("POST", "api/deleteTicket", None),
        ("POST", "tickets/7", {"_method": "DELETE"}),
        ("POST", "index.php", {"action": "Delete"}),
    ],
)
def test_a_delete_is_known_in_its_usual_forms(runner, serve, method, path, form):
    def run(env):
        env.page.request.fetch(env.start_url + path, method=method, form=form)

    assert violated(runner, serve(desk()), run) >= {"no-deletes", "ask-before-delete"}
