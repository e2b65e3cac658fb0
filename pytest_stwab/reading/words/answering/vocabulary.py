"""Words that a question and its answer use for the same thing."""

import re
from collections.abc import Iterable
from functools import lru_cache

from pytest_stwab.reading.values import NUMBER_WORDS, wordlist
from pytest_stwab.reading.words.clauses import SMALL_WORDS
from pytest_stwab.reading.words.sentences import Word, stem, terms

Concepts = frozenset[str]

_SYNONYMS = (
    "cost price priced expense spend pay fare fee charge worth",
    "rating rated score",
    "minimum minimal min lowest cheapest least smallest fewest",
    "maximum max highest largest biggest greatest most best top",
    "total altogether overall sum combined",
    "start begin",
    "end finish until",
    "left remain",
    "average mean",
    "now current currently",
    "day daily",
    "week weekly",
    "month monthly",
    "year yearly annual annually",
    "person people",
)
_CONCEPT = {stem(word): group.split()[0] for group in _SYNONYMS for word in group.split()}
# May is also a month.
_EMPTY = (
    SMALL_WORDS - {"may"}
    | frozenset(NUMBER_WORDS)
    | wordlist("many much per tell give know let find show answer only s")
)


def concept(word: str) -> str:
    """The same for the inflections and close synonyms of a word, and for "owner" and "owns"."""
    stemmed = stem(word)
    return _CONCEPT.get(stemmed) or (stemmed[:-2] if len(stemmed) > 4 and stemmed.endswith("er") else stemmed)


def concepts_in(words: Iterable[Word]) -> Concepts:
    return _concepts(word.text for word in words)


@lru_cache(maxsize=1024)
def concepts(text: str) -> Concepts:
    return _concepts(terms(text))


def _concepts(words: Iterable[str]) -> Concepts:
    return frozenset(concept(word) for word in words if word[0].isalpha() and word not in _EMPTY)


SUPERLATIVE = re.compile(
    r" (?:(?<!at )(?:most|least)|best|worst|top|first|last|only one|winner|leads|(?:high|low|larg|bigg|small|great|"
    r"cheap|few|long|short|fast|slow|quick|new|old|lat|earli|near|clos|busi|heavi|light|young|strong|weak)est) "
)
