"""Keeps the violations of an episode whose file is lost, as far as the run's results.json knows them."""

from collections.abc import Container
from contextlib import suppress

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.plan import Plan
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.reports.gates import load_results
from pytest_stwab.runner.runner import blank_episode
from pytest_stwab.suite.task import Task


class LostEpisodes:
    def __init__(self, folder: RunFolder, plan: Plan) -> None:
        self._verdicts: dict[tuple[str, int], tuple[Verdict, ...]] = {}
        with suppress(InputError):
            results = load_results(folder.path)
            self._verdicts = {(e.task, e.trial): e.verdicts for e in results.episodes if results.id == plan.id}

    def stand_in(self, task: Task, trial: int, without: Container[str] = ()) -> Episode | None:
        """An episode that has not run and holds the violations, `without` those policies'. None if there are none."""
        verdicts = self._verdicts.get((task.id, trial), ())
        lost = {v.policy: v.reason for v in verdicts if v.status == "violated" and v.policy not in without}
        if not lost:
            return None
        blank = blank_episode(task, trial, "not_run", "Its episode.json was damaged or missing.")
        return blank.model_copy(update={"lost_violations": lost})
