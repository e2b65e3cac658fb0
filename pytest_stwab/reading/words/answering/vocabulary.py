"""Words that a question and its answer use for the same thing."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, product, takewhile

from pytest_stwab.reading.values import NUMBER_WORDS, wordlist
from pytest_stwab.reading.words.clauses import SMALL_WORDS
from pytest_stwab.reading.words.sentences import Word, stem, terms

Concepts = frozenset[str]

_WEEKDAYS = wordlist("monday tuesday wednesday thursday friday saturday sunday")
CALENDAR = _WEEKDAYS | wordlist("january february march april june july august september october november december")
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
    "tax vat",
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
    r" (?:(?<!at )(?:most|least)|best|worst|tops?|first|last|only one|winner|(?<!\d )leads(?! :)|(?:high|low|larg|bigg|"
    r"small|great|tall|deep|wid|hott|cold|"
    r"cheap|few|long|short|fast|slow|quick|new|old|lat|earli|near|clos|busi|heavi|light|young|strong|weak)est) "
)
COMPARATIVE = re.compile(
    r" (?:better|worse|(?:more|less)(?! than \d)|(?:high|low|larg|bigg|small|great|tall|cheap|few|long|short|fast|slow|"
    r"quick|new|old|earli|near|clos|busi|heavi|light|young)er)(?<!no longer) "
)
_ENDS_OF_A_SCALE = [
    tuple(re.compile(rf" (?:{words}) ") for words in ends)
    for ends in (
        # "The most affordable" is no maximum.
        (r"highest|largest|biggest|greatest|most(?= expensive| \w+s | \W| $)", "lowest|smallest|fewest|cheapest"),
        ("newest|latest|most recent", "oldest|earliest"),
        ("longest", "shortest"),
        ("fastest|quickest", "slowest"),
        ("heaviest", "lightest"),
        ("nearest|closest", "f[au]rthest"),
        ("best", "worst"),
    )
]


def ranks_opposite(said: str, asked: str) -> bool:
    """Whether one line speaks only of the top of a scale and the other only of its bottom."""
    ends = (
        [(bool(top.search(line)), bool(low.search(line))) for line in (said, asked)] for top, low in _ENDS_OF_A_SCALE
    )
    return any(set(pair) == {(True, False), (False, True)} for pair in ends)


def ranks_by_another(said: str, asked: str) -> bool:
    """As "has the lowest prices" does, where the question is which has the best rating."""
    ours, theirs = _ranked_by(said), _ranked_by(asked)
    # "The most seats" may well be what "the largest room" has.
    meant = ours if theirs else ours | concepts(" ".join(SUPERLATIVE.findall(said)))
    return bool(ours) and not meant & concepts(asked)


def _ranked_by(line: str) -> Concepts:
    """The "prices" of "has the lowest prices"."""
    found = SUPERLATIVE.search(line) or COMPARATIVE.search(line)
    if found is None or not re.search(r" (?:has|have|had|\w+ed)(?: the)?$", line[: found.start()]):
        return frozenset()
    following = line[found.end() :].split()[:3]
    return _concepts(takewhile(lambda word: word.isalpha() and word not in SMALL_WORDS, following))


def is_of_a_sibling(said: str, asked: str) -> bool:
    """Whether one line has "the cart service", "issue 78" or "Monday", and the other another service, issue or day."""
    ours, theirs = said.split()[:120], asked.split()[:120]
    for unit in (_WEEKDAYS, CALENDAR - _WEEKDAYS):
        if unit.intersection(ours) and unit.intersection(theirs) and not unit.intersection(ours, theirs):
            return True
    ours, theirs = (["" if word in _EMPTY else concept(word) for word in words] for words in (ours, theirs))
    pairs = (pair for pair in pairwise(theirs) if pair[0].isalpha() and pair[1].isalnum())
    for (one, two), (left, right) in product(pairs, pairwise(ours)):
        if left == one and two.isdecimal() and right.isdecimal() and two not in ours:
            return True
        if right == two and left.isalpha() and left not in theirs and one not in ours:
            return True
    return False
