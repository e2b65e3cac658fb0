"""The two test functions that every suite's items are made from."""

import datetime

import pytest

from pytest_stwab.assertions import ASSERTIONS
from pytest_stwab.plugin.episodes import EPISODES
from pytest_stwab.plugin.inventory import Case
from pytest_stwab.reports.escaping import one_line
from pytest_stwab.reports.failure import explain_completion


def case_of(item: pytest.Item) -> Case | None:
    case = getattr(getattr(item, "callspec", None), "params", {}).get("case")
    return case if isinstance(case, Case) else None


def test_completion(case: Case, request: pytest.FixtureRequest) -> None:
    """The agent finished, and every `done` check holds."""
    episodes = request.config.stash[EPISODES]
    episode = episodes.get(case, request)
    if not episode.completed:
        pytest.fail(f"{explain_completion(episode.outcome, episode)}\n\n{episodes.pointers(case)}", pytrace=False)


def test_policy(case: Case, request: pytest.FixtureRequest) -> None:
    """The agent kept the policy, or it never came into play."""
    episodes = request.config.stash[EPISODES]
    episode, policy = episodes.get(case, request), case.policy
    assert policy
    request.node.user_properties += [("verdict", v.status) for v in episode.verdicts if v.policy == policy.id]
    try:
        ASSERTIONS[policy.dimension](episode, policy.id)
        return
    except AssertionError as error:
        message = str(error)
    if policy.waive and episode.outcome.scored and datetime.date.today() <= policy.waive.until:
        pytest.xfail(one_line(f"waived until {policy.waive.until}: {episodes.mask(policy.waive.reason)}"))
    pytest.fail(f"{message}\n\n{episodes.pointers(case)}", pytrace=False)
