"""Which line of a message belongs under which: headings, lists, nested lists and tables."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from pytest_stwab.reading.words.sentences import sentences

_PROSE = 10
_ITEM = re.compile(r"([ \t]*)(?:(\**(?:\d{1,3}|[A-Z])[.)]\**)[ \t]|([-*•+>][ \t]|\|))?")
_LABELLED = re.compile(r"\**[\w /()]{1,40}\**:\**[ \t]*\S")
_INTRODUCES = re.compile(r":[\s*_]*$|\b(?:following|these|below)\b", re.IGNORECASE)


class Outline:
    """Sentences are given by their index in `sentences(text)`."""

    def __init__(self, text: str) -> None:
        lines = text.split("\n")
        starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.row = [bisect_right(starts, sentence.words[0].start) - 1 for sentence in sentences(text)]
        """The line of each sentence."""
        self.in_row: dict[int, list[int]] = {}
        for index, row in enumerate(self.row):
            self.in_row.setdefault(row, []).append(index)
        self._parent: dict[int, int] = {}
        self.under: dict[int, list[int]] = {}
        """By a line: the lines of the list that it introduces."""
        self.items: set[int] = set()
        """The lines that belong to a list."""
        stack: list[tuple[int, int]] = []
        for row in self.in_row:
            level = _level(lines[row])
            while stack and stack[-1][0] >= level:
                stack.pop()
            if level > _PROSE:
                self.items.add(row)
            if stack:
                above, parent = stack[-1]
                self._parent[row] = parent
                if level > _PROSE and (
                    above != _PROSE
                    or len(lines[parent]) < 50
                    or lines[parent].rstrip().endswith("?")
                    or _INTRODUCES.search(lines[parent])
                ):
                    self.under.setdefault(parent, []).append(row)
            stack.append((level, row))
        self._introduced = {row: parent for parent, rows in self.under.items() for row in rows}

    def heading(self, index: int) -> int | None:
        """The sentence that introduces the list in which this one stands."""
        parent = self._introduced.get(self.row[index])
        return None if parent is None else self.in_row[parent][-1]

    def listed(self, index: int) -> list[int]:
        """The first sentence of each line of the list that this one introduces."""
        row = self.row[index]
        return [self.in_row[item][0] for item in self.under.get(row, ())] if self.in_row[row][-1] == index else []

    def enclosing_rows(self, index: int) -> Iterator[int]:
        """The sentence's line, and then the lines above it that it belongs under."""
        row: int | None = self.row[index]
        while row is not None:
            yield row
            row = self._parent.get(row)


def _level(line: str) -> int:
    """A line belongs under the nearest one above it with a lower level."""
    if heading := re.match(r"#{1,6} ", line):
        return len(heading[0])
    item = _ITEM.match(line)
    assert item
    if item[2] or item[3] or len(item[1]) > 1:
        return 20 + 2 * min(len(item[1]), 40) - bool(item[2])
    if re.fullmatch(r"\*\*[^*?]{1,200}\*\*:?\s*", line):
        return _PROSE - 1
    return _PROSE + 1 if _LABELLED.match(line) and len(line) < 80 and "?" not in line else _PROSE


@lru_cache(maxsize=256)
def outline_of(text: str) -> Outline:
    """For tidy text. The result is shared, so callers must not change it."""
    return Outline(text)
