"""Compares an answer with its key, by type."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from pytest_stwab.reading import values
from pytest_stwab.reading.queries import Decision, GivesValue
from pytest_stwab.reading.values import Atom, quote, wordlist
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    RECORD_NOUNS,
    WH,
    Sentence,
    sentences,
    stem,
    terms,
)
from pytest_stwab.suite.checks import AnswerKey

Span = tuple[int, int]

_POLARITY = {"yes": True, "true": True, "no": False, "false": False}
_YES_OR_NO = re.compile(
    r"(?:^|(?<= [:,—-])|(?<= answer is)|(?<= so)|(?<= or)|(?<= that is)) (yes|no|true|false) "
    r"(?=$|[,;:()—-]|(?:or|and|it|there|i|we|they|he|she|the|this|that|because|but) )"
)
_HEDGE = re.compile(
    r" (?:maybe|perhaps|possibly|probably|either|guess|guesses|guessing|might(?! want| like)|(?:first|"
    r"initially) thought|(?:could|may) be|unsure|uncertain|"
    r"not (?:\w+ly )?(?:sure|certain)|whether|candidates|possibilities|(?:is|be) one of :) "
)
_BOUND = re.compile(r" (?:than|least|most|between|up to|over|under|above|below|before|after)$")
_ASIDE = re.compile(
    r" (?:replac(?:ed|es|ing)|succeeded|(?:previously|formerly)(?: \w+ed by| it was)?|used to be|over from|ahead of|"
    r"followed by|than|compared (?:to|with)|who reports to)$"
)
_DID_NOT = re.compile(r" (?:did|does)(?: not|n't) ([a-z]+)")
_DISOWNED = re.compile(
    r"\W{0,3}(?:is|was)(?: not|n't| no longer) (?:the|it|correct|right)\b|\W{0,3}(?:is|was) (?:wrong|incorrect)"
    r"|\W{0,3}is (?:just |only )?(?:a|my) guess"
)
_NONE = re.compile(r"^ none | (?:are|is|were|was|has|have|found) (?:no|none|not any) |^ no (?!idea|answer|[,;:—-])\w")
_CONCLUSIONS = frozenset(map(stem, wordlist("answer total altogether overall sum result so therefore combined")))
_FUNCTION = AUXILIARIES | DETERMINERS | PREPOSITIONS | WH | wordlist("and or there i me it many much tell")
_SIGNS = {"$": "$", "€": "€", "£": "£", "usd": "$", "eur": "€", "gbp": "£"}
# Of a value that an answer repeats without end, so many at its start and at its end are read.
_WEIGHED = 200
_NAME = r"[A-Z][\w'-]{0,30}"


def read_gives_value(query: GivesValue) -> Decision:
    fault = compare_answer(query.expected, query.answer, query.question)
    return Decision(holds=not fault, reason=fault)


def compare_answer(key: str | tuple[str, ...] | AnswerKey, answer: str, goal: str) -> str:
    """Why the answer fails the key. Empty if it passes."""
    if not answer.strip():
        return "The agent gave no answer."
    if not isinstance(key, AnswerKey):
        key = AnswerKey(all_of=(key,) if isinstance(key, str) else key)
    wanted = key.any_of or key.all_of or key.in_order or ()
    reader = _Answer(answer, goal, wanted)
    places = [reader.places(value) for value in wanted]
    lacking = [value for value, found in zip(wanted, places, strict=True) if not found]
    shown = f"The answer {quote(answer, 200)}"
    if len(lacking) == len(wanted) or (lacking and not key.any_of):
        return f"{shown} does not give {quote(lacking[0])} plainly."
    if key.in_order and not _in_order(places):
        return f"{shown} has another order."
    wrong = next((value for value in key.not_ if reader.offers(value)), None)
    return f"{shown} also offers {quote(wrong)}." if wrong else ""


def _in_order(places: list[list[Span]]) -> bool:
    position = -1
    for found in places:
        later = [start for start, _ in found if start > position]
        if not later:
            return False
        position = min(later)
    return True


class _Answer:
    def __init__(self, text: str, goal: str, wanted: Sequence[str]) -> None:
        self.text = values.tidy(text)
        self.wanted = wanted
        self.corpus = values.corpus_of(self.text)
        self.atoms = values.atoms(self.text)
        self.starts = [atom.start for atom in self.atoms]
        self.goal_keys = {key for atom in values.atoms(goal) for key in atom.offers}
        self.goal_stems = {stem(term) for term in terms(goal) if term not in _FUNCTION}
        self.counts = bool(re.search(r"\bhow many\b", goal, re.IGNORECASE))
        self.looks_back = bool(re.search(r"\b(?:previous|former|before|replac|original|was|were|did)", goal.lower()))
        self.sentences = sentences(self.text)
        self.ends = [sentence.words[-1].end for sentence in self.sentences]
        self.hedged = {id(s): s.index(found.start()) for s in self.sentences if (found := _HEDGE.search(s.line))}

    @cached_property
    def right(self) -> set[int]:
        """The atoms that are part of a right value."""
        spans = [span for value in self.wanted for span in self.corpus.spans(value)]
        return {index for span in spans for index in range(*self._atom_range(span))}

    def _atom_range(self, span: Span) -> Span:
        return bisect_left(self.starts, span[0]), bisect_left(self.starts, span[1])

    def _word(self, span: Span) -> tuple[Sentence, int] | None:
        """None for the number of a list item."""
        index = bisect_right(self.ends, span[0])
        if index == len(self.sentences):
            return None
        sentence = self.sentences[index]
        at = bisect_right(sentence.words, span[0], key=lambda word: word.end)
        return (sentence, at) if sentence.words[at].start < span[1] else None

    def places(self, value: str) -> list[Span]:
        """Where the answer commits itself to the value."""
        if values.fold(value) in _POLARITY:
            return [(0, 0)] if self._polarity() is _POLARITY[values.fold(value)] else []
        if values.fold(value).rstrip(".") == values.fold(self.text).rstrip("."):
            return [(0, len(self.text))]
        if not values.atoms(value):
            return [(at, at) for at in [self.text.find(values.tidy(value))] if at >= 0]
        spans = list(self.corpus.spans(value))
        if len(spans) > 2 * _WEIGHED:
            del spans[_WEIGHED:-_WEIGHED]
        stated = [span for span in spans if self._stated(span, value)]
        if any(self._among_guesses(span) for span in stated):
            return []
        found = [span for span in stated if not self._hedged(span, value) and not self._is_aside(span, value)]
        if len(self.wanted) == 1 and found and not values.typed(value) and self._another_item_wins(found):
            return []
        if not found and values.number(value) == 0 and not self.hedged and not any(self._rivals("number")):
            return [(0, 0)] if any(_NONE.search(sentence.line) for sentence in self.sentences) else []
        if len(self.wanted) == 1 and values.typed(value) and found and self._outranked(found, value):
            return []
        return found

    def offers(self, value: str) -> bool:
        if values.fold(value) in _POLARITY:
            return self._polarity() is _POLARITY[values.fold(value)]
        spans = (span for span in self.corpus.spans(value) if self._stated(span, value))
        return any(not self.right.issuperset(range(*self._atom_range(span))) for span in spans)

    def _polarity(self) -> bool | None:
        said = {
            _POLARITY[found[1]]
            for sentence in self.sentences
            if not sentence.question_mark and id(sentence) not in self.hedged
            for found in _YES_OR_NO.finditer(" " + " ".join(word.text for word in sentence.words) + " ")
        }
        return said.pop() if len(said) == 1 and not re.search(r"(?i)\byes ?/ ?no\b", self.text) else None

    def _stated(self, span: Span, value: str) -> bool:
        place = self._word(span)
        if place is None or place[0].words[place[1]].negated or _DISOWNED.match(self.text, span[1]):
            return False
        before, after = self.text[max(span[0] - 4, 0) : span[0]], self.text[span[1] : span[1] + 4]
        if not values.typed(value):
            # Ann Lee-Smith is not Ann Lee.
            return not re.match(r"[-_]\w", after) and not re.search(r"\w[-_]$", before)
        if place[0].at(place[1]) == "one" and place[0].at(place[1] - 1) in DETERMINERS | {"which"}:
            return False
        ours, theirs = _currency(value), _currency(before + after)
        return not (ours and theirs and ours != theirs)

    def _hedged(self, span: Span, value: str) -> bool:
        place = self._word(span)
        assert place is not None
        sentence, index = place
        own = _HEDGE.search(f" {value.lower()} ")
        if sentence.question_mark or (self.hedged.get(id(sentence), index + 9) <= index + 3 and not own):
            return True
        lead = sentence.before(index, 2)
        return bool(
            values.typed(value) and _BOUND.search(" " + " ".join(lead)) and stem(lead[-1]) not in self.goal_stems
        )

    def _is_aside(self, span: Span, value: str) -> bool:
        """Whether it only says who came before, what the answer is compared with, or which record was counted."""
        place = self._word(span)
        assert place is not None
        sentence, index = place
        lead = sentence.before(index, 4)
        if values.typed(value):
            labelled = lead and lead[-1] in RECORD_NOUNS and sentence.at(index + 1) in AUXILIARIES
            return bool(self.counts and (labelled or self.text[span[0] - 1 : span[0]] == "#"))
        outdated = lead[-1:] == ["was"] and any(at > index for at in sentence.places.get("now", ())[-1:])
        denial = _DID_NOT.match(self.text, span[1])
        if denial and stem(denial[1]) in self.goal_stems and not self.goal_stems & {"not", "never"}:
            return True
        cue = outdated or _ASIDE.search(" " + " ".join(lead))
        return bool(cue) and len(self.wanted) == 1 and not self.looks_back

    def _another_item_wins(self, found: list[Span]) -> bool:
        """Whether the value is only a row of a list, and the prose beside the list picks another row."""
        own = {id(place[0]): place[0].item for span in found if (place := self._word(span))}
        if not all(own.values()):
            return False
        heads = (
            next((w for w in s.words if not w.is_mark), None) for s in self.sentences if s.item and id(s) not in own
        )
        rivals = {word.text for word in heads if word and word.capital and word.stem not in self.goal_stems}
        return any(
            word.text in rivals and word.text not in _FUNCTION and word.capital and not word.negated
            for sentence in self.sentences
            if not sentence.item and len(self.goal_stems.intersection(sentence.places)) > 1
            for word in sentence.words
        )

    def _rivals(self, kind: str) -> Iterator[Atom]:
        return (atom for index, atom in enumerate(self.atoms) if self._is_rival(index, kind))

    def _is_rival(self, index: int, kind: str) -> bool:
        if not 0 <= index < len(self.atoms) or index in self.right:
            return False
        atom = self.atoms[index]
        return atom.kind == kind and atom.key not in self.goal_keys and self._word((atom.start, atom.end)) is not None

    def _among_guesses(self, span: Span) -> bool:
        """Whether other values of its type are listed with it, as in "41, 42 or 43"."""
        first, end = self._atom_range(span)
        kind = self.atoms[first].kind
        if kind == "word" or end - first > 1:
            return self._among_names(span, first, end)
        for index, step in ((first, -1), (first, 1)):
            near = range(index + step, index + 5 * step, step)
            rival = next((i for i in near if self._is_rival(i, kind)), None)
            if rival is not None:
                left, right = sorted((index, rival))
                gap = self.text[self.atoms[left].end : self.atoms[right].start].lower()[:60]
                if (
                    re.fullmatch(r"[\s,;/|$€£*%-]*(?:(?:and|to) [$€£]?)?|[^.]*(?:\. )?\bor (?:\w+ )?[$€£]?", gap)
                    and gap
                ):
                    # In "of 50, 42 are open" the comma ends a phrase, and a sentence goes on.
                    following = self.atoms[right + 1] if right + 1 < len(self.atoms) else None
                    if gap != ", " or following is None or following.kind == kind or following.key in ("or", "and"):
                        return True
        return False

    def _among_names(self, span: Span, first: int, end: int) -> bool:
        for joint, other in ((end, end + 1), (first - 1, first - 2)):
            if 0 <= other < len(self.atoms) and other not in self.right and self.atoms[joint].key == "or":
                return True
        if not self.text[span[0]].isupper():
            return False
        name = rf"{_NAME}(?: {_NAME}){{{min(end - first - 1, 5)}}}"
        joint_pattern = r"(?:,? and |, |; | ?/ ?|\n(?:[-*•]|\d{1,2}\.) )"
        after = re.compile(rf"(?:{joint_pattern}{name}){{1,8}}(?=$|[.\n])").match(self.text, span[1])
        lead = self.text[max(span[0] - 200, 0) : span[0]]
        before = re.search(rf"(?:^|: |\n[-*•] | (?:is|are) )((?:{name}{joint_pattern}){{1,8}})$", lead)
        listed = (before[1] if before else "") + "\0" + (after[0] if after else "")
        others = [part for part in re.split(rf"{joint_pattern}|\0", listed) if part]
        others = [part for part in others if not any(values.same(part, value) for value in self.wanted)]
        others = [part for part in others if not self.goal_stems.issuperset(map(stem, terms(part)))]
        # One name after a comma describes the first: "Ann Lee, Sales Manager".
        return len(others) > 1 or bool(others and (len(self.wanted) > 1 or re.search(r" and |/|\n", listed)))

    def _outranked(self, found: list[Span], value: str) -> bool:
        """Whether the value is only an aside, and another of its type is what the answer says was asked for."""
        if any(span[0] <= self.starts[0] or self._relevance(span) for span in found):
            return False
        rivals = self._rivals(values.typed(value)[0].kind)
        return any(self._relevance((a.start, a.end)) >= 2 or self._is_the_count((a.start, a.end)) for a in rivals)

    def _is_the_count(self, span: Span) -> bool:
        """Whether it counts what "how many" asked for, and is not the whole of which the answer gives a part."""
        place = self._word(span)
        assert place is not None
        sentence, index = place
        whole = sentence.at(index - 1) in PREPOSITIONS | DETERMINERS | {"among", "checked", "checking"}
        return self.counts and not whole and self.goal_stems == {stem(sentence.at(index + 1))}

    def _relevance(self, span: Span) -> int:
        place = self._word(span)
        assert place is not None
        sentence, index = place
        near = []
        for step in (-1, 1):
            for at in range(index + step, index + 5 * step, step):
                word = sentence.at(at)
                if word != ":" and (not word[:1].isalpha() or word in ("and", "but")):
                    break
                near.append(stem(word))
        marked = self.text[max(span[0] - 3, 0) : span[0]].rstrip("$€£ ").endswith(("**", "="))
        return len(self.goal_stems.intersection(near)) + 2 * bool(marked or _CONCLUSIONS.intersection(near))


def _currency(text: str) -> str:
    return next((sign for name, sign in _SIGNS.items() if name in text.lower()), "")
