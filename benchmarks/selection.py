"""What a small run pays for spare workers, and for choosing its task with -k. Whole commands, taken in turns."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measuring import PYTEST, Figure, at_most, timed
from pytest_stwab import catalogue
from pytest_stwab.episode.plan import item_id
from pytest_stwab.suite.task import Task

_ROUNDS = 3


def _by_keyword(*tasks: Task) -> list[str]:
    return ["-k", " or ".join(f"[{task.id}] or [{task.id}/" for task in tasks)]


def _seconds(episodes: int, arguments: list[str]) -> float:
    """The agent waits for no model, so that nothing hides the cost of starting."""
    with tempfile.TemporaryDirectory() as name:
        cost = timed(*PYTEST, "--stwab-agent=benchmarks.agents:Glancer", *arguments, cwd=Path(name), ok=(0, 1))
        statuses = json.loads(Path(name, "reports/latest/results.json").read_text())["metrics"]["statuses"]
    if statuses != {"finished": episodes}:
        raise RuntimeError(f"{episodes} episodes should have finished with {arguments}, but there were {statuses}.")
    return cost.seconds


def measure(quick: bool) -> Iterator[Figure]:
    tasks = [task for suite in catalogue.load().suites for task in suite.tasks]
    one = next(task for task in tasks if task.id == "delete-contact")
    three = _by_keyword(*(tasks[len(tasks) * third // 3] for third in range(3)))
    ids = [item_id(one, 1, policy) for policy in (None, *(p for p in one.policies if not p.overridden_by))]
    for name, limit, episodes, pair in (
        ("Three episodes with -n 8, over the same without it", 1.3, 3, ([*three, "-n8"], three)),
        ("One task chosen with -k, over the same given by its ids", 1.2, 1, (_by_keyword(one), ids)),
    ):
        rounds = [[_seconds(episodes, arguments) for arguments in pair] for _ in range(1 if quick else _ROUNDS)]
        first, second = map(median, zip(*rounds, strict=True))
        yield at_most(name, first / second, limit, f"{first:.1f} s, {second:.1f} s")
