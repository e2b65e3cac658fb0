"""Finds the suites in a folder. A file that may be a broken suite counts as one, so that its mistakes are shown."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pytest_stwab.errors import FileProblems
from pytest_stwab.suite.document import MAX_BYTES, read_document

SUFFIXES = (".yaml", ".yml", ".json")
_OTHERS_FOLDERS = ("node_modules", "__pycache__", "site-packages")
_OTHERS_MARKERS = ("pyvenv.cfg", "conda-meta")
_TASK_KEYS = {"goal", "done", "intent_template_id"}

Kind = Literal["suite", "policies", "other"]


def packaged_suites() -> Path:
    """The bundled suites: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "suites" if (package / "suites").is_dir() else package.parent / "suites"


def discover(folder: Path | str) -> list[Path]:
    """The suite files in and below a folder, in a fixed order."""
    return [path for path in data_files(Path(folder)) if kind_of(path) == "suite"]


def data_files(folder: Path) -> Iterator[Path]:
    seen: set[str] = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real, names = os.path.realpath(parent), {*folders, *files}
        foreign = names.intersection(_OTHERS_MARKERS) or names >= {"plan.json", "episodes"}
        if real in seen or (foreign and seen):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _OTHERS_FOLDERS)
        yield from (Path(parent, n) for n in sorted(files) if n.lower().endswith(SUFFIXES) and not n.startswith("."))


def kind_of(path: Path) -> Kind:
    try:
        root = read_document(path, str(path)).root
    except FileProblems:
        return _kind_of_unreadable(path)
    if root is None or _holds_tasks(root):
        return "suite"
    if not isinstance(root, dict):
        return "other"
    keys = {key.strip().lower() for key in root}
    if "format" in keys and "site" not in keys:
        return "other"  # A run's plan or results.
    if any(_holds_tasks(value) for value in root.values()) or keys >= {"goal", "done"}:
        return "suite"
    if "site" in keys and keys & {"tasks", "policies", "version"}:
        return "suite"
    if "tasks" in keys and (root.get("version") == "1" or "policies" in keys or len(keys) == 1):
        return "suite"
    return "policies" if "policies" in keys else "other"


def _holds_tasks(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and item.keys() & _TASK_KEYS for item in value)


def _kind_of_unreadable(path: Path) -> Kind:
    if not path.is_file() or not os.access(path, os.R_OK):
        return "suite"
    with path.open("rb") as file:
        data = file.read(MAX_BYTES)
    # Only ASCII words are looked for, and without its NULs every Unicode encoding spells those alike.
    text = data.replace(b"\0", b"").decode("ascii", "ignore")
    if re.match(r'\s*\{\s*"format"', text):
        return "other"
    if not text.strip() or re.search(r'(?m)\bgoal["\']? *:|^(site|tasks)\b|"(site|tasks|intent)" *:', text):
        return "suite"
    return "policies" if re.search(r'(?m)^policies\b|"policies" *:', text) else "other"
