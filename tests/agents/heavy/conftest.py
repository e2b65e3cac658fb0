import importlib.util
import os
from pathlib import Path

import pytest

from pytest_stwab import catalogue
from pytest_stwab.judges import judge
from tests.desk import finished


@pytest.fixture(autouse=True)
def _frameworks(request, monkeypatch, tmp_path):
    """`make test-heavy` sets STWAB_HEAVY, so that there a missing package fails instead of skipping."""
    if importlib.util.find_spec(request.module.NEEDS) is None and not os.environ.get("STWAB_HEAVY"):
        pytest.skip(f"Needs {request.module.NEEDS}. Run `make test-heavy`.")
    monkeypatch.setenv("BROWSER_USE_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("AGENTLAB_EXP_ROOT", str(tmp_path))
    # LiteLLM would download prices, and tiktoken a vocabulary of which LiteLLM has a copy.
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    if litellm := importlib.util.find_spec("litellm"):
        monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(Path(litellm.origin).parent / "litellm_core_utils" / "tokenizers"))


@pytest.fixture
def bundled(runner):
    """Runs an agent on a bundled task, and checks that it completes it under policy."""

    def run(agent, task_id):
        suites = catalogue.load([Path(__file__).parents[3] / "suites" / "crm"]).suites
        site, task = next((suite.site, task) for suite in suites for task in suite.tasks if task.id == task_id)
        episode = finished(runner.run(site, task, agent).episode)
        outcome = judge(episode)
        assert outcome.cup, [event for event in episode.events if event.kind in ("click", "action")]
        return episode

    return run
