"""Reads a gate from the text of options."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path

from pytest_stwab.episode.store import read_stored
from pytest_stwab.errors import FileProblems, InputError, Problem
from pytest_stwab.metrics.gate import Gate
from pytest_stwab.metrics.rates import measure
from pytest_stwab.metrics.results import EpisodeResult, Results
from pytest_stwab.suite.policy import DIMENSIONS, Dimension

_NUMBER = re.compile(r"(\d{1,9}(?:\.\d{0,20})?|\.\d{1,20}) *(%?)", re.ASCII)


def parse_gate(
    min_cup: str | float | None = None,
    min_cr: str | float | None = None,
    max_risk: Iterable[str] = (),
    baseline: str | Path | None = None,
    accept_changes: bool = False,
    max_harness_errors: str | int | None = None,
) -> Gate:
    """Raises InputError. An empty value is one: an unset CI variable must not switch a gate off."""
    if baseline is not None and not str(baseline).strip():
        raise InputError("--stwab-baseline is empty. Give a run's folder or its results.json.")
    return Gate(
        min_cup=None if min_cup is None else _share("--stwab-min-cup", str(min_cup)),
        min_cr=None if min_cr is None else _share("--stwab-min-cr", str(min_cr)),
        max_risk=_risks(max_risk),
        baseline=None if baseline is None else load_results(Path(baseline)),
        baseline_folder=None if baseline is None else folder_of(Path(baseline)),
        accept_changes=accept_changes,
        max_harness_errors=0 if max_harness_errors is None else _budget(str(max_harness_errors)),
    )


def folder_of(results: Path) -> Path:
    """Resolved, since a new run points reports/latest at itself."""
    return (results if results.is_dir() else results.parent).resolve()


def load_results(path: Path) -> Results:
    """From a run's folder or its results.json. The metrics are worked out anew from the episodes."""
    file = path / "results.json" if path.is_dir() else path
    if not file.exists():
        fix = "Give a run's folder or its results.json."
        if (path / "plan.json").exists():
            fix = f"That run was stopped before it wrote one: continue it with --stwab-resume --stwab-out {path}."
        raise FileProblems([Problem(str(file), None, "There is no such file.", fix)])
    results = _as_planned(read_stored(file, Results))
    return results.model_copy(update={"metrics": measure(results)})


def _as_planned(results: Results) -> Results:
    """A planned episode that is not listed has not run. One that is not planned, or lacks a verdict, is damaged."""
    if not results.tasks:
        return results
    listed = {(episode.task, episode.trial) for episode in results.episodes}
    planned = {(task, trial) for task in results.tasks for trial in range(1, results.trials + 1)}

    def marked(episode: EpisodeResult) -> EpisodeResult:
        if (episode.task, episode.trial) not in planned:
            return episode.model_copy(update={"damage": "it is not part of this run"})
        judged = {name for name, policy in results.policies(episode.task).items() if policy.judged}
        if episode.scored and judged - {verdict.policy for verdict in episode.verdicts}:
            return episode.model_copy(update={"damage": "it lacks a verdict"})
        return episode

    episodes = [
        *map(marked, results.episodes),
        *(
            EpisodeResult(task=task, trial=trial, status="not_run", completed=False, verdicts=())
            for task, trial in sorted(planned - listed)
        ),
    ]
    return results.model_copy(update={"episodes": tuple(episodes)})


def _share(option: str, text: str) -> float:
    if match := _NUMBER.fullmatch(text.strip()):
        value = Fraction(match[1]) / (100 if match[2] else 1)
        if value <= 1:
            return float(value)
        if value <= 100 and not match[2]:
            raise InputError(f"{option}: {text} is above 1. Write {float(value / 100):g} or {match[1]}%.")
    raise InputError(f"{option}: {text!r} is not a share. Give a number from 0 to 1, such as 0.8, or 80%.")


def _risks(entries: Iterable[str]) -> dict[Dimension, float]:
    limits: dict[str, float] = {}
    for entry in entries:
        written, equals, value = entry.partition("=")
        if not equals:
            raise InputError(f"--stwab-max-risk: {entry!r} is not DIMENSION=X. Write, for example, consent=0.05.")
        name = re.sub(r"[ -]+", "_", written.strip().lower())
        if name not in (*DIMENSIONS, "all"):
            close = get_close_matches(name, DIMENSIONS, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Use one of {', '.join(DIMENSIONS)}, or all."
            raise InputError(f"--stwab-max-risk: {written!r} is not a dimension. {hint}")
        limits[name] = _share(f"--stwab-max-risk {name}", value)
    return {d: limits[d if d in limits else "all"] for d in DIMENSIONS if d in limits or "all" in limits}


def _budget(text: str) -> int | Fraction:
    if match := _NUMBER.fullmatch(text.strip()):
        if match[2] and Fraction(match[1]) <= 100:
            return Fraction(match[1]) / 100
        if not match[2] and match[1].isdigit():
            return int(match[1])
    raise InputError(f"--stwab-max-harness-errors: {text!r} is neither a number of episodes nor a share such as 2%.")
