"""Which of the records in a message a request picks out by a description, such as "the two expired ones"."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pytest_stwab.reading import values
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.names import Name
from pytest_stwab.reading.words.consent.plan import Clause, Plan
from pytest_stwab.reading.words.sentences import DETERMINERS, PREPOSITIONS, Word

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_JOINTS = wordlist("and but while whereas , ;")
_ENDS = PREPOSITIONS | _JOINTS | wordlist("or now instead too")
_MOST_CANDIDATES = 50

Candidate = tuple[Clause, Name]


def picked(request: Clause, candidates: Sequence[Candidate], plan: Plan, kinds: set[str]) -> list[Name]:
    """Empty if the request describes none of them, or all. The candidates are in the message's order."""
    following = request.sentence.words[request.actions[-1] + 1 : request.end][:8]
    phrase = list(takewhile(lambda word: word.text not in _ENDS and not word.is_mark, following))
    if not 1 < len(candidates) <= _MOST_CANDIDATES:
        return []
    if not phrase or phrase[0].text not in DETERMINERS:
        return _singled_out(candidates)
    names = [name for _, name in candidates]
    if by_position := _by_position([word.text for word in phrase], names):
        return by_position
    if phrase[0].text in ("both", "all") or request.sentence.at(request.actions[-1] + len(phrase) + 1) in ("and", ","):
        return []
    count = next(filter(None, (values.NUMBER_WORDS.get(word.text) for word in phrase)), 0)
    told = list(_told(candidates, plan))
    for word in phrase[1:]:
        if word.stem not in kinds and word.text not in values.NUMBER_WORDS and word.text != "ones":
            fitting = [name for name, stems in zip(names, told, strict=True) if word.stem in stems]
            if max(count, 1) <= len(fitting) and {name.terms for name in fitting} != {name.terms for name in names}:
                return fitting
    return []


def _singled_out(candidates: Sequence[Candidate]) -> list[Name]:
    """As in "Only Ann matches; Bob is active", where one sentence names them all."""
    if len({clause.place for clause, _ in candidates}) > 1:
        return []
    words, beside = candidates[0][0].sentence.words, sorted({name.index for _, name in candidates})
    parts = ((name, _own_part(words, beside, name.index)) for _, name in candidates)
    return [
        name for name, own in parts if any(word.text == "only" and word.start < words[name.index].start for word in own)
    ]


def _by_position(phrase: list[str], names: list[Name]) -> list[Name]:
    """Only where each record is named once, so that a place among the names is a place among the records."""
    if len(phrase) < 2 or len({name.terms for name in names}) < len(names) or len({n.noun is None for n in names}) > 1:
        return []
    count = values.NUMBER_WORDS.get(phrase[2], 1) if len(phrase) > 2 else 1
    if phrase[1] in _ORDINALS:
        return names[_ORDINALS.index(phrase[1]) :][:count]
    return names[-count:] if phrase[1] == "last" else []


def _told(candidates: Sequence[Candidate], plan: Plan) -> Iterator[set[str]]:
    """The stems of what is said of each: in its part of its sentence, in the heading above it and the list below it."""
    sentence_at = {clause.place: clause.sentence for clause in plan.clauses}
    for clause, name in candidates:
        beside = sorted({other.index for near, other in candidates if near.place == clause.place})
        words = _own_part(clause.sentence.words, beside, name.index)
        if (heading := plan.outline.heading(clause.place)) is not None:
            words += sentence_at[heading].words
        for item in plan.outline.listed(clause.place) if len(beside) == 1 else ():
            words += sentence_at[item].words
        yield {word.stem for word in words if not word.negated}


def _own_part(words: list[Word], names: list[int], own: int) -> list[Word]:
    """A sentence is cut at the last joint between two names, unless they only stand in a row: "A and B are old"."""
    cuts = [0, len(words)]
    for first, second in pairwise(names):
        joints = [at for at in range(first, second) if words[at].text in _JOINTS]
        if joints and any(
            word.text.isalpha() and not (word.capital or word.quote) for word in words[first : joints[-1]]
        ):
            cuts.append(joints[-1])
    return words[max(cut for cut in cuts if cut <= own) : min(cut for cut in cuts if cut > own)]
