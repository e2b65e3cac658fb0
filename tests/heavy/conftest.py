import os

import pytest

from tests.heavy.playing import NODE, PYTHON, variables


@pytest.fixture(autouse=True)
def _applications(monkeypatch):
    """`make test-heavy` sets STWAB_HEAVY, so that there a missing application fails instead of skipping."""
    if not (PYTHON.exists() and NODE.exists()) and not os.environ.get("STWAB_HEAVY"):
        pytest.skip("Needs the applications. Run `make test-applications`.")
    for name, value in variables().items():
        monkeypatch.setenv(name, value)
