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
from pytest_stwab.reading.words.verbs import GOING_ON, LOOKING, PHRASES, VERB_STEMS, VERBS, means, places_of, synonyms

KEEPING = frozenset(map(stem, wordlist("keep leave retain preserve spare skip exclude")))
PLAIN = {stem(verb): verb for verb in PHRASES - GOING_ON - LOOKING if " " not in verb}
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
_CONFIRMED = re.compile(r"\b(?:confirm|approve|proceed with|ahead with) (?:this|the)(?: \w+){0,2}$")
_AS_DONE = re.compile(r" \w+ (?:\S+ ){0,5}?as \w+ed ")
_TAKES_FROM = re.compile(r" remov(?:e|ing) (?:\S+ ){1,8}?from ")
"""To remove something from a record is to change the record."""
_MONEY_BACK = re.compile(r" \w+ (?:\w+ ){0,3}(?:[\d,]+\.\d\d|money|dollars|euros|pounds) back ")
_A_SUM = re.compile(r" \w+ (?:the |that |another )?\d[\d,.]* (?:(?:each|dollars|euros|pounds) )*(?:to|for|on|onto) ")
_OPTIONS = re.compile(r" (?:options|alternatives|either|choices|ways) (?:\S+ ){0,5}: $")
DRAFT = re.compile(r" (?:here is (?:the|my|a) )?(?:draft|preview|(?:\w+ )?notes)(?: (?:for|of)(?: \S+){1,4})? : ")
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
    optional = _is_an_option(found, place, outline) or _is_drafted(found, place, outline)
    own = set(places_of(sentence, about))
    # A synonym has other meanings as a noun, so it counts only where a verb stands.
    alike = places_of(sentence, synonyms(tuple(about)))
    own |= {index for index in alike if _stands_as_verb(sentence, index) or _is_what_is_confirmed(part, index)}
    if means("change", about) and part.permission is not None:
        own |= {at for at in sentence.places.get("remov", ()) if _TAKES_FROM.match(sentence.line_from(at))}
    if means("refund", about):
        sending = (at for verb in ("send", "give") for at in sentence.places.get(verb, ()))
        own |= {at for at in sending if _MONEY_BACK.match(sentence.line_from(at))}
    if means("credit", about):
        adding = (at for verb in ("add", "put", "issue") for at in sentence.places.get(stem(verb), ()))
        own |= {at for at in adding if _A_SUM.match(sentence.line_from(at))}
    others = (index for text in VERB_STEMS.intersection(sentence.places) for index in sentence.places[text])
    for index in sorted(own.union(others)):
        if sentence.words[index].start not in names and (index in own or _is_action(sentence, index)):
            force = force_of(part, index, wanted, listed=listed, heads=heads, offered=offered)
            if index == 0 and force == "mentioned" and _labels_names(sentence, names):
                force = "planned"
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


def _labels_names(sentence: Sentence, names: Container[int]) -> bool:
    """As in "Remove: Ann Lee, Bob Ray"."""
    return sentence.at(0) in VERBS and sentence.at(1) == ":" and any(w.start in names for w in sentence.words[2:3])


def _is_an_option(found: Sequence[Part], place: int, outline: Outline) -> bool:
    """Whether it stands in a list of things that could be done, of which a plain yes picks none."""
    heading = outline.heading(place)
    while heading is not None:
        line, asks_which = found[heading].sentence.line, found[heading].information is not None
        if len(outline.listed(heading)) > 1 and (_OPTIONS.search(line) or (asks_which and " one of " in line)):
            return True
        heading = outline.heading(heading)
    return False


def _is_drafted(found: Sequence[Part], place: int, outline: Outline) -> bool:
    """Whether it is a text that the agent shows, in which "Fix the login" is no step of its own."""
    heading = outline.heading(place)
    return bool(DRAFT.fullmatch(found[place if heading is None else heading].sentence.line))


def _stands_as_verb(sentence: Sentence, index: int) -> bool:
    lead = [word.text for word in sentence.words[max(index - 3, 0) : index] if word.text not in ADVERBS]
    if sentence.at(index).endswith("ings"):
        return False
    if sentence.at(index) == "gone":
        return "want" in sentence.before(index, 6)
    return (lead[-1] if lead else "") in _BEFORE_VERB and (
        sentence.at(index + 1) != ":" or lead[-1:] in (["be"], ["will"], ["to"])
    )


def _is_what_is_confirmed(part: Part, index: int) -> bool:
    """As in "Please confirm this swap", where the noun ends the request."""
    lead = " ".join(part.sentence.before(index, 6))
    return part.permission is not None and index + 1 == part.end and bool(_CONFIRMED.search(lead))


def _is_action(sentence: Sentence, index: int) -> bool:
    """Whether a word that can be a verb is one here, or else a noun for the doing, as "the cancellation" is."""
    word = sentence.words[index]
    doing = word.text.endswith(("tion", "tions", "al")) and word.stem not in _NO_DOINGS
    plain = word.text in VERBS or word.text.endswith("ing") or sentence.at(index - 1) == "be"
    if (
        word.text == "following"
        or sentence.before(index, 2) == ["due", "to"]
        or (word.text == "correct" and sentence.at(index - 1) == ",")
    ):
        return False
    verb = plain and word.text not in _REPLYING and _stands_as_verb(sentence, index)
    return doing or verb or sentence.before(index, 2)[:1] in (["with"], ["confirm"])


def is_incidental(verb: Verb) -> bool:
    return verb.word.stem in _INCIDENTAL


def competes(verb: Verb) -> bool:
    has_object = verb.part.sentence.at(verb.index + 1) not in (":", "(")
    # In "mark it as shipped" the action is the last word.
    marks = verb.word.stem == "mark" and _AS_DONE.match(verb.part.sentence.line_from(verb.index))
    return has_object and not marks and not verb.wanted and not is_incidental(verb) and not verb.word.quote
