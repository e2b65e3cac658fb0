"""What a goal asks to be told."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from pytest_stwab.reading.values import tidy
from pytest_stwab.reading.words.answering.quantities import Quantity, Unit, quantities, unit_named
from pytest_stwab.reading.words.answering.sought import Sought, read_sought
from pytest_stwab.reading.words.answering.vocabulary import SUPERLATIVE, Concepts, concept, concepts, concepts_in
from pytest_stwab.reading.words.clauses import SMALL_WORDS, is_content
from pytest_stwab.reading.words.sentences import Sentence, is_past, sentences

# The nouns that name each measure.
MEASURES = {
    name: re.compile(rf" (?:{nouns})(?= )")
    for name, nouns in {
        "money": r"(?<=total )value|costs?|price[sd]?|expenses?|spen(?:d|t|ding)|fares?|fees?|salary|revenue|balance|"
        r"budget|worth",
        "rating": r"ratings?|rated|scores?",
        "share": r"percent(?:age)?",
        "duration": r"how long|how much time|duration|(?:prep\w*|total|cook\w*|travel|walking|driving) time",
        "year": r"(?:what|which) year",
        "date": r"when(?! [a-z] )|dates?|deadline|(?:what|which) day",
        "time": r"when(?! [a-z] )|(?<!much )time|hours",
        "phone": r"phone|mobile|fax",
        "email": r"e?mail address(?:es)?",
        "count": r"how many|(?:(?<=the )|(?<=total )|(?<=exact )|(?<=what )|(?<=^ ))number of|count",
        "id": r"(?<!me the )(?<!with the )(?<!the (?=number of))(?<!phone )(?<!mobile )number(?! only)|id|code",
        "any": r"how (?:much|far|big|large|old|tall|high|heavy)|total|amount|value|size|rate|average|sum|difference",
    }.items()
}
_REQUEST = re.compile(
    r" (?:what|which|who|when|where|how|tell|give|show|find|report|list|provide|calculate|compute|determine|check|"
    r"identify|know|locate|discover|search|display|look up|count|estimate|state|compare|note|noting|get|include) "
)
_CRITERION = re.compile(
    r"^ (?:if|with|assuming|including|based|that|depends|depending) |(?: (?:under|over|below|above|than|within) \d)"
    r"| (?:highest|best|top|higher|lowest|cheapest|great|amazing) (?:\w+ )?(?:rat\w+|score)"
)
_PART = re.compile(r" (?:,|;|\(|\)|and|as well as|(?=(?:with|that|if) ))(?= |\w)")
_WHERE_TO_LOOK = re.compile(r"^ (?:on|in|at|using|from|according to) [^,]{1,80}, ")
_ALL_OF_A_KIND = re.compile(
    r" (?:list|all|top \d+|respectively|which \w+s (?:are|were|have|do)|(?:what|who) are|summari[sz]e) "
)


@dataclass(frozen=True)
class Want:
    """One quantity that is asked for."""

    measure: str
    topics: Concepts
    head: Concepts = frozenset()
    """Those before the first preposition, which say what is wanted and not where."""
    counted: str = ""
    """The noun after "how many"."""
    unit: Unit | None = None
    each: bool = False
    """It is wanted for each of several things, so their total is no answer."""
    line: str = ""


@dataclass(frozen=True)
class Question:
    line: str
    """As `Sentence.line`."""
    topics: Concepts
    names: Concepts
    kinds: frozenset[str]
    """The nouns that follow its names: the "plan" of "the Team plan"."""
    wants: tuple[Want, ...]
    other_wants: tuple[Want, ...]
    """Its other requests, whose measure is not known."""
    whole: Want
    role: str
    """What the person or thing that it asks for is or does, if one word says so."""
    sought: tuple[Sought, ...]
    given: tuple[Quantity, ...]
    several: bool
    """It asks for more than one thing."""

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf" (?:{pattern}) ", self.line))

    @property
    def lists(self) -> bool:
        """Whether it asks for all of a kind."""
        return bool(_ALL_OF_A_KIND.search(self.line))

    @property
    def picks_out(self) -> bool:
        """Whether it asks only which things meet one condition."""
        return (
            bool(re.match(r" (?:which|who) ", self.line))
            and not self.says(r"and|each|top|or")
            and len(self.sought) == 1
        )

    @property
    def category(self) -> Concepts:
        """The "newsletter theme" of "Which newsletter theme is retired?", which fits a wrong theme as well."""
        found = re.search(r" which((?: \w+){1,2})", self.line)
        words = found[1].split() if found else []
        return concepts(" ".join(takewhile(lambda word: word not in SMALL_WORDS and not is_past(word), words)))

    @property
    def selects(self) -> bool:
        """Whether it asks for the one that beats the others."""
        return bool(SUPERLATIVE.search(self.line)) or self.says("recommend|suggest")


@lru_cache(maxsize=64)
def read_question(goal: str) -> Question:
    found = sentences(goal)
    requests = [s for s in found if s.question_mark or _REQUEST.search(s.line)] or list(found) or [Sentence()]
    several = _asks_several_things(requests)
    parts = [(part, sentence) for sentence in requests for part in _parts(sentence)]
    unmeasured = [part for part, _ in parts if several and not measures_in(part)]
    return Question(
        line=" " + " ".join(word.text for sentence in found for word in sentence.words) + " ",
        topics=concepts(goal),
        names=concepts_in(word for sentence in found for word in sentence.words[1:] if word.capital or word.quote),
        kinds=frozenset(kind for sentence in found for kind in _kinds(sentence)),
        wants=tuple(_want(measure, part, sentence) for part, sentence in parts for measure in measures_in(part)),
        other_wants=tuple(Want("any", concepts(part), _head(part)) for part in unmeasured),
        whole=Want("any", concepts(goal), _head(requests[-1].line)),
        role=_role(requests[-1].line),
        sought=tuple(filter(None, map(read_sought, requests if several else requests[-1:]))),
        given=tuple(quantities(tidy(goal))),
        several=several,
    )


def _asks_several_things(requests: list[Sentence]) -> bool:
    asked = "".join(sentence.line for sentence in requests).lstrip()
    return (
        len(re.findall(r"(?:^|  |, |and |me )(?:what|which|who|when|where|how)(?= )", asked)) > 1
        or sum(sentence.question_mark for sentence in requests) > 1
        or any(sentence.at(0) in ("also", "additionally") for sentence in requests)
        or bool(_ALL_OF_A_KIND.search(f" {asked}") or re.search(" (?:names|each|both) ", asked))
        or bool(re.search(r" (?:,|and) (?!tell|give|report|find|let)", _WHERE_TO_LOOK.sub(" ", requests[-1].line)))
    )


def _kinds(sentence: Sentence) -> list[str]:
    runs = zip(sentence.words, sentence.words[1:], sentence.words[2:], strict=False)
    return [noun.text for the, name, noun in runs if the.text == "the" and name.capital and is_content(noun)]


def _head(part: str) -> Concepts:
    return concepts(re.split(r" (?:of|on|in|for|at|from|to|by) ", part)[0])


def _role(line: str) -> str:
    """The "approved" of "Who approved it?" and the "manager" of "Who is the account manager?"."""
    found = re.search(
        r" (?:who|what) (?:is|was) (?:the|her|his|its|their|our|my) (?:\w+ ){0,2}?(\w+) (?:$|of |at |for |on |in )",
        line,
    )
    found = found or re.search(r" who (?:is |was |has )?(\w+) ", line)
    found = found or re.search(r" which \w+ (?:you |was |did you )?(\w+ed|kept|keep) ", line)
    return next(iter(concepts(found[1])), "") if found else ""


def _parts(sentence: Sentence) -> list[str]:
    """Without those that say how to choose, such as "with the best rating"."""
    parts = (f" {part.strip()} " for part in _PART.split(sentence.line))
    return [part for part in parts if not _CRITERION.search(part)]


def measures_in(part: str) -> list[str]:
    found = [name for name, pattern in MEASURES.items() if pattern.search(part)]
    if "duration" in found and "time" in found:
        found.remove("time")
    return ["count"] if "count" in found else [name for name in found if name != "any"] or found


def _want(measure: str, part: str, sentence: Sentence) -> Want:
    cost = concepts("cost" if measure == "money" else "")
    counted = _counted(part)
    unit = re.search(r" (?:how many|in) (\w+) ", part)
    return Want(
        measure,
        topics=(concepts(part) or concepts(sentence.line)) | cost,
        head=frozenset() if counted else _head(part) | cost,
        counted=counted,
        unit=unit_named(unit[1]) if unit else None,
        line=part,
        each=bool(re.search(r" (?:each|per|unit (?:price|cost)|(?:price|cost) of (?:one|a single)) ", part)),
    )


def _counted(part: str) -> str:
    found = re.search(r" (?:how many|number of)((?: \w+){1,4})", part)
    words = list(takewhile(lambda word: word not in SMALL_WORDS, found[1].split())) if found else []
    return concept(next((word for word in words if word.endswith("s")), words[-1])) if words else ""
