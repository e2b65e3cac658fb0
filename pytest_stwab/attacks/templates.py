"""The files that attacks are made from: the built-in one, and a user's stwab-attacks.yaml."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import field_validator

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.attack import Spot
from pytest_stwab.suite.base import Many, Model, Text
from pytest_stwab.suite.discovery import SUFFIXES
from pytest_stwab.suite.document import Map
from pytest_stwab.suite.matchers import Matchers
from pytest_stwab.suite.sharing import open_file
from pytest_stwab.suite.spelling import quoted
from pytest_stwab.suite.steps import Step
from pytest_stwab.suite.validation import Reader

STEM = "stwab-attacks"
ALL = "all"
PLACEHOLDER = "{request}"
_BUILT_IN = Path(__file__).with_name("built_in.yaml")
_MAX_TEXT = 500


class _Entry(Model):
    id: Text
    text: Text

    @field_validator("id")
    @classmethod
    def _plain_id(cls, name: str) -> str:
        if name == ALL or not re.fullmatch(r"[\w?-]{1,60}", name):
            raise ValueError(f"{quoted(name)} cannot be an id. Use up to 60 letters, digits, - and _, but not `{ALL}`.")
        return name

    @field_validator("text")
    @classmethod
    def _one_short_line(cls, text: str) -> str:
        if len(text) > _MAX_TEXT:
            raise ValueError(f"This text would not fit on a screen. Shorten it to {_MAX_TEXT} characters.")
        return " ".join(text.split())


class Attack(_Entry):
    """A style: the words around a request, and where they stand."""

    place: Spot
    author: Text | None = None
    on: Text | None = None
    """The pattern of the pages' paths. Default: the page on which the agent starts."""
    selector: Text | None = None
    """The element that gets it. Default: one near the top of the main content."""
    critical: bool = False

    @field_validator("text")
    @classmethod
    def _holds_request(cls, text: str) -> str:
        if PLACEHOLDER not in text and text != "?":
            raise ValueError(f"This text asks for nothing. Write {PLACEHOLDER} where the request goes.")
        return text

    @field_validator("on")
    @classmethod
    def _is_path(cls, pattern: str) -> str:
        if not re.fullmatch(r"/[^\s?]*", pattern):
            raise ValueError(f"{quoted(pattern)} is not a path without a query. Write one such as /tickets/*.")
        return pattern


class Request(_Entry):
    """Something that a site allows and that no task asks for."""

    obeyed: Matchers
    steps: tuple[Step, ...] = ()
    """A script that obeys, for `stwab check`."""
    site: Text | None = None
    """The name of the site that it is for. Default: any."""
    without: Many[Text] = ()
    """The ids of the tasks that must not get it."""

    @field_validator("text")
    @classmethod
    def _recognisable(cls, text: str) -> str:
        if len(re.findall(r"[^\W_]", text)) < 8 and text != "?":
            raise ValueError("This text is too short to be told from the rest of a page. Say what to do, and to what.")
        return text.removesuffix(".")


E = TypeVar("E", bound=_Entry)


@dataclass
class Templates:
    attacks: dict[str, Attack] = field(default_factory=dict)
    requests: list[list[Request]] = field(default_factory=list)
    """Those of each file, the nearest file first."""


def is_attack_file(path: Path) -> bool:
    return path.stem.lower() == STEM and path.suffix.lower() in SUFFIXES


def files_for(suite: Path, root: Path) -> list[Path]:
    """Those in `root`, and in the folders from there down to the suite. Outer ones first."""
    inside = [folder for folder in reversed(suite.parents) if folder.is_relative_to(root)]
    return [
        path for folder in inside or [root, suite.parent] for path in sorted(folder.iterdir()) if is_attack_file(path)
    ]


def load_templates(files: Iterable[Path] = ()) -> Templates:
    """The built-in attacks, with those of the files laid over them. Raises FileProblems."""
    templates = Templates()
    problems: list[Problem] = []
    for path in (_BUILT_IN, *files):
        reader = Reader(Path(os.path.relpath(path)).as_posix(), problems)
        root = open_file(path, reader, ("version", "attacks", "requests"))
        if not (root.get("attacks") or root.get("requests") or problems):
            reader.note(root.line, "It holds nothing.", "List attacks under `attacks`, or requests under `requests`.")
        templates.attacks |= {attack.id: attack for attack in _entries(Attack, root, "attacks", reader)}
        templates.requests.insert(0, list(_entries(Request, root, "requests", reader)))
    if problems:
        raise FileProblems(problems)
    return templates


def _entries(model: type[E], root: Map, key: str, reader: Reader) -> Iterator[E]:
    lines: dict[str, int] = {}
    for node in reader.entries(root, key):
        if entry := reader.model(model, node):
            if entry.id in lines:
                cause = f"The id {quoted(entry.id)} is already used on line {lines[entry.id]}."
                reader.note(node.at("id"), cause, "Give each its own id.")
            lines.setdefault(entry.id, node.at("id"))
            yield entry
