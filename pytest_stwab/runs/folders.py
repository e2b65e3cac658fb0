"""The folder of a run that is made from other runs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError


@contextmanager
def new_run(path: Path) -> Iterator[RunFolder]:
    """Never one that holds a run. A failure leaves no half of one behind to block the next try."""
    folder = RunFolder(path)
    if folder.holds_run():
        raise InputError(f"{path} already holds a run, and none is ever overwritten. Give --out a new folder.")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Give --out a new folder.")
    try:
        yield folder
    except BaseException:
        shutil.rmtree(path / "episodes", ignore_errors=True)
        (path / "plan.json").unlink(missing_ok=True)
        raise


def stored_run(path: Path) -> RunFolder:
    if not (path / "plan.json").is_file():
        raise InputError(f"{path} is not a run's folder: it has no plan.json. Give the folder that --stwab-out named.")
    return RunFolder(path)
