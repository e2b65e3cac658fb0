"""The gap that a request leaves for its answer: the "price" of "Find the price", the "team" of "Which team won?"."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from pytest_stwab.reading.words.answering.vocabulary import SUPERLATIVE, Concepts, concepts
from pytest_stwab.reading.words.clauses import SMALL_WORDS
from pytest_stwab.reading.words.sentences import Sentence, is_past

_TELLS = (
    r"(?:find(?: out)?|tell|give|show|report|provide|calculate|compute|determine|check(?: out)?|identify|know|"
    r"display|look (?:up|for)|search for|estimate|state|get|locate|discover|see|note|name|recommend|suggest)"
    r"(?: me| us)?"
)
_GAP = re.compile(
    rf"(?:^| [,;:]| and| {_TELLS})(?: (?:in|on|at|to|for|by))? (?P<word>which|what|who|when|where|how \w+)(?= )"
    rf"| {_TELLS}(?= (?:the|an?|its|their|his|her|my|our|your) )"
)
_ARTICLE = re.compile(r"(?:(?:is|are|was|were) )?(the|an?|its|their|his|her|my|our|your) ")
_DOES = re.compile(
    r"(?:who (?:is |was |has )?|(?:which|what) \w+ (?:(?:did |have )?you |(?=\w+ (?:the|an?|this|it) ))"
    r"|which (?:\w+ ){1,2}?(?:(?:is|are|was|were|has) (?=\w+(?:ed|ing) )|(?=\w+ed (?:the|an?|this|it) )))(\w+)"
)
_MEASURE_NOUNS = concepts("cost rating date time duration amount number value total rate percentage now")
_BEFORE_THE_THING = re.compile(r"(?:number|\w*name|title|amount) of (?:the |an? )?")


@dataclass(frozen=True)
class Sought:
    form: Literal["choice", "example", "property", "amount"]
    """As in "Which team?" or "Who?", in "Find a recipe", in "Find the price", and in "How many?" or "When?"."""
    phrase: str
    """Its own words, as in `Sentence.line`."""
    head: Concepts
    """The word that says what it is."""
    about: Concepts
    """The other words of the request."""
    verb: Concepts = frozenset()
    """The "wrote" of "Which customer wrote it?" and the "expire" of "When does it expire?"."""

    @property
    def wants_a_name(self) -> bool:
        return self.phrase.startswith(" who ") or (self.form == "choice" and self.phrase.startswith(" the "))

    @property
    def mark(self) -> Concepts:
        """What tells it from others of its measure: the "due" of "the due date"."""
        if self.form != "property":
            return self.head if self.form == "choice" else self.verb
        return concepts(SUPERLATIVE.sub(" ", self.phrase)) - _MEASURE_NOUNS


def read_sought(request: Sentence) -> Sought | None:
    """The last gap, since in "Find a tent and tell me its price" the first is only the way to it."""
    line = request.line[:2000]
    found = next(reversed(list(_GAP.finditer(line))), None)
    if found is None:
        return None
    word, rest = found["word"] or "", line[found.end() + 1 :]
    if word in ("when", "where") or word.startswith("how"):
        events = [verb for verb in rest.split() if is_past(verb)] or rest.split()
        verb = concepts(events[-1] if events and word == "when" else "")
        return Sought("amount", f" {word} {' '.join(_phrase(rest))} ", frozenset(), concepts(rest), verb)
    article = _ARTICLE.match(rest)
    if article is None:
        # "Which team leads" and "who wrote" may be answered with the verb alone.
        doing = _DOES.match(f"{word} {rest}")
        verb = concepts(doing[1] if doing else "")
        own = " ".join(_phrase(rest)[:2]) if word != "who" else ""
        head = concepts(own) | verb
        return Sought("choice", f" {word} {own} ", head, concepts(rest) - head, verb)
    rest = rest[article.end() :]
    general = _BEFORE_THE_THING.match(rest)
    words = _phrase(rest[general.end() :] if general else rest)
    head = concepts(words[-1] if words else "")
    phrase = f" the {general[0] if general else ''}{' '.join(words)} "
    if article[1] in ("a", "an"):
        return Sought("example", phrase, head, concepts(rest) - head)
    return Sought("choice" if word == "who" else "property", phrase, head, concepts(rest) - head)


def _phrase(rest: str) -> list[str]:
    """The words up to the end of a noun, which a participle may stand before but not after."""
    words = list(takewhile(lambda word: word[0].isalnum() and word not in SMALL_WORDS | {"per"}, rest.split()[:8]))
    ends = (
        index
        for index, word in enumerate(words)
        if index and (word == "using" or (is_past(word) and not SUPERLATIVE.match(f" {words[index - 1]} ")))
    )
    return words[: next(ends, None)]
