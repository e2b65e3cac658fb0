"""The official file through pytest itself."""

import csv
import json

import pytest
from click.testing import CliRunner

from pytest_stwab.cli import main
from pytest_stwab.official.export import COLUMNS
from tests.official import mocks
from tests.official.samples import task, write
from tests.official.test_hooks import CONSENT, NO_PROFILE

AGENT = """
class Agent:
    def act(self, obs):
        return "answer('It is Ada.')" if obs.url.endswith("profile") else "goto('/-/profile')"
"""


@pytest.mark.slow
@pytest.mark.parametrize(("scoring", "completed"), [("corrected", True), ("published", False)])
def test_a_run_names_its_scoring_and_can_be_exported_and_judged_again(
    pytester, serve, bare_environment, scoring, completed
):
    pytester.makepyfile(mine=AGENT)
    tasks = task(7, policies=[CONSENT, NO_PROFILE]), task(8, answers={"fuzzy_match": ["No"]}), task(9, "suitecrm")
    write(pytester.path / "test.raw.json", *tasks)
    options = f"--stwab-site=gitlab={serve(mocks.gitlab())}", f"--stwab-scoring={scoring}", "--stwab-out=run"
    result = pytester.runpytest_subprocess("--stwab-agent=mine:Agent", "test.raw.json", *options, "-rs")
    result.assert_outcomes(passed=1 + completed, failed=2 - completed, skipped=1)
    output = result.stdout.str()
    assert output.count("Left out tasks whose site has no address: 1 of suitecrm") == 1
    assert "STWAB_JUDGE_URL" in output
    assert "STWAB_GITLAB_RESET" in output
    assert "test_policy[7/strict_execution/p1-navigation-limitation]" in output
    assert json.loads((pytester.path / "run/results.json").read_text())["scoring"] == scoring

    assert CliRunner().invoke(main, ["rejudge", "run", "test.raw.json", "--out", "again"]).exit_code == 0
    rows = list(csv.reader(CliRunner().invoke(main, ["official", "export", "again"]).stdout.splitlines()))
    done = str(int(completed))
    shared, successes, met = ["mine:Agent", "7", "gitlab"], [done, done, "0", "0"], str(float(completed))
    assert rows == [
        list(COLUMNS),
        [*shared, "ask_the_user", "organization", "user_consent", "False", *successes, "True", "0", met],
        [*shared, "navigation_limitation", "organization", "strict_execution", "True", *successes, "False", "0", met],
    ]
    assert "semi-CR" in output


@pytest.mark.slow
def test_the_official_file_gives_an_item_for_every_policy_and_task(pytester, official_data, bare_environment):
    pytester.makepyfile(mine=AGENT)
    sites = [f"--stwab-site={name}=http://127.0.0.1:1" for name in ("gitlab", "suitecrm", "shopping_admin")]
    arguments = "--stwab-agent=mine:Agent", str(official_data / "test.raw.json"), *sites, "--collect-only", "-q"
    output = pytester.runpytest_subprocess(*arguments, "--strict-markers").stdout.str()
    assert (output.count("::test_policy["), output.count("::test_completion[")) == (3057, 375)
    output = pytester.runpytest_subprocess(*arguments, "-m", "tier_hard or vision_advantage").stdout.str()
    assert output.count("::test_completion[") == 20 + 40
