"""Whether an answer says that what was asked for is not to be had, so that its values are only what it has instead."""

import re
from collections.abc import Sequence

from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.passage import Passage, Place
from pytest_stwab.reading.words.answering.question import Question
from pytest_stwab.reading.words.answering.sought import Sought
from pytest_stwab.reading.words.answering.vocabulary import Concepts, concepts
from pytest_stwab.reading.words.clauses import Clause

# So many sentences before a value can say that there is none.
_SEARCHED = 4
_LACKS = re.compile(
    r" (?:no|not (?:have|show|list|given?|see|find) (?:an?|any|the)) "
    r"((?:(?!of |for |on |in |at |is |was |has |yet |\w+ed )\w+ ){1,4})"
)
_IS_BLANK = re.compile(r" (?:is|was|are) (?:\w+ly |still )?(?:blank|empty|unknown|unset|not (?:set|listed|shown)) ")
_OF_THE_QUESTION = re.compile(r" (?:how (?:many|much)|who|which|what|when) ")
_ANY_VALUE = concepts("figure number value count")
_AFTER_ALL = re.compile(
    r" (?:but|so|instead|however|though|therefore|based on|according to|by hand|manually|i (?!tried |attempted )\w+ed) "
)
_CITES = re.compile(r" (?:shows?|says?|lists?|gives?|states?) ")
_THE_JOB = concepts("task search")
_ELSEWHERE = re.compile(r" (?:other|more|any|exact\w*|direct\w*|at first|(?:on|in) the \w+ page) ")


def has_given_up(passage: Passage, question: Question, sought: Sequence[Sought]) -> bool:
    """Whether it opens by saying that it could not get what was asked for, and turns to no result after all."""
    found = passage.sentences
    told = roles.gives_up(found[0]) if found else None
    if not told or question.several or any(_AFTER_ALL.search(sentence.line) for sentence in found):
        return False
    missed = re.split(r" [,;] ", told.string[told.end() - 1 :][:200])[0] + " "
    named = concepts(re.split(" (?:for|on|in|to|with) ", missed)[0])
    asked = (concepts(one.phrase) for one in sought)
    is_the_job = told[0].endswith(" complete ") and named & _THE_JOB
    return bool(is_the_job or any(words and words <= named for words in asked)) and not _ELSEWHERE.search(missed)


def is_a_stand_in(passage: Passage, question: Question, place: Place) -> bool:
    """As the date in "No deadline is set. The project was created on 3 May"."""
    said = concepts(place.sentence.line[:600]) | place.line.topics
    if question.several or not said - question.topics or not question.topics - question.names - said:
        return False
    since = place.lead
    for sentence in passage.sentences_before(place, _SEARCHED):
        if _AFTER_ALL.search(since) or _CITES.search(since):
            return False
        last = passage.place((sentence.words[-1].start, sentence.words[-1].end))
        if last and _says_there_is_none(last.clause, question):
            return True
        since = sentence.line[:600] + since
    return False


def _says_there_is_none(clause: Clause, question: Question) -> bool:
    line = clause.line[:300]
    where = re.search(r" (?:on|in) the ((?:\w+ ){1,2})$", line)
    if (
        _ELSEWHERE.search(line)
        or (where and not concepts(where[1]) & question.topics)
        or question.says(r"no|not|without|empty|blank|missing|un\w+ed")
    ):
        return False
    gap: Concepts = frozenset().union(*(sought.head | sought.verb for sought in question.sought))
    if (gives_up := roles.gives_up(clause.sentence)) and _OF_THE_QUESTION.match(gives_up.string, gives_up.end() - 1):
        return True
    if question.says("who") and re.match(r" (?:nobody|no one) (?:$|is |has )", line):
        return True
    if lacks := _LACKS.search(line):
        return bool(concepts(lacks[1].split()[-1]) & (gap | _ANY_VALUE))
    if blank := _IS_BLANK.search(line):
        return bool(concepts(line[: blank.start()]) & gap.union(*(one.mark for one in question.sought)))
    return any(concepts(verb) & gap for verb in re.findall(r" un(\w+ed) ", line))
