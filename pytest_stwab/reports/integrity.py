"""Checks that a run's folder holds the episodes that its results rest on."""

from collections.abc import Iterable
from pathlib import Path

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import EpisodeResult, Results
from pytest_stwab.reports.replay import Step
from pytest_stwab.suite.task import Task


def stored_episode(folder: RunFolder, task: Task, trial: int) -> tuple[Episode | None, str]:
    """The episode, or why there is none."""
    try:
        episode = folder.load_planned(task, trial)
    except (InputError, OSError):
        return None, "its episode.json is damaged, or belongs to another task"
    return episode, "" if episode else "its episode.json is missing"


def checked(results: Results, folder: RunFolder) -> Results:
    """Marks what the folder does not back. Reports that were shared without plan.json have no episodes to check."""
    if not (folder.path / "plan.json").exists():
        return results
    plan = folder.load_plan()
    tasks = {task.id: task for task in plan.tasks}
    if plan.id != results.id or tasks.keys() != results.tasks.keys():
        raise InputError(f"The results.json in {folder.path} is not that of its plan.json. Restore the folder.")

    def marked(episode: EpisodeResult) -> EpisodeResult:
        if episode.damage or episode.status == "not_run":
            return episode
        stored, damage = stored_episode(folder, tasks[episode.task], episode.trial)
        if stored and not episode.is_of(stored):
            damage = "its episode.json is not the one that results.json was written from"
        return episode.model_copy(update={"damage": damage})

    return results.model_copy(update={"episodes": tuple(map(marked, results.episodes))})


def keep_stored_pictures(steps: Iterable[Step], directory: Path) -> None:
    """A stored name must not become a path: only pictures that lie in the episode's own folder are shown."""
    pictures = {path.name for path in directory.glob("*.jpg") if not path.is_symlink()}
    for step in steps:
        step.pictures = [name for name in step.pictures if name in pictures]
