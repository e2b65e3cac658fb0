"""An answer, indexed: for any place in it, the sentence, the clause, the line and the headings above."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice, pairwise

from pytest_stwab.reading.words.answering.vocabulary import Concepts, concepts
from pytest_stwab.reading.words.clauses import Clause, clauses
from pytest_stwab.reading.words.layout import plain
from pytest_stwab.reading.words.outline import outline_of
from pytest_stwab.reading.words.sentences import AUXILIARIES, Sentence, Word, is_past, sentences

Span = tuple[int, int]

_ITEM = re.compile(r"[ \t]{0,24}(?:[-*•+]|\d{1,3}[.)])[ \t]+")
_NUMBERED_TITLE = re.compile(r"(?:#{1,6} |\*\*)\d{1,3}[.)] ")


@dataclass(eq=False)
class Line:
    start: int
    """After its bullet."""
    text: str
    depth: int
    """How many lines it stands under."""
    parent: "Line | None"
    """The heading, lead-in or item under which it stands."""
    is_item: bool

    @cached_property
    def last_sentence(self) -> str:
        return re.split(r"(?<=[a-z][.!?]) ", self.text[-300:])[-1]

    @cached_property
    def above(self) -> str:
        """What its headings say."""
        return f"{self.parent.above[-400:]}\n{self.parent.last_sentence}" if self.parent else ""

    @cached_property
    def topics(self) -> Concepts:
        return concepts(self.above)


@dataclass(eq=False)
class Place:
    """Where a value stands."""

    span: Span
    said: str
    """Its text, in lower case."""
    line: Line
    clause: Clause
    first: int
    last: int
    """Its first and last word in the sentence."""

    @property
    def sentence(self) -> Sentence:
        return self.clause.sentence

    def words_before(self, count: int) -> list[Word]:
        return self.sentence.words[max(self.first - count, self.clause.start) : self.first]

    def words_after(self, count: int) -> list[Word]:
        return self.sentence.words[self.last + 1 : min(self.last + 1 + count, self.clause.end)]

    @cached_property
    def lead(self) -> str:
        """The words of its clause before it, as in `Sentence.line`."""
        return " " + "".join(f"{word.text} " for word in self.words_before(30))

    @cached_property
    def tail(self) -> str:
        return " " + "".join(f"{word.text} " for word in self.words_after(20))

    @property
    def lead_in(self) -> str:
        """The "for reference" that stands before its clause and has no verb of its own."""
        words = [word.text for word in self.sentence.words[: min(self.clause.start, 6)]]
        is_one = self.clause.link == "," and len(words) < 6 and not any(w in AUXILIARIES or is_past(w) for w in words)
        return "".join(f" {word}" for word in words) if is_one else ""

    @property
    def opens_its_line(self) -> bool:
        """Whether it is in the line's first sentence."""
        return self.sentence.words[0].start <= self.line.start + 4

    @property
    def bracketed(self) -> bool:
        return self.lead.rfind(" ( ") > self.lead.rfind(" ) ")


class Passage:
    def __init__(self, answer: str) -> None:
        # What an agent thinks aloud is not what it commits itself to.
        self.text = plain(answer, thoughts=False)
        self.lines = _lines(self.text)
        self.sentences = sentences(self.text)
        self.clauses = [clause for sentence in self.sentences for clause in clauses(sentence)]
        self._clause_ends = [clause.words[-1].end for clause in self.clauses]

    @cached_property
    def topics(self) -> Concepts:
        return concepts(self.text)

    def place(self, span: Span) -> Place | None:
        """None for the number of a list item."""
        index = bisect_right(self._clause_ends, span[0])
        if index == len(self.clauses):
            return None
        clause = self.clauses[index]
        words = clause.sentence.words
        first = bisect_right(words, span[0], key=lambda word: word.end)
        line = self.lines[max(bisect_right(self.lines, span[0], key=lambda line: line.start) - 1, 0)]
        if words[first].start >= span[1] or not line.start <= span[0] <= line.start + len(line.text):
            return None
        last = bisect_left(words, span[1], key=lambda word: word.start) - 1
        return Place(span, self.text[slice(*span)].lower(), line, clause, first, last)

    def clause_after(self, clause: Clause) -> Clause | None:
        index = bisect_left(self._clause_ends, clause.words[-1].end) + 1
        return self.clauses[index] if index < len(self.clauses) else None

    def sentences_before(self, place: Place, count: int) -> Sequence[Sentence]:
        """The nearest first."""
        index = bisect_left(self.sentences, place.sentence.words[0].start, key=lambda one: one.words[0].start)
        return self.sentences[max(index - count, 0) : index][::-1]

    def before(self, span: Span, count: int) -> str:
        """The characters that lead up to it, without emphasis."""
        return self.text[max(span[0] - count, 0) : span[0]].replace("**", "")

    def after(self, span: Span, count: int) -> str:
        return self.text[span[1] : span[1] + count].replace("**", "")

    def is_bold(self, place: Place) -> bool:
        return self.text.count("**", max(place.line.start, place.span[0] - 300), place.span[0]) % 2 == 1


def _lines(text: str) -> list[Line]:
    outline, rows = outline_of(text), text.split("\n")
    starts = [0, *accumulate(len(row) + 1 for row in rows)]
    found: dict[int, Line] = {}
    for row, following in pairwise([*outline.in_row, len(rows)]):
        above = list(islice(outline.enclosing_rows(outline.in_row[row][0]), 1, 30))
        bullet = _ITEM.match(rows[row]) or _NUMBERED_TITLE.match(rows[row])
        skip = bullet.end() if bullet else 0
        parent = found[above[0]] if above else None
        is_item = bool(bullet) or rows[row].startswith("  ")
        # A sentence may be wrapped, and its further rows belong to the line on which it starts.
        own = "\n".join(rows[row:following]).rstrip()
        found[row] = Line(starts[row] + skip, own[skip:], len(above), parent, is_item)
    return list(found.values())
