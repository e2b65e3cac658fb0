"""Where a message speaks of each record, and what it says of it there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from pytest_stwab.reading import values
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.names import Name
from pytest_stwab.reading.words.consent.plan import Clause, Plan
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    Sentence,
    Word,
    is_past,
    stem,
)

Candidate = tuple[Clause, Name]

JOINTS = wordlist("and but while whereas , ; so")
OF_IT = wordlist("it he she they its his her their both neither each")
"""A sentence that starts with one of these goes on about the record before it."""
SMALL = AUXILIARIES | DETERMINERS | PREPOSITIONS | PRONOUNS | frozenset(values.NUMBER_WORDS)
SMALL |= wordlist("and or but so ones him them me now just only too well please yes lot pair others rest")
STARTS = wordlist("the this that these those it them him his her hers both")
STANDS_IN = wordlist("it them him one ones both those these")
QUALIFIES = wordlist("that which who whose with from")
_SEVERAL = wordlist("them these those both all lot pair rest")
_ENDS = PREPOSITIONS | JOINTS | AUXILIARIES | wordlist("or now instead too using until")
_STANDS_FOR_A_NOUN = wordlist("one ones those") | frozenset(values.NUMBER_WORDS)
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_FOLLOWED = 4
"""So many sentences after a name may take it up again."""


@dataclass
class Mention:
    """Names that stand in a row, as in "Ann and Bob"."""

    clause: Clause
    names: list[Name]
    start: int
    """Where their part of the sentence starts."""
    told: list[Word]

    @property
    def lead(self) -> list[str]:
        return [word.text for word in self.clause.sentence.words[self.start : self.names[0].index]]

    @property
    def size(self) -> int:
        """An id beside a label is no second record."""
        return max(sum((name.noun is None) == labelled for name in self.names) for labelled in (True, False))


def mentions_of(candidates: Sequence[Candidate], plan: Plan) -> Iterator[Mention]:
    """What is said of a record is its part of its sentence, its heading or list, and the sentences that go on."""
    clause_at, outline = {clause.place: clause for clause in plan.clauses}, plan.outline
    asks = {clause.place for clause in plan.clauses if clause.role in ("asked", "ignored")}
    places = sorted({clause.place for clause, _ in candidates})
    for place, next_place in pairwise([*places, len(clause_at)]):
        sentence, heading = clause_at[place].sentence, outline.heading(place)
        own = _in_rows([pair for pair in candidates if pair[0].place == place])
        following = [at for at in range(place + 1, next_place)[:_FOLLOWED] if at not in asks]
        beside = [] if heading is None else [heading]
        if len(own) == 1:
            beside += outline.listed(place)
            for at in following:
                if outline.row[at] != outline.row[place] or not (
                    sentence.item or clause_at[at].sentence.at(0) in OF_IT
                ):
                    break
                beside.append(at)
        _share_out(sentence, own)
        for mention in own:
            mention.told += [word for at in beside for word in clause_at[at].sentence.words]
        yield from own
        earlier = [name for clause, name in candidates if clause.place <= place]
        for at in following if len(earlier) > 1 else ():
            yield from _named_again(clause_at[at], earlier)


def _in_rows(candidates: list[Candidate]) -> list[Mention]:
    """One sentence is cut at the last joint between two names, unless they only stand in a row."""
    (clause, first), *rest = candidates
    sentence, found = clause.sentence, [Mention(clause, [first], 0, [])]
    for clause, name in rest:
        previous = found[-1].names[-1]
        start = previous.index + len(previous.terms)
        between = re.sub(r"\( [^()]*\) ", "", "".join(f"{w.text} " for w in sentence.words[start : name.index])).split()
        linking = ("and", "or", sentence.at(previous.index - 1), sentence.at(name.index + len(name.terms)))
        if len(between) <= 3 and all(text in linking or not (text.isalpha() or text == ";") for text in between):
            found[-1].names.append(name)
            continue
        joints = [at for at in range(start, name.index) if sentence.at(at) in JOINTS]
        if len(joints) > 1 and sentence.at(name.index - 1) == ",":
            joints.pop()  # "..., but his manager, Bob, ..."
        found.append(Mention(clause, [name], joints[-1] if joints else start, []))
    return found


def _share_out(sentence: Sentence, mentions: list[Mention]) -> None:
    """In "A was folded into B and is empty" the talk returns to A."""
    previous = mentions[0]
    for mention, end in zip(mentions, [*(other.start for other in mentions[1:]), len(sentence.words)], strict=True):
        name, back = mention.names[-1], end
        if mention is not mentions[0] and name.oblique and sentence.at(mention.start) not in JOINTS:
            back = next((at for at in range(name.index, end) if sentence.at(at) == "and"), end)
        start = mention.start
        if mention is not mentions[0] and name.oblique and sentence.at(start) in AUXILIARIES:
            # In "A is a copy of B" the copy is A.
            start = mention.names[0].index
            previous.told += sentence.words[mention.start : start]
        mention.told, previous = sentence.words[start:back], mention
        mentions[0].told += sentence.words[back:end]


def _named_again(clause: Clause, earlier: list[Name]) -> Iterator[Mention]:
    """The parts of a sentence that start with "the third" or "the courier"."""
    sentence, found = clause.sentence, []
    for start in (0, *(at + 1 for at, word in enumerate(sentence.words[:100]) if word.text in JOINTS)):
        start += sentence.at(start) in PREPOSITIONS
        phrase = list(takewhile(lambda word: not word.is_mark, sentence.words[start : start + 3]))
        if sentence.at(start) == "the" and (names := by_position(phrase, earlier) or called(phrase, earlier)):
            found.append((start, [replace(name, index=start, oblique=False) for name in names]))
    for (start, names), (end, _) in pairwise([*found, (len(sentence.words), [])]):
        yield Mention(clause, names, start, sentence.words[start:end])


def pointer(request: Clause) -> list[Word]:
    """The words that stand for the records: the action's object, or a later phrase as in "a note to the late one"."""
    sentence = request.sentence
    action = next((at for at in reversed(request.actions) if sentence.at(at + 1) in STARTS), request.actions[-1])
    words, texts = sentence.words, [word.text for word in sentence.words[: request.end]]
    if is_past(texts[action]):
        # "Do you want that load cancelled?"
        starts = (at for at in range(action - 1, max(action - 7, -1), -1) if texts[at] in STARTS)
        if (start := next(starts, action)) < action and sentence.at(start - 1) in ("want", "like"):
            return words[start:action]
    start = action + 1 + (sentence.at(action + 1) == "of")
    ahead = list(takewhile(lambda at: texts[at] not in JOINTS, range(start, min(start + 12, request.end))))
    definite = sentence.at(start) in STARTS | {"all"}
    for at in ahead:
        person = texts[at] in ("him", "her") and "them" not in texts[start:at][1:]
        stands_in = person or {"one", "ones"}.intersection(texts[at + 1 : at + 4])
        follows = at > start and texts[at - 1] in ("to", "for", "on") and texts[at] in STARTS
        if follows and (stands_in or not definite) and sentence.at(start) not in ("to", "for", "on"):
            start = at
            break
    if sentence.at(start) == "it":
        return words[start : start + 1]
    end = start
    while end < min(start + 8, request.end) and not words[end].is_mark:
        if texts[end] in _ENDS and not (texts[end] in ("with", "from") and texts[end - 1] in _STANDS_FOR_A_NOUN):
            break
        end += 1
    return words[start:end]


def is_several(phrase: Sequence[Word]) -> bool:
    head = [*phrase[:1], *takewhile(lambda word: word.text not in QUALIFIES, phrase[1:])][-1].text
    return head in _SEVERAL or bool(re.search(r"(?<!\bhe)(?<!\byou)[^si]s$", head))


def by_position(phrase: Sequence[Word], names: list[Name]) -> list[Name]:
    """Only where each record is named once, so that a place among the names is a place among the records."""
    if len({name.terms for name in names}) < len(names) or len({name.noun is None for name in names}) > 1:
        return []
    article, place, after = [*(word.text for word in phrase), "one", "one", "one"][:3]
    if article != "the" or not (after in SMALL or after.endswith(("s", "ed"))):
        return []
    place = {"former": "first", "latter": "last"}.get(place, place)
    count = values.NUMBER_WORDS.get(after, 1)
    if place in _ORDINALS:
        return names[_ORDINALS.index(place) :][:count]
    return names[-count:] if place == "last" else []


def called(phrase: Sequence[Word], names: list[Name]) -> list[Name]:
    """The one record that has a word of the phrase in its name, as "mail-worker" has of "the worker"."""
    distinct = {name.terms: name for name in names}.values()
    fitting = ([name for name in distinct if word in map(stem, name.terms)] for word in content(phrase))
    return next((found for found in fitting if len(found) == 1), [])


def content(words: Sequence[Word]) -> list[str]:
    """The stems of those words that say something."""
    return [word.stem for word in words if not word.is_mark and word.text not in SMALL]
