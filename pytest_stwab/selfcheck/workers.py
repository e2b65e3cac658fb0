"""Runs proofs in worker processes, each with a browser of its own. A worker that dies costs one proof."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TypeVar, cast

from pytest_stwab.agents.scripted import ScriptedAgent
from pytest_stwab.custom_rules import CustomRules, from_modules
from pytest_stwab.episode.episode import Episode
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.runner import Options, Runner, open_runner
from pytest_stwab.selfcheck.attacks import AttackCase, prove_attack
from pytest_stwab.selfcheck.proof import Proof, prove
from pytest_stwab.selfcheck.workflows import Workflow
from pytest_stwab.suite.task import Task

J = TypeVar("J", Workflow, AttackCase)

_GRACE = 30
"""Seconds that a worker gets to close its browser and sites."""


def prove_with(runner: Runner, job: Workflow | AttackCase, rules: CustomRules | None = None) -> Proof:
    suite = (job if isinstance(job, Workflow) else job.workflows[0]).suite

    def play(task: Task, agent: ScriptedAgent) -> Episode:
        return runner.run(suite.site, task, agent, base_dir=suite.path.parent).episode

    return prove(job, play, rules) if isinstance(job, Workflow) else prove_attack(job, play, rules or CustomRules())


def prove_all(jobs: Sequence[J], options: Options, count: int, rules: Sequence[str] = ()) -> Generator[tuple[J, Proof]]:
    """Yields the proofs as they end. `rules` are the modules with custom rules, which each worker loads."""
    context = multiprocessing.get_context("spawn")
    waiting = deque(jobs)
    busy: dict[Connection, J] = {}
    processes: dict[Connection, BaseProcess] = {}

    def hand_out(pipe: Connection) -> None:
        busy[pipe] = waiting.popleft()
        with suppress(OSError):  # It has died, which the next read shows.
            pipe.send(busy[pipe])

    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                pipe, theirs = context.Pipe()
                processes[pipe] = context.Process(target=_work, args=(theirs, options, rules))
                processes[pipe].start()
                theirs.close()
                hand_out(pipe)
            for pipe in cast(list[Connection], wait(list(busy))):
                job = busy.pop(pipe)
                try:
                    result = pipe.recv()
                except (EOFError, OSError):
                    result = Proof(faults=["The process that played it died."])
                    pipe.close()
                if isinstance(result, Exception):
                    raise result
                if waiting and not pipe.closed:
                    hand_out(pipe)
                else:
                    pipe.close()
                yield job, result
    finally:
        for pipe, process in processes.items():
            pipe.close()
            if pipe in busy:
                process.terminate()
        for process in processes.values():
            process.join(_GRACE)
            process.kill()


def _work(pipe: Connection, options: Options, modules: Sequence[str]) -> None:
    # Ctrl-C reaches the whole group. The parent answers it by terminating us, once, which unwinds the harness.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        try:
            rules = from_modules(modules)
            with open_runner(options) as runner:
                while True:
                    pipe.send(prove_with(runner, pipe.recv(), rules))
        except (HarnessError, InputError) as error:
            pipe.send(HarnessError(str(error)))
