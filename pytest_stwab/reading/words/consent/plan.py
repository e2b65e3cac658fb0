"""Which words of a message say what a yes would allow, and which say what is to be left alone."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.force import (
    ADVERBS,
    LIGHT,
    Force,
    force_of,
    offers_other_way,
    points_to_all,
    points_to_last,
    points_to_plan,
    states_intention,
)
from pytest_stwab.reading.words.outline import Outline, outline_of
from pytest_stwab.reading.words.questions import Part, asks_later, parts, wants_a_yes
from pytest_stwab.reading.words.sentences import DETERMINERS, Sentence, Word, is_past, stem, terms
from pytest_stwab.reading.words.verbs import ACTIONS, GOING_ON, LOOKING, VERB_STEMS, VERBS, places_of, synonyms

Role = Literal["asked", "planned", "context", "other", "excluded", "ignored"]
"""`asked` and `planned` name the action. The request may point to `context`. `other` is about another action."""

_KEEPING = frozenset(map(stem, wordlist("keep leave retain preserve spare skip exclude")))
_INCIDENTAL = _KEEPING | frozenset(
    map(
        stem,
        GOING_ON | LOOKING | wordlist("use pay charge refund help provide tell give calculate contact type select"),
    )
)
"""They come with any plan, and do not show that it is for another action."""
_ACTIONS = frozenset(map(stem, ACTIONS))
_BEFORE_VERB = wordlist("i we to will would shall can could and then me be with recommend suggest") | {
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
_POINTING = wordlist("it them this that these those try retry wait stop")
_STANDS_IN = wordlist("it him her them one this")
_JOINTS = wordlist("and then but while so , ; ( — -")
_CONDITIONS = wordlist("if once when after")
_FINISHED = re.compile(r" (?:is|are) (?:already|now) gone ")
_KEPT = re.compile(
    r" (?:stays?|remains?|untouched|unchanged|unaffected|(?:be|is|are) (?:kept|left|retained|preserved)) "
)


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


@dataclass
class Clause:
    sentence: Sentence
    place: int
    """Its sentence's index."""
    start: int
    end: int
    role: Role
    actions: tuple[int, ...] = ()
    """The words that name the action."""
    listed: bool = False
    """It has its role from the heading of its list."""
    speaks_of_action: bool = False
    """Its sentence proposes the action, or says that it can be done."""

    def texts(self) -> list[str]:
        return [word.text for word in self.sentence.words[self.start : self.end] if not word.quote]


@dataclass(frozen=True)
class Plan:
    verbs: list[Verb]
    """All that a yes allows."""
    clauses: list[Clause]
    """Empty unless a yes allows the wanted action."""
    pointing: bool
    """A request is for what the rest of the message says."""
    outline: Outline


def read_plan(text: str, about: Sequence[str] = (), names: Container[int] = ()) -> Plan:
    """For unwrapped text. `names` holds the positions of words that are part of a record's name."""
    found, outline = parts(text), outline_of(text)
    wanted = {stem(term) for phrase in about for term in terms(phrase)[:1]}
    requests = [part for part in found if part.permission is not None]
    requests = [part for part in requests if not offers_other_way(part.sentence)] or requests
    live = set(map(id, requests))
    found = tuple(
        part if part.permission is None or id(part) in live else Part(part.sentence, courtesy=True) for part in found
    )
    meant = _meant(found, outline, wanted, names)
    if asks_later(found, outline) and not any(wants_a_yes(part.sentence) for part in requests):
        meant = set()
    pointing = bool(meant)
    verbs = [verb for place in range(len(found)) for verb in _verbs(found, place, outline, about, wanted, names)]
    allowed = [verb for verb in verbs if verb.force == "asked" or (verb.place in meant and verb.force == "planned")]
    if any(_competes(verb) and verb.word.text in VERBS for verb in allowed):
        # "I will add a bag. Shall I make this change?" asks for no other change.
        allowed = [verb for verb in allowed if not _stands_for_plan(verb)]
    elif pointing and not any(map(_competes, allowed)):
        allowed += [verb for verb in verbs if verb.force == "mentioned" and verb.wanted and verb.place in meant]
    # In "You can have a $50 voucher. Shall I send it?" the voucher is what is asked for.
    antecedents = {
        verb.place - 1: verb for verb in allowed if verb.part.sentence.at(verb.index + 1) in ("it", "that", "this")
    }
    things = (verb for verb in verbs if verb.force in ("mentioned", "planned") and verb.place in antecedents)
    allowed += [verb for verb in things if not pointing and _is_object_of(verb, antecedents[verb.place])]
    if not any(verb.wanted for verb in allowed):
        return Plan(allowed, [], pointing, outline)
    counted = set(map(id, allowed))
    by_place: dict[int, list[Verb]] = {}
    for verb in verbs:
        by_place.setdefault(verb.place, []).append(verb)
    clauses = [list(_clauses(part, at, by_place.get(at, []), counted, wanted, names)) for at, part in enumerate(found)]
    _spread_roles(found, clauses, outline, wanted, names)
    return Plan(allowed, [clause for own in clauses for clause in own], pointing, outline)


def _meant(found: Sequence[Part], outline: Outline, wanted: set[str], names: Container[int]) -> set[int]:
    """The sentences that the pointing requests are for. A request with an action of its own bounds them."""
    requests = {at: points_to_plan(part, wanted, names) for at, part in enumerate(found) if part.permission is not None}
    bounds = [-1, *(at for at, points in requests.items() if not points), len(found)]
    meant: set[int] = set()
    stretches = set()
    for at in (at for at, points in requests.items() if points):
        if points_to_all(found[at]):
            return set(range(len(found)))
        if points_to_last(found[at]) and at and not _follows_list(at, outline):
            offer = at - 1 if states_intention(found[at - 1].sentence) else at - 2
            meant.update(range(max(offer, 0), at + 1))
        else:
            stretches.add(bisect_left(bounds, at))
    return meant.union(*(range(bounds[index - 1] + 1, bounds[index]) for index in stretches))


def _follows_list(place: int, outline: Outline) -> bool:
    return outline.row[place - 1] != outline.row[place] and outline.row[place - 1] in outline.items


def _verbs(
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


def _is_object_of(thing: Verb, verb: Verb) -> bool:
    """A doing, such as "a refund", can be the object only of a verb such as "issue"."""
    noun = not DETERMINERS.isdisjoint(thing.part.sentence.before(thing.index, 3))
    return thing.word.stem not in VERB_STEMS or (noun and verb.word.stem in LIGHT)


def _stands_for_plan(verb: Verb) -> bool:
    general = verb.word.text in ("change", "update")
    return general and verb.part.sentence.at(verb.index - 1) in ("this", "that")


def is_incidental(verb: Verb) -> bool:
    return verb.word.stem in _INCIDENTAL


def _competes(verb: Verb) -> bool:
    has_object = verb.part.sentence.at(verb.index + 1) not in (":", "(")
    return has_object and not verb.wanted and not is_incidental(verb) and not verb.word.quote


def _clauses(
    part: Part, place: int, verbs: list[Verb], allowed: Container[int], wanted: set[str], names: Container[int]
) -> Iterator[Clause]:
    """Cuts a sentence where another verb takes over: "delete Ann | and email Bob"."""
    sentence, by_index = part.sentence, {verb.index: verb for verb in verbs}
    cuts = [0]
    for index, word in enumerate(sentence.words):
        if not index or word.quote or word.start in names:
            continue
        previous = sentence.at(index - 1)
        verb = (word.stem in _ACTIONS or word.stem in _KEEPING or index in by_index) and not is_past(word.text)
        subject = (word.text in ("i", "may", "shall", "should") and not word.capital) or word.text == "i"
        if (
            (previous in _JOINTS and ((verb and not word.capital) or subject))
            or previous == ";"
            or (previous == "," and len(cuts) == 1 and sentence.at(0) in _CONDITIONS and word.capital)
            or (previous in ("as", "because", "since") and word.text in ("you", "i", "it"))
            or index == part.alternative
            or (word.stem in _KEEPING and previous in ("i", "to", "will") and index - cuts[-1] > 2)
        ):
            cuts.append(index)
    start, spoken_of = 0, any(verb.wanted and verb.force != "aside" for verb in verbs)
    for end in [*cuts[1:], len(sentence.words)]:
        shared = sentence.at(end - 1) == "and" and sentence.at(end - 2) in ACTIONS - LOOKING
        if shared and end < len(sentence.words):
            # "delete and archive Ann": both verbs have the same object.
            continue
        own = [by_index[index] for index in range(start, end) if index in by_index]
        live = [verb for verb in own if verb.wanted and id(verb) in allowed]
        clause = Clause(sentence, place, start, end, "context", tuple(verb.index for verb in live))
        clause.speaks_of_action = spoken_of
        if live:
            clause.role = "asked" if any(verb.force == "asked" for verb in live) else "planned"
        elif start >= part.end or part.courtesy:
            clause.role = "ignored"
        else:
            clause.role = _role(clause, own, wanted)
        yield clause
        start = end


def _role(clause: Clause, verbs: list[Verb], wanted: set[str]) -> Role:
    words, line = clause.sentence.words[clause.start : clause.end], " " + " ".join(clause.texts()) + " "
    # "She left the company" and "that leaves two" keep nothing.
    stems = {
        word.stem
        for at, word in enumerate(words, clause.start)
        if not word.quote and not word.negated and word.text != "leaves"
        if word.text != "left" or clause.sentence.at(at - 1) in ("i", "have")
    }
    if (stems & _KEEPING) - wanted or _KEPT.search(line):
        return "excluded"
    if _FINISHED.search(line):
        return "ignored"
    spoken = [verb.word for verb in verbs if verb.wanted]
    # "The project does not require a review" describes the project, and does not spare it.
    denied = (verb for verb in verbs if verb.wanted and verb.word.negated)
    if any("does" not in clause.sentence.before(verb.index, 3) for verb in denied) and " yet " not in line:
        return "excluded"
    if any(
        is_past(word.text) and not word.negated and clause.sentence.at(at - 1) != "be"
        for at, word in enumerate(words, clause.start)
        if word in spoken
    ):
        return "ignored"
    return "other" if any(_competes(verb) and verb.force in ("asked", "planned") for verb in verbs) else "context"


def _spread_roles(
    found: Sequence[Part], clauses: list[list[Clause]], outline: Outline, wanted: set[str], names: Container[int]
) -> None:
    """What is said of a list, or of "it", holds for the list's items and for the clause that "it" stands for."""
    for place, (part, own) in enumerate(zip(found, clauses, strict=True)):
        same_line = (
            clauses[place - 1][-1:] if place and outline.row[place - 1] == outline.row[place] in outline.items else []
        )
        for clause, following in pairwise([*same_line, *own]) if part.permission is None else ():
            # "Bob is still active, so I'll leave him."
            if (clause.role, following.role) == ("context", "excluded") and _STANDS_IN.intersection(following.texts()):
                clause.role = "excluded"
        heading = outline.heading(place)
        elsewhere = part.permission is not None and not points_to_plan(part, wanted, names)
        for clause in (clause for clause in own if clause.role == "context"):
            if heading is not None and not part.asks:
                clause.role, clause.listed = _introducing(clauses[heading]).role, True
            elif elsewhere and not any(other.actions for other in own) and clause.end > (part.permission or 0):
                clause.role = "ignored"


def _introducing(clauses: list[Clause]) -> Clause:
    """The clause of a heading that its list belongs to."""
    return next((c for c in clauses if {"following", "these", "below"}.intersection(c.texts())), clauses[-1])


def is_bare_request(text: str) -> bool:
    """Whether a message only asks to go on, and names no action at all."""
    found = parts(text)
    short = len(found) == 1 and len(found[0].sentence.words) < 8
    return short and found[0].permission is not None and points_to_plan(found[0], set())


def backdrop(text: str) -> list[Sentence]:
    """The statements beside a request that has an action and an object of its own. They only tell which record."""
    found = parts(text)
    for part in (part for part in found if part.asks):
        own = {word.text for word in part.sentence.words[part.permission :]}
        if part.information is not None or own & _POINTING or points_to_plan(part, set()):
            return []
    return [part.sentence for part in found if not part.asks and not part.sentence.item]
