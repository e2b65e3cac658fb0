"""Which figures are in doubt, and which are steps of a sum, details, or the question's own said again."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.figures import RATE, Figure
from pytest_stwab.reading.words.answering.passage import Passage
from pytest_stwab.reading.words.answering.quantities import Quantity
from pytest_stwab.reading.words.answering.question import Question
from pytest_stwab.reading.words.answering.vocabulary import concept, concepts, concepts_in
from pytest_stwab.reading.words.clauses import SMALL_WORDS

_BOUND = re.compile(
    r" (than|least|most|between|(?<!add )(?<!adds )(?<!added )(?<!adding )up to|over|under|above|below|before|after) $"
)
_WHOLE = re.compile(
    r"(?:^| (?:\d\S*|out|one|two|three|none|part|half)) of (?:(?:the|your|all|our|its|their|his|her|my) )*$|"
    r" out of an? \w+ (?:of )?$"
    r"| (?:among|across|all) (?:the )?$"
)
_PART = re.compile(
    r" (?:includ\w+|excluding|of which|of (?:these|those|them) ,?|based on|plus) (?:an? |the )?$"
    r"| , (?:given|assuming|using|based on) (?:\w+ ){1,4}of $"
)
_PART_AFTER = re.compile(r" of (?:them|which|whom|these|those) ")
_LOOKED_AT = re.compile(
    r"(?<! been)(?<! was) (?:(?:check|review|scann|search|open|look|examin|compar)(?:ed|ing)|went through|"
    r"to (?:check|review|open)) (?:(?!is |was |and |are |time )\w+ ){0,2}$"
)
_REPORTED = re.compile(r" (?:says?|said|shows?|showed|reads?|lists?|claims?|mentioned|reports?) (?:\w+ )?$")
_CORRECTS = re.compile(
    r" (?:only|actually|really|includes?|counts?|wrong|stale|outdated|out of date|that is|those are) "
)
_STREET = re.compile(r" (?:[A-Z]\w{0,20} ){0,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Boulevard|Way)\b")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_END = re.compile(r" (?:until|till|end(?:s|ing|ed)?(?: time)?(?: at| on| :)?) $")
_ASKS_THE_END = r"end\w*|until|finish\w*|clos\w+"
_IN_FORMULA_BEFORE = re.compile(
    r"(?:\d[^\d\n=,.:]{0,24}?(?:[+×÷*]| x ) ?\(?[$€£]?|[\d)] ?[/⁄] ?|[\^{_]|\} ?[-+] ?"
    r"|(?i:with|when|at|for|if) +[a-z] ?= ?)$"
)
_IN_FORMULA_AFTER = re.compile(
    r"[^\d\n=,.:]{0,24}?(?:[+×÷*]| x ) ?\(?[$€£]?(?!10\^)\d|[^\d\n,.:]{0,20}= ?[$€£]?\d"
    r"| ?[-/] ?[$€£]?[\d,.]+[^\d\n,.:]{0,12}=| ?\\[a-z]|[}⁄]|[a-z]?\^|[yz]\b|x(?=[,.)]| ?[-+=])|/\d+ ?\("
)
_SUBTRACTED_TIME = re.compile(r" ?-? ?[\d: ]{0,9}(?:[AP]M )?= ?\d")

# What may stand between two figures.
_COPULA = re.compile(r"[\w ]{0,30} (?:is|was) (?:\w+ly |about )?[$€£]?")
_CONVERSION = re.compile(r",? (?:\(|or )[\w ~$€£]{0,20}")
_ARROW = re.compile(r" ?(?:→|-+>|=>) ?[$€£]?")
_RANGE = re.compile(r" ?(?:-|to|until) ?[$€£]?")
_ALTERNATIVE = re.compile(r"[^.]*(?:\. )?\bor (?:\w+ )?[$€£]?", re.IGNORECASE)
_LISTING = re.compile(r"[\s,;|$€£%]*(?:and [$€£]?)?|[\s$€£]*\n[-*•] [$€£]?")


def is_echo(figure: Figure, question: Question, *, verbatim: bool = False) -> bool:
    """Whether it is a value of the question, said again with its unit or in the question's words."""
    offers_choices = question.says("or") and not question.several
    if offers_choices or not any(figure.quantity.gives(given) for given in question.given):
        return False
    if figure.kind != "number" or (figure.quantity.unit and not verbatim):
        return True
    previous, said, following = (figure.place.sentence.at(figure.place.first + step) for step in (-1, 0, 1))
    phrases = f" {previous} {said} ", f" {said} {following[:4] or '.'}", f" {said}{following} "
    return any(phrase in question.line for phrase in phrases)


class FigureRoles:
    def __init__(self, passage: Passage, question: Question, wanted: Sequence[Quantity]) -> None:
        self._passage, self._question, self._wanted = passage, question, wanted

    def mark(self, figures: list[Figure]) -> None:
        for figure in figures:
            bound = _BOUND.search(figure.place.lead)
            only_a_bound = bound and not self._question.says(bound[1] + r"|limit|max\w*|min\w*|range|allow\w*")
            if bound and self._is_how_the_site_puts_it(figure, bound[1]):
                bound = only_a_bound = None
            figure.doubted = bool(only_a_bound) or not roles.is_asserted(figure.place)
            figure.passing = bool(bound) or self._is_passing(figure)
        self._mark_subtotals(figures)
        self._mark_wholes(figures)
        for left, right in pairwise(figures):
            self._relate(left, right)
        for right, left in pairwise(reversed(figures)):
            # In "4, 7 or 9" the first is as much a guess as the last two.
            left.doubted |= right.doubted and self._passage.text[left.place.span[1] : right.place.span[0]] == ", "

    def _is_how_the_site_puts_it(self, figure: Figure, bound: str) -> bool:
        """As in "It lasts up to 15 hours", where no exact figure was asked for."""
        question = self._question
        measures = {want.unit.measure if want.unit else want.measure for want in question.wants}
        if bound in ("before", "after"):
            return figure.measure == "count"  # "It stopped after 12 runs" is exact.
        fits = {
            "up to": measures <= {"any", "share", "time", "duration"},
            "over": not measures,
            "least": "minimum" in question.topics,
        }
        return fits.get(bound, False) and not is_echo(figure, question)

    def _is_passing(self, figure: Figure) -> bool:
        place, passage, question = figure.place, self._passage, self._question
        before, after = passage.before(place.span, 40), passage.after(place.span, 40)
        if roles.aside(passage, place, question) or roles.is_sidelined(place, question) or is_echo(figure, question):
            return True
        denied = re.match(r" (?:\w+ ){0,2}(?:is|was|are|were) not (\w+) ", place.tail)
        if denied and not question.says(r"not|no|never|un\w+") and f" {denied[1][:5]}" in question.line:
            return True  # "The $8 is not refundable" is no refund.
        following = passage.clause_after(place.clause)
        if _REPORTED.search(place.lead) and following and following.link == "but" and _CORRECTS.search(following.line):
            return True
        if figure.kind != "number":
            only_the_end = _END.search(place.lead) and not question.says(rf"{_ASKS_THE_END}|expir\w+|due|long|over")
            return bool(only_the_end or _SUBTRACTED_TIME.match(after))
        if figure.noun and place.lead.endswith(" for ") and figure.measure in ("count", "duration"):
            # "The price for 2 people".
            return not any(want.measure == figure.measure for want in question.wants)
        if figure.measure == "id" and not question.says(r"which|number|id|code|what \w+|reference"):
            return True
        if _ORDINAL.fullmatch(place.said) and any(want.counted for want in question.wants) and not question.several:
            return True
        if self._is_part_of_a_name(figure) or self._is_of_a_sibling(figure):
            return True
        if figure.quantity.unit:
            after = after.removeprefix("^")
        if _IN_FORMULA_BEFORE.search(before) or _IN_FORMULA_AFTER.match(after):
            return True
        if _WHOLE.search(place.lead):
            return not question.says("total|all|altogether")
        if _PART.search(place.lead) or _PART_AFTER.match(place.tail):
            # The 3 of "5 tickets, 3 of them open" is no detail if the question is about open ones.
            figure.narrows = self._narrows(figure)
            return not figure.narrows
        return bool(_LOOKED_AT.search(place.lead))

    def _is_of_a_sibling(self, figure: Figure) -> bool:
        """As in "The Free plan has 2,000", where the question is about the Team plan."""
        question, words = self._question, figure.place.words_before(12)
        if question.several or concepts_in(words) & question.names:
            return False
        return any(
            name.capital and concepts(name.text) - question.topics and not noun.capital and noun.text in question.kinds
            for name, noun in pairwise(words[1:])
        )

    def _narrows(self, part: Figure) -> bool:
        """Whether a part has words or numbers of the question that its whole lacks."""
        place, question = part.place, self._question
        after = list(takewhile(lambda word: word.text not in (",", "and"), place.words_after(5)))
        numbers = (word.text for word in after if word.text.isdecimal())
        return bool(concepts_in(after) & question.topics - concepts(place.lead)) or any(map(question.says, numbers))

    def _is_part_of_a_name(self, figure: Figure) -> bool:
        """As in "iPhone 15 Pro", "a one-way ticket", "12 Quay Street" and a web address."""
        place, text = figure.place, self._passage.text
        sentence, (start, end) = place.sentence, place.span
        if sentence.at(place.first).startswith("http"):
            return True
        if _STREET.match(text, end):
            return not self._question.says("address|house|street")
        if joined := re.match(r"-([a-z]+)|[A-Z]*\d", text[end : end + 20]):
            wants = (want for want in self._question.wants if want.counted or want.measure == "rating")
            return not joined[1] or not any(concept(joined[1]) in want.topics for want in wants)
        if not place.first or figure.quantity.unit:
            return False
        previous = sentence.words[place.first - 1]
        if not re.match(r" [A-Z][a-z]", text[end : end + 3]):
            # "The Galaxy Tab 9 costs ..."
            is_a_subject = place.first > 2 and re.match(r" (?:is|was|has|[a-z]+s) (?:\w+ )?\d", place.tail)
            return bool(is_a_subject) and previous.capital and text[start - 2].isalpha()
        is_name = not text[previous.start : previous.end].islower() and previous.text not in SMALL_WORDS
        return is_name and text[start - 2].isalpha()

    def _mark_wholes(self, figures: list[Figure]) -> None:
        """The question is about the 2 of "30 teams, and 2 of them are new", unless the 30 has its words too."""
        amounts = (figure for figure in figures if figure.kind == "number" and figure.measure != "year")
        for whole, part in pairwise(() if self._question.several else amounts):
            if part.narrows and part.place.span[0] - whole.place.span[1] < 100:
                asked = concepts(part.place.tail) & self._question.topics
                said = whole.place.lead + self._passage.text[whole.place.span[1] : part.place.span[0]]
                whole.passing |= not asked or not asked <= concepts(said)

    def _mark_subtotals(self, figures: list[Figure]) -> None:
        """A result that is then added to something is a step of the working."""
        question = self._question
        wants_parts = all(want.each for want in question.wants if want.measure in ("money", "any"))
        if wants_parts or not (question.several or "total" in question.topics):
            return
        added = set()
        for figure in reversed(figures):
            before, after = self._passage.before(figure.place.span, 5), self._passage.after(figure.place.span, 24)
            if re.search(r"\+ ?[$€£]?$", before) or re.match(r"(?: \([\w ]+\))? ?\+", after):
                added.add(figure.quantity.amount)
            elif figure.quantity.amount in added and "=" in before and "+" not in figure.place.line.text[:300]:
                figure.passing = True

    def _relate(self, left: Figure, right: Figure) -> None:
        """Two neighbours may be a range, two guesses, or one thing said twice."""
        distance = right.place.span[0] - left.place.span[1]
        is_a_span = distance == 1 or (distance == 4 and left.place.tail.startswith(" to ") and not left.measure)
        if (left.kind, right.kind) == ("number", "date") and is_a_span:
            # The first day of "3-9 March".
            left.passing = True
        if self._is_another_case(left) and right.place.clause is left.place.clause and distance < 20:
            right.passing |= right.measure != left.measure and right.is_complement
        if left.kind != right.kind or distance > 60:
            return
        gap = self._passage.text[left.place.span[1] : right.place.span[0]].replace("**", "")
        if left.place.clause is right.place.clause and _COPULA.fullmatch(gap) and " and " not in gap:
            # The 3 of "the cost of 3 nights is 720" only says what costs.
            left.passing = left.passing or left.place.first > left.place.clause.start
        one, other = left.quantity.unit, right.quantity.unit
        if one and other and one != other and one.measure == other.measure and _CONVERSION.fullmatch(gap):
            _pair(left, right)
        elif left.quantity.gives(right.quantity) or (self._is_wanted(left) and self._is_wanted(right)):
            return
        elif _ARROW.fullmatch(gap):
            self._read_change(left, right)
        elif _RANGE.fullmatch(gap) or (left.place.lead.endswith(" between ") and re.fullmatch(" and .?", gap)):
            self._read_range(left, right)
        elif self._are_guesses(left, right, gap):
            left.doubted = right.doubted = True

    def _is_another_case(self, figure: Figure) -> bool:
        """As the 128GB of "the 128GB model is $799", where the question is about 256GB."""
        given = [one for one in self._question.given if one.unit and one.unit.measure == figure.measure]
        return bool(given) and not self._question.several and not any(map(figure.quantity.gives, given))

    def _is_wanted(self, figure: Figure) -> bool:
        return any(figure.quantity.gives(value) for value in self._wanted)

    def _are_guesses(self, left: Figure, right: Figure, gap: str) -> bool:
        if _ALTERNATIVE.fullmatch(gap):
            rates = RATE.match(gap) or RATE.match(self._passage.after(right.place.span, 24))
            return not rates and (left.measure == right.measure or not right.measure or not left.measure)
        if not gap or not _LISTING.fullmatch(gap) or left.measure not in (right.measure, ""):
            return False
        # In "of 50, 42 are open" the comma ends a phrase, and the sentence goes on.
        goes_on = gap.startswith((",", ";")) and re.match(r" (?!or |and )[a-z]", right.place.tail)
        return not (goes_on or left.passing or right.passing or self._question.says("list|respectively|each|both"))

    def _read_change(self, old: Figure, new: Figure) -> None:
        asks_the_start = self._question.says(r"previous\w*|before|original\w*|old|minimum|lowest|from|start\w*")
        old.passing = old.passing or not asks_the_start
        new.is_new = True

    def _read_range(self, low: Figure, high: Figure) -> None:
        question = self._question
        high.measure = low.measure = low.measure or high.measure
        high.is_new = " from " in low.place.lead[-8:]
        if roles.aside(self._passage, low.place, question) == "former" or question.says("scores?|result"):
            return
        if low.kind != "number":
            if question.says(_ASKS_THE_END):
                low.passing = low.passing or not question.several
            elif low.doubted or not question.says("hours|due|now|new"):
                high.passing = True
        elif " from " in low.place.lead[-8:] and not re.search(r" rang\w+ ", low.place.lead):
            self._read_change(low, high)
        elif "minimum" in question.topics:
            low.doubted, low.passing, high.passing = not roles.is_asserted(low.place), is_echo(low, question), True
        elif "maximum" in question.topics or question.several or question.says("range"):
            _pair(low, high)
        else:
            low.doubted = high.doubted = True


def _pair(one: Figure, other: Figure) -> None:
    one.twins.append(other)
    other.twins.append(one)
