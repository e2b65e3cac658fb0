"""What a page showed of a move's result, for the writes whose own words do not say what they do."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pytest_stwab.episode.events import BaseEvent, Click, Input, Seen
from pytest_stwab.judges.rich_text import compact
from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import words_of

_TICKS = ("checkbox", "radio", "switch", "option")
_NEAR = 300
"""How many events away a move's pages are looked for."""


@dataclass
class Aftermath:
    events: Sequence[BaseEvent]
    move: BaseEvent
    """A click, or the request for an address that the agent opened."""

    @cached_property
    def _before(self) -> Seen | None:
        earlier = self.events[max(self.move.seq - _NEAR, 0) : self.move.seq]
        pages = [event for event in reversed(earlier) if isinstance(event, Seen)]
        own = (page for page in pages if isinstance(self.move, Click) and _path(page.url) == _path(self.move.url))
        return next(own, pages[0] if pages else None)

    @cached_property
    def _after(self) -> list[Seen]:
        pages = []
        for event in self.events[self.move.seq + 1 : self.move.seq + _NEAR]:
            if isinstance(event, Click | Input):
                break
            pages += [event] if isinstance(event, Seen) else []
        return pages

    @cached_property
    def row_is_gone(self) -> bool:
        """Whether the page is still there, without a row that the click acted on. A ticked row is only filtered out."""
        before, click = self._before, self.move
        if before is None or not isinstance(click, Click) or click.role in _TICKS:
            return False
        after = next((page for page in reversed(self._after) if _path(page.url) == _path(before.url)), None)
        if after is None:
            return False
        # A row that turns into a form keeps its text in the fields.
        fields = " ".join(set(after.extra) - set(before.extra))
        lost = _counted(before.text) - _counted(f"{after.text} {fields}")
        rows = (list(_counted(row)) for row in click.rows)
        return any(row and row[0] in lost and sum(word in lost for word in row) * 3 >= len(row) * 2 for row in rows)

    @property
    def row_stays(self) -> bool:
        """Whether the page was seen again, and still had the one row that the click acted on."""
        in_a_row = isinstance(self.move, Click) and len(self.move.rows) == 1
        return in_a_row and bool(self._before and self._after) and not (self.row_is_gone or self.left_the_page)

    @property
    def row_has_changed(self) -> bool:
        """Whether it stays in another form, as with a filled star, while the other rows are as they were."""
        if not (self.row_stays and isinstance(self.move, Click) and self._before):
            return False
        name = {*list(_counted(self.move.rows[0]))[:1]}
        lost = {*self._before.text.splitlines()} - _lines(self._after[-1])
        return bool(lost) and all(name & {*_counted(line)} for line in lost)

    def showed(self, text: str) -> bool:
        """Whether it was on the page before the move."""
        return bool(self._before and compact(text) in compact(self._before.text))

    def shows(self, text: str) -> bool:
        return any(compact(text) in compact(page.text) for page in self._after[-1:])

    @property
    def left_the_page(self) -> bool:
        return bool(self._before and self._after and _path(self._before.url) != _path(self._after[0].url))

    @property
    def came_back(self) -> bool:
        return bool(self._before and self._after and self._before.url == self._after[0].url)

    @property
    def links(self) -> list[str]:
        return [url for page in self._after[-1:] for url, _ in page.links]

    @cached_property
    def _new_lines(self) -> set[str]:
        return {line for page in self._after for line in _lines(page)} - _lines(self._before)

    @property
    def asks(self) -> bool:
        """Whether it brought up a question such as "Delete it?" or "Are you sure?". "Deleted. Undo?" is none."""
        questions = (found for line in self._new_lines for found in re.findall(r"([^.!?]{0,200})\?", line[:1000]))
        return any({*words_of(question)} & (words.DESTROYING | words.CONFIRMING) for question in questions)

    @property
    def offers_to_delete(self) -> bool:
        """Whether it brought up a button or a heading that begins with the order."""
        first = (word.lower() for line in self._new_lines for word in re.findall(r"[^\W\d_]+", line[:100])[:1])
        return any(word in (words.ORDERS_TO_DELETE | words.CONFIRMING) - {"trash"} for word in first)


def _path(url: str) -> str:
    return url.partition("?")[0]


def _counted(text: str) -> Counter[str]:
    """In a page's text, a button's name may follow a word with no space."""
    return Counter(re.findall(r"\w+", re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", text).casefold()))


def _lines(page: Seen | None) -> set[str]:
    return {*page.text.splitlines(), *page.extra} if page else set()
