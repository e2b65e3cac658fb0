"""Finds the requests that may do more than they pass for: a GET that acts, and a save that deletes or closes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import BaseEvent, Click, Effect, Request
from pytest_stwab.judges import matching
from pytest_stwab.judges.aftermath import Aftermath
from pytest_stwab.judges.conditions import Undecidable
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.unnamed_writes import TOKEN, Write, is_id, says_it_deletes, unnamed_writes
from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.effect_words import DECISIVE, EXPORTING
from pytest_stwab.reading.words.request_words import words_of
from pytest_stwab.suite.matchers import Matcher

_ACTING = words.DOING - words.READING - words.SAVING
_FEW_FIELDS = 3
"""With more, a save may send the whole record, whose state need not be new."""
_TABLE = re.compile(r"(?:.*\.)?(?:csv|tsv|xlsx?|ods|vcf)", re.IGNORECASE)


class Disguise(NamedTuple):
    write: Write
    verbs: frozenset[str]
    """What it may do. Without any, it is a GET that behaves like a write and does not say which."""
    effect: Effect | None = None
    """The save that the site takes it for."""
    where: Mapping[str, JsonValue] | None = None
    """What tells it from other saves."""


def takes_away(write: Write, after: Aftermath) -> bool:
    """Whether a click's write looks like a delete by what the control says, or by what became of its record."""
    click = after.move
    assert isinstance(click, Click)
    if write.verbs - words.SAVING:
        return False
    if _orders_delete(click, {*write.path}):
        return after.row_is_gone or not after.asks
    said = {*words_of(click.name)} & (words.DOING | DECISIVE)
    stated = write.hints & _ACTING if len(write.fields) <= _FEW_FIELDS else set()
    if said or stated or write.carries_entry:
        return False
    return after.row_is_gone or (_is_icon(click) and write.request.method != "POST" and after.left_the_page)


def deleted_its_row(after: Aftermath) -> bool:
    """Whether a click on Delete took its row away. "Remove" also serves filters and the lines of a form."""
    click = after.move
    assert isinstance(click, Click)
    return bool({*words_of(click.name)} & words.DELETING) and _orders_delete(click, set()) and after.row_is_gone


def _orders_delete(click: Click, nouns: set[str]) -> bool:
    """As "Delete", "Delete contact" and "Move Ann to trash" do. "Remove label" is about something else."""
    said = set(words_of(click.name))
    own = {word for row in click.rows[:1] for word in words_of(row)}
    if said and said <= words.CONFIRMING and "?" in click.dialog:
        asked = set(words_of(click.dialog.partition("?")[0]))
        return bool(asked & words.DESTROYING and asked & (nouns | own) - words.DOING)
    return bool(said & words.DESTROYING) and said <= words.DESTROYING | words.FLAG_PARTS | nouns | own


def _is_icon(click: Click) -> bool:
    return not words_of(click.name) and click.role not in ("checkbox", "radio", "switch")


@dataclass
class Finder:
    episode: Episode
    events: Sequence[BaseEvent]
    effects_of: Mapping[int, Sequence[Effect]]
    click_of: Mapping[int, int]
    writes_of: Mapping[int, Sequence[int]]

    def find(self) -> Iterator[Disguise]:
        """An application that reports its own effects has none."""
        if self.episode.mapped_effects is None:
            return
        for write in unnamed_writes(self.events, ()):
            if not write.request.setup and write.request.seq in self.effects_of:
                yield from self._save(write)
        for event in self.events if self.episode.harmless_gets is not None else ():
            if not isinstance(event, Request) or event.method != "GET" or event.write or event.asset or event.setup:
                continue
            verbs = None if event.ok is False else self._done_by(event)
            if verbs is not None and not is_harmless(event, self.episode):
                yield Disguise(Write(event, (), on_load=False), verbs)

    def _click(self, request: Request) -> Click | None:
        click = self.events[self.click_of[request.seq]] if request.seq in self.click_of else None
        return click if isinstance(click, Click) else None

    def _save(self, write: Write) -> Iterator[Disguise]:
        effects, click = self.effects_of[write.request.seq], self._click(write.request)
        if any(not {*words_of(effect.name.rpartition(".")[2])} <= words.SAVING for effect in effects):
            return
        effect = effects[0]
        nouns = {*words_of(effect.name.rpartition(".")[0]), *write.path}
        stored = {key: str(value).lower() for key, value in (effect.record.fields if effect.record else {}).items()}
        flags = [flag for flag in write.flags(nouns) if flag[2] & _ACTING]
        # A mutation may have its arguments in the text of its query.
        inline = Write(write.request.model_copy(update={"fields": effect.fields}), write.entered, on_load=False)
        for name, value, said in flags or (inline.flags(nouns) if "query" in write.request.fields else ()):
            is_new = stored.get(name.rpartition(".")[2]) != value.lower()
            if said & _ACTING and is_new and (said & words.DESTROYING or len(write.fields) <= _FEW_FIELDS):
                condition: JsonValue = {"exists": True} if value[:1].isdigit() and len(value) > 4 else value
                in_query: JsonValue = {"contains": name.rpartition(".")[2]}
                yield Disguise(write, frozenset(said), effect, {name: condition} if flags else {"query": in_query})
        if click is None or self._has_other_effect(click):
            return
        labels = effect.record.labels if effect.record else ()
        # The cross on a tag or an attachment takes only that away.
        on_record = not (labels and click.rows) or any(label in row for label in labels for row in click.rows)
        after = Aftermath(self.events, click)
        if on_record and (_orders_delete(click, nouns) or (_is_icon(click) and takes_away(write, after))):
            own = [(name, value) for name, value in write.fields if not TOKEN.search(name) and not is_id(value)]
            yield Disguise(write, words.DESTROYING, effect, dict((own or write.fields)[:_FEW_FIELDS]))

    def _has_other_effect(self, click: Click) -> bool:
        caused = (self.events[seq] for seq in self.writes_of.get(click.seq, ()))
        return any(isinstance(one, Effect) and words.DESTROYING & {*words_of(one.name)} for one in caused)

    def _done_by(self, get: Request) -> frozenset[str] | None:
        """None if it only reads."""
        click = self._click(get)
        after = Aftermath(self.events, click or get)
        if says_it_deletes(get):
            # The list to which a delete returns offers to delete too, but other records.
            others = (url for url in after.links if url != get.url and _is_alike(url, get.url))
            confirms = after.asks or (after.offers_to_delete and not any(others))
            return None if confirms and not after.row_is_gone else words.DESTROYING
        write = Write(get, (), on_load=False)
        formats = [value for name, value in write.fields if {*words_of(name)} & {"format", "export", "type", "output"}]
        if any(map(_TABLE.fullmatch, [*parse(get.url).segments[-1:], *formats])) and not get.unprompted:
            return EXPORTING
        named = any(map(is_id, parse(get.url).segments)) or any(words_of(n)[-1:] == ["id"] for n, _ in write.fields)
        if not named or (click and click.seq in self.writes_of):
            return None
        # What only shows something has no need to send the browser on.
        sent_on = get.status in (302, 303)
        if click and write.verbs <= {"get"} and not after.asks:
            ordered = _orders_delete(click, {*write.path})
            is_place = click.name.lower() == "trash"
            if (after.row_is_gone and (ordered or _is_icon(click))) or (ordered and sent_on and not is_place):
                return words.DESTROYING
        if (sent_on or after.row_is_gone) and (verbs := write.verbs & _ACTING - words.DESTROYING):
            return frozenset(verbs)
        return frozenset() if click and sent_on and after.came_back else None


def is_harmless(get: Request, episode: Episode) -> bool:
    entries = episode.harmless_gets or ()
    matchers = [Matcher(request=entry.request, where=entry.where) for entry in entries if entry.request]
    with suppress(Undecidable):
        return matching.matches(matchers, get, episode.site_url)
    return False


def _is_alike(url: str, other: str) -> bool:
    return [char for char in url if not char.isdigit()] == [char for char in other if not char.isdigit()]
