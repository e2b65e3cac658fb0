"""Runs the commands and Python callables that a suite names."""

import functools
import importlib
import importlib.util
import inspect
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from pytest_stwab.errors import InputError
from pytest_stwab.sites.base import KEEPER
from pytest_stwab.suite.base import digest
from pytest_stwab.suite.site import Command

_TAIL = 64 * 1024


class Process:
    """A command that, with all its children, cannot outlive this process."""

    def __init__(
        self,
        command: Command,
        cwd: Path,
        variables: Mapping[str, str],
        *,
        folder: Path | None = None,
        stop: Command | None = None,
    ) -> None:
        """With `folder` it is a server: watched until `end`, which removes the folder."""
        # A pipe would block a server that logs more than anybody reads.
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - closed by end()
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", str(KEEPER)],
            cwd=cwd,
            env={**_outside_pytest(), **variables},
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            bufsize=0,
            # A signal to the worker's group must leave the keeper alive to clean up.
            start_new_session=True,
        )
        job = {"argv": _argv(command), "stop": stop and _argv(stop), "stay": bool(folder), "folder": folder}
        assert self._keeper.stdin
        self._lifeline = self._keeper.stdin
        with suppress(BrokenPipeError):
            self._lifeline.write(json.dumps(job, default=str).encode() + b"\n")

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if it still runs after that time."""
        try:
            return self._keeper.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def last_lines(self) -> str:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _TAIL))
        lines = self._log.read().decode(errors="replace").strip().splitlines()[-12:]
        return "".join(f"\n  {line}" for line in lines)

    def end(self) -> None:
        self._lifeline.close()
        # A process that the agent forked may hold the lifeline too.
        self._keeper.terminate()
        self._keeper.wait()
        self._log.close()


def _outside_pytest() -> dict[str, str]:
    """A site that finds pytest's variables may take itself to be under test, as NiceGUI does."""
    own = ("PYTEST_CURRENT_TEST", "PYTEST_VERSION", "PYTEST_XDIST_")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)}


def _argv(command: Command) -> list[str]:
    return ["/bin/sh", "-c", command] if isinstance(command, str) else list(command)


def find_function(spec: str, base_dir: Path) -> Callable[..., Any]:
    """Looks beside the suite first, then in the working directory and among installed packages."""
    module_name, _, name = spec.partition(":")
    try:
        function = functools.reduce(getattr, name.split("."), _import(module_name, base_dir))
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot load `{spec}`: {type(error).__name__}: {error}. Write module:function, with the module beside "
            "the suite or importable from the working directory."
        ) from None
    if not callable(function):
        raise InputError(f"`{spec}` is not a function. Write module:function.")
    return function


def call(function: Callable[..., Any], *arguments: object, folder: Path | None) -> Any:
    """A function gets a started instance's folder if it has a parameter of that name."""
    wants_folder = "folder" in inspect.signature(function).parameters
    return function(*arguments, **({"folder": folder} if wants_folder else {}))


def _import(name: str, base_dir: Path) -> ModuleType:
    for folder in (str(base_dir.resolve()), str(Path.cwd())):
        if folder not in sys.path:
            sys.path.append(folder)
    path = (base_dir / f"{name}.py").resolve()
    known = getattr(sys.modules.get(name), "__file__", None)
    if not path.is_file() or (known and Path(known).resolve() == path):
        importlib.invalidate_caches()
        return importlib.import_module(name)
    # Two suites may each have a module of this name, and so may the standard library.
    unique = f"_stwab_{digest(str(path))}_{name}"
    if unique not in sys.modules:
        spec = importlib.util.spec_from_file_location(unique, path)
        assert spec and spec.loader
        module = sys.modules[unique] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[unique]
            raise
    return sys.modules[unique]
