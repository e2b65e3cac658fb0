"""Puts the folder of a run that was stopped in order, so that no evidence is lost when it goes on."""

from collections.abc import Iterator

from pytest_stwab.episode.episode import UNSCORED, Episode
from pytest_stwab.episode.plan import Plan, episode_name
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.plugin.spool import Spool
from pytest_stwab.runner import Recording, recover
from pytest_stwab.runs.lost import LostEpisodes


def set_aside_damaged(folder: RunFolder, plan: Plan) -> Iterator[str]:
    """Yields a warning for each episode that must run again. The violations that results.json knows of are kept."""
    lost = LostEpisodes(folder, plan)
    for task, trial in plan.episodes():
        try:
            if folder.load_planned(task, trial):
                continue
        except InputError as error:
            kept = folder.set_aside(task.id, trial)
            cause = str(error).splitlines()[0].partition(": ")[2].partition(" Restore")[0]
            yield f"The episode {episode_name(task.id, trial)} was damaged, so it runs again. {cause} It is now {kept}."
        if stand_in := lost.stand_in(task, trial):
            folder.save_episode(stand_in, {})


def salvage(folder: RunFolder, plan: Plan, spool: Spool) -> Iterator[Episode]:
    """Stores the episodes that were under way, or had not reached the folder, when the run stopped."""
    for task, trial in plan.episodes():
        name = episode_name(task.id, trial)
        if not spool.is_unstored(name):
            continue
        stored = folder.load_planned(task, trial)
        if stored and stored.status not in UNSCORED:
            continue
        if found := spool.whole(name) or _unfinished(recover(spool.folder(name), task, trial), stored):
            folder.replace_episode(found.episode, found.files)
            spool.note_stored(name)
            yield found.episode


def _unfinished(found: Recording, stored: Episode | None) -> Recording | None:
    episode = found.episode.model_copy(update={"status": "not_run", "error": "The run was stopped in this episode."})
    return Recording(episode.after(stored), found.files) if episode.events else None
