"""Splits a sentence into clauses, each of which says one thing."""

from dataclasses import dataclass
from functools import cached_property

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    WH,
    Sentence,
    Word,
    is_past,
)

SMALL_WORDS = AUXILIARIES | DETERMINERS | PREPOSITIONS | PRONOUNS | WH
SMALL_WORDS |= wordlist("and or but so if not no be been being me us them him please also just than then here up out")

_BREAKS = wordlist("; — - -- |")
_CONJUNCTIONS = wordlist("but because although though however while whereas if unless therefore")
_BEFORE_A_SUBJECT = wordlist("and so as since when after before until once yet then")
_RELATIVES = wordlist("which who")
_SUBJECTS = PRONOUNS | DETERMINERS | wordlist("nothing no none")


@dataclass
class Clause:
    sentence: Sentence
    start: int
    end: int
    link: str
    """The word or mark that joins it to the clause before, such as "but"."""

    @cached_property
    def words(self) -> list[Word]:
        return self.sentence.words[self.start : self.end]

    @cached_property
    def line(self) -> str:
        """As `Sentence.line`."""
        return Sentence(self.words).line

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words if is_content(word))


def is_content(word: Word) -> bool:
    return not word.is_mark and word.text not in SMALL_WORDS


def clauses(sentence: Sentence) -> list[Clause]:
    """Every word is in one of them. What stands in brackets or quotation marks stays with its clause."""
    found = [Clause(sentence, 0, 0, sentence.at(0) if sentence.at(0) in _CONJUNCTIONS | _BEFORE_A_SUBJECT else "")]
    bracketed = False
    for index, word in enumerate(sentence.words):
        current = found[-1]
        if index and not word.quote and not bracketed and _starts_clause(sentence, index, current):
            if index - current.start == 1 and (current.link == sentence.at(current.start) != ""):
                current.link = word.text if word.text != "," else current.link
            else:
                found.append(Clause(sentence, index, index, word.text))
        bracketed = word.text == "(" or (bracketed and word.text != ")")
        found[-1].end = index + 1
    return found


def _starts_clause(sentence: Sentence, index: int, current: Clause) -> bool:
    word, following = sentence.at(index), sentence.at(index + 1)
    if word in _BREAKS:
        # A dash also joins a row's name to its value, and the ends of a range.
        return word in (";", "|") or following in _SUBJECTS or _has_verb(sentence, index + 1)
    if word in _CONJUNCTIONS:
        return True
    if word in _RELATIVES:
        return sentence.at(index - 1) == ","
    if word == "and" and (following in AUXILIARIES or is_past(following) or following == "got"):
        return True
    if word in _BEFORE_A_SUBJECT:
        sure = following in PRONOUNS or (sentence.at(index - 1) == "," and word in ("so", "since"))
        return sure or (_has_verb(sentence, index + 2) and (word != "and" or _has_verb(sentence, current.start, index)))
    if word == ",":
        if following in _CONJUNCTIONS | _BEFORE_A_SUBJECT | _RELATIVES:
            return False
        leads_in = current.start == 0 and current.link not in ("", "however", "so", "therefore", "but", "and", "then")
        if following in PRONOUNS or (leads_in and following in _SUBJECTS):
            return True
        return (leads_in or following in _SUBJECTS) and _has_verb(sentence, index + 2)
    return False


def _has_verb(sentence: Sentence, start: int, end: int | None = None) -> bool:
    """Whether a verb follows soon, before the next punctuation mark."""
    for word in sentence.words[start : min(end or start + 6, start + 30)]:
        if word.is_mark and end is None:
            return False
        if not word.quote and (word.text in AUXILIARIES or is_past(word.text)):
            return True
    return False
