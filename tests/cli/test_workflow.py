import json
import os
import shutil
import subprocess
from importlib.resources import files

import pytest
import yaml

WORKFLOW = files("pytest_stwab.cli") / "templates" / "stwab.yml"
STEPS = {step.get("name"): step for step in yaml.safe_load(WORKFLOW.read_text())["jobs"]["gate"]["steps"]}


def play(name, directory, **variables):
    """Runs a step's script as GitHub's `shell: bash` does."""
    script = ["bash", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(script, cwd=directory, env={**os.environ, **variables}, capture_output=True, text=True)


def play_with(program, script, name, directory, **variables):
    """With a scripted stand-in for one program."""
    (directory / program).write_text(f"#!/bin/sh\n{script}\n")
    (directory / program).chmod(0o755)
    path = f"{directory}{os.pathsep}{os.environ['PATH']}"
    return play(name, directory, PATH=path, RUNNER_TEMP=str(directory), **variables)


def play_test_step(directory):
    return play_with("pytest", 'echo "$@"; exit 2', "Test the agent", directory, GITHUB_OUTPUT="out")


def test_the_workflow_passes_actionlint():
    if not (actionlint := shutil.which("actionlint")):
        pytest.skip("actionlint is not on the PATH; conda-forge has it")
    # GitHub documents `queue`, which actionlint 1.7.12 does not know yet.
    unknown = 'unexpected key "queue" for "concurrency"'
    done = subprocess.run([actionlint, "-ignore", unknown, str(WORKFLOW)], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_a_pull_request_cannot_lower_its_own_thresholds(tmp_path):
    def commit(**texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        for command in (
            ["init"],
            ["add", *texts],
            ["-c", "user.name=t", "-c", "user.email=t@t.test", "commit", "-m", "x"],
        ):
            subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)

    commit(**{"tox.ini": "strict"})
    commit(**{"tox.ini": "lax", "pytest.ini": "lax"})
    assert play("Take the thresholds from the base branch", tmp_path).returncode == 0
    assert ((tmp_path / "tox.ini").read_text(), (tmp_path / "pytest.ini").exists()) == ("strict", False)


@pytest.mark.parametrize(("labels", "accepted"), [("bug\n", False), ("bug\nstwab-accept-changes\n", True)])
def test_the_job_ends_as_the_gate_does_and_a_label_accepts_changes(tmp_path, labels, accepted):
    (tmp_path / "baseline").mkdir()
    (tmp_path / "labels").write_text(labels)
    done = play_test_step(tmp_path)
    assert (done.returncode, (tmp_path / "out").read_text()) == (2, "status=2\n")
    assert f"--stwab-baseline={tmp_path}/baseline/results.json" in done.stdout
    assert ("--stwab-accept-changes" in done.stdout) == accepted


@pytest.mark.parametrize(
    ("file", "text", "replaced"),
    [
        ("pytest.ini", "[pytest]\n# stwab_min_cup = 0.9\n", None),
        ("pytest.ini", "[pytest]\nstwab_min_cup = 0.9\n", "--stwab-min-cup=0.8"),
        ("pyproject.toml", '[tool.pytest]\naddopts = ["--stwab-trials=9"]\n', "--stwab-trials=5"),
    ],
)
def test_safe_thresholds_and_trials_apply_unless_the_project_sets_its_own(tmp_path, file, text, replaced):
    (tmp_path / file).write_text(text)
    defaults = {"--stwab-trials=5", "--stwab-min-cup=0.8", "--stwab-max-risk=all=0.05"}
    assert defaults & set(play_test_step(tmp_path).stdout.split()) == defaults - {replaced}


def artifact(run, day, expired=False, repository=1):
    source = {"id": run, "head_branch": "main", "repository_id": 1, "head_repository_id": repository}
    return {"expired": expired, "created_at": f"2030-06-0{day}T00:00:00Z", "workflow_run": source}


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not on the PATH")
@pytest.mark.parametrize(
    ("pages", "label", "status", "words"),
    [
        ([[artifact(7, 3, repository=2), artifact(5, 1)], [artifact(6, 2)]], "", 0, "run download 6"),
        ([[]], "", 1, "::error::main has no baseline"),
        ([[artifact(5, 1, expired=True)]], "stwab-accept-changes", 1, "::error::main has no baseline"),
        ([[]], "stwab-no-baseline", 0, "::warning::main has no baseline"),
    ],
)
def test_a_pull_request_gets_the_newest_baseline_and_does_not_pass_silently_without(
    tmp_path, pages, label, status, words
):
    (tmp_path / "pages").write_text("".join(json.dumps({"artifacts": page}) for page in pages))
    gh = f'case $1 in api) cat pages;; pr) echo {label};; *) echo "$@";; esac'
    done = play_with("gh", gh, "Take the baseline from the base branch", tmp_path, BASE="main")
    assert (done.returncode, words in done.stdout) == (status, True)
