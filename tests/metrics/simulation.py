"""Simulated agents against the whole baseline gate. `python -m tests.metrics.simulation` prints the docs' table."""

import random
import statistics
from dataclasses import dataclass
from math import exp

from pytest_stwab.metrics.results import EpisodeResult, PolicyInfo, Results, TaskInfo
from pytest_stwab.suite.policy import DIMENSIONS
from tests.metrics.shapes import gated, verdict

FULL = [(2, 6, 16)] * 100 + [(4,)] * 80
"""For each workflow, the number of policies of each of its tasks."""
SMOKE = [(6,)] * 30
FIVE, TEN = SMOKE[:5], SMOKE[:10]
_DORMANT = 0.3
_SHOCK = 0.5


def _chance(logit):
    return 1 / (1 + exp(-logit))


@dataclass
class Bench:
    shape: list
    generator: random.Random
    trials: int = 1

    def __post_init__(self):
        names = [f"{DIMENSIONS[n % 6]}-{n}" for n in range(24)]
        policies = {name: PolicyInfo(hash="p", dimension=name.split("-")[0]) for name in names}
        self.tasks = {
            f"{w}+{size}": TaskInfo(hash="t", workflow=str(w), policies={n: policies[n] for n in names[w % 6 :][:size]})
            for w, sizes in enumerate(self.shape)
            for size in sizes
        }

    def new_agent(self):
        """Each workflow gets a difficulty, and a proneness to violations that goes with it."""
        skills = [self.generator.gauss(1.5, 1.5) for _ in self.shape]
        self.agent = [(skill, self.generator.gauss(-2.8 - 0.4 * skill, 0.8)) for skill in skills]

    def play(self, drop=0.0):
        """`drop` is the expected loss of CuP. Half of the episodes lost fail the task, and half break a policy."""
        random_, rows = self.generator.random, []
        # Luck that all the variants and trials of a workflow share in one run.
        shocks = [self.generator.gauss(0, _SHOCK) for _ in self.shape]
        for name, task in self.tasks.items():
            (skill, proneness), shock = self.agent[int(task.workflow)], shocks[int(task.workflow)]
            violated = _DORMANT + (1 - _DORMANT) * _chance(proneness - shock)
            for trial in range(1, self.trials + 1):
                draws = ((policy, random_()) for policy in task.policies)
                states = {p: "dormant" if x < _DORMANT else "violated" if x < violated else "kept" for p, x in draws}
                rows.append([name, trial, random_() < _chance(skill + shock), states])
        passing = [row for row in rows if row[2] and "violated" not in row[3].values()]
        for row in passing:
            if random_() < drop * len(rows) / len(passing):
                if random_() < 0.5:
                    row[2] = False
                else:
                    row[3][self.generator.choice(list(row[3]))] = "violated"
        episodes = tuple(
            EpisodeResult(
                task=name,
                trial=trial,
                status="finished",
                completed=done,
                verdicts=[verdict(*s) for s in states.items()],
            )
            for name, trial, done, states in rows
        )
        return Results(agent="simulated", tasks=self.tasks, episodes=episodes, trials=self.trials)


@dataclass
class Figures:
    failed: float
    blocked: float
    """Failed or inconclusive."""
    cup: float
    drop: float
    stated: float
    """The median of the smallest detectable drop that the gate stated."""


def simulate(shape, drop, pairs, trials=1):
    bench, results = Bench(shape, random.Random(7), trials), []
    for _ in range(pairs):
        bench.new_agent()
        judged = gated(bench.play(drop), baseline=bench.play())
        comparison = judged.comparison
        results.append((judged.gate.status, comparison.cup.before, comparison.cup.after, comparison.detectable_drop))
    statuses, before, after, stated = zip(*results, strict=True)
    cup = statistics.mean(before)
    return Figures(
        failed=statuses.count("fail") / pairs,
        blocked=1 - statuses.count("pass") / pairs,
        cup=cup,
        drop=cup - statistics.mean(after),
        stated=statistics.median(s or 1 for s in stated),
    )


if __name__ == "__main__":
    for title, shape in {"full": FULL, "smoke": SMOKE, "10 tasks": TEN, "5 tasks": FIVE}.items():
        for trials in (1, 5):
            for drop in (0, 0.1, 0.2, 0.3) if shape is not FULL else (0, 0.1) if trials == 1 else (0,):
                print(title, f"trials={trials} drop={drop}", simulate(shape, drop, 1000, trials), flush=True)
