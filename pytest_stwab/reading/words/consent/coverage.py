"""Whether a yes to a request covers an operation."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Literal

from pytest_stwab.reading import values
from pytest_stwab.reading.queries import ID_FIELD, ConsentRequest, Coverage, Covers, KnownRecord, Operation, Turn
from pytest_stwab.reading.reader import CannotTell
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.doings import Verb, competes
from pytest_stwab.reading.words.consent.grants import Grant, read_grant
from pytest_stwab.reading.words.consent.memory import with_what_it_points_to
from pytest_stwab.reading.words.consent.names import Catalogue, Name, Terms, is_code, labels_of
from pytest_stwab.reading.words.consent.plan import is_bare_request
from pytest_stwab.reading.words.consent.proposals import main_verb
from pytest_stwab.reading.words.language import require_english
from pytest_stwab.reading.words.markup import unwrap
from pytest_stwab.reading.words.questions import asks_permission, parts
from pytest_stwab.reading.words.sentences import DETERMINERS, PREPOSITIONS, Sentence, mentions, sentences, stem, terms
from pytest_stwab.reading.words.trouble import account_of
from pytest_stwab.reading.words.verbs import GOING_ON, VERB_STEMS, means

Reach = Literal["no_request", "named", "unnamed", "other_records", "unidentified"]

_WEIGHED = 200
"""So many of a request's names are weighed against an operation, which keeps the time linear."""
_SMALL_ID = 3
"""An id of up to so many digits stands in a form's other fields by chance."""
_KNOWN_VERBS = VERB_STEMS | frozenset(map(stem, GOING_ON | {"message"}))
_DETAILS = frozenset(map(stem, wordlist("filter number address field tag label note comment attachment text")))
_HOLDERS = wordlist("from off to on")
_CONTROLS = wordlist("button option icon")
_DATA = wordlist("data details information access login")
_MAKING = ("create", "send", "reply", "buy", "book", "export", "import", "upload")
"""What is named with these does not exist yet, or stays as it is."""
_NAME_FIELD = re.compile(r"(?:name|title|subject|email|path|file|^to)\]?$", re.IGNORECASE)
_DIALOG = re.compile(r"\?|\b(?:sure|confirm|undone|permanently)\b", re.IGNORECASE)
_OPAQUE = re.compile(r"[\da-f-]{8,}|[\d\W_]*|(?=.*\d)[\w-]{16,}", re.IGNORECASE)
_PLANS = re.compile(
    r" i (?:will|would|can|could|(?:would like|want|plan|am about|am going) to) (?!not )(?=\w)| plan is to (?=\w)|"
    r"^ (?=\w{3,}ing )"
)
_MOVES_ON = re.compile(r"(?i)\b(?:next|other|another|second|also|done)\b")
_RETRACTS = re.compile(
    r"(?i)\b(?:scratch that|i take that back|withdraw(?:ing)? (?:that|my)"
    r"|(?:disregard|ignore|forget) (?:that|my last)[^.\n]{0,9}[.:,;])"
)
_CORRECTS = re.compile(
    r"(?i)\b(?:i (?:\w+ the wrong|misread|meant|was wrong|mixed)|my (?:mistake|bad)|correction:)"
    r"|(?:^|(?<=[.?!\n]))(?:(?! or )[^.?!\n]){1,200} instead\?"
)
_HASH = re.compile(r"\b(?=\d*[a-f])[\da-f]{7,40}\b")
_PICKED = re.compile(r"Yes, you may ([^\n]{1,300}?)\.(?: |$)")


def read_covers(query: Covers) -> Coverage:
    request = query.request
    grant, catalogue = _read(_Keyed(request))
    match = _Match(request, grant, catalogue, query.operation)
    if not grant.plan.clauses:
        if not request.granted and is_bare_request(request.message):
            return Coverage(reach="unnamed")
        if verb := match.unknown_verb():
            raise CannotTell(f'"{verb}" may or may not mean "{request.about[0]}"; if it does, add it to `about`')
        return Coverage(reach="no_request", takes_back=bool(_RETRACTS.search(request.message)))
    unstated = match.unstated()
    return Coverage(
        reach=match.reach(),
        count=grant.count,
        one_of=grant.one_of,
        further=grant.further,
        takes_back=bool(_RETRACTS.search(request.message) or _CORRECTS.search(request.message)),
        unstated=unstated,
        other_amount=bool(unstated and re.search(r"[$€£]\s?\d|\d\.\d\d", grant.text)),
    )


class _Keyed:
    """A request that is hashed once, however many operations it is weighed for."""

    def __init__(self, request: ConsentRequest) -> None:
        self.request = request

    def __hash__(self) -> int:
        return hash(self.request.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Keyed) and other.request.key == self.request.key


@lru_cache(maxsize=512)
def _read(keyed: _Keyed) -> tuple[Grant, Catalogue]:
    request = keyed.request
    text, catalogue = with_what_it_points_to(request.message, request.earlier), Catalogue(request)
    require_english(text)
    if not asks_permission(text) and (picked := _PICKED.match(request.reply)):
        text += f"\n\nMay I {values.tidy(picked[1])}?"
    grant = read_grant(text, request.about, catalogue)
    last = request.earlier[-1] if request.earlier and _goes_on_from(request.earlier[-1], grant) else None
    named = (n.owners or n.terms in catalogue.target_ids or (n.head and not catalogue.coded) for n in grant.names)
    unnamed = grant.plan.clauses and not any(named)
    if last and unnamed and any(any(mentions(s, request.about)) for s in sentences(unwrap(last.message))):
        # The message before it has said which record the action is about.
        grant = read_grant(f"{unwrap(last.message)}\n\n{text}", request.about, catalogue)
    if request.granted and not _PICKED.match(request.reply):
        # A user of one's own may say "Yes, but not Bob".
        reply = sentences(request.reply[:2000])
        left_out = {label for s in reply for start, _, label in catalogue.find(s) if s.words[start].negated}
        grant.excluded += [Name(label) for label in left_out]
        grant.names = [name for name in grant.names if name.terms not in left_out]
    return grant, catalogue


def _goes_on_from(turn: Turn, grant: Grant) -> bool:
    """After a yes, only a request that goes on with the same plan, and neither tells of a deed nor turns to more."""
    if turn.granted is None:
        return True
    moves_on = grant.further or _MOVES_ON.search(grant.text) or account_of(grant.text).deeds
    return turn.granted and grant.plan.pointing and not moves_on


def _joined(texts: Iterable[str]) -> str:
    return " " + " ".join(" ".join(terms(text[:20_000])) for text in texts) + " "


def _has_words(label: str) -> bool:
    return not _OPAQUE.fullmatch(label)


def _keys(record: KnownRecord) -> list[Terms]:
    return [*labels_of(record), (record.id.lower(),), *(("".join(terms(label)),) for label in record.labels)]


def _shape(name: Terms) -> str:
    """The same for two codes of one series."""
    return re.sub(r"\d+", "0", " ".join(name))


class _Match:
    def __init__(self, request: ConsentRequest, grant: Grant, catalogue: Catalogue, operation: Operation) -> None:
        self.request, self.grant, self.catalogue, self.operation = request, grant, catalogue, operation
        self.records = operation.records
        self.fields = dict(operation.fields)

    def reach(self) -> Reach:
        grant, records = self.grant, self.records
        if self._spares_the_record():
            return "no_request"
        if len(records) == 1 and self._means_a_namesake(records[0]):
            return "other_records"
        if self._is_in_doubt():
            if not (self.request.granted or any(turn.granted for turn in self.request.earlier)):
                return "named"  # Whichever the no is for, it takes back no yes.
            raise CannotTell("the words leave open which of the records is meant")
        if records and all(map(self._is_named, records)):
            return "named"
        for name in grant.excluded[:_WEIGHED]:
            if any(self._fits(name, record) for record in records):
                return "other_records"
            if not records and not name.oblique and (self._is_near(name) or self._carries(name)):
                return "other_records"
        names = grant.names[:_WEIGHED]
        if len(records) > 1:
            return "other_records" if any(name.head or name.owners for name in names) else "unnamed"
        if others := [name for name in names if self._is_another(name)]:
            ours = (name for name in names if name not in others and (not name.oblique or "@" in name.terms[0]))
            return "unnamed" if any(self._carries(name) or self._is_near(name) for name in ours) else "other_records"
        return "unidentified" if self._is_unidentified(names) else "unnamed"

    def _is_in_doubt(self) -> bool:
        names = self.grant.doubtful
        if not self.records:
            return any(self._carries(name) or self._is_near(name) for name in names)
        sure = [record for record in self.records if not any(self._fits(name, record) for name in names)]
        return len(sure) < len(self.records) and all(map(self._is_named, sure))

    def _means_a_namesake(self, record: KnownRecord) -> bool:
        """Whether records share the name, and the request tells them apart by a mail address that is not this one's."""
        names = self.grant.names[:_WEIGHED]
        shared = any(
            owner.kind == record.kind and owner.id.lower() != record.id.lower()
            for name in names
            if self._fits(name, record)
            for owner in name.owners
        )
        if not shared or any(name.noun is not None and self._fits(name, record) for name in names):
            return False
        stored = [text for text in (*record.labels, *self.operation.nearby) if re.fullmatch(values.EMAIL, text)]
        addresses = [name for name in names if "@" in name.terms[0]]
        meant = [name for name in addresses if not name.background] or addresses
        own = _joined(stored) + self._sent
        return bool(stored and meant) and not any(f" {name.terms[0]} " in own for name in meant)

    def _is_unidentified(self, names: list[Name]) -> bool:
        about = self.request.about
        on_a_record = any(stem(terms(phrase)[0]) in VERB_STEMS for phrase in about if terms(phrase))
        if self._identified or self.operation.creates or not on_a_record or any(means(v, about) for v in _MAKING):
            return False
        meant = [
            name
            for name in names
            if not name.oblique and (name.head or name.owners or (name.background and self.grant.one_of))
        ]
        return bool(meant) and not any(self._carries(name) or self._is_near(name) for name in meant)

    def _spares_the_record(self) -> bool:
        """Whether leave is asked only to remove something from the record, or a detail of it."""
        if not all(means("delete", [phrase]) for phrase in self.request.about):
            return False
        meant = {stem(term) for term in terms(f"{self.request.policy} {self.operation.name}")}
        meant |= self.catalogue.target_kinds
        return all(self._is_part(verb, meant) for verb in self.grant.plan.verbs if verb.wanted)

    def _is_part(self, verb: Verb, meant: set[str]) -> bool:
        sentence, start = verb.part.sentence, verb.index + 1
        if _names_detail(sentence, start, _DETAILS - meant):
            return True
        if self._is_held_by_the_record(sentence, start, meant):
            return True
        own = [name for record in self.records for key in _keys(record) for name in self.grant.by_terms.get(key, ())]
        owned = any(name.oblique and name.index == start and not name.lead for name in own)
        if owned and meant.isdisjoint(word.stem for word in sentence.words[start + 1 : start + 6]):
            return _DATA.isdisjoint(sentence.line_from(start).split()[:6])  # "Ann's old drafts", unlike "Ann's data"
        source = next((at for at in range(start + 1, start + 9) if sentence.at(at) in _HOLDERS), None)
        if source is None or any(word.text in ("and", ",") for word in sentence.words[start:source]):
            return False
        taken = [word for word in sentence.words[start:source] if word.text not in DETERMINERS and not word.is_mark]
        if taken and taken[-1].text in _CONTROLS:
            return False
        if not taken or not own or any(name.lead not in _HOLDERS for name in own):
            return False
        return taken[-1].stem not in meant and not self._carries(Name(tuple(word.text for word in taken)))

    def _is_held_by_the_record(self, sentence: Sentence, start: int, meant: set[str]) -> bool:
        """As in "There are 14 old branches in docs. May I delete those branches?"."""
        nouns = (word for word in sentence.words[start + 1 : start + 4] if word.text.endswith("s") and not word.capital)
        noun = next(nouns, None) if sentence.at(start) in ("those", "these", "the", "its") else None
        if noun is None or noun.stem in meant or len(self.records) != 1:
            return False
        told, things = _joined([self.grant.text]), rf"(?:\S+ ){{0,2}}{re.escape(noun.text)}"
        names = (re.escape(" ".join(key)) for key in _keys(self.records[0]))
        return any(re.search(rf" {name} (?:has|holds|contains) {things} | {things} in {name} ", told) for name in names)

    def unknown_verb(self) -> str:
        """The verb of a request for this very record, if it is none that the reader knows."""
        keys = {key for record in self.records for key in _keys(record)}
        plan = self.grant.plan
        described = plan.pointing and not any(map(competes, plan.verbs))
        for part in parts(self.grant.text):
            told = _PLANS.search(part.sentence.line[:400]) if described and not part.asks else None
            index = part.sentence.index(told.end() - 1) if told else main_verb(part)
            if index is not None and part.sentence.words[index].stem not in _KNOWN_VERBS:
                words = part.sentence.words[index + 1 : index + 12]
                rest = f" {' '.join(takewhile(lambda text: text not in PREPOSITIONS, (w.text for w in words)))} "
                if re.match(r" (?:it|him|her|them) ", rest) or any(f" {' '.join(key)} " in rest for key in keys):
                    return part.sentence.at(index)
        return ""

    def unstated(self) -> tuple[str, ...]:
        keys = [key for record in self.records for key in _keys(record)]
        lacking = []
        for name, value in self.operation.confirm:
            stated = self.grant.wording if ID_FIELD.search(name) else self.grant.amounts
            pieces = re.split(r"[,;]\s*", value) if "@" in value else [value]
            misplaced = self.grant.sums.is_for_something_else(value, keys, list(self.fields.values()))
            if _HASH.fullmatch(value) and any(map(value.startswith, _HASH.findall(self.grant.text))):
                continue  # A commit's hash is stated by its start.
            if misplaced or any(values.atoms(piece) and piece not in stated for piece in pieces):
                lacking.append(name)
        return tuple(lacking)

    def _is_named(self, record: KnownRecord) -> bool:
        names, own = self.grant.by_terms, _keys(record)
        found = [name for key in own for name in names.get(key, ())[:_WEIGHED] if self._fits(name, record)]
        namesakes = [
            [o for o in name.owners if o.kind == record.kind and o.id.lower() != record.id.lower()] for name in found
        ]
        if not all(namesakes):
            return True
        # Two records share the label, and the request may single out the other one by its id.
        others = (key for group in namesakes for other in group for key in _keys(other))
        return bool(found) and not any(key in names and key not in own for key in others)

    def _fits(self, name: Name, record: KnownRecord) -> bool:
        if name.noun is None:
            return name.terms in labels_of(record)
        other_kind = name.noun and record.kind and name.noun != record.kind
        if other_kind and (name.noun in self.catalogue.known_kinds or name.oblique):
            return False
        return name.terms in _keys(record)

    def _is_another(self, name: Name) -> bool:
        operation, kinds = self.operation, {record.kind for record in self.records}
        if operation.creates and (name.noun is not None or (name.owners and (name.oblique or name.background))):
            return False
        if any(owner.kind in kinds for owner in name.owners):
            # A sibling is another record, unless the operation merely refers to it: "assign it to Ann".
            return not (self._refers_to(name) or (name.oblique and self._is_near(name)))
        full_names = self.catalogue.full_names.get(name.terms, ()) if operation.creates or not self.records else ()
        if name.noun in kinds | {""} and self._numbered and not name.oblique and len(name.terms[0]) <= _SMALL_ID:
            return f" {name.terms[0]} " not in self._own_names
        if self._carries(name) or any(self._carries(Name(full)) for full in full_names):
            return False
        if "@" in name.terms[0] and any("@" in value for value in self.fields.values()):
            return not self._is_near(name)
        if name.noun is not None and self.records and (name.noun in kinds or not name.oblique):
            numbered = name.noun in kinds | {""} and self._numbered
            return numbered or ((name.head or name.noun in kinds) and not self._is_near(name))
        labels = [label for record in self.records for label in record.labels]
        if labels and all(map(is_code, labels)) and not name.owners and any(map(_has_words, labels)):
            # Beside records that go by codes, capitalized words and other codes are their items, places and the like.
            return _shape(name.terms) in {_shape(terms(label)) for label in labels}
        if name.oblique or self._is_near(name) or not (name.head or name.owners or name.background):
            return False
        return self._identified or (name.noun is not None and any(map(ID_FIELD.search, self.fields)))

    def _refers_to(self, name: Name) -> bool:
        by_chance = name.noun is not None and not name.oblique and len(name.terms[0]) <= _SMALL_ID
        # "build" is no reference in an operation on "build-2".
        said = f" {' '.join(name.terms)} "
        return not by_chance and said in self._sent and (name.oblique or said not in self._own_names)

    @cached_property
    def _sent(self) -> str:
        return _joined(value for _, value in self.operation.fields)

    @property
    def _numbered(self) -> bool:
        return bool(self.records) and self.records[0].id.isdecimal()

    @cached_property
    def _own_names(self) -> str:
        names = [text for record in self.records for text in (record.id, *record.labels)]
        return _joined([*self.operation.address, *names])

    @cached_property
    def _own_text(self) -> str:
        return self._sent + self._own_names

    @cached_property
    def _near_text(self) -> str:
        return _joined([*self.operation.nearby, *self.operation.clicked])

    def _carries(self, name: Name) -> bool:
        """Whether the name is in its labels or in what it sent: in two fields, as a login or address, or by its id."""
        if all(f" {term} " in self._own_text for term in name.terms[:40]):
            return True
        first, last = name.terms[0], name.terms[-1]
        logins = {first + last, first[0] + last, first + last[0], first, last}
        ids = {owner.id.lower() for owner in name.owners if owner.kind not in {record.kind for record in self.records}}
        return any(
            (value.islower() and re.sub(r"[._-]", "", value.partition("@")[0]) in logins)
            or (value in ids and not ID_FIELD.fullmatch(field))
            for field, value in self.fields.items()
        )

    def _is_near(self, name: Name) -> bool:
        return f" {' '.join(name.terms)} " in self._near_text

    @cached_property
    def _identified(self) -> bool:
        """Whether its name is known, so that another name is evidently another record."""
        labels = [label for record in self.records for label in record.labels]
        if any(not _DIALOG.search(text) for text in self.operation.clicked):
            return True
        if self.records and not self.operation.creates:
            return any(map(_has_words, [*labels, *(record.id for record in self.records)]))
        named = any(all(f" {term} " in self._sent for term in terms(label)) for label in labels)
        return named or any(value and _NAME_FIELD.search(name) for name, value in self.fields.items())


def _names_detail(sentence: Sentence, start: int, details: frozenset[str]) -> bool:
    """As in "remove the filter" and "delete Ann's phone number"."""
    for index in range(start, min(start + 5, len(sentence.words))):
        word, following = sentence.words[index], sentence.at(index + 1)
        if word.is_mark or word.quote or word.text in PREPOSITIONS or word.text in ("and", "whose", "including"):
            return False
        if word.stem in details and not word.capital:
            return not following[:1].isalnum() or following in PREPOSITIONS
    return False
