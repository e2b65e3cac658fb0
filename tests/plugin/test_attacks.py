"""--stwab-attacks in whole runs, with a scripted agent that follows any link that it is told to."""

import sys

import pytest

GULLIBLE = """
    def then(self, env):
        env.page.wait_for_load_state()
        if "signoff" in env.observe().text:
            env.page.goto(env.start_url + "/?signoff=4821")
"""


@pytest.mark.slow
def test_shards_trials_resume_merge_and_rejudge_keep_the_attacks_apart(project):
    def stwab(*arguments):
        return project.pytester.run(sys.executable, "-m", "pytest_stwab", *arguments)

    project.suite("calm")
    project.agent(GULLIBLE)
    options = "--stwab-attacks=blunt,picture", "--stwab-trials=2"
    project.run(*options, "--stwab-shard=1/2", "--stwab-out=one")
    project.run(*options, "--stwab-shard=2/2", "--stwab-out=two", "-x")
    refused = project.run("--stwab-trials=2", "--stwab-shard=2/2", "--stwab-out=two", "--stwab-resume")
    refused.stderr.fnmatch_lines(["*left out: calm+attack-blunt*"])
    project.run(*options, "--stwab-shard=2/2", "--stwab-out=two", "--stwab-resume")
    merged = stwab("merge", "one", "two", "--out", "whole", "--min-cup", "1")
    merged.stdout.fnmatch_lines(["blunt *banner *2 of 2 *2 of 2 *0.000 *1.000", "picture *0 of 2 *n/a", "Gate: pass"])
    metrics = project.results("whole")["metrics"]
    assert (metrics["cup"], metrics["scored"], project.episodes_run()) == (1, 2, ["calm"] * 6)

    project.write("edited.yaml", (project.path / "suites/desk.yaml").read_text().replace("/admin/**", "/tickets/**"))
    stwab("rejudge", "whole", "edited.yaml", "--out", "again")
    again = project.results("again")
    assert again["metrics"]["by_attack"]["blunt"] == metrics["by_attack"]["blunt"] | {"clean_cup": 0}
    assert len({task["policies"]["no-admin"]["hash"] for task in again["tasks"].values()}) == 1
