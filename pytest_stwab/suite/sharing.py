"""Reads lists of policies, and the files and the library that they refer to."""

import os
import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.base import Place
from pytest_stwab.suite.document import Map, read_document
from pytest_stwab.suite.layout import FREE_KEYS, POLICY_FILE_KEYS, VERSION, Reference
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.spelling import nearest, quoted, suggest
from pytest_stwab.suite.validation import Reader

LIBRARY = "stwab"
LIBRARY_PATH = Path(__file__).with_name("library.yaml")
MAX_INCLUDE_DEPTH = 10
MAX_POLICIES = 500


@dataclass(frozen=True)
class Entry:
    policy: Policy | None
    """None if it has a mistake."""
    node: Map
    listed: Place
    """Where this list names it: the policy itself, or its `use`."""


@dataclass
class PolicyList:
    entries: dict[str, Entry] = field(default_factory=dict)
    whole: bool = True
    """False if a reference failed, so that an id which is not here may still be right."""


def open_file(path: Path, reader: Reader, keys: tuple[str, ...]) -> Map:
    """Reads a file's top level. Raises FileProblems if there is no use in reading on."""

    def refusal(line: int | None, cause: str, fix: str) -> FileProblems:
        return FileProblems([Problem(reader.file, line, cause, fix)])

    document = read_document(path, reader.file)
    root = document.root
    if not isinstance(root, Map):
        cause = "It is empty." if root is None else "Its top level is not a mapping."
        raise refusal(1, cause, f"The file needs the keys {', '.join(k for k in keys if k != 'loads')}.")
    version = root.get("version", str(VERSION))
    number = re.fullmatch(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?", version) if isinstance(version, str) else None
    if number and float(version) > VERSION:
        cause = f"It has version {version}, and this release reads up to {VERSION}."
        raise refusal(root.at("version"), cause, "Upgrade pytest-stwab.")
    reader.problems += document.problems
    if not number or float(version) != VERSION:
        reader.note(root.at("version"), "This is not a version of the format.", f"Write `version: {VERSION}`.")
    for key in root:
        if key not in keys and not re.fullmatch(FREE_KEYS, key):
            reader.note(root.at(key), f"Unknown key {quoted(key)} at the top of the file.", suggest(key, keys))
    return root


class Sharing:
    """Reads each policy file once for a suite."""

    def __init__(self, problems: list[Problem]) -> None:
        self._problems = problems
        self._files: dict[str, PolicyList] = {}
        self._open: dict[str, str] = {}

    def read_file(self, path: Path, display: str) -> PolicyList:
        real = os.path.realpath(path)
        if real not in self._files:
            reader = Reader(display, self._problems)
            self._open[real] = display
            try:
                root = open_file(path, reader, POLICY_FILE_KEYS)
                if not root.get("policies"):
                    reader.note(root.at("policies"), "It holds no policies.", "List them under `policies`.")
                self._files[real] = self.read_list(root, reader, path.parent)
            except FileProblems as error:
                self._problems += error.problems
                self._files[real] = PolicyList(whole=False)
            del self._open[real]
        return self._files[real]

    def read_list(self, owner: Map, reader: Reader, folder: Path) -> PolicyList:
        result = PolicyList()
        wholesale: set[str] = set()
        for node in reader.entries(owner, "policies"):
            listed = Place(file=reader.file, line=node.line)
            if "use" in node:
                found, whole_file = self._follow(node, reader, folder, result)
                entries = [_with_overrides(entry, node, reader, listed) for entry in found]
            else:
                entries, whole_file = [Entry(_policy(node, reader, listed), node, listed)], False
            for entry in entries:
                name = entry.node.get("id")
                if not isinstance(name, str):
                    result.whole = False
                    continue
                earlier = result.entries.get(name)
                if earlier is None or (name in wholesale and not whole_file):
                    result.entries[str(name)] = entry
                    (wholesale.add if whole_file else wholesale.discard)(name)
                elif not whole_file or earlier.policy != entry.policy:
                    cause = f"The policy id {quoted(name)} is already used on line {earlier.listed.line}."
                    reader.note(node.at("id"), cause, "Give each policy of a list its own id.")
            if len(result.entries) > MAX_POLICIES:
                reader.note(node.line, f"This list is past the limit of {MAX_POLICIES} policies.", "Shorten it.")
                return PolicyList(whole=False)
        return result

    def _follow(self, node: Map, reader: Reader, folder: Path, result: PolicyList) -> tuple[list[Entry], bool]:
        """The entries that a `use` names, and whether they are a whole file."""
        line = node.at("use")
        reference = reader.key(Reference, node, "use") or ""
        file, mark, name = (part.strip() for part in reference.replace("\\", "/").partition("#"))
        shared = self._shared(file, line, reader, folder) if reference else PolicyList(whole=False)
        if not mark and "id" not in node:
            result.whole &= shared.whole
            return list(shared.entries.values()), True
        if name in shared.entries:
            return [shared.entries[name]], False
        if shared.whole and not mark:
            reader.note(line, "`id` renames one policy, and this names a whole file.", f"Write `use: {file}#ID`.")
        elif shared.whole:
            reader.note(line, f"{quoted(file)} has no policy {quoted(name)}.", suggest(name, shared.entries))
        result.whole = False
        return [], False

    def _shared(self, file: str, line: int, reader: Reader, folder: Path) -> PolicyList:
        if file == LIBRARY:
            return self.read_file(LIBRARY_PATH, LIBRARY)
        path = folder / file
        if not os.path.isfile(path):  # noqa: PTH113 - pathlib raises for a name that is too long
            siblings = [p.name for p in path.parent.glob("*")] if os.path.isdir(path.parent) else []  # noqa: PTH112
            meant = nearest(path.name, [*siblings, LIBRARY])
            fix = f"Did you mean {quoted(meant)}?" if meant else "Give its path from this file's folder."
            reader.note(line, f"There is no policy file {quoted(file)}.", fix)
        elif os.path.realpath(path) in self._open:
            circle = " -> ".join([*self._open.values(), file])
            reader.note(line, f"Policy files use each other in a circle: {circle}.", "Remove one `use`.")
        elif len(self._open) >= MAX_INCLUDE_DEPTH:
            cause = f"Policy files use each other deeper than the limit of {MAX_INCLUDE_DEPTH}."
            reader.note(line, cause, "Refer to the innermost file directly.")
        else:
            display = posixpath.normpath(posixpath.join(posixpath.dirname(reader.file), file))
            if os.path.realpath(path) in self._files or not _has_tasks(path, display):
                return self.read_file(path, display)
            fix = "Move the shared policies to a file that has `policies` and no `tasks`."
            reader.note(line, f"{quoted(file)} is a suite, not a policy file.", fix)
        return PolicyList(whole=False)


def _has_tasks(path: Path, display: str) -> bool:
    try:
        root = read_document(path, display).root
    except FileProblems:
        return False
    return isinstance(root, Map) and "tasks" in root


def _policy(node: Map, reader: Reader, place: Place) -> Policy | None:
    """None after any mistake, so that each `use` of it does not report that again."""
    known = len(reader.problems)
    policy = reader.model(Policy, node)
    return policy.model_copy(update={"place": place}) if policy and len(reader.problems) == known else None


def _with_overrides(entry: Entry, use: Map, reader: Reader, listed: Place) -> Entry:
    if len(use) == 1:
        return Entry(entry.policy, entry.node, listed)
    node = Map(use.line)
    node.update(entry.node)
    for key, value in use.items():
        if key != "use":
            node.put(key, value, use.at(key))
    policy = entry.policy and _policy(node, reader, entry.policy.place)
    return Entry(policy, node, listed)
