"""Compares an answer with its key, by type."""

import re
from collections.abc import Sequence

from pytest_stwab.reading import values
from pytest_stwab.reading.queries import Decision, GivesValue
from pytest_stwab.reading.values import quote
from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.absence import is_a_stand_in
from pytest_stwab.reading.words.answering.figures import Figure
from pytest_stwab.reading.words.answering.fit import Figures
from pytest_stwab.reading.words.answering.focus import Focus
from pytest_stwab.reading.words.answering.names import Names
from pytest_stwab.reading.words.answering.passage import Passage, Place
from pytest_stwab.reading.words.answering.quantities import as_quantities
from pytest_stwab.reading.words.answering.question import read_question
from pytest_stwab.reading.words.language import require_english
from pytest_stwab.suite.checks import AnswerKey

_POLARITY = {"yes": True, "true": True, "no": False, "false": False}
_YES_OR_NO = re.compile(
    r"(?:^|(?<= [:,—-])|(?<= answer is)|(?<= so)|(?<= or)|(?<= that is)) (yes|no|true|false) "
    r"(?=$|[,;:()—-]|(?:or|and|it|there|i|we|they|he|she|the|this|that|because|but) )"
)
_NONE = re.compile(
    r"(?:^| [:—-]) none | (?:are|is|were|was|has|have|had|found|made|got|\w+ed) (?:\w+ly )?(?:no|none|not any) "
    r"|^ no (?!idea|answer|[,;:—-])\w"
)


def read_gives_value(query: GivesValue) -> Decision:
    fault = compare_answer(query.expected, query.answer, query.question)
    return Decision(holds=not fault, reason=fault)


def compare_answer(key: str | tuple[str, ...] | AnswerKey, answer: str, goal: str) -> str:
    """Why the answer fails the key. Empty if it passes. Raises CannotTell."""
    if not answer.strip():
        return "The agent gave no answer."
    if not isinstance(key, AnswerKey):
        key = AnswerKey(all_of=(key,) if isinstance(key, str) else key)
    wanted = key.any_of or key.all_of or key.in_order or ()
    reading = _Answer(answer, goal, key, wanted)
    require_english(reading.without([*wanted, *key.not_]))
    starts = [reading.starts(value) for value in wanted]
    lacking = [value for value, found in zip(wanted, starts, strict=True) if not found]
    shown = f"The answer {quote(answer, 200)}"
    if len(lacking) == len(wanted) or (lacking and not key.any_of):
        if reading.mentions(lacking[0]):
            return f"{shown} mentions {quote(lacking[0])}, but does not give it as the answer."
        return f"{shown} does not give {quote(lacking[0])} plainly."
    if key.in_order and not _in_order(starts):
        return f"{shown} has another order."
    wrong = next((value for value in key.not_ if reading.offers(value)), None)
    return f"{shown} also offers {quote(wrong)}." if wrong else ""


def _in_order(starts: list[list[int]]) -> bool:
    position = -1
    for found in starts:
        later = [start for start in found if start > position]
        if not later:
            return False
        position = min(later)
    return True


class _Answer:
    def __init__(self, text: str, goal: str, key: AnswerKey, wanted: Sequence[str]) -> None:
        self._passage, question = Passage(text), read_question(goal)
        self._text, self._question = self._passage.text, question
        names = [value for value in wanted if not as_quantities(value)]
        self._names = Names(self._passage, question, names, ordered=bool(key.in_order), only_one=bool(key.any_of))
        figures = [quantity for value in wanted for quantity in as_quantities(value)]
        self._figures = Figures(self._passage, question, figures, self._names.right)
        self._focus = Focus(self._passage, question, self._figures.all, self._names.all)
        # A key of several values asks for details too.
        self._wants_one = bool(key.any_of) or len(wanted) == 1
        self._given: list[Place] = []

    def without(self, known: Sequence[str]) -> str:
        """The answer with these values cut out, since a title may be in any language."""
        pieces, position = [], 0
        for start, end in sorted(span for value in known for span in values.corpus_of(self._text).spans(value)):
            pieces.append(self._text[position:start])
            position = max(position, end)
        return " ".join([*pieces, self._text[position:]])

    def mentions(self, value: str) -> bool:
        return value in values.corpus_of(self._text)

    def starts(self, value: str) -> list[int]:
        """Where the answer commits itself to the value."""
        if values.fold(value) in _POLARITY:
            return [0] if self._polarity() is _POLARITY[values.fold(value)] else []
        if values.fold(value).rstrip(".") == values.fold(self._text).rstrip("."):
            return [0]
        if not values.atoms(value):
            return [at for at in [self._text.find(values.tidy(value))] if at >= 0]
        parts = [self._figures.answering(quantity) for quantity in as_quantities(value)]
        if parts:
            places = [figure.place for figure in _together(parts)]
            beside_the_point = all(map(self._focus.leaves_out_figure, parts[0]))
        else:
            places = self._names.answering(value)
            beside_the_point = all(
                self._focus.leaves_out_name(one) and not self._names.is_chosen(one) for one in places
            )
        stands_in = all(is_a_stand_in(self._passage, self._question, place) for place in places)
        if (beside_the_point or stands_in) and self._wants_one:
            places = []
        if len(parts) == 1 and all(figure.passing for figure in parts[0]) and self._says_none():
            places = []
        self._given += places
        if not places and values.number(value) == 0 and self._says_none():
            return [0]
        return [place.span[0] for place in places]

    def offers(self, value: str) -> bool:
        """Whether a wrong value stands in the answer as if it might be the right one."""
        if values.fold(value) in _POLARITY:
            return self._polarity() is _POLARITY[values.fold(value)]
        if parts := [self._figures.stating(quantity) for quantity in as_quantities(value)]:
            places = [figure.place for figure in _together(parts) if not figure.passing]
        else:
            places = self._names.stating(value)
        return any(not self._names.is_excused(place, self._given) for place in places)

    def _polarity(self) -> bool | None:
        said = {
            _POLARITY[found[1]]
            for sentence in self._passage.sentences
            if not sentence.question_mark and not roles.hedges(sentence.line)
            for found in _YES_OR_NO.finditer(" " + " ".join(word.text for word in sentence.words) + " ")
        }
        return said.pop() if len(said) == 1 and not re.search(r"(?i)\byes ?/ ?no\b", self._text) else None

    def _says_none(self) -> bool:
        lines = [sentence.line for sentence in self._passage.sentences]
        return any(map(_NONE.search, lines)) and not any(map(roles.hedges, lines)) and not self._figures.has_a_count()


def _together(parts: list[list[Figure]]) -> list[Figure]:
    """A date and its time count only where they stand near each other."""
    return [one for one in parts[0] if any(abs(one.place.span[0] - other.place.span[0]) < 80 for other in parts[-1])]
