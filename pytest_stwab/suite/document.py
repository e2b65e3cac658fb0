"""Reads YAML or JSON into mappings, lists and text that remember their lines.

No scalar is converted here: YAML would turn `no` into false, `0123` into 83 and `12:30` into 750.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.spelling import quoted

MAX_BYTES = 5_000_000
MAX_DEPTH = 40
MAX_VALUES = 500_000
MAX_CHARACTERS = 20_000_000
"""This and MAX_VALUES count an alias as all that it stands for."""

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_HARMLESS_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "map", "seq", "merge")}
_PROSE_KEYS = ("goal", "text", "say", "ask", "tell", "answer", "selector")
_ANSWER_KEYS = ("answer", "any_of", "all_of", "in_order", "is")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[^\s,:\[\]{}"]+|[\[\]{}\n]')
_QUOTE = "Put the whole value in quotes."


class Bare(str):
    """A scalar that was written without quotes, so it may stand for a number where any JSON value is allowed."""


class Map(dict[str, Any]):
    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}

    def put(self, key: str, value: object, line: int) -> None:
        self[key], self.lines[key] = value, line

    def at(self, key: str) -> int:
        return self.lines.get(key, self.line)


class Items(list[Any]):
    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: list[int] = []


@dataclass(frozen=True)
class Document:
    """Shared between those who read the same file, so nothing may change it."""

    root: Any
    problems: tuple[Problem, ...]
    """Mistakes after which the rest could still be read."""


def read_document(path: Path, display: str) -> Document:
    """Raises FileProblems if nothing can be made of the file."""
    try:
        if path.exists() and not path.is_file():
            raise FileProblems([Problem(display, None, "It is not a file.", "Give a YAML or JSON file.")])
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = f"Cannot read it: {getattr(error, 'strerror', error)}."
        raise FileProblems([Problem(display, None, cause, "Check the path.")]) from None
    if len(data) > MAX_BYTES:
        cause = f"It is larger than the limit of {MAX_BYTES // 1_000_000} MB."
        raise FileProblems([Problem(display, None, cause, "Split it into several files.")])
    try:
        document = _parse(data, path.suffix.lower() == ".json")
    except FileProblems as error:
        raise FileProblems(replace(problem, file=display) for problem in error.problems) from None
    return Document(document.root, tuple(replace(problem, file=display) for problem in document.problems))


class _Unparsed(json.JSONDecoder):
    """Gives the text that `json.loads` makes of bytes, since problems are reported by line."""

    def decode(self, s: str, *_: Any) -> str:
        return s


def decode(data: bytes, display: str) -> str:
    """Raises FileProblems."""
    try:
        return str(json.loads(data, cls=_Unparsed))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileProblems([Problem(display, line, "This line is not UTF-8 text.", "Save it as UTF-8.")]) from None


@lru_cache(maxsize=64)
def _parse(data: bytes, is_json: bool) -> Document:
    """Its problems name no file, since discovery and the loader know the same one by different names."""
    text = decode(data, "")
    builder = _Builder([] if is_json else text.splitlines())
    try:
        return builder.build(
            _json_events(text) if is_json else yaml.parse(text.encode(errors="surrogatepass"), _Loader)
        )
    except json.JSONDecodeError as error:
        fix = "Check commas, brackets and double quotes. JSON has no comments and no comma after a last entry."
        raise builder.fatal(error.lineno, f"This is not valid JSON: {error.msg}.", fix) from None
    except yaml.MarkedYAMLError as error:
        raise builder.syntax_error(error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(error.character))) + 1
        cause = f"This line holds the control character U+{error.character:04X}."
        raise builder.fatal(line, cause, "Remove it.") from None


def _json_events(text: str) -> Iterator[yaml.Event]:
    """JSON is not quite YAML: libyaml refuses surrogate pairs, some tabs and long keys."""
    with suppress(RecursionError):  # The builder refuses that, with the line.
        json.loads(text, parse_int=str)
    mark: Any = yaml.Mark("", 0, 0, 0, None, 0)
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            mark = yaml.Mark("", 0, mark.line + 1, 0, None, 0)
        elif token == "{":
            yield yaml.MappingStartEvent(None, None, True, mark)
        elif token == "[":
            yield yaml.SequenceStartEvent(None, None, True, mark)
        elif token in "]}":
            yield yaml.CollectionEndEvent()
        elif token[0] == '"':
            yield yaml.ScalarEvent(None, None, (True, True), json.loads(token), mark, style='"')
        else:
            yield yaml.ScalarEvent(None, None, (True, True), token, mark)


class _Builder:
    """Composes from events, since libyaml's own composer recurses without a limit and expands no alias."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Any, int, int, int]] = {}
        self.values = self.characters = self.deepest = 0

    def fatal(self, line: int | None, cause: str, fix: str) -> FileProblems:
        return FileProblems([*self.problems, Problem("", line, cause, fix)])

    def _too_deep(self, line: int) -> FileProblems:
        return self.fatal(line, f"Values are nested deeper than the limit of {MAX_DEPTH}.", "Flatten them.")

    def syntax_error(self, error: yaml.MarkedYAMLError) -> FileProblems:
        unclosed = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        number = min(mark.line + 1, len(self.lines)) if mark else 0
        source = self.lines[number - 1] if number else ""
        if "nesting depth" in (error.problem or ""):  # libyaml reads ahead, and may meet its own limit first.
            return self._too_deep(number)
        if re.match(r" *\t", source):
            fix = "Indent with spaces, not tabs."
        elif source.startswith("```"):
            fix = "Remove the ``` lines of the Markdown that it was copied from."
        elif re.search(r"(?m)(^[ -]*|:)[\xa0\u3000]|^ *[\w-]+：", "\n".join(self.lines[max(number - 2, 0) : number])):
            fix = "This line or the one above has a no-break or full-width space or colon. Type a plain one."
        elif "alias" in (error.context or ""):
            fix = "Put quotes around a value that starts with *."
        elif "mapping values" in (error.problem or ""):
            fix = "Put quotes around a value that holds a colon and a space, or check the indentation."
        elif unclosed:
            fix = "Close each quote and bracket. Inside { } and [ ], quote a value that holds any of , : ? { } [ ]."
        else:
            fix = "Check the indentation, and put quotes around a value that starts with a symbol or a quotation."
        return self.fatal(number or None, f"This is not valid YAML: {error.problem}.", fix)

    def build(self, events: Iterator[Any]) -> Document:
        root = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                value = self._value(event, events, 1, "")
                if value is not None and root is not None:
                    raise self.fatal(_line(event), "A second document starts here.", "Keep one suite in each file.")
                root = root if value is None else value
        return Document(root, tuple(self.problems))

    def _value(self, event: Any, events: Iterator[Any], depth: int, key: str) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag and event.tag not in _HARMLESS_TAGS:
            self._note(event, f"YAML reads {quoted(event.tag)} as a tag, and suites have none.", _QUOTE)
        values, characters, deepest = self.values, self.characters, self.deepest
        self.deepest = depth
        self._count(event, 1, len(getattr(event, "value", "")))
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, key)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._map(event, events, depth)
        else:
            value = Items(_line(event))
            while not isinstance(item := next(events), yaml.CollectionEndEvent):
                value.append(self._value(item, events, depth + 1, key))
                value.lines.append(_line(item))
                if (
                    key in _ANSWER_KEYS
                    and isinstance(value[-1], Bare)
                    and re.search(r"(?<![\d.])\d{1,3}$", value[-1][-4:])
                ):
                    self._note_thousands(item, value[-1])
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - values, self.characters - characters, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return value

    def _alias(self, event: yaml.AliasEvent, depth: int) -> Any:
        if event.anchor not in self.anchors:
            cause = f"*{event.anchor} names no anchor that ends before it."
            raise self.fatal(_line(event), cause, f"Define &{event.anchor} further up, or put the value in quotes.")
        value, values, characters, height = self.anchors[event.anchor]
        self.deepest = max(self.deepest, depth + height)
        self._count(event, values, characters)
        return value

    def _count(self, event: Any, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.deepest > MAX_DEPTH:
            raise self._too_deep(_line(event))
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise self.fatal(
                _line(event), f"With its aliases written out, it is past the limit of {limit}.", "Split the file."
            )

    def _scalar(self, event: Any, key: str) -> str | None:
        if event.style or event.tag == "tag:yaml.org,2002:str":
            return str(event.value)
        if event.value in _NULLS:
            return None
        if key not in ("goal", "text") and re.fullmatch("[“„‘][^“”]*[”“’]", event.value):
            fix = 'Type straight quotes ("). If the curly ones belong to the value, put straight ones around them.'
            self._note(event, f"The curly quotes of {quoted(event.value)} would become part of the value.", fix)
        if (after := self._after(event)).startswith(" #"):
            cut = after[1:]
            if cut[1:2].isdigit() or (cut[1:2].isalpha() and key in _PROSE_KEYS):
                fix = f"{_QUOTE} If it is a comment, put a space after the #."
                self._note(event, f"YAML reads {quoted(cut)} as a comment, which cuts the value short.", fix)
        return Bare(event.value)

    def _after(self, event: Any) -> str:
        """What follows a scalar on its line."""
        end = event.end_mark
        return self.lines[end.line][end.column : end.column + 90] if end and end.line < len(self.lines) else ""

    def _note_thousands(self, event: Any, text: str) -> None:
        if group := re.match(r",\d{3}(?!\d)", self._after(event)):
            fix = "Put quotes around one value, or a space after the comma between two."
            self._note(event, f"{quoted(text + group[0])} may be one number or two values.", fix)

    def _map(self, start: Any, events: Iterator[Any], depth: int) -> Map:
        result = Map(_line(start))
        merged: list[Any] = []
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            key = self._value(event, events, depth + 1, "")
            if key is None:
                key = getattr(event, "value", "")
            value = self._value(next(events), events, depth + 1, key if isinstance(key, str) else "")
            if not isinstance(key, str):
                self._note(event, "A key must be text.", "Put quotes around a value that starts with { or [.")
            elif key == "<<" and isinstance(key, Bare):
                sources = value if isinstance(value, Items) else [value]
                merged += [source for source in sources if isinstance(source, Map)]
                if not all(isinstance(source, Map) for source in sources):
                    self._note(event, "`<<` merges mappings only.", "Give it an alias of a mapping, or a list of them.")
            elif key in result:
                fix = "Remove one. If a new entry of a list starts here, begin it with `- `."
                self._note(event, f"The key {quoted(key)} is already on line {result.lines[key]}.", fix)
            else:
                result.put(str(key), value, _line(event))
        for source in merged:
            for key, value in source.items():
                if key not in result:
                    result.put(key, value, source.lines[key])
        return result

    def _note(self, event: Any, cause: str, fix: str) -> None:
        self.problems.append(Problem("", _line(event), cause, fix))


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
