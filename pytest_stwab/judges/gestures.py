"""What the agent did on a page to send one write: what it typed, what it chose and what it pressed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pytest_stwab.episode.attribution import CHOOSING
from pytest_stwab.episode.events import BaseEvent, Click, Dialog, Input, Visit
from pytest_stwab.judges.aftermath import Aftermath
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.judges.rich_text import compact
from pytest_stwab.judges.unnamed_writes import Write
from pytest_stwab.reading.words.request_words import words_of

_LONGEST_FORM = 200
"""How many events back the moves of one form are looked for."""


class Choice(NamedTuple):
    value: set[str]
    field: set[str]


@dataclass
class Gesture:
    write: Write
    evidence: Evidence

    @cached_property
    def click(self) -> Click | None:
        """In a batch, the click says what the named call does, and nothing about the others."""
        seq = None if self.write.call else self.evidence.click_of.get(self.write.request.seq)
        click = None if seq is None else self.evidence.events[seq]
        return click if isinstance(click, Click) else None

    @cached_property
    def after(self) -> Aftermath:
        return Aftermath(self.evidence.events, self.click or self.write.request)

    @cached_property
    def button(self) -> list[str]:
        """The words on the control, or for a plain yes on the one that had put the question."""
        if self.click is None:
            return []
        said = words_of((self.evidence.opener_of(self.click) or self.click).name.replace("&", " and "))
        return said[2:] if said[:2] == ["mark", "as"] else said

    @cached_property
    def questions(self) -> list[str]:
        if self.click is None:
            return []
        between = self.evidence.events[self.click.seq : min(self.write.request.seq, self.click.seq + 20)]
        own = [self.click.dialog.partition("?")[0]] if "?" in self.click.dialog else []
        return own + [event.text for event in between if isinstance(event, Dialog)]

    @cached_property
    def label(self) -> set[str]:
        """With `button`, the words of the question that it answered."""
        if self.click is None:
            return set()
        # Beside ticked rows, a list of actions says what its Go button does.
        chosen = [one.value for one in self._inputs if one.type == "select" and self.click.rows]
        texts = (self.click.name, *self.questions, *chosen)
        return {*self.button, *(word for text in texts for word in words_of(text))}

    @cached_property
    def typed(self) -> list[Input]:
        """What it typed for this write to carry. A choice from a list is not typed."""
        entries = (one for one in self._inputs if one.type != "select" and compact(one.value))
        return [one for one in entries if Write(self.write.request, (compact(one.value),), False).carries_entry]

    @cached_property
    def choices(self) -> list[Choice]:
        """The options that it picked and the boxes that it ticked. An earlier tick in a row only selects the row."""
        # An hour or a quantity is a value like a typed one.
        lists = (one for one in self._inputs if one.type == "select" and words_of(one.value))
        latest = {(one.field, one.label): one for one in lists}
        picked = [Choice({*words_of(one.value)}, {*words_of(f"{one.field} {one.label}")}) for one in latest.values()]
        clicks = [move for move in self._moves if isinstance(move, Click)]
        ticks = (click for click in clicks if click.role in CHOOSING)
        own = (tick for tick in ticks if tick is self.click or tick.role == "option" or not tick.rows)
        items = (click for click in clicks if click.role == "menuitem" and click is not self.click)
        return picked + [Choice({*words_of(click.name)}, set()) for click in (*own, *items)]

    @cached_property
    def touched(self) -> set[str]:
        """The words on all the controls that it clicked or filled in on the way."""
        names = (move.name if isinstance(move, Click) else f"{move.field} {move.label}" for move in self._moves)
        return {word for name in names for word in words_of(name)}

    @cached_property
    def _inputs(self) -> list[Input]:
        return [move for move in self._moves if isinstance(move, Input)]

    @cached_property
    def _moves(self) -> list[Click | Input]:
        """Those since the page was opened, or since a click last had an effect."""
        if self.write.request.by_agent or self.write.call:
            return []
        end = (self.click or self.write.request).seq
        moves: list[Click | Input] = [self.click] if self.click else []
        for event in reversed(self.evidence.events[max(end - _LONGEST_FORM, 0) : end]):
            if (isinstance(event, Visit) and event.how != "fetch" and not event.frame) or self._saved(event):
                break
            moves += [event] if isinstance(event, Click | Input) else []
        return moves[::-1]

    def _saved(self, event: BaseEvent) -> bool:
        writes = self.evidence.writes_of.get(event.seq, ())
        return any(effect.ok for seq in writes for effect in self.evidence.effects_of.get(seq, ()))
