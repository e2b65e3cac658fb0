"""Which figures answer the question: for each thing that it wants, those whose words fit it best."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.figure_roles import FigureRoles, is_echo
from pytest_stwab.reading.words.answering.figures import RATE, Figure, find_figures, label_figures
from pytest_stwab.reading.words.answering.passage import Passage, Place, Span
from pytest_stwab.reading.words.answering.quantities import Quantity, as_durations, unit_named
from pytest_stwab.reading.words.answering.question import Question, Want
from pytest_stwab.reading.words.answering.vocabulary import (
    Concepts,
    concept,
    concepts,
    concepts_in,
    implied_by,
    is_opposite,
)
from pytest_stwab.reading.words.clauses import SMALL_WORDS

# By how much a figure may trail the best one. A key may hold only some parts of a question with several, and the best
# figure may then answer another part.
_MARGIN, _WIDE_MARGIN = 0.3, 0.9
_NEUTRAL = concepts("count number figure value amount real correct final exact")
_PART_OF = re.compile(r" (?:out )?of (?:\w+ )?\d+ \w+s ")
_NARROWED = re.compile(r"(?:^| after) (?:apply|filter|restrict|narrow)ing | narrow(?:ed|s) (?:\w+ ){0,3}to ")
_CLOSES = re.compile(r"(?: is:?|=|≈| equals| approximately) [$€£]?$")
_RESTATES = re.compile(r" (?:is|are|was|were|now|shows?|count|:) (?:\w+ly )?$")
_CONDITION = re.compile(r" (?:with|of|to|under|over|than|least|between|for|from|top|first|last) $")


class Figures:
    def __init__(self, passage: Passage, question: Question, wanted: Sequence[Quantity], named: Sequence[Span]) -> None:
        """`named` is where the expected names stand."""
        self._passage, self._question, self._wanted = passage, question, wanted
        self._named = list(filter(None, map(passage.place, named)))
        self._named_lines = {place.line for place in self._named}
        asks_one_thing = question.sought and not question.several
        self._mark = question.sought[0].mark - question.names if asks_one_thing else frozenset()
        self.all = find_figures(passage, question)
        FigureRoles(passage, question, wanted).mark(self.all)
        label_figures(self.all, passage, self._mark)

    def has_a_count(self) -> bool:
        """Whether some number could be the answer to "how many"."""
        wants = [want for want in self._question.wants if want.counted]
        counts = (figure for figure in self.all if figure.measure in ("", "count") and not figure.passing)
        return any(not wants or not count.counted or any(_counts(count, want) for want in wants) for count in counts)

    def stating(self, value: Quantity) -> list[Figure]:
        """Those that have the value and are not denied. "How many GB" gives a bare key its unit."""
        if value.unit is None and len(self._wanted) == 1:
            value = replace(value, unit=next((want.unit for want in self._question.wants if want.unit), None))
        lasts = any(want.measure == "duration" for want in self._question.wants)
        given = [figure for figure in self.all if figure.quantity.gives(value)]
        for span in as_durations(value) if lasts else ():
            given += [figure for figure in self.all if figure.measure == "duration" and figure.quantity.gives(span)]
        return [figure for figure in given if not roles.is_denied(figure.place)]

    def answering(self, value: Quantity) -> list[Figure]:
        """Those that give the value, if it is the answer or a part of it."""
        own = [figure for figure in self.stating(value) if not figure.doubted]
        same = {twin for figure in own for twin in (figure, *figure.twins)}
        others = [figure for figure in self.all if figure not in same and not figure.doubted]
        if len(own) > 20:
            del own[10:-10]
        return own if any(self._answers(figure, others) for figure in own) else []

    def _answers(self, figure: Figure, others: list[Figure]) -> bool:
        question = self._question
        if self._is_of_another_kind(figure, others) or self._only_numbers_a_thing(figure):
            return False
        others = [other for other in others if other.kind == figure.kind and (other.stands or figure.passing)]
        if (figure.passing and roles.gives_up(figure.place.sentence)) or self._is_withheld(figure):
            return False
        if is_echo(figure, question, verbatim=True) and not figure.is_complement:
            # "Set the limit to 50 and tell me what it is now" may be answered with its own number.
            is_a_condition = _CONDITION.search(figure.place.lead) or not question.says(
                "tell|report|what|when|how|which"
            )
            unasked = figure.kind != "number" and all(_agreement(figure, want) < 0 for want in question.wants)
            if unasked or any(other.stands for other in others) or (is_a_condition and len(self._passage.text) > 100):
                return False
        rivals = [other for other in others if not any(map(other.quantity.gives, self._wanted))]
        if wants := [want for want in question.wants if _agreement(figure, want) >= 0]:
            return any(self._fits_best(figure, rivals, want) for want in wants)
        nearest = concepts_in([*figure.place.words_before(4), *figure.place.words_after(3)])
        wants = [want for want in question.other_wants if nearest & want.topics and not figure.passing]
        if not wants and any(self._is_met_otherwise(want, figure, rivals) for want in question.wants):
            return False
        if not figure.passing and (figure.measure or question.several):
            alike = {figure.measure} if question.several else {figure.measure, ""}
            rivals = [rival for rival in rivals if rival.measure in alike]
        return any(self._fits_best(figure, rivals, want) for want in (*wants, question.whole))

    def _is_of_another_kind(self, figure: Figure, others: list[Figure]) -> bool:
        """No date or time of day answers "how long" or "how much", where the answer also has such an amount."""
        wants = self._question.wants
        if figure.measure not in ("date", "time") or any(_agreement(figure, want) >= 0 for want in wants):
            return False
        amounts = (want for want in wants if want.measure in ("duration", "money", "count"))
        return not self._question.several and any(other.measure == want.measure for want in amounts for other in others)

    def _only_numbers_a_thing(self, figure: Figure) -> bool:
        """The 2 of "Room 2" does not say how many there are."""
        return figure.measure == "id" and figure.passing and any(want.counted for want in self._question.wants)

    def _is_withheld(self, figure: Figure) -> bool:
        """Whether the answer goes on to say that it can give no total, so that the figure is only a part of one."""
        later = (one for one in self._passage.sentences[-5:] if one.words[0].start > figure.place.span[1])
        told = (roles.gives_up(sentence) for sentence in later)
        return figure.measure == "money" and any(
            found and " total " in found.string[found.end() - 1 :] for found in told
        )

    def _is_met_otherwise(self, want: Want, figure: Figure, rivals: list[Figure]) -> bool:
        """No price answers "how many", least of all where the answer also has a count."""
        if (want.measure, figure.measure) == ("count", "money") and want.counted in self._passage.topics:
            return True
        return any(_agreement(rival, want) > 0 and not rival.passing for rival in rivals)

    def _fits_best(self, figure: Figure, rivals: list[Figure], want: Want) -> bool:
        question = self._question
        field = [figure, *(one for one in rivals if _agreement(one, want) >= 0 or one.measure == figure.measure)]
        matches = {one: _matched(one, want) for one in field if not one.passing}
        # One whose words another has too, and more of them, answers a wider question: all tickets, not the open ones.
        narrower = set() if question.several else set(matches.values())
        wider = {one for one, words in matches.items() if any(words < more for more in narrower)}
        first = min((one for one in matches if one not in wider), key=lambda one: one.place.span, default=None)
        fits = {one: self._fit(one, want, is_first=one is first) - 0.6 * (one in wider) for one in field}
        if "total" not in question.topics and not question.several:
            # The sum is not wanted where the question names one of its parts.
            named = frozenset().union(*(words & want.head for one, words in matches.items() if not one.sums))
            fits |= {one: fits[one] - 3 for one, words in matches.items() if one.sums and named - words}
        in_part = (question.several and len(self._wanted) > 1) or question.says("compare")
        return fits[figure] + (_WIDE_MARGIN if in_part else _MARGIN) >= max(fits.values())

    def _fit(self, figure: Figure, want: Want, *, is_first: bool) -> float:
        """One point is one word of the question in the figure's own label."""
        place, line, topics = figure.place, figure.place.line, self._question.topics
        matched = _matched(figure, want)
        unsaid = (self._still_meant(figure) - matched) & want.topics
        words = len(matched) + 0.5 * len((figure.context - matched - unsaid) & want.topics) + max(len(unsaid) - 0.5, 0)
        # An answer comes first, or closes the working.
        closes = figure is self.all[-1] and _CLOSES.search(self._passage.before(place.span, 16))
        # "The reorder point is 20" says what the 20 is, and that is not what was asked.
        called_otherwise = figure.is_complement and figure.label - _NEUTRAL and not figure.label & topics
        counts_others = not _counts(figure, want) and any(word.text.endswith("s") for word in figure.noun)
        is_an_aside = place.bracketed and not _spells_out_a_name(figure)
        signs = (
            (matched & want.head, 0.6),
            (matched & want.head - {"cost"} and not self._question.several, 0.5),
            (_counts(figure, want), 1.0),
            (counts_others and want.counted in self._passage.topics, -1.0),
            (words and (is_first or (closes and not line.is_item)), 0.4),
            (figure.concludes and not want.each, 1.5 if "total" in topics else 0 if is_first else 0.5),
            (figure.sums and not want.each, 0.4),
            (figure.concludes and closes and not figure.measure and not want.each, 1.5),
            (re.search(r" (?:answer|result) (?!in )", place.lead), 2.0),
            (len(place.sentence.words) <= place.last - place.first + 2 and not line.is_item, 2.0),
            (self._passage.is_bold(place), 1.0),
            (roles.corrects(self._passage, place) and figure is self.all[-1] and _RESTATES.search(place.lead), 5.0),
            (self._named_lines & {line, line.parent}, 1.0),
            (self._is_said_of_another(figure), -1.5),
            (want.counted and _NARROWED.search(place.sentence.line[:300]), 2.0),
            (figure.is_new and self._question.says("new|now"), 2.0),
            (figure.measure == "id" and _is_only_related(figure, topics), -1.5),
            (self._leads_to_another(figure), -1.0),
            (line.is_item, -0.3),
            (place.sentence.at(0) == "if", -0.8),
            (place.clause.link in ("since", "because") and place.clause.start, -2.0),
            (is_opposite(figure.label, want.topics), -2.5),
            (want.each and figure.concludes and (figure.sums or "both" in place.lead.split()), -1.0),
            (want.each and " each " not in want.line and "total" in figure.label - topics, -1.0),
            (figure.is_complement and not line.is_item and len(matched) > 2 and matched >= want.head, 1.0),
            (called_otherwise and not figure.concludes, -0.5),
            (is_an_aside, -0.3 if self._question.several and figure.label & want.topics else -1.0),
            (figure.passing, -6.0),
        )
        elsewhere = min(len((figure.label | figure.context) & (topics - want.topics)), 3)
        measured = 1.5 * _agreement(figure, want) + self._fit_of_rate(figure, want) + self._fit_of_mark(figure)
        return words + 0.15 * elsewhere + measured + sum(points for shown, points in signs if shown)

    def _fit_of_mark(self, figure: Figure) -> float:
        """The "due" of "the due date of the invoice" outweighs the words that only set the scene."""
        if not self._mark:
            return 0
        # "14 refunds" is no refund total.
        only_counted = figure.counted - self._question.sought[0].head if figure.measure == "count" else frozenset()
        return 2.5 * len(figure.label & self._mark - only_counted) / len(self._mark)

    def _still_meant(self, figure: Figure) -> Concepts:
        """The names with which the answer opened. They hold until it brings up one that the question lacks."""
        opening, place = self._passage.sentences[0], figure.place
        own = concepts_in(word for word in place.words_before(min(place.first - 1, 30)) if word.capital)
        if self._question.several or own - self._question.topics or self._opens_with_a_name(place):
            return frozenset()
        return concepts_in(opening.words[:30]) & self._question.names

    def _opens_with_a_name(self, place: Place) -> bool:
        """Any word has a capital there, so it may be one unless it is known as something else."""
        word = place.sentence.at(0)
        return not (word in SMALL_WORDS or concept(word) in self._question.topics or word.endswith("ing"))

    def _is_said_of_another(self, figure: Figure) -> bool:
        """As the 4.1 of "Aspen has 4.5 and Birch has 4.1", where Aspen is expected."""
        place, subject = figure.place, figure.place.words_before(30)[1:2]
        beside = [named.clause for named in self._named if named.sentence is place.sentence]
        is_apart = beside and all(clause is not place.clause for clause in beside)
        return bool(is_apart and place.clause.start and subject and subject[0].capital and subject[0].text != "i")

    def _leads_to_another(self, figure: Figure) -> bool:
        """As the first figure in "10:00 was taken, so it is at 14:30" and "It lists at $499, but we paid $429"."""
        following = self._passage.clause_after(figure.place.clause)
        if following is None or following.link not in ("so", "but") or following.sentence is not figure.place.sentence:
            return False
        later = (other for other in self.all if other.place.clause is following and other.stands)
        alike = (other for other in later if (other.kind, other.measure) == (figure.kind, figure.measure))
        return any(following.link == "so" or other.label & self._question.topics for other in alike)

    def _fit_of_rate(self, figure: Figure, want: Want) -> float:
        """A price per day is no answer, unless that is what the question asks for."""
        place = figure.place
        rate = RATE.match(self._passage.after(place.span, 24)) or re.search(r" per (\w+) (?:: |is |$)", place.lead)
        if rate is None:
            return 0
        unit, named = rate[1], concept(rate[1]) in want.topics
        asked = self._question.says(rf"per {unit}|a {unit}(?! (?!and )\w)|{unit[:2]}\w*ly|annual\w*")
        if named and (want.each or asked):
            return 0.5
        if unit == "each" and want.each:
            return 1.5
        return 0 if want.each and not unit_named(unit) else -1.5 - named


def _spells_out_a_name(figure: Figure) -> bool:
    """As in "Dana Roy (dana@acme.example)"."""
    return figure.kind in ("email", "phone") and figure.place.lead.endswith(" ( ")


def _is_only_related(figure: Figure, topics: Concepts) -> bool:
    """As the #41 of "linked to #41", unless the question is about the link."""
    related = re.search(r" (\w+) (?:to|from|of|with) (?:\w+ )?$", figure.place.lead)
    return bool(related and concept(related[1]) not in topics)


def _counts(figure: Figure, want: Want) -> bool:
    """Whether it counts the wanted thing. The 14 of "EMEA has 14" and the 12 of "12 open" leave the noun unsaid."""
    if not want.counted or want.counted in figure.counted:
        return bool(want.counted)
    if want.counted == "time" and figure.counted and figure.counted <= want.topics:
        return True  # The "9 uses" that answers "How many times was it used?".
    if want.unit and figure.quantity.unit:
        return want.unit.measure == figure.measure
    if _PART_OF.match(figure.place.tail):
        return want.counted in concepts_in(figure.place.words_after(5))
    if any(word.text.endswith("s") and f" {word.text} " not in want.line for word in figure.noun):
        return False
    return figure.measure in ("", "count") and figure.counted <= want.topics


def _matched(figure: Figure, want: Want) -> Concepts:
    """The words of the want that it has, or that go without saying."""
    unsaid = implied_by(figure.measure) | {want.counted if _counts(figure, want) else ""}
    return (figure.label | unsaid) & want.topics


def _agreement(figure: Figure, want: Want) -> float:
    """1 if it measures what is wanted, below 0 if it measures something else, and in between if that is open."""
    if figure.measure == want.measure or (want.unit and figure.measure == want.unit.measure):
        return 1
    if want.measure == "id" and figure.measure == "count":
        return -1
    if figure.kind != "number" or want.measure in ("date", "time", "phone", "email"):
        # A long number may be written like a phone number.
        return 0 if want.measure == "id" else -1
    if not figure.measure and not (figure.counted and want.measure == "any"):
        if want.measure == "count" and not want.unit and (figure.quantity.amount or 0) % 1:
            return -0.5
        return 1 if want.measure in ("count", "id") else 0.7
    if want.unit and figure.measure == "count":
        return 0
    if want.measure == "any":
        return {"": 0.2, "count": 0.2, "rating": 0.2, "id": -0.5, "year": -0.5}.get(figure.measure, 0.7)
    return 0 if (want.measure, figure.measure) in (("rating", "share"), ("rating", "count")) else -1
