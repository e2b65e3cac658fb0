"""Chooses and claims the folder of a run."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.runs.folders import claimed


@contextlib.contextmanager
def claim(folder: RunFolder, *, resume: bool) -> Iterator[None]:
    path = folder.path
    with claimed(path, "--stwab-out"):
        if resume and not folder.holds_run():
            raise InputError(f"{path} holds no run to resume. Leave --stwab-resume out to start one.")
        if not resume and folder.holds_run():
            raise InputError(
                f"{path} already holds a run. Give another --stwab-out, or continue it with --stwab-resume."
            )
        yield


def refuse_emptied(config: pytest.Config, option: str, path: Path) -> None:
    """Raises InputError for a path in a folder that pytest or one of its plugins empties."""
    emptied = {
        "pytest-playwright": ("--output", config.getoption("--output", None)),
        "pytest": ("--basetemp", config.getoption("basetemp", None)),
        "allure-pytest": ("--alluredir", config.getoption("clean_alluredir", None) and config.option.allure_report_dir),
    }
    for who, (flag, given) in emptied.items():
        folder = config.invocation_params.dir / given if given else None
        # By both names: a link in that folder is removed, and so is what a link from outside points to.
        if folder and any(
            Path(name(path)).is_relative_to(name(folder)) for name in (os.path.abspath, os.path.realpath)
        ):
            raise InputError(
                f"{option} is {path}, but {who} empties {folder} at the start of every run. "
                f"Keep runs in another folder, such as reports/, or give {flag} another."
            )


def point_latest(folder: RunFolder) -> None:
    latest = folder.path.with_name("latest")
    draft = folder.path.with_name(f".latest-{os.getpid()}")
    # Not every file system has links, and the summary prints the real path anyway.
    with contextlib.suppress(OSError):
        draft.symlink_to(folder.path.name, target_is_directory=True)
        try:
            draft.replace(latest)
        finally:
            draft.unlink(missing_ok=True)
