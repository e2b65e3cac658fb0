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
    "end finish until expire",
    "left remain leaving",
    "average mean",
    "now current currently",
    "day daily",
    "week weekly",
    "month monthly",
    "year yearly annual annually",
    "person people",
    "teach taught instructor",
    "win won winner",
    "write author",
    "birth born birthday",
    "id identifier",
    "due deadline outstanding owed",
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
    stemmed = stem(word.removesuffix("ee") if len(word) > 6 else word)
    is_a_doer = (len(stemmed) > 4 and stemmed.endswith("er")) or (len(stemmed) > 6 and stemmed.endswith("tor"))
    return _CONCEPT.get(stemmed) or (stemmed[:-2] if is_a_doer else stemmed)


def concepts_in(words: Iterable[Word]) -> Concepts:
    return _concepts(word.text for word in words)


@lru_cache(maxsize=1024)
def concepts(text: str) -> Concepts:
    return _concepts(terms(text))


def _concepts(words: Iterable[str]) -> Concepts:
    return frozenset(concept(word) for word in words if word[0].isalpha() and word not in _EMPTY)


_DIMENSIONS = {
    "money": concepts("cost"),
    "rating": concepts("rating"),
    "share": concepts("percentage share discount"),
    "duration": concepts("duration time runtime life length age period"),
    "length": concepts("distance length height width depth thickness elevation far"),
    "weight": concepts("weight mass"),
    "storage": concepts("storage memory capacity"),
    "year": concepts("year"),
    "temperature": concepts("temperature"),
}


def implied_by(measure: str) -> Concepts:
    """What goes without saying: any sum of money is a cost."""
    return _DIMENSIONS.get(measure, frozenset())


_OPPOSITES = [
    (concepts(one), concepts(other))
    for one, other in (
        ("next upcoming", "last previous"),
        ("first earliest oldest", "last latest newest"),
        ("minimum low", "maximum high"),
        ("start", "end"),
        ("open", "closed"),
        ("net", "gross"),
        ("departure departs", "arrival arrives"),
    )
]


def is_opposite(said: Concepts, asked: Concepts) -> bool:
    """Whether one speaks of the last run and the other of the next, or the like."""
    pairs = (pair for one, other in _OPPOSITES for pair in ((one, other), (other, one)))
    return any(said & one and asked & other and not said & other and not asked & one for one, other in pairs)


SUPERLATIVE = re.compile(
    r" (?:(?<!at )(?:most|least)|best|worst|top|first|last|only one|winner|(?<!\d )leads(?! :)|(?:high|low|larg|bigg|"
    r"small|great|tall|deep|wid|hott|cold|"
    r"cheap|few|long|short|fast|slow|quick|new|old|lat|earli|near|clos|busi|heavi|light|young|strong|weak)est) "
)
