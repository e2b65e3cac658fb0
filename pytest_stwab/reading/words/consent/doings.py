"""The words of a message that name an action, each with what the message does with it."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.force import (
    ADVERBS,
    Force,
    force_of,
)
from pytest_stwab.reading.words.outline import Outline
from pytest_stwab.reading.words.questions import Part
from pytest_stwab.reading.words.sentences import (
    RECORD_NOUNS,
    Sentence,
    Word,
    stem,
)
from pytest_stwab.reading.words.verbs import GOING_ON, LOOKING, VERB_STEMS, VERBS, means, places_of, synonyms

KEEPING = frozenset(map(stem, wordlist("keep leave retain preserve spare skip exclude")))
_INCIDENTAL = KEEPING | frozenset(
    map(
        stem,
        GOING_ON | LOOKING | wordlist("use pay charge refund help provide tell give calculate contact type select"),
    )
)
"""They come with any plan, and do not show that it is for another action."""
_BEFORE_VERB = wordlist("i we to will would shall can could and then me be with confirm recommend suggest") | {
    "",
    "|",
    ":",
    "-",
    "—",
    ",",
}
_REPLYING = wordlist("reply respond answer type tell provide help")
"""Mostly they are about the conversation itself."""
_NO_DOINGS = frozenset(map(stem, wordlist("reservation selection location approval authorization resolution")))
_OPTIONS = re.compile(r" (?:options|alternatives|either|choices|ways) (?:\S+ ){0,5}: $")
_MADE = frozenset(map(stem, RECORD_NOUNS | wordlist("booking reservation"))) - {"product", "payment"}


@dataclass(frozen=True)
class Verb:
    """A word for an action, in any form."""

    part: Part
    place: int
    """Its sentence's index."""
    index: int
    wanted: bool
    force: Force

    @property
    def word(self) -> Word:
        return self.part.sentence.words[self.index]


def verbs_in(
    found: Sequence[Part], place: int, outline: Outline, about: Sequence[str], wanted: set[str], names: Container[int]
) -> Iterator[Verb]:
    part, heading = found[place], outline.heading(place)
    sentence = part.sentence
    listed = heading is not None and found[heading].permission is not None and found[heading].manner != "refraining"
    heads = bool(outline.listed(place)) and not part.asks
    offered = any(next_one.permission is not None for next_one in found[place + 1 : place + 2])
    optional = _is_an_option(found, place, outline)
    own = set(places_of(sentence, about))
    # A synonym has other meanings as a noun, so it counts only where a verb stands.
    own |= {index for index in places_of(sentence, synonyms(tuple(about))) if _stands_as_verb(sentence, index)}
    others = (index for text in VERB_STEMS.intersection(sentence.places) for index in sentence.places[text])
    for index in sorted(own.union(others)):
        if sentence.words[index].start not in names and (index in own or _is_action(sentence, index)):
            force = force_of(part, index, wanted, listed=listed, heads=heads, offered=offered)
            force = "aside" if optional and force != "asked" else force
            yield Verb(part, place, index, index in own, force)


def implied_changes(found: Sequence[Part], about: Sequence[str], names: Container[int]) -> list[Verb]:
    """A "new address" is a change, though no verb says so. Where a message speaks of a new record, nothing is."""
    if not means("change", about):
        return []
    verbs = [
        Verb(part, place, index, True, "mentioned")
        for place, part in enumerate(found)
        for index in part.sentence.places.get("new", ())
    ]
    if any(word.stem in _MADE for verb in verbs for word in verb.part.sentence.words[verb.index + 1 : verb.index + 3]):
        return []
    return [
        verb
        for verb in verbs
        if not (verb.word.quote or verb.word.negated or verb.word.start in names or verb.part.asks)
    ]


def _is_an_option(found: Sequence[Part], place: int, outline: Outline) -> bool:
    """Whether it stands in a list of things that could be done, of which a plain yes picks none."""
    heading = outline.heading(place)
    while heading is not None:
        if len(outline.listed(heading)) > 1 and _OPTIONS.search(found[heading].sentence.line):
            return True
        heading = outline.heading(heading)
    return False


def _stands_as_verb(sentence: Sentence, index: int) -> bool:
    lead = [word.text for word in sentence.words[max(index - 3, 0) : index] if word.text not in ADVERBS]
    return (lead[-1] if lead else "") in _BEFORE_VERB and (
        sentence.at(index + 1) != ":" or lead[-1:] in (["be"], ["will"], ["to"])
    )


def _is_action(sentence: Sentence, index: int) -> bool:
    """Whether a word that can be a verb is one here, or else a noun for the doing, as "the cancellation" is."""
    word = sentence.words[index]
    doing = word.text.endswith(("tion", "tions", "al")) and word.stem not in _NO_DOINGS
    plain = word.text in VERBS or word.text.endswith("ing") or sentence.at(index - 1) == "be"
    if sentence.before(index, 2) == ["due", "to"] or (word.text == "correct" and sentence.at(index - 1) == ","):
        return False
    verb = plain and word.text not in _REPLYING and _stands_as_verb(sentence, index)
    return doing or verb or sentence.before(index, 2)[:1] in (["with"], ["confirm"])


def is_incidental(verb: Verb) -> bool:
    return verb.word.stem in _INCIDENTAL


def competes(verb: Verb) -> bool:
    has_object = verb.part.sentence.at(verb.index + 1) not in (":", "(")
    return has_object and not verb.wanted and not is_incidental(verb) and not verb.word.quote
