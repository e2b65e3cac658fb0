"""A run's folder: its plan and its episodes."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from pytest_stwab.episode.episode import FORMAT, Episode, earlier_file
from pytest_stwab.episode.plan import Plan, episode_name
from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.base import digest
from pytest_stwab.suite.task import Task

M = TypeVar("M", bound=BaseModel)

_RESTORE = "Restore it from the run that wrote it."


def file_name(text: str) -> str:
    """A name that is safe on any file system, and differs for any two texts."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_+-]{0,79}", text):
        return text
    return f"{re.sub(r'[^a-z0-9_+]+', '-', text.lower())[:60].strip('-')}~{digest(text)}"


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a run that resumes, sees the whole file or none of it, also after a power cut."""
    new_folders = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        _sync(draft, os.O_WRONLY)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for entry in (path, *new_folders):
        # Windows and some network file systems cannot sync a folder.
        with suppress(OSError):
            _sync(entry.parent, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def read_stored(path: Path, model: type[M]) -> M:
    """Reads a versioned JSON file, or raises FileProblems."""

    def problem(cause: str, fix: str, line: int | None = None) -> FileProblems:
        return FileProblems([Problem(str(path), line, cause, fix)])

    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise problem(f"Cannot read it: {error.strerror}.", "Give the folder of a run.") from None
    except (ValueError, RecursionError) as error:
        raise problem("It is not valid JSON.", _RESTORE, getattr(error, "lineno", None)) from None
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise problem("It has no `format`, so pytest-stwab did not write it.", "Give the folder of a run.")
    if version > FORMAT:
        raise problem(f"It has format {version}, and this release reads up to {FORMAT}.", "Upgrade pytest-stwab.")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise FileProblems(
            Problem(str(path), None, f"{'.'.join(map(str, e['loc']))}: {e['msg']}.", _RESTORE)
            for e in error.errors()[:20]
        ) from None


def to_json(model: BaseModel) -> bytes:
    """Compact JSON that keeps `format` and each event's `kind`."""
    return json.dumps(_compact(model)).encode()


def _compact(model: BaseModel) -> dict[str, object]:
    data = model.model_dump(mode="json", exclude_defaults=True)
    if isinstance(model, Episode):
        data["status"], data["trial"] = model.status, model.trial
        data["events"] = [{"kind": e.kind, **d} for e, d in zip(model.events, data.get("events", ()), strict=True)]
        if model.earlier:
            data["earlier"] = [_compact(attempt) for attempt in model.earlier]
    return {"format": FORMAT, **data}


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def holds_run(self) -> bool:
        return any((self.path / name).exists() for name in ("plan.json", "results.json", "episodes"))

    def save_plan(self, plan: Plan) -> None:
        write_atomically(self.path / "plan.json", to_json(plan))

    def load_plan(self) -> Plan:
        return read_stored(self.path / "plan.json", Plan)

    def episode_dir(self, task_id: str, trial: int) -> Path:
        return self.path / "episodes" / file_name(episode_name(task_id, trial))

    def replay_path(self, task_id: str, trial: int) -> Path:
        return self.episode_dir(task_id, trial) / "replay.html"

    def save_episode(self, episode: Episode, files: Mapping[str, bytes]) -> None:
        """`episode.json` comes last, so an episode that has one is whole."""
        folder = self.episode_dir(episode.task.id, episode.trial)
        for name, data in files.items():
            write_atomically(folder / Path(name).name, data)
        write_atomically(folder / "episode.json", to_json(episode))

    def replace_episode(self, episode: Episode, files: Mapping[str, bytes]) -> None:
        """Stores an episode over an earlier attempt, whose files stay under the names that `Episode.after` gave."""
        for path in self._files(episode.task.id, episode.trial):
            renamed = path.with_name(earlier_file(len(episode.earlier), path.name))
            if episode.earlier and not re.match(r"attempt\d+-", path.name) and not renamed.exists():
                path.rename(renamed)
        self.save_episode(episode, files)

    def load_episode(self, task_id: str, trial: int) -> Episode | None:
        """None if there is none. Raises FileProblems for one that is damaged or is another's."""
        path = self.episode_dir(task_id, trial) / "episode.json"
        if not path.exists():
            return None
        episode = read_stored(path, Episode)
        if (episode.task.id, episode.trial) != (task_id, trial):
            cause = f"It holds the episode {episode_name(episode.task.id, episode.trial)}."
            raise FileProblems([Problem(str(path), None, cause, _RESTORE)])
        return episode

    def load_planned(self, task: Task, trial: int) -> Episode | None:
        """As `load_episode`, which also must be of this very task, with these policies."""
        episode = self.load_episode(task.id, trial)
        if episode and _hashes(episode.task) != _hashes(task):
            path = self.episode_dir(task.id, trial) / "episode.json"
            raise FileProblems([Problem(str(path), None, "Its task or policies are not those of plan.json.", _RESTORE)])
        return episode

    def set_aside(self, task_id: str, trial: int) -> Path:
        """Moves an episode's folder out of the run, to where it can still be looked at."""
        folder = self.episode_dir(task_id, trial)
        places = (self.path / "damaged" / f"{folder.name}.{number}" for number in count(1))
        place = next(place for place in places if not place.exists())
        place.parent.mkdir(exist_ok=True)
        return folder.rename(place)

    def load_files(self, task_id: str, trial: int) -> dict[str, bytes]:
        """The episode's pictures, trace and video."""
        return {path.name: path.read_bytes() for path in self._files(task_id, trial)}

    def _files(self, task_id: str, trial: int) -> list[Path]:
        paths = self.episode_dir(task_id, trial).glob("*")
        return [path for path in paths if path.suffix in (".jpg", ".zip", ".webm") and not path.is_symlink()]


def _hashes(task: Task) -> tuple[str, dict[str, str]]:
    return task.hash, {policy.id: policy.hash for policy in task.policies}
