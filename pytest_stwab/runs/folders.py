"""Claims the folder of a run, so that one folder takes one run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError


@contextmanager
def claimed(path: Path, option: str) -> Iterator[None]:
    """Keeps other runs out. The lock lies in the folder itself, the one place that all users and containers share."""
    with ExitStack() as stack:
        lock = FileLock(path / ".lock", mode=0o666)
        try:
            for folder in reversed([folder for folder in (path, *path.parents) if not folder.exists()]):
                folder.mkdir(exist_ok=True)
                stack.callback(_remove_if_empty, folder)
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run is writing to {path}. Give a different {option}.") from None
        except OSError as error:
            nearest = next(folder for folder in (path, *path.parents) if os.path.lexists(folder))
            raise InputError(
                f"Cannot write the run to {path}: {nearest} is not a writable folder ({error.strerror}). "
                f"Give another {option}."
            ) from None
        stack.callback(lock.release)
        try:
            yield
        finally:
            with suppress(OSError):
                Path(lock.lock_file).unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def new_run(path: Path) -> Iterator[RunFolder]:
    """Never one that holds a run. A failure leaves no half of one behind to block the next try."""
    folder = RunFolder(path)
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Give --out a new folder.")
    with claimed(path, "--out"):
        if folder.holds_run():
            raise InputError(f"{path} already holds a run, and none is ever overwritten. Give --out a new folder.")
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
