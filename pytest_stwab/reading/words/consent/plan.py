"""Which words of a message say what a yes would allow, and which say what is to be left alone."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.doings import KEEPING, Verb, competes, implied_changes, verbs_in
from pytest_stwab.reading.words.consent.force import (
    LIGHT,
    Force,
    offers_other_way,
    points_to_all,
    points_to_last,
    points_to_plan,
    states_intention,
)
from pytest_stwab.reading.words.outline import Outline, outline_of
from pytest_stwab.reading.words.questions import Part, asks_later, parts, wants_a_yes
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    Sentence,
    is_past,
    stem,
    terms,
)
from pytest_stwab.reading.words.verbs import ACTIONS, LOOKING, VERB_STEMS, VERBS, means

Role = Literal["asked", "planned", "context", "other", "excluded", "ignored"]
"""`asked` and `planned` name the action. The request may point to `context`. `other` is about another action."""

_ACTIONS = frozenset(map(stem, ACTIONS))
_POINTING = wordlist("it them this that these those try retry wait stop")
_STANDS_IN = wordlist("it him her them both those one this")
_ANY = wordlist("any every each another")
_JOINTS = wordlist("and then but while so , ; ( ) — -")
_AFTERWARDS = re.compile(r"\byou will (?:not|no longer) be able to ")
_INSTEAD = re.compile(r" (?:\S+ ){1,6}?instead (?!of )")
_HOW_TO_PAY = re.compile(r" (?:to|i) (?:use|pay with) ")
_FINISHED = re.compile(r" (?:is|are) (?:already|now) gone ")
_KEEPS_THEM = re.compile(r"^ (?:so )?i will (?:keep|leave) (?:them|both|those) ")
_KEPT = re.compile(
    r" (?:(?<! a )(?<! the )(?<! night )stays?|(?:not in|out of) scope|not (?:be )?affected|"
    r"remains?|untouched|unchanged|unaffected|(?:be|is|are) (?:kept|left|retained|preserved)|"
    r"h[eo]ld(?:ing)? (?:off|back|until)|(?:took|taken|left) (?:it|that|them) (?:out|off)) "
)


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
    denies_another: bool = False
    """What it negates is another action, or a later one."""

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
    verbs = [verb for place in range(len(found)) for verb in verbs_in(found, place, outline, about, wanted, names)]
    verbs += implied_changes(found, about, names)
    verbs = list(_with_outcomes_weighed(verbs))
    allowed = [verb for verb in verbs if verb.force == "asked" or (verb.place in meant and verb.force == "planned")]
    allowed = _without_replaced(allowed)
    if any(map(competes, allowed)) and about and not means("refund", about[:1]) and "difference" in text.lower():
        # To refund the difference is a part of the other action.
        allowed = [verb for verb in allowed if verb.word.stem != "refund"]
    if any(competes(verb) and verb.word.text in VERBS for verb in allowed):
        # "I will add a bag. Shall I make this change?" asks for no other change.
        allowed = [verb for verb in allowed if not _stands_for_plan(verb)]
    elif pointing and not any(map(competes, allowed)):
        allowed += [verb for verb in verbs if verb.force == "mentioned" and verb.wanted and verb.place in meant]
    # In "You can have a $50 voucher. Shall I send it?" the voucher is what is asked for.
    on_it = [verb for verb in allowed if verb.part.sentence.at(verb.index + 1) in ("it", "that", "this")][-3:]
    things = (verb for verb in verbs if verb.force in ("mentioned", "planned") and not pointing)
    allowed += [thing for thing in things if any(_is_object_of(thing, verb, outline) for verb in on_it)]
    if not any(verb.wanted for verb in allowed):
        return Plan(allowed, [], pointing, outline)
    counted = set(map(id, allowed))
    by_place: dict[int, list[Verb]] = {}
    for verb in verbs:
        by_place.setdefault(verb.place, []).append(verb)
    clauses = [list(_clauses(part, at, by_place.get(at, []), counted, wanted, names)) for at, part in enumerate(found)]
    _spread_roles(found, clauses, outline, wanted, names)
    return Plan(allowed, [clause for own in clauses for clause in own], pointing, outline)


def _with_outcomes_weighed(verbs: list[Verb]) -> Iterator[Verb]:
    """A request that names its action asks for that one, and not for all that is said to follow from it."""
    named = any(verb.force == "asked" and competes(verb) and not _stands_for_plan(verb) for verb in verbs)
    for verb in verbs:
        in_request = verb.part.permission is not None and verb.index >= verb.part.permission
        outcome: Force = "mentioned" if named else "asked" if in_request else "planned"
        yield replace(verb, force=outcome) if verb.force == "entailed" else verb


def _without_replaced(verbs: list[Verb]) -> list[Verb]:
    """In "Deleting it loses its history, so I suggest hiding it instead" only the second action is proposed."""
    replacing = {
        verb.place
        for verb in verbs
        if competes(verb)
        and (
            _INSTEAD.match(verb.part.sentence.line_from(verb.index)[:200])
            or verb.part.sentence.at(verb.index - 1) == "rather"
        )
    }
    remarks = {id(verb) for verb in verbs if _is_in_a_remark(verb)}
    return [verb for verb in verbs if id(verb) not in remarks or replacing.isdisjoint((verb.place, verb.place + 1))]


def _is_in_a_remark(verb: Verb) -> bool:
    """As both verbs of "Deleting it would wipe its history"."""
    lead = verb.part.sentence.before(verb.index, 12)
    return verb.part.sentence.at(0).endswith("ing") and len(lead) == verb.index and "i" not in lead


def _meant(found: Sequence[Part], outline: Outline, wanted: set[str], names: Container[int]) -> set[int]:
    """The sentences that the pointing requests are for. A request with an action of its own bounds them."""
    requests = {at: points_to_plan(part, wanted, names) for at, part in enumerate(found) if part.permission is not None}
    own = (at for at, points in requests.items() if not points and not _HOW_TO_PAY.search(found[at].sentence.line))
    bounds = [-1, *own, len(found)]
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


def _is_object_of(thing: Verb, verb: Verb, outline: Outline) -> bool:
    """Whether the "it" after the verb is this thing. A doing such as "a refund" goes only with a verb like "issue"."""
    if thing.place >= verb.place:
        return False
    lead = thing.part.sentence.before(thing.index, 3)
    title = thing.place == thing.index == 0 and thing.part.sentence.at(1) in ("for", "to", "of")
    if verb.word.text in lead or (title and verb.word.stem in LIGHT):
        return True
    near = thing.place in (verb.place - 1, outline.heading(verb.place - 1))
    noun = not DETERMINERS.isdisjoint(lead)
    return near and (thing.word.stem not in VERB_STEMS or (noun and verb.word.stem in LIGHT))


def _stands_for_plan(verb: Verb) -> bool:
    sentence = verb.part.sentence
    if verb.word.stem not in ("chang", "updat"):
        return False
    heads_the_plan = sentence.at(verb.index + 1) == ":" and "what" in sentence.before(verb.index, 5)
    return heads_the_plan or (verb.word.text in VERBS and sentence.at(verb.index - 1) in ("this", "that"))


def _clauses(
    part: Part, place: int, verbs: list[Verb], allowed: Container[int], wanted: set[str], names: Container[int]
) -> Iterator[Clause]:
    """Cuts a sentence where another verb takes over: "delete Ann | and email Bob"."""
    sentence, by_index = part.sentence, {verb.index: verb for verb in verbs}
    cuts = [0]
    for index, word in enumerate(sentence.words):
        previous = sentence.at(index - 1)
        if previous == "," and word.capital and sentence.at(0) == "if" and _is_subject(sentence, index, names):
            cuts.append(index)
            continue
        if not index or word.quote or word.start in names:
            continue
        verb = (word.stem in _ACTIONS or word.stem in KEEPING or index in by_index) and not is_past(word.text)
        subject = (word.text in ("i", "may", "shall", "should") and not word.capital) or word.text == "i"
        if (
            (previous in _JOINTS and ((verb and not word.capital) or subject))
            or previous == ";"
            or (previous == "and" and word.text == "the" and index + 1 in by_index and sentence.at(index + 2) == "of")
            or (previous in ("as", "because", "since") and word.text in ("you", "i", "it"))
            or index == part.alternative
            or (word.stem in KEEPING and previous in ("i", "to", "will") and index - cuts[-1] > 2)
        ):
            cuts.append(index)
    start = 0
    for end in [*cuts[1:], len(sentence.words)]:
        shared = sentence.at(end - 1) == "and" and sentence.at(end - 2) in ACTIONS - LOOKING
        if shared and end < len(sentence.words):
            # "delete and archive Ann": both verbs have the same object.
            continue
        own = [by_index[index] for index in range(start, end) if index in by_index]
        live = [verb for verb in own if verb.wanted and id(verb) in allowed]
        clause = Clause(sentence, place, start, end, "context", tuple(verb.index for verb in live))
        others = any(word.stem in _ACTIONS - wanted for word in sentence.words[start:end])
        clause.denies_another = not live and (_warns(clause) or (others and not any(verb.wanted for verb in own)))
        if live:
            clause.role = "asked" if any(verb.force == "asked" for verb in live) else "planned"
        elif start >= part.end or part.courtesy:
            clause.role = "ignored"
        else:
            clause.role = _role(clause, own, wanted)
        yield clause
        start = end


def _warns(clause: Clause) -> bool:
    """As in "You will not be able to change it again", which is about the time after the action."""
    return bool(_AFTERWARDS.search(" ".join(clause.texts())))


def _is_subject(sentence: Sentence, index: int, names: Container[int]) -> bool:
    """Whether a name opens a clause of its own, as in "If I remove Ann, Bob keeps his access"."""
    following = next((w.text for w in sentence.words[index : index + 8] if not w.capital and w.start not in names), "")
    return following in AUXILIARIES or (following.isalpha() and following.endswith("s"))


def _role(clause: Clause, verbs: list[Verb], wanted: set[str]) -> Role:
    words, line = clause.sentence.words[clause.start : clause.end], " " + " ".join(clause.texts()) + " "
    # "She left the company" and "that leaves two" keep nothing.
    stems = {
        word.stem
        for at, word in enumerate(words, clause.start)
        if not word.quote and not word.negated and word.text != "leaves"
        if word.text != "leave" or not _keeps_nothing(clause.sentence, at)
        if word.text not in ("left", "kept") or clause.sentence.at(at - 1) in ("i", "have")
    }
    if (stems & KEEPING) - wanted or _KEPT.search(line):
        return "excluded"
    if _FINISHED.search(line):
        return "ignored"
    spoken = {verb.index for verb in verbs if verb.wanted}
    # "The project does not require a review" describes the project, and does not spare it.
    denied = (verb for verb in verbs if verb.wanted and verb.word.negated)
    affirmed = any(verb.wanted and verb.force != "aside" and not verb.word.negated for verb in verbs)
    if (
        not affirmed
        and not _warns(clause)
        and any("does" not in clause.sentence.before(verb.index, 3) for verb in denied)
        and " yet " not in line
    ):
        return "excluded"
    if any(
        is_past(word.text) and not word.negated and clause.sentence.at(at - 1) not in ("be", "the", "a", "an")
        for at, word in enumerate(words, clause.start)
        if at in spoken
    ):
        return "ignored"
    return "other" if any(competes(verb) and verb.force in ("asked", "planned") for verb in verbs) else "context"


def _keeps_nothing(sentence: Sentence, index: int) -> bool:
    """Whether "leave" is time off, or someone's departure."""
    heads = index > 0 and sentence.at(index + 1) == ":" and sentence.at(index - 1) not in ("to", "will")
    heads |= sentence.before(index, 2) in (["had", "to"], ["has", "to"])
    follows = sentence.at(index - 1) in DETERMINERS | {"of", "on", "for"}
    return heads or follows or sentence.at(index + 1) in ("request", "of")


def _spread_roles(
    found: Sequence[Part], clauses: list[list[Clause]], outline: Outline, wanted: set[str], names: Container[int]
) -> None:
    """What is said of a list, or of "it", holds for the list's items and for the clause that "it" stands for."""
    for place, (part, own) in enumerate(zip(found, clauses, strict=True)):
        goes_on = outline.row[place] in outline.items or _KEEPS_THEM.search(part.sentence.line)
        same_line = (
            clauses[place - 1][-1:] if place and goes_on and outline.row[place - 1] == outline.row[place] else []
        )
        for clause, following in pairwise([*same_line, *own]) if part.permission is None else ():
            # "Bob is still active, so I'll leave him."
            if (clause.role, following.role) == ("context", "excluded") and _points_back(following):
                clause.role = "excluded"
        heading = outline.heading(place)
        elsewhere = part.permission is not None and not points_to_plan(part, wanted, names)
        for clause in (clause for clause in own if clause.role == "context"):
            if heading is not None and not part.asks:
                clause.role, clause.listed = _introducing(clauses[heading]).role, True
            elif elsewhere and not any(other.actions for other in own) and clause.end > (part.permission or 0):
                clause.role = "ignored"


def _points_back(clause: Clause) -> bool:
    """As "that one" does, and "any secret one" does not."""
    texts = set(clause.texts())
    return bool(texts & _STANDS_IN - ({"one"} if texts & _ANY else set()))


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
