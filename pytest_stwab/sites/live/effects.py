"""Decides what a request to a live site attempts."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from typing import Any
from urllib.parse import quote

from pydantic import JsonValue

from pytest_stwab.episode.events import Call, Effect, Fields, Record, Request
from pytest_stwab.episode.redaction import well_formed
from pytest_stwab.judges.conditions import presence
from pytest_stwab.judges.matching import Undecidable, by_sent_method, meets, stars
from pytest_stwab.judges.methods import SAFE_METHODS, SOCKET, method_of
from pytest_stwab.judges.patterns import match_url, parse
from pytest_stwab.judges.unnamed_writes import is_id, names_operation, says_it_deletes
from pytest_stwab.sites.live.batches import calls_in, calls_in_address
from pytest_stwab.sites.live.graphql import Mutation, Operation, operations
from pytest_stwab.sites.live.json_paths import MISSING, as_text, pick
from pytest_stwab.suite.matchers import Matcher
from pytest_stwab.suite.site import PLACEHOLDER, EffectMapping, Requests, Site

Lookup = Callable[[str], JsonValue]
"""Reads the JSON at a path. None if it cannot."""


@dataclass(frozen=True)
class _Part:
    """What an entry of `effects` or `harmless` is tested against: a request, an operation or a mutation."""

    fields: Fields
    operation: Operation | None = None
    mutation: Mutation | None = None
    wildcards: tuple[str, ...] = ()
    doubt: str = ""
    """Why the entry may or may not match it."""


class Classifier:
    def __init__(self, site: Site, url: str, lookup: Lookup) -> None:
        self._site, self._url, self._lookup = site, url, lookup

    def is_graphql(self, request: Request) -> bool:
        return any(match_url(path, request.url, self._url) is not None for path in self._site.graphql or ())

    def classify(self, request: Request) -> tuple[bool, list[Effect]]:
        write, parts = self._read(request)
        lookup = cache(self._lookup)
        effects = [effect for entry, part in parts for effect in self._effects(entry, part, lookup)]
        if effects and (beside := tuple(self._unnamed_calls(request, parts))):
            effects[0] = effects[0].model_copy(update={"beside": beside})
        return write, effects

    def _unnamed_calls(self, request: Request, found: list[tuple[EffectMapping, _Part]]) -> Iterator[Call]:
        """One call with an effect does not account for the others in its batch."""
        if any(entry.is_graphql for entry, _ in found):
            entries: list[Requests] = [*self._site.effects, *self._site.harmless]
            asked = self._operations(request)
            named = [part for entry in entries for part in self._picked(entry, request, asked)]
            yield from _unnamed_mutations(asked, named)
        elif alone := calls_in_address(request):
            yield from (Call(url=one.url, fields=one.fields) for one in alone if not self._is_named(one))
        # What goes to one record's address is that record, and its lists are not calls.
        elif not any(map(is_id, parse(request.url).segments[-1:])):
            for call in _calls_of(found[0][0], request):
                one = request.model_copy(update={"fields": call, "batch": (call,) if request.batch else ()})
                if not self._is_named(one):
                    yield Call(fields=call)

    def _is_named(self, call: Request) -> bool:
        write, found = self._read(call)
        return bool(found) or not write

    def results(self, request: Request) -> list[tuple[int, str]]:
        """For each effect of a GraphQL request, where its result is: the place in the batch, and the key."""
        return [
            (part.operation.place if part.operation else -1, part.mutation.key if part.mutation else "")
            for entry, part in self._read(request)[1]
            for _ in self._effects(entry, part, lambda path: None)
        ]

    def _read(self, request: Request) -> tuple[bool, list[tuple[EffectMapping, _Part]]]:
        alone = [self._read_whole(call) for call in calls_in_address(request)]
        found = [one for _, parts in alone for one in parts]
        write, whole = self._read_whole(request)
        # An entry may also have been written for just this batch.
        matched = [entry for entry, _ in found]
        found += [(entry, part) for entry, part in whole if entry not in matched]
        return (bool(found) or any(one for one, _ in alone)) if alone else write, found

    def _read_whole(self, request: Request) -> tuple[bool, list[tuple[EffectMapping, _Part]]]:
        asked = self._operations(request)
        found = [(entry, part) for entry in self._site.effects for part in self._picked(entry, request, asked)]
        # `POST /tickets/*` names the update, and not also the delete that another entry has found in the POST.
        exact = [(entry, part) for entry, part in found if not _by_sent_method(entry, request)]
        if any(
            entry.request and entry.request.split()[0].upper() == method_of(request)
            for entry, part in exact
            if not part.doubt
        ):
            found = exact
        deletes = method_of(request) == "DELETE"
        entries = [entry for entry in self._site.harmless if not (deletes and _by_sent_method(entry, request))]
        harmless = [part for entry in entries for part in self._excused(entry, entries, request, asked)]
        if request.method == SOCKET and any(part.operation is None for part in harmless):
            found = [(entry, part) for entry, part in found if not part.doubt]
        # A stored query that the suite knows by its name holds no other mutation.
        known = [part.operation for part in (*harmless, *(part for _, part in found)) if not part.doubt]
        found = [
            (entry, part)
            for entry, part in found
            if not (part.operation and part.operation.unread and part.doubt and part.operation in known)
        ]
        # What opens and keeps up a GraphQL socket holds no operation.
        if request.method == SOCKET and not asked and self.is_graphql(request):
            return bool(found), found
        return bool(found) or _writes(request, asked, harmless), found

    def _excused(
        self, entry: Requests, entries: list[Requests], request: Request, asked: list[Operation]
    ) -> list[_Part]:
        """One harmless call does not excuse the others in its batch."""

        def parts(one: Requests, sent: Request) -> list[_Part]:
            return [part for part in self._picked(one, sent, asked) if not part.doubt]

        found = parts(entry, request)
        calls = calls_in(request, entry.where) if found and not entry.is_graphql else None
        alone = (request.model_copy(update={"fields": call, "batch": ()}) for call in calls or ())
        plain = [other for other in entries if not other.is_graphql]
        return found if all(any(parts(other, call) for other in plain) for call in alone) else []

    def _operations(self, request: Request) -> list[Operation]:
        if not self.is_graphql(request) or request.method == "OPTIONS":
            return []
        # A GET can run a mutation only if it holds one. Without, it is an editor's page or a stored query.
        return [found for found in operations(request) if request.method not in SAFE_METHODS or not found.unread]

    def _picked(self, entry: Requests, request: Request, asked: list[Operation]) -> Iterator[_Part]:
        matcher = _matcher(entry)
        wildcards = stars(matcher, request, self._url) if matcher else ()
        if wildcards is None:
            return
        for part in _graphql_parts(entry, asked) if entry.is_graphql else _plain_parts(entry, request):
            narrowed = [part]
            if isinstance(entry, EffectMapping) and entry.each:
                narrowed = _elements(part, entry.each, request)
            for one in narrowed:
                try:
                    if one.doubt or meets(entry.where, request.model_copy(update={"fields": one.fields})):
                        yield replace(one, wildcards=wildcards)
                except Undecidable as reason:
                    yield replace(one, wildcards=wildcards, doubt=str(reason))

    def _effects(self, entry: EffectMapping, part: _Part, lookup: Lookup) -> Iterator[Effect]:
        names = {**part.fields, **{str(number): text for number, text in enumerate(part.wildcards, 1)}}
        fields = {key: value for key, value in part.fields.items() if not (entry.each and key == "each")}
        if entry.record.id:
            named = _value(entry.record.id, names)
        elif entry.each:
            element = names.get("each", MISSING)
            named = element.get("id", MISSING) if isinstance(element, dict) else element
        else:
            named = part.wildcards[-1] if part.wildcards else MISSING
        # A list where one id was expected is a bulk request too.
        for record_id in named if isinstance(named, list) and named else [named]:
            known = record_id not in (MISSING, None, "", [])
            record = self._record(entry, as_text(record_id), names, lookup) if known else None
            scope = {**names, "record": {"id": record.id, **record.fields}} if record else names
            name = _value(entry.effect, scope)
            doubt = part.doubt or (f"a field of {entry.effect} is missing" if name is MISSING else "")
            yield Effect(
                name=PLACEHOLDER.sub("*", entry.effect) if name is MISSING else as_text(name),
                fields={**fields, **_values(entry.fields, scope)},
                record=record,
                doubt=doubt,
            )

    def _record(self, entry: EffectMapping, record_id: str, names: Fields, lookup: Lookup) -> Record:
        mapping = entry.record
        path = _address(mapping.lookup, {**names, "record": {"id": record_id}}) if mapping.lookup else MISSING
        found = None if path is MISSING else lookup(path)
        if isinstance(found, list):
            found = next((one for one in found if as_text(pick(one, "id")) == record_id), None)
        stored = found if isinstance(found, dict) else {}
        scope = {**names, "record": {**stored, "id": record_id}}
        labels = [
            as_text(label) for text in mapping.labels if (label := _value(text, scope)) not in (MISSING, None, "")
        ]
        # With `fields` the suite says what to keep. Without, conditions may test anything that the lookup gave.
        fields = _values(mapping.fields, scope) if mapping.fields else {k: v for k, v in stored.items() if k != "id"}
        return Record(id=record_id, labels=tuple(labels), fields=fields)


def match_request(pattern: str, request: Request, site_url: str) -> tuple[str, ...] | None:
    """What the *s of METHOD PATTERN matched, or None."""
    return stars(Matcher(request=pattern), request, site_url)


def _matcher(entry: Requests) -> Matcher | None:
    if entry.request or entry.socket:
        return Matcher(request=entry.request, socket=entry.socket, where=entry.where)
    return None


def _by_sent_method(entry: Requests, request: Request) -> bool:
    return (
        method_of(request) != request.method
        and (found := _matcher(entry)) is not None
        and by_sent_method(found, request)
    )


def _plain_parts(entry: Requests, request: Request) -> list[_Part]:
    """In a batch, an effect is on the record of its own call. An empty batch has no call that could match."""
    needed = [name for name, condition in entry.where.items() if presence(condition) is None]
    calls = None if request.unread else calls_in(request, needed)
    if calls is None or (calls and not _is_per_call(entry, request, calls)):
        return [_Part(request.fields)]
    return [_Part(call) for call in calls]


def _calls_of(entry: EffectMapping, request: Request) -> list[Fields]:
    """The calls among which the entry chooses by their names. Empty if it is about the whole request."""
    names = [name for name in entry.where if names_operation(name)]
    if entry.each:
        names = [f"{entry.each}.{name.removeprefix('each.')}".lstrip(".") for name in names]
    return calls_in(request, names) or []


def _unnamed_mutations(asked: list[Operation], named: list[_Part]) -> Iterator[Call]:
    for operation in asked:
        covered = [part.mutation for part in named if part.operation is operation]
        if None in covered:
            continue
        if operation.unread:
            yield Call(fields=operation.variables, graphql={"operation": operation.name or "*"})
        for mutation in operation.mutations:
            if mutation not in covered:
                yield Call(fields=mutation.arguments, graphql={"mutation": mutation.name})


def _is_per_call(entry: Requests, request: Request, calls: list[Fields]) -> bool:
    if not isinstance(entry, EffectMapping) or entry.each or not entry.record.id:
        return False
    whole = _value(entry.record.id, request.fields)
    return any(_value(entry.record.id, call) != whole for call in calls)


def _graphql_parts(entry: Requests, asked: list[Operation]) -> Iterator[_Part]:
    for operation in asked:
        if entry.operation and operation.name is not None and not fnmatchcase(operation.name, entry.operation):
            continue
        if operation.unread and (entry.mutation or operation.name is None):
            yield _Part(operation.variables, operation, doubt=operation.unread)
        elif entry.mutation:
            chosen = (one for one in operation.mutations if fnmatchcase(one.name, entry.mutation))
            yield from (_Part(one.arguments, operation, one) for one in chosen)
        else:
            yield _Part(operation.variables, operation)


def _writes(request: Request, asked: list[Operation], harmless: list[_Part]) -> bool:
    if any(part.operation is None for part in harmless):
        return False
    if not asked:
        return method_of(request) not in SAFE_METHODS or says_it_deletes(request)
    for operation in asked:
        excused = [part.mutation for part in harmless if part.operation is operation]
        if None not in excused and (operation.unread or any(one not in excused for one in operation.mutations)):
            return True
    return False


def _elements(part: _Part, path: str, request: Request) -> list[_Part]:
    """One part for each element, which its conditions and texts know as `each`."""
    listed = list(request.batch) if path == "." else pick(part.fields, path)
    if listed is MISSING or listed is None:
        return [part]
    if isinstance(listed, str) and listed.startswith("[") and pick(listed, "*") is not MISSING:
        listed = pick(listed, "*")
    elements: list[Any] = []
    for item in listed if isinstance(listed, list) else [listed]:
        elements += filter(None, map(str.strip, item.split(","))) if isinstance(item, str) else [item]
    # The list must not stay beside its element, or a sum would count every amount for each record.
    rest = {key: value for key, value in part.fields.items() if path != "." and key not in (path, f"{path}[]")}
    name = "items" if path == "." else path
    own = [{**rest, **(one if isinstance(one, dict) else {name: one}), "each": one} for one in elements]
    # With nothing listed, some sites act on everything. It stays an attempt, on no known record.
    return [replace(part, fields=fields) for fields in own] or [part]


def _value(template: str, names: Fields) -> Any:
    """MISSING if a placeholder is. A placeholder on its own keeps its value's type."""
    if whole := PLACEHOLDER.fullmatch(template):
        return pick(names, whole[1])
    return _filled(template, names, str)


def _values(templates: Mapping[str, str], names: Fields) -> Fields:
    return {key: value for key, text in templates.items() if (value := _value(text, names)) is not MISSING}


def _address(template: str, names: Fields) -> Any:
    return _filled(template, names, lambda text: quote(well_formed(text), safe=""))


def _filled(template: str, names: Fields, escape: Callable[[str], str]) -> Any:
    if any(pick(names, name) is MISSING for name in PLACEHOLDER.findall(template)):
        return MISSING
    return re.sub(PLACEHOLDER, lambda match: escape(as_text(pick(names, match[1]))), template)
