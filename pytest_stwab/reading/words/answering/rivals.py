"""The other names in an answer, and which of them stand side by side with an expected one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.passage import Passage, Place, Span
from pytest_stwab.reading.words.answering.question import Question
from pytest_stwab.reading.words.answering.vocabulary import CALENDAR, concepts
from pytest_stwab.reading.words.clauses import SMALL_WORDS
from pytest_stwab.reading.words.sentences import AUXILIARIES, is_past, terms

# Of an answer with names without end, so many at its start and at its end are weighed.
_WEIGHED = 120
_WORD = r"[A-Z][\w'&-]{0,30}"
_NAME = re.compile(
    rf"(?<![\w'-]){_WORD}(?: (?:(?:of|de|&) )?{_WORD}){{0,6}}"
    r"|\b\d{1,4}[A-Z][A-Z\d]{4,40}|\bv\d{1,4}(?:\.\d{1,4}){1,3}|"
    r"(?<=\*\*)[a-z][\w -]{1,40}(?=\*\*(?!:))|(?<=`)[^`\s]{1,80}(?=`)|"
    r"(?<= @)\w[\w-]{1,40}|\b\w[\w.-]{0,40}[/_][\w./-]{1,60}|"
    r"\b[a-z][\w-]{2,60}\.[a-z]{2,4}\b|\b[a-z]+\d[\w-]{0,20}\.[a-z]\w{1,20}"
)
_JOINT = r"(?:,? (?:and|or) |, |; | ?/ ?|\n(?:[-*•]|\d{1,2}\.) )"
_NO_NAMES = wordlist("am pm utc yes ok okay done sure based however therefore note")
_OPEN_ENDED = wordlist("higher later newer above more lower earlier older less so similar")
_BEFORE_A_SUBJECT = re.compile(r" (?:(?:so|but|and|while|whereas|no|however|therefore|the|,|;|—|-) )*")


class Rivals:
    def __init__(self, passage: Passage, question: Question, wanted: Sequence[str], right: Sequence[Span]) -> None:
        self._passage, self._question, self._wanted, self._right = passage, question, wanted, right
        # A day is no rival to a person, but it is to another day.
        self._no_names = _NO_NAMES if any(value.lower() in CALENDAR for value in wanted) else _NO_NAMES | CALENDAR
        self._asked_verbs = re.findall(r" which \w+ (\w+s) ", question.line)

    def overlaps_a_right_one(self, span: Span) -> bool:
        return any(start < span[1] and span[0] < end for start, end in self._right)

    @cached_property
    def places(self) -> list[Place]:
        codes = {_like(value) for value in self._wanted[:20] if re.search(r"\d", value) and len(value) < 40}
        found = list(re.finditer("|".join([*sorted(codes), _NAME.pattern]), self._passage.text))
        if len(found) > 2 * _WEIGHED:
            del found[_WEIGHED:-_WEIGHED]
        return list(self._asserted(found))

    @cached_property
    def with_the_right_ones(self) -> list[Place]:
        return [*self.places, *filter(None, map(self._passage.place, self._right))]

    def _asserted(self, found: list[re.Match[str]]) -> Iterator[Place]:
        passage, times = self._passage, Counter(name[0] for name in found)
        for name in found:
            opening, _, rest = name[0].partition(" ")
            skip = len(opening) + 1 if opening.lower().partition("'")[0] in SMALL_WORDS | self._no_names else 0
            span = name.start() + skip, name.end()
            place = passage.place(span) if span[0] < span[1] and self._is_new(name[0][skip:]) else None
            if place is None or self.overlaps_a_right_one(span) or not roles.is_asserted(place):
                continue
            following = place.sentence.at(place.last + 1)
            heads_a_row = re.match(r" : \d", place.tail) and (place.line.is_item or times[name[0]] > 1)
            is_label = following == ":" and not (heads_a_row or (place.line.is_item and rest))
            is_label |= not (place.first or rest or place.line.is_item) and bool(re.match(r" [a-z]+ : ", place.tail))
            # Any word has a capital at the start of a sentence.
            is_a_word = name[0].istitle() and len(place.sentence.words) > 1 and times[name[0]] == 1
            unsure = (
                place.first == 0 and is_a_word and not rest and not place.line.is_item and not passage.is_bold(place)
            )
            has_a_verb = (
                following == "-" or following in AUXILIARIES or is_past(following) or following in self._asked_verbs
            )
            if not is_label and (has_a_verb or not unsure):
                yield place

    def _is_new(self, name: str) -> bool:
        """Whether neither the question nor the key has it."""
        if re.search(r"\d", name) and shape(name) in map(shape, self._wanted):
            return f" {' '.join(terms(name))} " not in self._question.line
        own = concepts(name) - self._no_names
        if len(own) > 2 and f" {' '.join(terms(name))} " not in self._question.line:
            return not any(own <= concepts(value) for value in self._wanted)
        return (
            bool(own.difference(self._question.topics, *map(concepts, self._wanted)))
            and name.lower() not in self._no_names
        )

    def has_a_peer_in_a_list(self, place: Place) -> bool:
        others = (other for other in self.with_the_right_ones if other.line.is_item and other.said != place.said)
        return any(are_peers(place, other) for other in others)

    def has_a_peer_in_its_clause(self, place: Place) -> bool:
        beside = [other for other in self.places if other.clause is place.clause]
        is_listed = len(beside) > 1 and re.match(r" (?:\( [^()]* \) )?, ", place.tail)
        return bool(is_listed) or any(are_peers(place, other) for other in beside)

    def is_one_of_several(self, place: Place) -> bool:
        """Whether other names are listed with it, as in "Ann Lee, Bob Ray or Cy Dunn"."""
        before, after = self._passage.before(place.span, 200), self._passage.after(place.span, 300)
        allowed = _OPEN_ENDED.union(*map(terms, self._wanted))
        choices = re.match(r"[\"']?,? or [\"']?(\w+)", after), re.search(r"(\w+)[\"']?,? or [\"']?$", before)
        if any(choice and choice[1].lower() not in allowed for choice in choices):
            return True
        listed = _listed_around(place, before, after) if self._passage.text[place.span[0]].isupper() else ""
        parts = re.split(rf"({_JOINT}|\0)", listed)
        others = [index for index in range(0, len(parts), 2) if parts[index] and self._is_new(parts[index])]
        if re.search(r" and |/", listed):
            return bool(others)
        # A name after a comma describes the one before: "Ann Lee, Sales Manager".
        if "\n" in listed:
            return any(index == 0 or parts[index - 1] != ", " for index in others)
        return len(others) > 1 and not self._question.says("where|address|city|town|location")


def _listed_around(place: Place, before: str, after: str) -> str:
    """The names of about its length that are joined to it, with a null character in its own place."""
    more = min(place.last - place.first, 5)
    name = rf"{_WORD}(?: {_WORD}){{{max(more - 1, 1)},{more + 1}}}" if more else _WORD
    later = re.match(rf"(?:{_JOINT}{name}){{1,8}}(?=$|[.\n]| (?:both|are|have|all) )", after)
    earlier = re.search(rf"(?:^|: |\n(?:[-*•]|\d\.) | (?:is|are|that) |\. )((?:{name}{_JOINT}){{1,8}})$", before)
    opens_a_clause = place.lead == " and " and place.sentence.at(place.first - 2) == "," and place.tail.strip()
    return f"{earlier[1] if earlier and not opens_a_clause else ''}\0{later[0] if later else ''}"


def shape(name: str) -> str:
    """The same for two codes of one pattern, for two single words, and for two names of several words."""
    if re.search(r"\d(?![A-Za-z]$)", name):
        return _like(name)
    return "words" if " " in name else "word"


def _like(code: str) -> str:
    """A pattern for "web-02" and "db-1" alike, or for any "Sprint 12"."""
    pattern = re.sub(r"\d+", "#", re.escape(code.lower()).replace(r"\#", ""))
    if " " not in code:
        pattern = re.sub("[a-z]+", "[a-z]{1,20}", pattern)
    return rf"(?<![\w-])(?i:{pattern.replace('#', '[0-9]{1,20}')})(?![\w-])"


def is_subject(place: Place) -> bool:
    return bool(_BEFORE_A_SUBJECT.fullmatch(place.lead))


def are_peers(one: Place, other: Place) -> bool:
    """Whether they stand alike in two items of a list or in two clauses, or on both sides of an "and"."""
    if one.clause is other.clause:
        left, right = sorted((one, other), key=lambda place: place.first)
        between = [word.text for word in one.sentence.words[left.last + 1 : min(right.first, left.last + 9)]]
        return re.fullmatch(r"(?:\( [^()]* \) )?(?:, )?(?:and|or)(?: the)?", " ".join(between)) is not None
    if one.sentence is other.sentence:
        contrasted = {one.clause.link, other.clause.link} & {"but", "while", "whereas"}
        return is_subject(one) and is_subject(other) and bool(contrasted or concepts(one.tail) & concepts(other.tail))
    alike = one.line.is_item and one.line.parent is other.line.parent and one.line.depth == other.line.depth
    return alike and one.line is not other.line and _label(one) is not None and _label(one) == _label(other)


def _label(place: Place) -> str | None:
    """What stands before it, if it is in the first clause of its line."""
    label = place.lead.rpartition(" , ")[2] if place.lead.endswith(" : ") else place.lead
    return re.sub(r"\d+", "", label) if place.opens_its_line and not place.clause.start else None
