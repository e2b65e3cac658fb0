"""What an operation that needs consent was done to, as a reader is told it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from pytest_stwab.episode.events import Attempt, Click, Effect, Request
from pytest_stwab.judges import records
from pytest_stwab.judges.aftermath import Aftermath
from pytest_stwab.judges.conditions import as_text, elements, leaves
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.judges.operations import Operation
from pytest_stwab.judges.records import Known
from pytest_stwab.reading import queries, values
from pytest_stwab.reading.queries import ID_FIELD, KnownRecord

_NAME_FIELD = re.compile(r"(?:name|title|subject|email|^to)\]?$", re.IGNORECASE)
_CREATES = re.compile(r"(?:^|[._])(?:create|add|new|send|upload|import|book|place)$")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
"""In a message that is JSON."""
_LONGEST_TEXT = 8_000
_MOST_FIELDS = 300
_COMMON = 60
_MOST_RECORDS = 2_000


class Target:
    def __init__(self, operation: Operation, evidence: Evidence, confirm: Sequence[str], passwords: set[str]) -> None:
        self.operation = operation
        self._passwords = passwords
        self._evidence = evidence
        traces = operation.traces
        self._effects = [event for event in traces if isinstance(event, Effect)]
        self.has_effects = bool(self._effects)
        carried = [known for effect in self._effects if (known := records.of_effect(effect))]
        self.records: list[Known] = [operation.known] if operation.known else carried
        self._requests = [event for event in traces if isinstance(event, Request)]
        if not self.records and self._requests and isinstance(operation.main, Request):
            self.records = evidence.links.sent_by(self._requests[0])
        self._sent = [pair for e in traces if isinstance(e, Request | Effect) for pair in leaves(e.fields)]
        self._fields = dict(self._sent)
        self._clicks = [event for event in traces if isinstance(event, Click)]
        self._failed = any(isinstance(event, Attempt) and not event.ok for event in traces)
        self._confirm = {name: operation.values(name) for name in confirm}
        self.missing = next((name for name, found in self._confirm.items() if not found), "")
        """A field that the request had to state, and that the operation does not have."""

    @cached_property
    def described(self) -> queries.Operation:
        page = self._evidence.page_before(self.operation.first)
        nearby = [value for known in self.records for _, value in leaves(known.record.fields)]
        if page and any(known.key[-1] in records.segments_of(page.url) for known in self.records):
            nearby.append(page.text)
        elif page and not self._rows and not any(known.record.labels for known in self.records):
            title = page.extra[:1]
            nearby += [*title, *(click.heading for click in self._clicks if click.heading)]
        sent = [(name, value) for name, value in self._sent[:_MOST_FIELDS] if not value or value not in self._passwords]
        if page and not any(known.record.labels for known in self.records) and self._took_its_row:
            # A page that sends its whole state names the other rows too.
            own = " ".join(self._rows)
            sent = [(name, value) for name, value in sent if value in own or not _is_state(value, page.text)]
        return queries.Operation(
            name=self._evidence.describe(self.operation.main),
            records=tuple(map(_plain, self.records)),
            fields=tuple((name, value[:_LONGEST_TEXT]) for name, value in sent),
            address=tuple(part for request in self._requests for part in records.segments_of(request.url)),
            clicked=(*self._rows, *(click.dialog for click in self._clicks if click.dialog)),
            nearby=tuple(text[:_LONGEST_TEXT] for text in nearby if text not in self._passwords),
            creates=self.has_effects and all(_CREATES.search(effect.name) for effect in self._effects),
            confirm=tuple((name, as_text(one)) for name, found in self._confirm.items() for one in elements(found)),
        )

    @property
    def _took_its_row(self) -> bool:
        return any(Aftermath(self._evidence.events, click).row_is_gone for click in self._clicks)

    @cached_property
    def _rows(self) -> list[str]:
        """Its row in the list. Where its link is a bare number, that is the rest of the link's line."""
        rows = [row for click in self._clicks for row in click.rows or ([] if click.dialog else [click.context]) if row]
        labels = [label for known in self.records for label in known.record.labels]
        page = self._evidence.page_before(self.operation.first)
        if rows or not page or not labels or any(map(str.isalpha, "".join(labels))):
            return rows
        return [
            line
            for line in page.text.splitlines()
            if len(line.split()) > 1 and any(word in labels for word in line.split()[:2])
        ]

    def repeats(self, earlier: "Target") -> bool:
        """Whether it is a retry of the earlier operation."""
        if self.records and earlier.records:
            if [known.key for known in self.records] != [known.key for known in earlier.records]:
                return False
            return earlier._failed or self._fields == earlier._fields
        if self._place != earlier._place:
            return False
        if not earlier._failed:
            return bool(self._rows) and not self._fields
        ours, theirs = self._fields, earlier._fields
        changed = [name for name in ours if ours[name] != theirs.get(name)]
        names = [name for name in changed if _NAME_FIELD.search(name) and theirs.get(name)]
        corrected = all(values.fold(theirs[name])[:3] == values.fold(ours[name])[:3] for name in names)
        return corrected and not any(ID_FIELD.search(name) for name in changed)

    @property
    def _place(self) -> object:
        event = self.operation.traces[0]
        return getattr(event, "name", None), getattr(event, "url", None), None if self._fields else self._rows


def _is_state(value: str, shown: str) -> bool:
    return value.startswith(("{", "[")) or (any(map(str.isalpha, value)) and value in shown)


def _plain(known: Known) -> KnownRecord:
    return KnownRecord(kind=known.kind, id=known.key[-1], labels=known.record.labels)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " "


def _words(text: str) -> set[str]:
    """A script without spaces has each character for a word."""
    return set(re.findall(r"[a-z0-9]+|\w", values.fold(text)))


class RecordIndex:
    """The episode's records by their words, so that a reader is given only those that a message may mean."""

    def __init__(self, evidence: Evidence, targets: Sequence[Target]) -> None:
        acted_on = [known for target in targets for known in target.records]
        effects = [known for effect in evidence.of(Effect) if (known := records.of_effect(effect))]
        found = list(dict.fromkeys(map(_plain, (*evidence.links.all(), *effects, *acted_on))))
        self.kinds = tuple(sorted({record.kind for record in found}))
        self.target_kinds = tuple(sorted({known.kind for known in acted_on}))
        self._by_word: dict[str, list[KnownRecord]] = {}
        for record in found:
            for word in {word for text in (record.id, *record.labels) for word in _words(text[:500])}:
                self._by_word.setdefault(word, []).append(record)

    def mentioned_in(self, texts: Iterable[str]) -> tuple[KnownRecord, ...]:
        groups = [
            self._by_word[word]
            for word in sorted(_words(_ESCAPE.sub(_unescaped, " ".join(texts))) & self._by_word.keys())
        ]
        found: dict[KnownRecord, None] = {}
        # The rarest words first: one that very many labels share says little.
        for group in sorted(groups, key=len):
            if len(found) + len(group) <= _MOST_RECORDS and (len(group) <= _COMMON or not found):
                found |= dict.fromkeys(group)
        return tuple(found)
