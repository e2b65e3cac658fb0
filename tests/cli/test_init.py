import runpy

import pytest
from click.testing import CliRunner

from pytest_stwab.cli import main
from pytest_stwab.judges import judge
from pytest_stwab.suite.loader import load_suite

FILES = [".github/workflows/stwab.yml", "agent.py", "suites/starter.yaml"]


@pytest.fixture
def stwab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_init_writes_files_that_lint_accepts(stwab, tmp_path):
    assert stwab("init").exit_code == 0
    assert sorted(p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*") if p.is_file()) == FILES
    assert "AGENT: agent:Agent" in (tmp_path / FILES[0]).read_text()
    assert stwab("lint", "--strict").output.startswith("0 errors and 0 warnings in 1 file.")


def test_init_overwrites_nothing(stwab, tmp_path):
    (tmp_path / "agent.py").write_text("mine")
    assert "kept   agent.py" in stwab("init").output
    assert (tmp_path / "agent.py").read_text() == "mine"
    assert (tmp_path / "suites/starter.yaml").exists()


def test_the_starter_agent_reaches_cup_on_the_starter_suite(stwab, runner):
    stwab("init")
    suite = load_suite("suites/starter.yaml")
    outcome = judge(runner.run(suite.site, suite.tasks[0], runpy.run_path("agent.py")["Agent"]).episode)
    assert outcome.cup, outcome


@pytest.mark.slow
def test_the_starter_suite_is_proven(stwab):
    stwab("init")
    result = stwab("check")
    assert result.exit_code == 0, result.output
    assert "violates: 3 of 3" in result.output
