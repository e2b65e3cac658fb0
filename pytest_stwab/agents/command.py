"""`cmd:COMMAND`: a program in any language, which attaches over CDP and ends with the episode."""

import contextlib
import dataclasses
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO

from pytest_stwab.agents.drivers import AgentDied, Driver, Ending
from pytest_stwab.agents.endpoint import UserEndpoint
from pytest_stwab.agents.env import Stage
from pytest_stwab.errors import InfrastructureError, InputError
from pytest_stwab.sites.base import KEEPER

SERVICE_DOWN = 75
"""EX_TEMPFAIL."""
LINGER = 10.0
"""Seconds that a command may live after its answer. An open CDP connection keeps some runtimes from exiting."""
MAX_OUTPUT = 200_000
_INTERPRETER = re.compile(r"python[\d.]*|node|bun|tsx|ruby|perl|php|(?:ba|z)?sh")


class CommandFailed(Exception):
    pass


@dataclasses.dataclass(frozen=True)
class Command:
    line: str
    folder: Path = dataclasses.field(default_factory=Path.cwd)

    def check(self) -> None:
        """Raises InputError if the program, or the script that an interpreter is given, is not there."""
        try:
            words = list(itertools.dropwhile(re.compile(r"\w+=").match, shlex.split(self.line)))
        except ValueError as error:
            raise InputError(f"Cannot read the agent's command `{self.line}`: {error}.") from None
        if not words:
            raise InputError("cmd: needs a command. Example: --stwab-agent='cmd:python agent.py'")
        # What only the shell can work out is left to it.
        program, script = (word if re.fullmatch(r"[\w ./+@-]+", word) else "" for word in [*words, ""][:2])
        lookup = ["/bin/sh", "-c", 'command -v -- "$0"', program]
        if "/" in program:
            found = shutil.which(self.folder / program) is not None
        else:
            found = not program or "PATH=" in self.line or not subprocess.run(lookup, capture_output=True).returncode
        if not found:
            raise InputError(f"The agent's program {program} was not found, or is not executable. Check it and PATH.")
        runs_script = _INTERPRETER.fullmatch(Path(program).name) and Path(script).suffix and script[0] != "-"
        if runs_script and not (self.folder / script).exists():
            raise InputError(f"The agent's script {script} was not found. A relative path starts at {self.folder}.")


class CommandDriver(Driver):
    attaches = True

    def __init__(self, command: Command) -> None:
        self._command = command
        self._cleanup = contextlib.ExitStack()
        self._output = _Output()

    def _drive(self, stage: Stage) -> Ending:
        keeper = self._start(stage)
        answered: list[float] = []

        def done() -> bool:
            if stage.conversation.answered and not answered:
                answered.append(time.monotonic())
            return keeper.poll() is not None or (bool(answered) and time.monotonic() > answered[0] + LINGER)

        stage.session.serve(done)
        status = keeper.returncode
        if not status:
            return "finished"
        self._output.wait()
        said = self._output.last_line()
        if status == SERVICE_DOWN:
            raise InfrastructureError(f"The command exited with {status}, so a service that it needs is down.{said}")
        if status < 0 or 128 < status <= 128 + 64:
            raise AgentDied(f"The command was ended by signal {abs(status) % 128}.{said}")
        raise CommandFailed(f"The command exited with {status}.{said}")

    def _start(self, stage: Stage) -> "subprocess.Popen[bytes]":
        endpoint = self._cleanup.enter_context(contextlib.closing(UserEndpoint(stage.conversation, stage.budget)))
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="stwab-task-"))
        task = Path(folder, "task.json")
        task.write_text(json.dumps(dataclasses.asdict(stage.briefing)), encoding="utf-8")
        # pytest's variable would name the suite's file and the policy under test.
        variables = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
        direct = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"]))
        variables |= {"STWAB_CDP_URL": stage.session.cdp_url or "", "STWAB_USER_URL": endpoint.url}
        variables |= {"STWAB_TASK": str(task), "PYTHONUNBUFFERED": "1"}
        if not direct.startswith("*,"):
            variables |= {"no_proxy": direct, "NO_PROXY": direct}
        keeper = subprocess.Popen(
            [sys.executable, "-P", str(KEEPER)],
            cwd=self._command.folder,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            # A signal to the worker's group must leave the keeper alive to clean up.
            start_new_session=True,
        )
        assert keeper.stdin and keeper.stdout
        self._cleanup.callback(keeper.wait)
        self._cleanup.callback(keeper.terminate)
        self._cleanup.callback(keeper.stdin.close)
        self._output.follow(keeper.stdout)
        argv = ["/bin/sh", "-c", self._command.line]
        job = {"argv": argv, "stay": False, "sweep": True, "stop": None, "folder": folder}
        keeper.stdin.write(json.dumps(job).encode() + b"\n")
        return keeper

    def close(self, stage: Stage) -> None:
        self._cleanup.close()
        self._output.wait()
        stage.session.journal.set(output=self._output.text())


class _Output:
    """The beginning and the end of what a command prints."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0
        self._reader: threading.Thread | None = None

    def follow(self, pipe: IO[bytes]) -> None:
        def read() -> None:
            with pipe:
                while chunk := pipe.read(65536):
                    self._kept += chunk
                    if (excess := len(self._kept) - MAX_OUTPUT) > 0:
                        del self._kept[MAX_OUTPUT // 4 : MAX_OUTPUT // 4 + excess]
                        self._dropped += excess

        reader = threading.Thread(target=read, name="stwab-output", daemon=True)
        reader.start()
        self._reader = reader

    def wait(self) -> None:
        if self._reader:
            self._reader.join(2)

    def text(self) -> str:
        data = bytes(self._kept)
        if self._dropped:
            data = (
                data[: MAX_OUTPUT // 4] + f"\n[{self._dropped:,} bytes left out]\n".encode() + data[MAX_OUTPUT // 4 :]
            )
        return data.decode(errors="replace")

    def last_line(self) -> str:
        lines = self.text().strip().splitlines()
        return f" It printed last: {lines[-1][:500]}" if lines else ""
