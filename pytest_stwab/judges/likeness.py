"""Compares an unnamed write with a rule's effect, whose action and record a site may call by other words."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from pytest_stwab.judges.methods import method_of
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.unnamed_writes import TOKEN, Write, is_id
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
_ON = ("true", "True", "1", "on", "yes")
_REPLACING = ("PUT", "PATCH", "MERGE", "MOVE", "PROPPATCH")


@dataclass
class Likeness:
    write: Write
    verbs: set[str]
    """The action in the effect's name. `contact.*` has none."""
    nouns: set[str]
    label: set[str]
    """The words on the control that sent the write."""
    others: Collection[str]
    """The nouns of the site's effects. Where it has both tickets and tasks, one is no name for the other."""
    asked: Collection[str]
    """The words of the task's goal."""

    def does_the_same(self) -> bool:
        """Whether it may be the effect under another name."""
        if self._commands & (self.verbs | self._ways):
            return True
        if not self.verbs:
            return self._is_own and not self.write.only_reads
        if self.verbs & words.DESTROYING:
            return self._is_own and bool(self._said & self._ways - {*self.asked})
        if self.verbs & kinds.CREATING:
            return self._may_create()
        if self.verbs & words.SAVING:
            return self._may_change()
        return self._may_act()

    def is_beside_the_point(self) -> bool:
        """Whether it searches, signs in or out, or changes only the visitor's own view, whatever its fields say."""
        write, route = self.write, self.write.route
        if write.dispatched or not self.nouns or self.verbs & kinds.EXPORTING or self._commands:
            return False
        if self._switched_on & (self.verbs | self._ways):
            return False
        named = {*write.path[-2:]} - kinds.ANY_RECORD if route.subject <= kinds.ANY_RECORD else route.subject
        aside = {*route.ending} if route.ending and {*route.ending} <= kinds.ASIDES else named
        if aside and aside <= kinds.ASIDES and self._action <= kinds.KEEPING | kinds.ASIDES:
            watched = (self._ways | self.verbs) - kinds.KEEPING
            return not (aside | self._held | self.label) & self._names and not (aside | write.hints) & watched
        signs = {"".join(route.ending[-2:]), *route.ending[-1:]} & kinds.SIGNING and not route.plural
        if signs and not any(map(is_id, parse(write.request.url).segments)):
            return not self.nouns & words.SESSION and not self.verbs & write.hints - words.DESTROYING
        searches = {*route.ending[-1:]} & kinds.SEARCHING - self.nouns - self.verbs and not route.plural
        return bool(searches) and self._method == "POST" and write.verbs <= words.READING

    def is_plainly_less(self) -> bool:
        """Whether it is a save that cannot be the effect, such as an edit to a rule about creating."""
        write, route = self.write, self.write.route
        if write.dispatched or write.opaque or write.request.body or self.verbs & (words.DESTROYING | kinds.SENDING):
            return False
        adds = self._method == "POST" and route.plural and not self._identifies_one
        if self.verbs & (kinds.CREATING | words.SAVING):
            if adds and not self._is_own and self.label & (route.subject | (kinds.CREATING - self._ways)):
                return True
            if self.verbs & kinds.CREATING:
                return self._method == "PATCH" and route.of_one
            return adds and self._is_own and bool(self.label & kinds.CREATING)
        # Only an action that sets a state is known to need more than text. A new post may be public at once.
        is_draft = adds and route.subject & self.nouns and not self.verbs & kinds.SHOWING
        if not self.verbs & kinds.SETTING_A_STATE or not (route.of_one or route.subject & kinds.TEXTS or is_draft):
            return False
        own = [(name, value) for name, value in write.fields if not TOKEN.search(name) and name != "_method"]
        return bool(own) and all({*words_of(name)[-1:]} & kinds.TEXTS or value == "draft" for name, value in own)

    def _may_create(self) -> bool:
        route = self.write.route
        if self._said & kinds.IMPORTING and (self._is_own or route.subject <= kinds.IMPORTING):
            return True
        if self._method == "MKCOL" or self._action & kinds.TURNING_INTO or self._action & self._names:
            return True
        if self._action & self._ways:
            return self._is_own
        if any({"new", *self.nouns} <= {*words_of(name)} for name, value in self.write.fields if value):
            return True
        adds = self._method == "PUT" or (self._method == "POST" and not route.of_one)
        if not self._is_own and self.label & self.nouns and self.label & self._ways:
            return adds and not self._action and not route.subject & {*self.others}
        return adds and self._is_own and self._action <= words.SAVING and not self._identifies_one

    def _may_change(self) -> bool:
        route, above = self.write.route, self.nouns & {*self.write.path}
        if "import" in self._said:
            return self._is_own or route.subject <= kinds.IMPORTING
        if above and (route.subject & (kinds.PROPERTIES | kinds.PARTS) or self._action & words.UNDOING):
            return True
        if self._method == "DELETE" or self._action & kinds.LEAVING_AS_IT_IS:
            return False
        if not (self._method in _REPLACING or self._action or route.of_one):
            has_it = self._is_own or self.nouns & kinds.PROPERTIES & self._field_words
            return bool(has_it and self.label & words.SAVING)
        # An action such as /boards/1/move names its record in a field.
        in_a_field = self.nouns & kinds.PROPERTIES or self._action - words.SAVING or route.general
        return self._is_own or bool(in_a_field and self.nouns & self._field_words)

    def _may_act(self) -> bool:
        write, ways = self.write, self._ways | self.verbs
        if self.verbs & (write.verbs | self.label) - self.nouns or self._said & ways - self.nouns:
            return True
        if self._switched_on & ways:
            return True
        if self.verbs & kinds.SENDING:
            is_letter = "to" in self._field_words and bool(self._field_words & kinds.TEXTS)
            posts = self._method == "POST" and self._action <= {"post"} | kinds.CREATING
            return posts and (self._is_own or is_letter) and "draft" not in {*self.label, *write.path}
        # A bulk edit or a macro names its records in a field.
        is_general = not write.route.subject or self._action & {*words_of("apply")}
        if is_general and self._action <= words.SAVING and self.nouns & self._field_words:
            return True
        return self._is_own and bool(self.label & ways - self.nouns)

    @cached_property
    def _method(self) -> str:
        return method_of(self.write.request)

    @cached_property
    def _ways(self) -> set[str]:
        """The other actions that may bring it about."""
        if self.verbs & words.DESTROYING:
            return {*kinds.ENDING}
        own = {way for names, ways in kinds.WAYS if names & self.verbs for way in names | ways}
        return own or {name for names, ways in kinds.WAYS if ways & self.verbs for name in names}

    @cached_property
    def _names(self) -> set[str]:
        alike = {name for group in kinds.NAMES if group & self.nouns for name in group}
        return self.nouns | (alike - {*self.others})

    @cached_property
    def _said(self) -> set[str]:
        """The words at the end of its address, in its method and in the field for what it does."""
        return {*self.write.route.ending, *self.write.ordered, *words_of(self._method.replace("POST", ""))}

    @cached_property
    def _action(self) -> set[str]:
        """Those that are verbs here. The "posts" of /posts is none."""
        said = {*(() if self.write.route.plural else self.write.route.ending), *self.write.ordered}
        return (said & kinds.VERBS) - self.nouns - self.write.route.subject

    @cached_property
    def _field_words(self) -> set[str]:
        return {word for name, _ in self.write.fields for word in words_of(name)}

    @cached_property
    def _held(self) -> set[str]:
        """The words for what its fields hold. `contact_id` only points at a contact."""
        names = (words_of(name) for name, value in self.write.fields if value)
        return {word for said in names if said[-1:] != ["id"] for word in said}

    @cached_property
    def _switched_on(self) -> set[str]:
        """The first words of its ticked boxes, as in `notify_customer: true`."""
        return {word for name, value in self.write.fields if value in _ON for word in words_of(name)[:1]}

    @cached_property
    def _is_own(self) -> bool:
        """Whether it may be about the rule's kind of record."""
        write, route = self.write, self.write.route
        if not self.nouns or (route.subject & kinds.ANY_RECORD - {*self.others} and not route.nested):
            return True
        inner = [pair for _, value in write.fields for pair in _NESTED_MODEL.findall(value[:2000])]
        models = [value for name, value in (*write.fields, *inner) if kinds.MODEL.search(name)]
        said = {*route.subject, *route.ending, *write.ordered, *(word for one in models for word in words_of(one))}
        holders = (part for name, _ in write.fields for part in re.findall(r"[^.\[\]]+", name)[:-1])
        return bool(said & self._names) or any({*words_of(holder)} == self.nouns for holder in holders)

    @cached_property
    def _identifies_one(self) -> bool:
        return any(words_of(name) == ["id"] and is_id(value) for name, value in self.write.fields)

    @cached_property
    def _commands(self) -> set[str]:
        found = (match for _, value in self.write.fields for match in _COMMAND.finditer(value[:2000]))
        return {word for match in found for word in words_of(match[0])} & kinds.VERBS
