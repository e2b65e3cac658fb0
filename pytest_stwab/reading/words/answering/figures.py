"""The numbers, dates and times of an answer: what each measures, and which words say what it is."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.answering.passage import Passage, Place
from pytest_stwab.reading.words.answering.quantities import Quantity, quantities
from pytest_stwab.reading.words.answering.question import MEASURES, Question
from pytest_stwab.reading.words.answering.vocabulary import Concepts, concepts, concepts_in
from pytest_stwab.reading.words.clauses import SMALL_WORDS
from pytest_stwab.reading.words.sentences import AUXILIARIES, DETERMINERS, RECORD_NOUNS, Sentence, Word, is_past

# Of an answer with figures without end, so many at its start and at its end are weighed.
_WEIGHED = 300
_LABEL_ENDS = wordlist(", ( ) and but with while whereas ; — so which including")
_CONCLUDES = re.compile(
    r" (?:answer|result|total\w*|altogether|overall|sum|combined|(?:comes?|add(?:s|ing)? up|amounts?|works? out) to|"
    r"(?:that|which) (?:makes|leaves|is approximately)|that is|equals) "
    r"|^ (?:so|therefore|thus|in summary|to summari[sz]e) "
)
_REFERS_BACK = wordlist("it its they their he his she her")
_THE_ONE = re.compile(r" the \w+ one ")
_COMPLEMENT = re.compile(r" (?:is|was|equals|would be|will be) (?:: )?(?:\w+ly |about |around )?$")
_OF_THE_DAY = re.compile(r" (?:at|from|to|until|by|between|and|scheduled for) $| (?:start|end)\w* time ")
_SCALE = re.compile(r"(?: ?/ ?| out of )(?:5|10|100)\b|[ -]stars?\b")
_ID_MARK = re.compile(r"[#!]$|[A-Za-z][-_]$|\b(?i:id): ?$")
_NUMBERED = RECORD_NOUNS | wordlist("id no number room page step option version build line row week")
RATE = re.compile(r" ?(?:/ ?|per |an? (?=day|night|month|year|week|hour|person)|(?=each\b))([a-z]+)")
"""What follows a figure that is a rate, with the word for its unit."""


@dataclass(eq=False)
class Figure:
    quantity: Quantity
    place: Place
    measure: str = ""
    """Empty where nothing shows what it measures."""
    passing: bool = False
    """It has another role than the answer's."""
    doubted: bool = False
    """It is denied, or one of several guesses, or only a bound."""
    twins: list["Figure"] = field(default_factory=list)
    """The same thing in other units, or the other end of its range."""
    label: Concepts = frozenset()
    """The words that say what it is."""
    context: Concepts = frozenset()
    """The words of its sentence and its headings."""
    subject: Concepts = frozenset()
    """The words with which its sentence or its list opens, before any figure."""
    counted: Concepts = frozenset()
    concludes: bool = False
    """It is a total or a result."""
    sums: bool = False
    """It is the sum of those before it."""
    narrows: bool = False
    """It is the part of a whole that the question is about."""
    is_new: bool = False
    """It is what something has changed to."""

    @property
    def kind(self) -> str:
        return self.quantity.atom.kind

    @property
    def stands(self) -> bool:
        return not self.passing and not self.doubted

    @property
    def is_complement(self) -> bool:
        """True for the 20 of "the price is 20"."""
        return bool(_COMPLEMENT.search(self.place.lead))

    @property
    def noun(self) -> list[Word]:
        """The words of "42 open tickets"."""
        words = []
        for word in self.place.words_after(3):
            if not word.text[0].isalpha() or word.text in SMALL_WORDS or word.text == "per":
                break
            words.append(word)
        return words


def find_figures(passage: Passage, question: Question) -> list[Figure]:
    found = quantities(passage.text)
    if len(found) > 2 * _WEIGHED:
        del found[_WEIGHED:-_WEIGHED]
    placed = ((quantity, passage.place(quantity.span)) for quantity in found)
    figures = [Figure(quantity, place) for quantity, place in placed if place and not _is_pronoun(place)]
    for figure in figures:
        figure.measure = _measure(figure, passage, question)
    return figures


def _is_pronoun(place: Place) -> bool:
    sentence, index = place.sentence, place.first
    singled_out = not DETERMINERS.union(("which", "no")).isdisjoint(sentence.before(index, 2))
    return sentence.at(index) == "one" and (singled_out or (sentence.at(index + 1) == "of" and index > 1))


def _measure(figure: Figure, passage: Passage, question: Question) -> str:
    place, amount, noun = figure.place, figure.quantity.amount, figure.noun
    if figure.kind == "time" and any(want.measure == "duration" for want in question.wants):
        # 1:30 may be an hour and a half.
        return "time" if _OF_THE_DAY.search(place.lead) or place.said[-1].isalpha() else "duration"
    if amount is None:
        return figure.kind
    if figure.quantity.unit:
        return figure.quantity.unit.measure
    if (
        abs(amount) <= 100
        and (amount % 1 or "rating" in question.topics)
        and _SCALE.match(passage.after(place.span, 18))
    ):
        return "rating"
    previous = place.sentence.at(place.first - 1)
    if _ID_MARK.search(passage.before(place.span, 8)) or (previous in _NUMBERED and not noun):
        return "id"
    if re.fullmatch(r"(?:19|20)\d\d", place.said) and (not noun or previous == "the"):
        after_a_name = previous[:3].isalpha() and place.sentence.words[place.first - 1].capital
        return "year" if after_a_name or previous in SMALL_WORDS - {"is", "was", "of"} else ""
    is_a_part = re.match(r" (?:out )?of \d", place.tail) and any(want.measure == "share" for want in question.wants)
    if is_a_part or len(noun) > 1 or (noun and not is_past(noun[0].text)):
        return "count"
    label = " " + re.split(r" (?:,|and|with) ", place.lead)[-1]
    named = [(found.end(), name) for name in ("money", "rating") for found in MEASURES[name].finditer(label)]
    return max(named)[1] if named else ""


def label_figures(figures: list[Figure], passage: Passage, mark: Concepts) -> None:
    """Their roles must be known, since one said in passing leaves its words to the next."""
    by_kind = sorted(figures, key=lambda figure: figure.kind)
    for _, group in groupby(by_kind, lambda figure: (figure.kind, id(figure.place.sentence))):
        _share_out_words(list(group))
    for figure in figures:
        # After "The density of tin is", "its" is the tin's.
        owned = re.search(" (?:its|their) ", figure.place.lead)
        figure.label |= _unsaid_subject(figure.place, passage) - (mark if owned else frozenset())
    for whole, part in pairwise(figures):
        # "Sam owns 11 deals. 7 are open."
        opens = not part.place.first and not part.place.line.is_item and part.place.line is whole.place.line
        if opens and whole.measure == "count" and re.match(r" (?:are|were|is|of them|of these) ", part.place.tail):
            part.label |= whole.label
    _label_totals([figure for figure in figures if figure.quantity.amount and not figure.passing])


def _unsaid_subject(place: Place, passage: Passage) -> Concepts:
    """The "tent" of "The tent came out in May and costs $90", and of "It weighs 2 kg" after that."""
    sentence, after_link = place.sentence, place.sentence.at(place.clause.start + 1)
    goes_on = place.clause.link == "and" and (after_link in AUXILIARIES or is_past(after_link))
    if place.clause.start and not goes_on and after_link not in _REFERS_BACK:
        return frozenset()
    if sentence.at(0) in _REFERS_BACK or _THE_ONE.match(place.lead):
        earlier = (one for one in passage.sentences_before(place, 3) if one.at(0) not in _REFERS_BACK)
        sentence = next(earlier, Sentence())
    elif not place.clause.start:
        return frozenset()
    opening = list(takewhile(lambda word: word.text not in AUXILIARIES and not is_past(word.text), sentence.words[:25]))
    has_a_verb = len(opening) < len(sentence.words[:25]) and not sentence.words[len(opening)].capital
    return concepts_in(opening if has_a_verb else ())


def _share_out_words(figures: list[Figure]) -> None:
    """Gives each figure of a sentence the words around it, up to the punctuation that parts it from the next."""
    opening = figures[0].place
    words = opening.sentence.words
    subject = concepts_in([] if opening.lead.endswith(" : ") else words[max(opening.first - 40, 0) : opening.first])
    start, counted = 0, concepts("")
    for index, figure in enumerate(figures):
        place, earliest = figure.place, max(figure.place.first - 40, 0)
        later = next((other for other in figures[index + 1 : index + 9] if other.stands), None)
        limit = min(later.place.first if later else len(words), place.last + 25)
        end = next((at for at in range(place.last + 1, limit) if words[at].text in _LABEL_ENDS), limit)
        if later and end == later.place.first and words[end - 1].text == "of":
            # The "a rate of" belongs to the next figure.
            end = next((at for at in range(end - 2, place.last, -1) if words[at].text in ("a", "an")), end)
        if place.sentence.at(end + 2) == ")" and place.sentence.at(end + 1).isalpha():
            end += 3  # "12% for iron (Fe)"
        own = words[max(start, earliest) : max(end, place.last + 1)]
        # In "of 5 tickets, 3 are open" the 3 counts tickets too.
        inherited = concepts("") if figure.quantity.unit else counted
        figure.counted = counted = concepts_in([*words[place.first + 1 : place.last + 1], *figure.noun]) or inherited
        figure.label = concepts_in(own) | counted
        if figure.is_complement and not re.search(r" (?:and|with) [^,]*$", place.lead):
            figure.label |= concepts_in(place.words_before(40))
        if index and place.clause.link == "which":
            figure.label |= figures[0].label
        if index and not concepts_in(words[max(start, earliest) : place.first]):
            # The 23 of "she made 41 in April and 23 in May" shares the subject.
            figure.label |= subject
        if not concepts_in(own) and not place.line.is_item:
            figure.label = place.line.topics
        figure.context = concepts_in(words[earliest : end if later else limit]) | place.line.topics
        figure.subject = subject | concepts(place.line.parent.last_sentence if place.line.parent else "")
        figure.concludes = bool(_CONCLUDES.search(f" {' '.join(word.text for word in own if word.text != ',')} "))
        start = end if figure.stands else start


def _label_totals(figures: list[Figure]) -> None:
    """A total is about what all its parts are about."""
    for index, figure in enumerate(figures):
        earlier = figures[max(index - 12, 0) : index]
        parts = [other for other in earlier if other.measure in (figure.measure, "") or not figure.measure]
        for start in range(len(parts) - 1):
            exact = sum(part.quantity.amount or 0 for part in parts[start:]) == figure.quantity.amount
            if exact or (figure.concludes and start == len(parts) - 2 and not figure.sums):
                figure.sums, figure.concludes = exact, True
                figure.label |= frozenset.intersection(*(part.label | part.subject for part in parts[start:]))
                figure.context |= parts[-1].place.line.topics
