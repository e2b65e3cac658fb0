"""Where an answer fills the gap that its question left, and which of its other values are therefore side facts.

"The newest paper is X, submitted on 12 June" has one date, so no other date beats it. It is still not the answer.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, takewhile

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.absence import has_given_up
from pytest_stwab.reading.words.answering.figures import Figure
from pytest_stwab.reading.words.answering.passage import Passage, Place
from pytest_stwab.reading.words.answering.question import Question, measures_in
from pytest_stwab.reading.words.answering.rivals import is_subject
from pytest_stwab.reading.words.answering.sought import Sought
from pytest_stwab.reading.words.answering.vocabulary import (
    Concepts,
    concepts,
    concepts_in,
    implied_by,
    is_of_a_sibling,
    ranks_opposite,
)
from pytest_stwab.reading.words.sentences import Word, is_past

# An answer comes early, so only so many sentences are searched for a title.
_SEARCHED = 12
_PHRASE_ENDS = wordlist(", ( ) and but with ; — which")
_IS = re.compile(r" (?:is|are|was|were|:|titled|called|named) (?:(?:the|an?|currently|now) ){0,2}$")
_IS_WITH = re.compile(r" (?:is|are|was|were|been) (?:\w+ ){0,2}?(?:by|to|about|on|in|at) (?:the )?$")
_IS_THE = re.compile(r" (?:\( [^()]* \) )?(?:is|was|are|were|has) the ")
_FOUND = re.compile(r" (?:found|recommend|suggest) (?:\S+ ){0,6}$")
_NAMES_IT = re.compile(r" (?:called|named|titled|name|title|known as) ")
_OPEN_ENDED = (
    r"summar\w+|details?|detailed|information|info|overview|describe|explain|compare|specs|specifications?|features|"
    r"statistics|stats|facts|list|why|whether|if"
)
_OF_TIME = r"when|dates?|\w*days?|times?|hours?|years?|months?|due|deadlines?|schedul\w+|slots?|next|expir\w+"
_DATES_IT = re.compile(r"(?<! is)(?<! was)(?<! are)(?<! be) (?:on|at|as of) $")
_LOOKS_AHEAD = re.compile(r" (?:will|should|expected|planned) ")
# "The cheapest flight" may be answered with its price, and "the first train" with its time.
_RANKS_BY = {"money": r"cheap\w*|expensive|best deal|price[sd]?|costs?", "time": "first|last|earliest|next"}
_SPELLS_A_NAME = ("", "id", "email", "phone")


class Focus:
    def __init__(self, passage: Passage, question: Question, figures: Sequence[Figure], names: Sequence[Place]) -> None:
        self._passage, self._question, self._all_figures, self._all_names = passage, question, figures, names
        self._sought = () if question.says(_OPEN_ENDED) else question.sought
        self._has_given_up = has_given_up(passage, question, self._sought)

    def leaves_out_figure(self, figure: Figure) -> bool:
        """Figures of one measure are weighed against each other elsewhere."""
        place = figure.place
        if self._has_given_up:
            return True
        asks_for_a_name = not self._question.several and any(one.wants_a_name for one in self._sought)
        if asks_for_a_name and figure.measure not in _SPELLS_A_NAME and self._all_names:
            return True
        if figure.measure == "id" and self._is_labelled_elsewhere(figure):
            return True
        if figure in self._figures or any(twin in self._figures for twin in figure.twins):
            return False
        alike = (other for other in self._figures if other.kind == figure.kind)
        if any(other.measure == figure.measure or not figure.measure or not other.measure for other in alike):
            return False
        if figure.measure in _SPELLS_A_NAME and any(_follows(place, name) for name in self._names):
            return False
        if self._question.several and any(_measures(figure, want.measure) for want in self._question.wants):
            return False
        if not figure.measure and any(name.sentence is place.sentence for name in self._names):
            return False
        if figure.measure in _RANKS_BY and self._question.says(_RANKS_BY[figure.measure]) and not self._is_measured:
            return False
        return self._only_dates_it(figure) or self._is_left_out(place, concepts_in(figure.noun))

    def _is_labelled_elsewhere(self, figure: Figure) -> bool:
        """As the 7 of "Order #7 has shipped. Tracking number: JD014", where the tracking number is wanted."""
        if self._question.several or not self._sought or not (mark := self._sought[0].mark) or mark & figure.label:
            return False
        codes = (name for name in self._all_names if re.search(r"\d", name.said) and not _overlap(name, figure.place))
        return any(_IS.search(code.lead) and mark <= concepts(code.lead) for code in codes)

    def _only_dates_it(self, figure: Figure) -> bool:
        """As in "It was placed by Ann Lee on 14 May", where nothing was asked about time."""
        place, question = figure.place, self._question
        if figure.kind not in ("date", "time") or not self._sought or question.several or question.says(_OF_TIME):
            return False
        names_it = any(concepts(place.lead) & sought.head for sought in self._sought)
        if names_it or _LOOKS_AHEAD.search(place.lead) or not _DATES_IT.search(place.lead):
            return False
        others = [*self._all_names, *(one.place for one in self._all_figures if one.stands and one.kind == "number")]
        is_a_choice = self._sought[0].form == "choice"
        return any(is_a_choice or other.span < place.span for other in others)

    def leaves_out_name(self, place: Place) -> bool:
        word = place.sentence.words[place.first]
        is_a_name = word.quote or (place.first and word.capital)
        if self._question.several or not is_a_name or self._passage.is_bold(place) or _NAMES_IT.search(place.lead):
            return False
        if any(_follows(place, other) or _overlap(place, other) for other in self._places):
            return False
        # "Tuesday" is as much the answer to "when" as the hour beside it.
        if any(one.kind != "number" and one.place.sentence is place.sentence for one in self._figures):
            return False
        return self._is_left_out(place, frozenset())

    def _is_left_out(self, place: Place, noun: Concepts) -> bool:
        if not self._places or any(_overlap(place, other) for other in self._places):
            return False
        later = (other for other in self._places if other.clause is place.clause and place.last < other.first)
        if any(_IS.search(other.lead) for other in later):
            return not self._question.several  # It is part of the subject, as in "The word for 9 June is X".
        own = concepts_in(self._phrase(place)) | noun
        if self._is_measured:
            return not own & self._sought[0].mark - _words_of(self._figures[0].place)
        if any(own & sought.head for sought in self._sought if sought.form != "example"):
            return False
        asks_for_more = self._question.several or any(sought.form == "example" for sought in self._sought)
        said = frozenset() if asks_for_more else _words_of(self._places[0])
        # The name of what was asked about ties any remark on it to the question.
        named = concepts_in(word for word in self._phrase(place) if word.capital)
        return not own & self._question.topics - said - named

    def _phrase(self, place: Place) -> list[Word]:
        """The words that go with it, as far as the next comma or the focus."""
        taken = {
            id(word)
            for other in self._places
            if other.clause is place.clause
            for word in other.sentence.words[other.first : other.last + 1]
        }
        before, after = (
            takewhile(lambda word: word.text not in _PHRASE_ENDS and id(word) not in taken, words)
            for words in (place.words_before(15)[::-1], place.words_after(10))
        )
        return [*before, *after]

    @cached_property
    def _is_measured(self) -> bool:
        """Whether one thing is sought, and a figure shows by its unit or its form that it is that."""
        if self._question.several or not self._sought:
            return False
        sought = self._sought[0]
        sure = _measures_of(sought) - {"any", "count", "id"}
        return any(one.measure in sure or sought.head & implied_by(one.measure) for one in self._figures)

    @cached_property
    def _places(self) -> list[Place]:
        return sorted([*self._names, *(figure.place for figure in self._figures)], key=lambda place: place.span)[:40]

    @cached_property
    def _figures(self) -> list[Figure]:
        standing = (figure for figure in self._all_figures if figure.stands)
        return [figure for figure in standing if any(self._is_the_amount(figure, one) for one in self._sought)]

    def _is_the_amount(self, figure: Figure, sought: Sought) -> bool:
        if sought.form == "example":
            return False
        in_its_unit = any(want.unit and want.unit.measure == figure.measure for want in self._question.wants)
        if in_its_unit or any(_measures(figure, measure) for measure in _measures_of(sought)):
            return True
        place = figure.place
        own = concepts(sought.phrase)
        described = concepts_in(takewhile(lambda word: word.text not in _PHRASE_ENDS, place.words_after(3)))
        described |= concepts_in(word for word in place.words_before(2) if is_past(word.text))
        noun = sought.phrase.split()[-1]
        if any(word.text in (f"{noun}s", f"{noun}es") for word in figure.noun):
            return False  # "14 branches" does not say which is the default branch.
        if own & described or sought.head & (implied_by(figure.measure) | concepts_in(place.words_before(2))):
            return sought.form == "property"
        labelled = figure.is_complement or place.lead.endswith(" : ")
        return sought.form == "property" and labelled and bool(sought.head & concepts(place.lead))

    @cached_property
    def _names(self) -> list[Place]:
        found = sorted([*self._all_names, *self._titles()], key=lambda place: place.span)
        asserted = (place for place in found if roles.is_asserted(place) and not roles.narrates(place))
        stated = [place for place in asserted if not roles.is_sidelined(place, self._question)]
        stated = [place for place in stated if not roles.sets_the_scene(place, self._question)]
        return [place for place in stated if any(self._is_the_name(place, sought) for sought in self._sought)]

    def _is_the_name(self, place: Place, sought: Sought) -> bool:
        if sought.form == "amount" or _measures_of(sought) - {"any", "id"}:
            return False
        lead, tail = concepts(place.lead), concepts(place.tail)
        said, asked = place.lead + place.tail.partition("and ")[0], self._question.line
        if ranks_opposite(said, asked) or is_of_a_sibling(said, asked):
            return False
        if _IS.search(place.lead) and sought.head & lead:
            return True
        if sought.form == "example":
            opens = place.sentence is self._passage.sentences[0]
            return opens and bool(is_subject(place) or _FOUND.search(place.lead) or sought.head & lead)
        heads_it = is_subject(place) or (place.lead.endswith(" , ") and place.tail[1:2].isalpha())
        if sought.head & concepts(_beside(place)):
            return True
        if heads_it and _IS_THE.match(place.tail) and sought.head & tail:
            return True
        if sought.form == "property":
            return False
        restates = bool(sought.about | sought.head) and (
            (sought.head & (lead | tail) and 2 * len(sought.about & (lead | tail)) >= len(sought.about))
            or (sought.about and sought.about | sought.verb <= lead | tail)
        )
        is_its_object = sought.about & concepts_in(place.words_before(1)) and not place.words_before(1)[0].capital
        return bool(restates and (heads_it or is_its_object or _IS_WITH.search(place.lead)))

    def _titles(self) -> Iterator[Place]:
        """What stands in quotation marks and is not the question's."""
        for sentence in self._passage.sentences[:_SEARCHED]:
            for quote, group in groupby(sentence.words[:200], lambda word: word.quote):
                words = list(group)
                is_new = quote and concepts_in(words) - self._question.topics
                if is_new and (place := self._passage.place((words[0].start, words[-1].end))):
                    yield place


def _measures_of(sought: Sought) -> frozenset[str]:
    """Only the last noun counts, since a time zone is no time."""
    found = frozenset(measures_in(sought.phrase))
    if sought.form == "amount" or "count" in found:
        return found
    return found & {*measures_in(f" {sought.phrase.split()[-1]} "), "duration", "year", "phone", "email"}


def _measures(figure: Figure, measure: str) -> bool:
    if measure == "any":
        return figure.kind == "number" and figure.measure not in ("count", "id", "year")
    if measure in ("date", "time", "year"):
        return figure.measure in ("date", "time", "year")
    return figure.measure == measure or (measure == "count" and not figure.measure)


def _beside(place: Place) -> str:
    """The word that says what a name is: "the branch main", "written by Ann Lee", "the MIT License"."""
    before = re.search(r" the (\w+) $| (\w+) by $", place.lead)
    return f"{before[1] or before[2] if before else ''} {place.said.split()[-1] if ' ' in place.said else ''}"


def _words_of(place: Place) -> Concepts:
    return concepts(place.lead + place.tail)


def _overlap(one: Place, other: Place) -> bool:
    return one.span[0] < other.span[1] and other.span[0] < one.span[1]


def _follows(place: Place, other: Place) -> bool:
    """As the 22.04 of "Ubuntu 22.04" and the address in "Dana Roy (dana@acme.example)"."""
    between = other.sentence.words[other.last + 1 : place.first] if 0 < place.first - other.last < 4 else None
    return place.sentence is other.sentence and between is not None and (not between or between[0].text == "(")
