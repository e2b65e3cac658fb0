import shlex
import sys
import textwrap
from pathlib import Path

import pytest

from pytest_stwab.agents.loading import load_agent
from pytest_stwab.runner import Options, Runner


@pytest.fixture
def command(tmp_path):
    """Makes a cmd: agent of Python source, which has `post` and `attach` from program.py."""

    def make(source):
        script = tmp_path / "agent.py"
        script.write_text(Path(__file__).with_name("program.py").read_text() + textwrap.dedent(source))
        return load_agent(f"cmd:{shlex.join([sys.executable, str(script)])}")

    return make


@pytest.fixture
def limited(runner):
    """Makes a runner with other options on the same browser."""
    made = []

    def make(**options):
        made.append(Runner(runner.browsers, Options(screenshots="off", **options)))
        return made[-1]

    yield make
    for other in made:
        other.browsers = type("Kept", (), {"close": lambda _: None})()
        other.close()
