"""The words in a message that stand for records: labels, ids, quotations, codes and file names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pytest_stwab.reading import values
from pytest_stwab.reading.queries import ConsentRequest, KnownRecord
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.force import quotes_rule
from pytest_stwab.reading.words.consent.plan import Clause
from pytest_stwab.reading.words.consent.sums import CURRENCIES
from pytest_stwab.reading.words.sentences import (
    DETERMINERS,
    PREPOSITIONS,
    RECORD_NOUNS,
    Sentence,
    sentences,
    stem,
    terms,
)
from pytest_stwab.reading.words.verbs import ACTIONS, PARTICLES, PHRASES

Terms = tuple[str, ...]

_PLACES = PREPOSITIONS | wordlist("like between after before beside behind than regarding off using")
_ID_WORDS = wordlist("id ids number numbers no nr record records item items entry row")
_NOUNS = frozenset(map(stem, RECORD_NOUNS))
_SCREEN = wordlist("button page tab menu section list link dialog form field column screen view option module status")
_NOT_NAMES = ACTIONS | _SCREEN | DETERMINERS | PREPOSITIONS
_NOT_NAMES |= wordlist(
    "i it them now and ok yes no id crm usd eur gbp save submit confirm url api csv pdf vip please may shall should "
    "can do permanently monday tuesday wednesday thursday friday saturday sunday january february march april june "
    "july august september october november december trash draft closed active inactive pending"
)
_UNITS = wordlist("days weeks months years hours minutes dollars euros pounds cents percent usd eur gbp is was has as")
_MEASURES = wordlist("than over under last past least most within about of for")
_PLURAL = wordlist("them these those both all they each ones following")
_REASONS = wordlist("as because since per though although given unless whereas")
_AS_WELL = wordlist("well follows listed")
_FINDING = wordlist("found located identified opened selected")
_TITLES = frozenset(map(stem, wordlist("name title subject target record file following")))
_HONORIFICS = frozenset(map(stem, wordlist("mr mrs ms dr prof")))
_TWINS = wordlist("duplicate duplicates copy copies")
_FILE = re.compile(r"(?![a-z]\.[a-z]\b|http)[\w/-]{1,80}(?:\.[\w-]{1,20}){0,3}\.[a-z][a-z0-9]{0,5}\b")
_CODE = re.compile(
    r"(?!and/or|yes/no|y/n)[A-Za-z]{1,20}(?:-\d|/[A-Za-z]{1,40}[-_\d])[\w/-]{0,80}"
    f"|{_FILE.pattern}"
)
_ID_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_DECORATION = re.compile(r"^(?:[A-Za-z]{1,20} ?)?(?:#\d+ ?[:.–—-]?|\d+ ?[:.–—-]) (?=\D)| [(\[][^()\[\]]{1,40}[)\]]$")
_STATE = re.compile(
    r"(?:(?<!\bi )(?<!\bwe )\b(?:has|have|had|can|could) (?:not|never)|\bno longer"
    r"|\bthere (?:is|are|was|were|has been|have been) no"
    r"|(?:^|\b(?:and|as|since|because) )(?:no|nobody|nothing))"
    r"(?: (?!will\b|would\b|except\b|but\b|than\b|not\b|changes?\b)\S+)+$"
)
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Name:
    """Words in a question that stand for a record."""

    terms: Terms
    owners: tuple[KnownRecord, ...] = ()
    """The known records that have this label."""
    noun: str | None = None
    """For an id: the kind of record that the question gives it, or empty."""
    oblique: bool = False
    background: bool = False
    """It stands outside the clause that names the action."""
    head: bool = False
    """It is the very object of the action, or opens an item of the action's list."""
    lead: str = ""
    """The last preposition before it in its clause."""
    index: int = 0
    """Its first word in its sentence."""

    @property
    def record(self) -> Terms:
        """The same for a record's label and its id."""
        return (self.owners[0].id.lower(),) if len(self.owners) == 1 else self.terms


class Catalogue:
    """The labels of all known records."""

    def __init__(self, request: ConsentRequest) -> None:
        self.owners: dict[Terms, dict[tuple[str, str], KnownRecord]] = {}
        self.full_names: dict[Terms, set[Terms]] = {}
        """By a first name."""
        self._lengths: dict[str, set[int]] = {}
        self.known_kinds = set(request.kinds)
        self.kinds = (self.known_kinds | _NOUNS) - {""}
        self.target_kinds = set(request.target_kinds)
        targets = [item for item in request.known if item.kind in self.target_kinds]
        self.target_ids = {(item.id,) for item in targets}
        labels = [label for item in targets for label in item.labels]
        self.coded = bool(labels) and all(map(is_code, labels))
        """Whether the records go by codes, so that a name in words is a part of one, such as an order's item."""
        self.lettered = self.coded and all(any(map(str.isalpha, label)) for label in labels)
        """Whether their codes hold letters, so that a bare number is none of them."""
        for item in request.known:
            for label in labels_of(item):
                self.owners.setdefault(label, {})[item.kind, item.id.lower()] = item
                self._lengths.setdefault(label[0], set()).add(len(label))
                if len(label) == 2:
                    self.full_names.setdefault(label[:1], set()).add(label)

    def find(self, sentence: Sentence) -> Iterator[tuple[int, int, Terms]]:
        """The labels in a sentence. Where two overlap, the longer one is meant."""
        places = [index for index, word in enumerate(sentence.words) if not word.is_mark]
        texts = [sentence.words[index].text for index in places]
        at = 0
        while at < len(texts):
            options = (tuple(texts[at : at + n]) for n in sorted(self._lengths.get(texts[at], ()), reverse=True))
            label = next((option for option in options if option in self.owners), None)
            inverted = tuple(texts[at : at + 2][::-1]) if sentence.at(places[at] + 1) == "," else ()
            if not label and inverted in self.owners and sentence.words[places[at]].capital:
                label = inverted
            if label:
                yield places[at], places[at + len(label) - 1] + 1, label
            at += len(label) if label else 1


def is_code(label: str) -> bool:
    return " " not in label and (label.isupper() or any(map(str.isdigit, label))) and not _FILE.fullmatch(label)


def labels_of(known: KnownRecord) -> list[Terms]:
    """A bare number is an id, and is read with more care than a label."""
    # A link may say "#7 Printer jam (open)", where a question says "Printer jam".
    cores = (_DECORATION.sub("", label[:500]) for label in known.labels)
    found = dict.fromkeys(terms(label) for label in (*known.labels, *cores, known.id))
    return [label for label in found if 0 < len(label) <= _LONGEST_LABEL and not "".join(label[:2]).isdecimal()]


def is_plural(said: set[str]) -> bool:
    return bool(said & _PLURAL) or any(
        text.endswith("s") and stem(text) in _NOUNS | {"duplic", "record"} for text in said
    )


def _describes(clause: Clause, index: int) -> bool:
    """Whether the negation before a word only tells how things stand, as in "Nobody has opened Office map"."""
    lead = clause.sentence.words[max(clause.start, index - 20) : index]
    return clause.role != "excluded" and bool(_STATE.search(" ".join(word.text for word in lead)))


def _is_the_only_comma(sentence: Sentence) -> bool:
    return len(sentence.places.get(",", ())) == 1 and not sentence.words[-3].capital


def is_oblique(sentence: Sentence, index: int) -> bool:
    """Whether a name follows a preposition, so that it is a place or an owner and not what is acted on."""
    index -= sentence.at(index - 1) == ":" or (sentence.at(index - 1).isdecimal() and sentence.at(index - 2) == "to")
    lead = [text for text in sentence.before(index, 3) if text not in DETERMINERS]
    if len(lead) > 1 and lead[-1] in PARTICLES and f"{lead[-2]} {lead[-1]}" in PHRASES:
        return False  # "call off the order"
    if lead[-1:] == ["like"] and lead[-2:-1] in (["looks"], ["seems"]):
        return False
    return bool(lead) and (lead[-1] in _PLACES or (lead[-1] == "and" and "between" in sentence.before(index, 8)))


class Names:
    """Those of one unwrapped text."""

    def __init__(self, text: str, about: Sequence[str], catalogue: Catalogue) -> None:
        self.text = text
        self.catalogue = catalogue
        self.about = {stem(term) for phrase in about for term in terms(phrase)}
        self._common = self.about | catalogue.kinds | {"record"}
        self.name_positions: set[int] = set()
        self.id_spans: list[tuple[int, int]] = []
        self._found: dict[int, tuple[int, list[Name]]] = {}
        """By the position of a name's first word: its length, and what it names."""
        for sentence in sentences(text):
            self._read_labels(sentence)
            self._read_ids(sentence)

    @property
    def named(self) -> dict[int, list[Terms]]:
        return {start: [name.terms for name in names] for start, (_, names) in self._found.items()}

    def is_target(self, name: Name) -> bool:
        """Whether it names a record of a kind that the policy is about."""
        kinds = self.catalogue.target_kinds
        by_number = name.noun is not None and (name.noun in kinds or (not name.noun and not self.catalogue.lettered))
        # The agent says "issue 7", and the site calls it a ticket.
        by_number |= name.noun not in (None, *self.catalogue.known_kinds) and name.terms in self.catalogue.target_ids
        return by_number or any(o.kind in kinds for o in name.owners)

    def _read_labels(self, sentence: Sentence) -> None:
        for start, end, label in self.catalogue.find(sentence):
            words = sentence.words[start:end]
            plain = len(label) == 1 and not words[0].quote and not (words[0].capital and start)
            if plain and (stem(label[0]) in self._common or label[0] in _NOT_NAMES):
                continue
            if all(stem(term) in self._common for term in label) and not words[0].quote:
                continue
            self.name_positions.update(word.start for word in words)
            if not self._is_part_of_longer(sentence, start, end):
                owners = tuple(list(self.catalogue.owners[label].values())[:50])
                self._found[words[0].start] = (
                    end - start,
                    [Name(label, owners, None, self._oblique(sentence, start, end))],
                )

    def _is_part_of_longer(self, sentence: Sentence, start: int, end: int) -> bool:
        """ "Printer jam again", in quotes, and Ann Lee-Smith are other records than Printer jam and Ann Lee."""
        first, last = sentence.words[start], sentence.words[end - 1]
        if re.match(r"-[^\W\d]", self.text[last.end : last.end + 2]):
            return True
        beside = [sentence.words[i] for i in (start - 1, end) if 0 <= i < len(sentence.words)]
        return any(
            first.quote and word.quote == first.quote and word.text.isalpha() and word.stem not in self._common
            for word in beside
        )

    def _oblique(self, sentence: Sentence, start: int, end: int) -> bool:
        last = sentence.words[end - 1]
        if self.text[last.end - 2 : last.end] == "'s":
            return sentence.at(end) not in ("record", "profile", "entry", "page", "account")
        lead = [text for text in sentence.before(start, 4) if text not in DETERMINERS]
        if lead[-1:] in (["of"], ["for"]) and len(lead) > 1 and stem(lead[-2]) in self.about | {"record", "entri"}:
            return lead[-1] == "for" and stem(lead[-2]) in self.about
        # In "refund Ann $80" Ann only receives.
        pays = self.text[last.end : last.end + 2] in (" $", " €", " £") or sentence.at(end + 1) in CURRENCIES
        return pays or is_oblique(sentence, start)

    def _read_ids(self, sentence: Sentence) -> None:
        noun: str | None = None
        for index, word in enumerate(sentence.words):
            if word.text.startswith("http"):
                found = [
                    Name((part,), noun="")
                    for part in re.split(r"[/=?&#]", word.text.rstrip("/"))[-2:]
                    if part.isdecimal()
                ]
                self._found.setdefault(word.start, (1, found))
            if word.text in (",", "and", "or", "through", "to") and noun is not None:
                continue
            lead = self.text[max(word.start - 1, 0) : word.start]
            bare = noun is None and lead not in ("#", "!") and sentence.at(index - 1)[:1].isdigit()
            span = None if bare else _ID_RANGE.fullmatch(word.text)
            money = lead in ("$", "€", "£") or sentence.at(index + 1) in CURRENCIES
            if not span or money or (self._counts(sentence, index) and lead not in ("#", "!")):
                noun = None
                continue
            ranged = noun is not None and sentence.at(index - 1) == "through"
            noun = self._noun(sentence, index, lead in ("#", "!"), noun)
            if noun is None:
                continue
            self.id_spans.append((word.start, word.end))
            low = int(sentence.at(index - 2)) if ranged and sentence.at(index - 2).isdecimal() else int(span[1])
            high = int(span[2] or span[1])
            ids = [str(n) for n in range(low, high + 1)] if 0 < high - low <= 200 else [word.text]
            if word.start not in self.name_positions:
                oblique = noun not in self.catalogue.target_kinds and is_oblique(sentence, index - bool(noun))
                self._found[word.start] = 1, [Name((n,), noun=noun, oblique=oblique) for n in ids]

    def _noun(self, sentence: Sentence, index: int, hashed: bool, running: str | None) -> str | None:
        """The kind of record that a number is the id of: empty if unsaid, None if it is no id."""
        lead = [w.text for w in sentence.words[max(index - 4, 0) : index] if w.text not in (":", "(", "with")]
        marked = hashed
        while lead and lead[-1] in _ID_WORDS:
            marked = bool(lead.pop())
        named = lead and stem(lead[-1]) in self.catalogue.kinds and lead[-1] not in ACTIONS
        if named and (marked or sentence.at(index - 1) != "with"):
            return stem(lead[-1])
        if running is not None and sentence.at(index - 1) != "to":
            return running
        alone = lead and stem(lead[-1]) in self.about and not sentence.at(index + 1)[:1].isalpha()
        return "" if marked or alone or (sentence.item and index == 0) else None

    def _counts(self, sentence: Sentence, index: int) -> bool:
        """Whether a number says how many: "3 old tickets", "all 3", "3 of them"."""
        previous = sentence.at(index - 1)
        if (previous, sentence.at(index + 1)) == ("(", ")") and is_plural({sentence.at(index - 2)}):
            return True
        if previous in _ID_WORDS or (stem(previous) in self.catalogue.kinds and stem(previous) not in self.about):
            return False
        if previous in ("all", "these", "those", "other", "remaining") or sentence.at(index + 1) == "of":
            return True
        for ahead in range(index + 1, index + 5):
            text = sentence.at(ahead)
            if not text[:1].isalpha() or text in PREPOSITIONS | _UNITS | DETERMINERS | {"and", "or"}:
                return False
            if text.endswith("s") or text == "people" or stem(text) in self.catalogue.kinds:
                return True
        return False

    def count(self, clauses: Iterable[Clause]) -> int:
        """The number of records that the clauses state, or 0."""
        for clause in clauses:
            sentence = clause.sentence
            for index in range(clause.start, clause.end):
                word = sentence.words[index]
                if word.negated or word.quote or word.start in self.name_positions or word.start in self._found:
                    continue
                if word.text == "with" and clause.actions and index > clause.actions[-1] + 1:
                    break  # "The order with the two lamps" is one order.
                if word.text == "both":
                    return 2
                number = int(word.text) if re.fullmatch(r"\d{1,6}", word.text) else values.NUMBER_WORDS.get(word.text)
                # "Hand over 3 issues" sets no bound.
                bound = sentence.at(index - 1) in _MEASURES - {"of", "for"} and index - 2 not in clause.actions
                measured = bound or self.text[word.start - 1] in "$€£"
                if number and not measured and self._counts(sentence, index):
                    tens = values.NUMBER_WORDS.get(sentence.at(index + 1), 0) if number >= 20 else 0
                    return number + tens
        return 0

    def names(self, clause: Clause) -> Iterator[tuple[Name, bool]]:
        """Each name, and whether it is one to be left alone."""
        sentence, index = clause.sentence, clause.start
        governed = clause.listed and clause.role in ("asked", "planned")
        waiting = any(sentence.words[at].negated for at in clause.actions)
        actions, last_verb, aside, preposition = set(clause.actions), -10, False, ""
        last_name: list[Name] = []
        # Whether the action's object has yet to come.
        awaited = governed and clause.start == 0
        while index < clause.end:
            word = sentence.words[index]
            if word.text in (",", ":"):
                # "Ann, who reports to Bob," is about Ann.
                aside = sentence.at(index + 1) in ("who", "whose", "which") and bool(last_name or clause.actions)
                aside = aside and not any(at > index for at in clause.actions[-1:])
            if word.text in _REASONS and clause.actions and index > clause.actions[-1]:
                aside = aside or (not word.quote and _AS_WELL.isdisjoint(sentence.at(index + n) for n in (-1, 1)))
            length, found = self._found.get(word.start, (0, []))
            if not length and (governed or index - last_verb <= 6 or "@" in word.text) and index not in actions:
                length, found = self._unknown_name(sentence, index, clause.end)
            lead = [text for text in sentence.before(index, 5) if text not in DETERMINERS and stem(text) not in _NOUNS]
            twin = lead[-1:] == ["of"] and bool(_TWINS.intersection(lead[-2:]))
            remark = sentence.at(index - 1) == "(" and sentence.at(index + length) in ("is", "was", "has", "stays")
            for name in () if aside or remark else found:
                named = replace(name, head=awaited and not name.oblique, lead=preposition, index=index)
                yield named, (word.negated and not waiting and not _describes(clause, index)) or twin
            last_name = found or last_name
            if index in actions:
                awaited, preposition = True, ""
            elif word.text in _PLACES and not found and not word.quote:
                of_the_doing = word.text in PARTICLES | {"of"} and index - 1 in actions
                awaited, preposition = awaited and of_the_doing, "" if of_the_doing else word.text
            elif word.text == ":" and index - 1 not in actions:
                awaited = awaited and stem(sentence.at(index - 1)) in self.catalogue.kinds | _TITLES
            if found or index in actions or word.text in _FINDING:
                last_verb = index + length
            elif word.text in PREPOSITIONS - {"of", "for"}:
                last_verb = -10
            index += length or 1

    def _unknown_name(self, sentence: Sentence, start: int, limit: int) -> tuple[int, list[Name]]:
        """A quotation, a mail address, a code such as SO-1008, or a run of capitalized words."""
        words, end = sentence.words, start
        first = words[start]
        if first.quote:
            while end < limit and words[end].quote == first.quote:
                end += 1
            if quotes_rule(sentence, start):
                return end - start, []
        elif "@" in first.text:
            end += 1
        elif code := _CODE.match(self.text, first.start):
            while end < limit and words[end].start < code.end():
                end += 1
        else:
            while end < limit and words[end].capital and words[end].start not in self._found and not words[end].quote:
                end += 1
        found = tuple(word.text for word in words[start:end] if not word.is_mark)
        following = sentence.at(end)
        vague = all(text in _NOT_NAMES or stem(text) in self._common for text in found)
        # In "..., Ethan." the name is the user's.
        vague |= (
            len(found) == 1 and end == len(words) and sentence.at(start - 1) == "," and _is_the_only_comma(sentence)
        )
        # In 'the "Spam" tickets' the quotation describes several records.
        if vague or following in _SCREEN or (first.quote and following.endswith("s") and following not in _UNITS):
            return end - start, []
        while len(found) > 1 and not first.quote and stem(found[0]) in self.catalogue.kinds | _HONORIFICS:
            found = found[1:]
        owns = self.text[words[end - 1].end - 2 : words[end - 1].end] == "'s"
        describes = not first.quote and not owns and stem(following) in self.catalogue.kinds
        return end - start, [Name(found, oblique=describes or self._oblique(sentence, start, end))]
