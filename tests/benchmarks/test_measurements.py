"""Nothing here is timed. Each measurement checks its own episodes, and raises if one went wrong."""

import re
import subprocess
import sys

import pytest

from benchmarks.measuring import ROOT


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("episode", ["Bare Playwright", "Runner, the outline each", "Runner, the outline and a picture", "Fresh crm"]),
        ("startup", ["Our import and hooks"]),
        pytest.param("outline", ["Outline over snapshot"], marks=pytest.mark.slow),
        pytest.param("selection", ["Three episodes", "One task"], marks=pytest.mark.slow),
        pytest.param("parallel", ["Over serial"], marks=pytest.mark.slow),
        pytest.param("memory", ["A worker's peak"], marks=pytest.mark.slow),
        pytest.param("scale", ["Collecting", "Rejudging"], marks=pytest.mark.slow),
    ],
)
def test_a_measurement_runs_and_prints_its_figures(name, rows, monkeypatch):
    monkeypatch.delenv("BROWSERGYM_PYTHON", raising=False)
    command = [sys.executable, "-m", "benchmarks", "--quick", name]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "load average" in done.stdout
    for row in rows:
        assert re.search(rf"^  {row}.*  \d+(\.\d+)? ?(s|ms|MB|x)\b", done.stdout, re.M), done.stdout
