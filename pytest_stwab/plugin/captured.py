"""Bounds and masks what pytest captures from an agent in its process: printed text, log records and warnings."""

import functools
import logging
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

import pytest

Mask = Callable[[str], str]

KEPT_BYTES = 50_000
"""Of each end of a stream, while the agent runs."""
SHOWN_CHARACTERS = 10_000
"""Of each end of a report's section."""
_GAP = "\n[Part of this output is left out.]\n"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Captured:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._makers: list[Callable[[], Mask]] = []

    @contextmanager
    def bounded(self) -> Iterator[None]:
        with ExitStack() as stack:
            if self._config.getoption("capture", None) == "fd":
                stack.enter_context(_trimming(sys.stdout, sys.stderr))
            if logs := self._config.pluginmanager.getplugin("logging-plugin"):
                for handler in (logs.caplog_handler, logs.report_handler):
                    handler.addFilter(quota := _Quota())
                    stack.callback(handler.removeFilter, quota)
            yield

    def mask_with(self, make: Callable[[], Mask]) -> None:
        """For the running item. Most items print nothing, so the mask is made only when it is needed."""
        self._makers.append(functools.cache(make))

    def _masked(self, text: str) -> str:
        return functools.reduce(lambda text, make: make()(text), self._makers, _COLOUR.sub("", text))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self) -> None:
        self._makers = []

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """The innermost wrapper, so that allure-pytest's sees only the result."""
        report = yield
        if self._makers:
            # Masked before the last cut, which could otherwise leave half a secret.
            report.sections = [
                (name, _ends(self._masked(_ends(text, 2 * KEPT_BYTES)), SHOWN_CHARACTERS))
                for name, text in report.sections
            ]
            # A test of the user's own may show what the agent said. Our items' messages are masked already.
            if report.failed and item.path.suffix == ".py":
                plain = report.longreprtext
                if (masked := self._masked(plain)) != _COLOUR.sub("", plain):
                    report.longrepr = masked
                    if call.excinfo:
                        self._mask_error(call.excinfo.value)
        return report

    def _mask_error(self, error: BaseException) -> None:
        """allure-pytest takes its message from the exception, not from the report."""
        error.args = tuple(self._masked(arg) if isinstance(arg, str) else arg for arg in error.args)
        if isinstance(error, pytest.fail.Exception) and error.msg:
            error.msg = self._masked(error.msg)

    @pytest.hookimpl(tryfirst=True)
    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage, when: str) -> None:
        text = str(warning_message.message)
        if when == "runtest" and self._makers and (masked := _ends(self._masked(text), SHOWN_CHARACTERS)) != text:
            warning_message.message = masked


def _ends(text: str, length: int) -> str:
    return text if len(text) <= 2 * length + len(_GAP) else f"{text[:length]}{_GAP}{text[-length:]}"


class _Quota(logging.Filter):
    """pytest keeps every record in memory. The first ones pass."""

    def __init__(self) -> None:
        super().__init__()
        self._left = 4 * KEPT_BYTES

    def filter(self, record: logging.LogRecord) -> bool:
        if self._left < 0:
            return False
        # The handler reports a record that cannot be formatted.
        with suppress(Exception):
            self._left -= len(record.getMessage()) + 50
        return True


@contextmanager
def _trimming(*streams: IO[str]) -> Iterator[None]:
    """Cuts the middle out of pytest's capture files as they grow. A pipe could block an agent's C code for good."""
    files = []
    for stream in streams:
        with suppress(OSError, ValueError, AttributeError):
            # Only a temporary file has no name.
            if hasattr(os, "pread") and os.fstat(stream.fileno()).st_nlink == 0:
                files.append(stream.fileno())
    over = threading.Event()

    def watch() -> None:
        last = False
        while not last:
            last = over.wait(0.1)
            for file in files:
                with suppress(OSError):
                    _trim(file)

    thread = threading.Thread(target=watch, name="stwab-trimmer", daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _trim(file: int) -> None:
    size = os.fstat(file).st_size
    if size > 4 * KEPT_BYTES:
        tail = os.pread(file, KEPT_BYTES, size - KEPT_BYTES)
        # The writers share this position. In this order, one that comes between loses its text and leaves no hole.
        os.lseek(file, KEPT_BYTES, os.SEEK_SET)
        os.write(file, _GAP.encode() + tail)
        os.ftruncate(file, os.lseek(file, 0, os.SEEK_CUR))
