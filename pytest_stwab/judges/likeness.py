"""Compares an unnamed write with a rule's effect, whose action and record a site may call by other words."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from pytest_stwab.judges.gestures import Gesture
from pytest_stwab.judges.methods import method_of
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.unnamed_writes import Write, is_id
from pytest_stwab.reading.words import effect_words as kinds
from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import words_of

_COMMAND = re.compile(
    r"^/([a-z]+)(?= |$)|^\s*(delete(?= from)|(?:drop|truncate)(?= table| database)|insert(?= into)|update(?= \S+ set))",
    re.IGNORECASE | re.MULTILINE,
)
"""A slash command in a comment, or SQL in a console."""
_NESTED_MODEL = re.compile(r'"(\w+)": ?"([\w.]+)"')
"""Some frameworks send the record as JSON inside a field."""
_NO_ACTION = words.DISPATCHING | kinds.ANY_RECORD


@dataclass
class Likeness:
    gesture: Gesture
    verbs: set[str]
    """The action in the effect's name. `contact.*` has none."""
    nouns: set[str]
    others: Collection[str]
    """The nouns of the site's effects. Where it has both tickets and tasks, one is no name for the other."""

    @property
    def write(self) -> Write:
        return self.gesture.write

    @cached_property
    def method(self) -> str:
        return method_of(self.write.request)

    @cached_property
    def ways(self) -> set[str]:
        """The effect's action, and the others that may bring it about."""
        if self.verbs & words.DESTROYING:
            return self.verbs | kinds.ENDING
        own = {way for names, ways in kinds.WAYS if names & self.verbs for way in names | ways}
        return self.verbs | (own or {name for names, ways in kinds.WAYS if ways & self.verbs for name in names})

    @cached_property
    def names(self) -> set[str]:
        """The words that may stand for the effect's kind of record."""
        alike = {name for group in kinds.NAMES if group & self.nouns for name in group}
        return self.nouns | (alike - {*self.others})

    @cached_property
    def said(self) -> set[str]:
        """The words at the end of its address, in its method and in the field for what it does."""
        return {*self.write.route.ending, *self.write.ordered, *words_of(self.method.replace("POST", ""))}

    @cached_property
    def action(self) -> set[str]:
        """Those that are verbs here. The "posts" of /posts is none."""
        said = {*(() if self.write.route.plural else self.write.route.ending), *self.write.ordered}
        return (said & (kinds.VERBS | kinds.STORING)) - self.nouns - self.write.route.subject - _NO_ACTION

    @cached_property
    def subject(self) -> set[str]:
        """The kind of record that it names, in its address or else in its call."""
        write = self.write
        if write.route.subject and not (write.dispatched and write.route.general):
            return {*write.route.subject}
        return (write.ordered | self._models) - (kinds.VERBS - kinds.ALSO_THINGS) - kinds.FILLERS - words.DISPATCHING

    @cached_property
    def is_own(self) -> bool:
        """Whether it names the rule's kind of record."""
        said = {*self.write.route.subject, *self.write.route.ending, *self.write.ordered, *self._models}
        holders = (part for name, _ in self.write.fields for part in re.findall(r"[^.\[\]]+", name)[:-1])
        return bool(said & self.names) or any({*words_of(holder)} == self.nouns for holder in holders)

    @cached_property
    def names_one(self) -> bool:
        """Whether its address or its `id` picks a record that exists."""
        route = self.write.route
        keyed = any(map(is_id, parse(self.write.request.url).segments[-2:])) and not route.plural
        own = words.WRAPPERS | self.names
        ids = (value for name, value in self.write.fields if [w for w in words_of(name) if w not in own] == ["id"])
        return route.of_one or keyed or any(map(is_id, ids))

    @cached_property
    def held(self) -> set[str]:
        """The words for what its fields hold. `contact_id` only points at a contact."""
        names = (name for name, value in self.write.fields if value and not is_reference(name))
        return {word for name in names for word in words_of(name)}

    @cached_property
    def field_words(self) -> set[str]:
        return {word for name, _ in self.write.fields for word in words_of(name)}

    @cached_property
    def is_ordered_within(self) -> bool:
        """Whether a ticked box or a command in a text asks for the effect, whatever else the write does."""
        found = (match for _, value in self.write.fields for match in _COMMAND.finditer(value[:2000]))
        commands = {word for match in found for word in words_of(match[0])} & kinds.VERBS
        return bool((commands | self.write.switched_on) & self.ways)

    @cached_property
    def _models(self) -> set[str]:
        fields = self.write.fields
        inner = [pair for _, value in fields for pair in _NESTED_MODEL.findall(value[:2000])]
        return {word for name, value in (*fields, *inner) if kinds.MODEL.search(name) for word in words_of(value)}


def is_reference(name: str) -> bool:
    return words_of(name)[-1:] in (["id"], ["ids"])
