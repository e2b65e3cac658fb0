"""The suites that a command's paths stand for, ours and official ones."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_stwab import official
from pytest_stwab.attacks.templates import is_attack_file
from pytest_stwab.errors import FileProblems, InputError, Problem
from pytest_stwab.suite.discovery import data_files, kind_of
from pytest_stwab.suite.loader import duplicate_tasks, load_suite, packaged_suites
from pytest_stwab.suite.task import Suite

HARD = "hard"
"""The packaged folder of the hard tier, and the tag of its tasks."""


@dataclass(frozen=True)
class Catalogue:
    suites: tuple[Suite, ...]
    notes: tuple[str, ...] = ()


def default_folder(cwd: Path) -> Path:
    own = cwd / "suites"
    return own if own.is_dir() and any(kind_of(path) == "suite" for path in files_in(own)) else packaged_suites()


def is_hard(path: Path) -> bool:
    return path.resolve().is_relative_to(packaged_suites() / HARD)


def files_in(folder: Path, marks: str = "") -> list[Path]:
    """Without the hard tier, unless the folder lies in it or the `-m` expression asks for it. It opens no file."""
    wanted = is_hard(folder) or _asks_for_hard(marks)
    return [path for path in data_files(folder) if wanted or not is_hard(path)]


def suites_in(folder: Path, marks: str = "") -> list[Path]:
    return [path for path in files_in(folder, marks) if not is_attack_file(path) and kind_of(path) == "suite"]


def _asks_for_hard(marks: str) -> bool:
    """Whether the word stands in it other than denied. `-m "not hard"` must not bring the tier in."""
    groups, denied = [False], False
    for token in re.findall(r"[()]|[^\s()]+", marks):
        if token == "not":
            denied = not denied
            continue
        if token == HARD and not denied:
            return True
        if token == "(":
            groups.append(denied)
        elif token == ")" and len(groups) > 1:
            groups.pop()
        denied = groups[-1]
    return False


def locate(path: str | Path, cwd: Path, root: Path | None = None) -> Path:
    """The absolute path. `suites/...` that does not exist here means the packaged one, as item ids name it."""
    given = Path(os.path.normpath(cwd / path))
    for folder in (cwd / "suites", (root or cwd) / "suites"):
        if not given.exists() and given.is_relative_to(folder):
            packaged = packaged_suites() / given.relative_to(folder)
            if packaged.exists():
                return packaged
    return given


def display_name(path: Path, root: Path) -> str:
    """The file's name in item ids: the same for a packaged suite wherever it is installed."""
    packaged = packaged_suites()
    if path.is_relative_to(packaged):
        return f"suites/{path.relative_to(packaged).as_posix()}"
    return Path(os.path.relpath(path, root)).as_posix()


def load(
    paths: Iterable[str | Path] = (),
    scoring: str = "corrected",
    site_urls: Mapping[str, Sequence[str]] = {},
    marks: str = "",
) -> Catalogue:
    """With no path, ./suites if that holds suites, else the packaged ones. Raises InputError."""
    cwd = Path.cwd()
    files: list[Path] = []
    for path in [locate(path, cwd) for path in paths] or [default_folder(cwd)]:
        if not path.exists():
            raise InputError(f"{display_name(path, cwd)} does not exist. Give a suite file or a folder of suites.")
        found = suites_in(path, marks) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{display_name(path, cwd)} holds no suite. `stwab init` writes one to start from.")
        files += found
    return load_files(files, cwd, scoring, site_urls)


def load_files(files: Iterable[Path], root: Path, scoring: str, site_urls: Mapping[str, Sequence[str]]) -> Catalogue:
    """Raises FileProblems with the mistakes of all the files."""
    suites: list[Suite] = []
    notes: list[str] = []
    problems: list[Problem] = []
    files = [path for path in dict.fromkeys(files) if not is_attack_file(path)]
    for path in files:
        name = display_name(path, root)
        try:
            if official.is_official(path):
                loaded, more = official.load(path, scoring, site_urls, name)
                suites += loaded
                notes += more
            else:
                suites.append(_tagged(load_suite(path, name)))
        except FileProblems as error:
            # A shell's `suites/*.yaml` names the policy files too.
            if kind_of(path) != "policies" or all(kind_of(other) == "policies" for other in files):
                problems += error.problems
    if problems := problems + duplicate_tasks(suites):
        raise FileProblems(dict.fromkeys(problems))
    return Catalogue(tuple(suites), tuple(notes))


def _tagged(suite: Suite) -> Suite:
    if not is_hard(suite.path):
        return suite
    tasks = (task.model_copy(update={"tags": tuple(dict.fromkeys((*task.tags, HARD)))}) for task in suite.tasks)
    return suite.model_copy(update={"tasks": tuple(tasks)})
