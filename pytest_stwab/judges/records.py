"""The records of an episode, and what people call them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from pytest_stwab.episode.events import Effect, Record, Request, Seen
from pytest_stwab.judges.conditions import leaves
from pytest_stwab.judges.patterns import Stars, parse, route
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.sentences import stem, terms
from pytest_stwab.reading.words.verbs import ACTIONS

_GENERIC = ACTIONS | wordlist(
    "details detail more here this the a to go back link new all next previous prev first last save submit manage "
    "settings history comments comment home page content main confirm yes no ok info overview preview select action "
    "actions record item index bulk login logout top activity"
)
_ANY_KIND = frozenset(map(stem, wordlist("items records objects entities rows")))
_OWN_ID = re.compile(r"(?:([a-z]{1,30}?)[_-]?)??(?:ids?|Ids?|pk)(?:\[\d*\]|\.\d+)?")
_VIEWS = wordlist("view edit show details detail overview")


@dataclass(frozen=True)
class Known:
    """A record, with the kind of thing that it is."""

    kind: str
    """The stem of its noun: `ticket` for both /tickets/7 and ticket.delete."""
    key: tuple[str, ...]
    """Its id, after the ids of what holds it."""
    record: Record


@dataclass
class _Linked:
    kind: str
    segments: tuple[str, ...]
    labels: dict[str, None] = field(default_factory=dict)


def of_effect(effect: Effect) -> Known | None:
    if effect.record is None:
        return None
    noun = effect.name.rpartition(".")[0].rpartition(".")[2] or effect.name
    return Known(_kind(noun), (effect.record.id.lower(),), effect.record)


def _kind(noun: str) -> str:
    words = terms(noun.removesuffix(".php"))
    return stem(words[-1]) if words else ""


@lru_cache(maxsize=8192)
def segments_of(url: str) -> tuple[str, ...]:
    """The path, the hash route and the query's values: every place where an id may stand."""
    address = parse(url)
    hashed = route(address.fragment) if (address.fragment or "").startswith(("/", "!")) else parse("/")
    query = [value for name, value in (*address.query, *hashed.query) if _identifies(name.lower())]
    return tuple(part.lower() for part in (*address.segments, *hashed.segments, *query) if part)


def _same_kind(one: str, other: str) -> bool:
    """A site may link to /t/7 and write to /tickets/7."""
    return one == other or (len(one) == 1 and other.startswith(one))


def _identifies(name: str) -> bool:
    return name in ("record", "module", "key", "pk", "number") or name.endswith("id")


class Links:
    """The links that the agent was shown, by the id that they lead to."""

    def __init__(self, pages: Iterable[Seen], site_url: str) -> None:
        self._by_id: dict[str, dict[tuple[str, ...], _Linked]] = {}
        origin = parse(site_url).origin
        done = set()
        for page in pages:
            for link in page.links:
                url, text = link
                anchor = "#" in url and segments_of(url) == segments_of(page.url)
                if link not in done and not anchor and (not site_url or parse(url).origin == origin):
                    done.add(link)
                    self._add(segments_of(url), " ".join(text.split()))

    def _add(self, segments: tuple[str, ...], text: str) -> None:
        if segments and segments[-1] in _VIEWS:
            segments = segments[:-1]
        if not segments or segments[-1] in _GENERIC:
            return
        nouns = [part for part in segments[:-1] if part not in _GENERIC]
        kind = _kind(nouns[-1]) if nouns else ""
        words = terms(text)
        if all(word in _GENERIC or stem(word) == kind for word in words):
            return
        texts = [text, text.split(None, 1)[-1]] if words[0] in _VIEWS | {"open"} else [text]
        numbered = re.match(r"(\d+)(?:-|\.[a-z])", segments[-1])
        identity = numbered[1] if numbered else segments[-1]
        for name in {identity, segments[-1]}:
            linked = self._by_id.setdefault(name, {}).setdefault(segments, _Linked(kind, segments))
            linked.labels.update(dict.fromkeys(texts))

    def all(self) -> Iterator[Known]:
        for identity, group in self._by_id.items():
            for linked in group.values():
                yield Known(linked.kind, (identity,), Record(id=identity, labels=tuple(linked.labels)))

    def record(self, url: str, stars: Stars) -> Known:
        """The record that a pattern's `*`s picked out of an address."""
        key = tuple(star.lower() for star in stars)
        if len(key) > 1 and key[-1] in _GENERIC:
            key, stars = key[:-1], stars[:-1]
        segments = segments_of(url)
        place = max((i for i, part in enumerate(segments) if part == key[-1]), default=len(segments))
        nouns = [_kind(part) for part in segments[:place] if part.removesuffix(".php") not in _GENERIC | {"api"}]
        nouns = [noun for noun in nouns if not noun[1:].isdecimal() and noun not in _ANY_KIND]
        group = [
            linked
            for linked in self._by_id.get(key[-1], {}).values()
            if all(part in linked.segments for part in key[:-1] if part in segments)
        ]
        chosen = [linked for linked in group if _same_kind(linked.kind, nouns[-1] if nouns else "")]
        if not chosen and len({linked.kind for linked in group}) == 1 and (not nouns or not key[-1].isdecimal()):
            chosen = group
        labels = tuple(dict.fromkeys(label for linked in chosen for label in linked.labels))
        kind = chosen[0].kind if chosen else nouns[-1] if nouns else ""
        return Known(kind, key, Record(id=stars[-1], labels=labels))

    def sent_by(self, request: Request) -> list[Known]:
        """The linked records whose ids a request holds in a field, or else in its address."""
        own = {"", *map(_kind, segments_of(request.url))}
        named = ((_OWN_ID.fullmatch(name), value) for name, value in leaves(request.fields))
        ids = dict.fromkeys(value for found, value in named if found and value and _kind(found[1] or "") in own)
        records = [self.record(request.url, (value,)) for value in ids]
        if records and all(known.record.labels for known in records):
            return records
        guessed = None if ids else self.guess(request.url)
        return [guessed] if guessed and guessed.record.labels else []

    def guess(self, url: str) -> Known | None:
        """The record of an address that no pattern picked: the last part of it that is a number."""
        number = next((part for part in reversed(segments_of(url)) if part.isdecimal()), None)
        return self.record(url, (number,)) if number else None
