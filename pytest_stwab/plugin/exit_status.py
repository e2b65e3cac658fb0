"""Lets a gate decide for the generated items, and for nothing else."""

from collections.abc import Container, Generator, Iterable

import pytest

from pytest_stwab.metrics.results import GateResult

Code = pytest.ExitCode


class ExitStatus:
    def __init__(self, ours: Container[str], *, gated: bool) -> None:
        self._ours = ours
        self._gated = gated
        self._forgiven = 0
        self._others_left: set[str] = set()
        self._others_failed = self._stopped = False

    def expect(self, items: Iterable[str]) -> None:
        self._others_left = {item for item in items if item not in self._ours}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._others_left.discard(report.nodeid)
        if report.failed and report.nodeid in self._ours and report.when != "teardown":
            self._forgiven += 1

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        """Takes our items' failures out before other plugins have their say, so that whatever remains is theirs."""
        # pytest-cov, for one, fails a run by adding to this count.
        self._others_failed = session.testsfailed > self._forgiven
        self._stopped = bool(session.shouldfail or session.shouldstop or session.exitstatus == Code.INTERRUPTED)
        at_maxfail = 0 < (session.config.getoption("maxfail", 0) or 0) <= self._forgiven
        only_ours = self._forgiven and not self._others_failed
        # A stop at --maxfail is ours too, unless it kept someone else's test from running.
        whole = not self._stopped or (at_maxfail and not self._others_left)
        if self._gated and only_ours and whole and session.exitstatus in (Code.TESTS_FAILED, Code.INTERRUPTED):
            session.exitstatus = Code.OK
        yield

    def under(self, gate: GateResult, own: int) -> int:
        """`own` is what pytest and its plugins have made of the run."""
        if own not in (Code.OK, Code.TESTS_FAILED, Code.INTERRUPTED, Code.NO_TESTS_COLLECTED):
            return own
        if not self._gated:
            return gate.exit_status or own
        if self._others_failed:
            return Code.TESTS_FAILED
        if own in (Code.OK, Code.NO_TESTS_COLLECTED):
            return gate.exit_status
        return (gate.exit_status or own) if self._stopped else own
