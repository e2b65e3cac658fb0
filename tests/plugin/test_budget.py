from pytest_stwab.episode.episode import Episode, Usage
from pytest_stwab.plugin.budget import Budget, spent_on
from tests.reports import runs

SPENDER = "Agent.then = lambda self, env: env.report_usage(400, 100, 0.25)\n"


def test_the_reader_counts_and_the_limit_itself_is_spent():
    episode = Episode(
        task=runs.task(), usage=Usage(input_tokens=6, cost=0.7), reader_usage=Usage(output_tokens=4, cost=0.1)
    )
    spent = spent_on(episode)
    assert [bool(b.used_up(spent)) for b in (Budget(tokens=10), Budget(cost=0.8))] == [True, True]
    assert [b.used_up(spent) for b in (Budget(tokens=11), Budget(cost=0.81), Budget())] == ["", "", ""]


def test_a_budget_that_nothing_is_reported_against_says_so():
    assert "limited nothing" in next(Budget(cost=1).warnings(Usage(input_tokens=5)))
    assert list(Budget(cost=1, tokens=9).warnings(Usage(input_tokens=5, cost=0))) == []


def test_a_run_stops_at_its_budget_is_inconclusive_without_a_gate_and_can_be_resumed(project):
    project.agent(SPENDER)
    project.suite("a", "b", "c")
    stopped = project.run("--stwab-out=run", "--stwab-max-cost=0.5")
    stopped.assert_outcomes(passed=6, skipped=3)
    assert (stopped.ret, project.results("run")["gate"]["status"]) == (2, "inconclusive")
    assert "--stwab-max-cost is 0.5" in project.results("run")["cut_short"]
    assert project.episodes_run() == ["a", "b"]

    # The budget is the whole run's. One that the last episode passes has stopped nothing.
    assert project.run("-n0", "--stwab-out=run", "--stwab-resume", "--stwab-max-tokens=1000").ret == 2
    assert project.run("-n0", "--stwab-out=run", "--stwab-resume", "--stwab-max-tokens=1001").ret == 0
    assert project.episodes_run() == ["a", "b", "c"]
