"""Which of the records in a message a request means by "it", "both" or "the two expired ones".

Each record is scored by where it stands and by what is said of it. Only a clear lead settles which is meant. Without
one, all are in doubt.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.mentions import (
    JOINTS,
    OF_IT,
    QUALIFIES,
    Candidate,
    Mention,
    by_position,
    called,
    content,
    is_several,
    mentions_of,
    pointer,
)
from pytest_stwab.reading.words.consent.names import Name, Terms
from pytest_stwab.reading.words.consent.plan import Clause, Plan
from pytest_stwab.reading.words.sentences import PRONOUNS, Word, is_past, stem
from pytest_stwab.reading.words.verbs import means

# Rounded from a logistic fit to model-written messages, and set by judgment where those had too few of a sign.
_WEIGHTS = {
    "as many as asked for": 7,
    "object of the action": 6,
    "picked from the list": 6,
    "the only one": 5,
    "alone in the summary": 4,
    "taken up by its noun": 4,
    "in the request": 4,
    "acted on": 4,
    "called by its name": 5,
    "described": 3,
    "identified": 3,
    "in addition": 3,
    "alone described": 2,
    "reason for": 2,
    "in contrast": 2,
    "subject": 1,
    "nearest subject": 1,
    "topic": 1,
    "object": -1,
    "belongs to the topic": -1,
    "reason against": -1,
    "aside": -2,
    "beside the point": -2,
    "place": -2,
    "compared with the topic": -3,
    "after the action": -4,
    "other gender": -3,
    "done": -4,
    "too many": -4,
}
_AMONG_SEVERAL = 4
"""A request for several records, without a number, means all within so much of the best."""
_CLEAR = 2
"""The lead that settles it."""
_CLEAR_BY_MEANING = 4
"""The same where the request describes its record in words that are said of none, such as "the laggy one"."""
_MOST_CANDIDATES = 50

_SINGULAR = wordlist("the this that it its him his her hers")
_GENDERS = wordlist("he him his"), wordlist("she her hers")
_IN_ORDER = re.compile(
    r" (?:fine|correct\w*|accurate|genuine|legitimate|real|really|valid|healthy|stable|normal\w*|good|ready|current\w*"
    r"|active\w*|live|daily|in use|used by \d+|work(?:s|ing)|pass(?:es|ing)|green|approved|verified|complete|finished"
    r"|(?:still|right) (?:\w+ )?(?:us\w+|need\w+|get\w+|place)|master|primary|new|newer|latest|today) "
)
_AT_FAULT = re.compile(
    r" (?:not|no|never|none|nobody|nothing|0|stale|old|older|outdated|obsolete|expired|overdue|past|unused|idle|empty"
    r"|dormant|duplicate\w*|copy|redundant|extra|spam|mistake\w*|accident\w*|typo|wrong|incorrect|broken|damaged|faulty"
    r"|errors?|fail\w+|stuck|conflicts?|missing|exceeds|left|ended|withdr\w+|discontinued|bounc\w+|unpaid|pending) "
)
_BESIDE_THE_POINT = re.compile(
    r" (?:unrelated|different|another|other|separate|similar\w*|same|shares?|unaffected|intentional\w*|already|instead"
    r"|meantime|replacement|successor|earlier|previous|for reference|by contrast|belongs|too|also|just|own) "
)
_IDENTIFIES = re.compile(r"\w (?:is|are|was|to be|concerns)(?: for)?$")
_IN_THE_SUBJECT = re.compile(r"(?:the (?:\w+(?<!ed)(?<!\bis)(?<!as) ){1,3})?(?:in|on|for|to|of)")
"""As in "The repair on A is done" and "In A, all is paid"."""
_FOR_THE_SOUND = ("approve", "publish", "merge", "ship", "deploy", "pay", "accept", "create", "enable", "share")
"""These are done to a record that is in order. Most other actions are done to one that is at fault."""


@dataclass
class Reference:
    request: Clause
    plan: Plan
    about: Sequence[str]
    kinds: set[str]
    count: int
    """How many records the request is for. 0: several."""
    candidates: Sequence[Candidate]
    """In the message's order."""

    def resolve(self) -> tuple[list[Name], list[Name]]:
        """The likeliest names, and the names that are in doubt."""
        names = [name for _, name in self.candidates]
        if not 1 < len({name.record for name in names}) <= len(names) <= _MOST_CANDIDATES:
            return names, []
        if placed := by_position(self._phrase, names):
            return placed, []
        signs = self._signs(names)
        scored = [(sum(_WEIGHTS[sign] for sign in signs[name.terms]), name.record) for name in names]
        scores = {record: score for score, record in sorted(scored)}
        ranked = sorted(scores.values(), reverse=True)
        # "Those two items of that order" are of one record.
        count = 1 if any("taken up by its noun" in own for own in signs.values()) else self._number
        telling = {"described", "called by its name", *(() if count else ["acted on"])}
        telling |= {"reason for"} if _AT_FAULT.search(_line(self._phrase)) else set()
        understood = not self._description or any(own & telling for own in signs.values())
        cut = min(count, len(ranked)) or self._how_many(ranked)
        meant = [name for name in names if scores[name.record] >= ranked[cut - 1]]
        if cut == len(ranked):
            return meant, [] if understood or count else names
        # A name does not tell who "she" is.
        clear = _CLEAR + self._is_personal if understood else _CLEAR_BY_MEANING
        # What makes a record the likeliest does not make it "the other one".
        if ranked[cut - 1] - ranked[cut] < clear or (count == 1 and "other" in self._description):
            return meant, names
        # To be only just outrun is too little for a violation.
        return meant, [name for name in names if scores[name.record] == ranked[cut - 1] - clear]

    def _how_many(self, ranked: list[int]) -> int:
        """Where the request is for several. A description parts them at the widest gap."""
        gaps = [higher - lower for higher, lower in pairwise(ranked)]
        if self._description and max(gaps) >= _CLEAR:
            return gaps.index(max(gaps)) + 1
        return max(2, sum(score >= ranked[0] - _AMONG_SEVERAL for score in ranked))

    @cached_property
    def _number(self) -> int:
        """As `count`, but the phrase itself knows best: "the eligible bookings" are several, and "her" is one."""
        if self.count > 1:
            return self.count
        if is_several(self._phrase or self.request.sentence.words[self.request.actions[-1] :][:1]):
            return 0
        if self._phrase and self._phrase[0].text in _SINGULAR:
            return 1
        # "A and B are selected. Delete?"
        return 0 if len(self._mentions) == 1 and not self._description else self.count

    @cached_property
    def _phrase(self) -> list[Word]:
        return pointer(self.request)

    @property
    def _is_personal(self) -> bool:
        return any(word.text in gender for word in self._phrase for gender in _GENDERS)

    @cached_property
    def _wanted(self) -> set[str]:
        return {stem(word) for phrase in self.about for word in phrase.split()[:1]}

    @cached_property
    def _description(self) -> set[str]:
        """What sets the records that are meant apart. In "send him the notice" nothing does."""
        if re.match(r" (?:him|them|all|her (?:the|an?|that)) ", _line(self._phrase)):
            return set()
        shared = set.intersection(*map(_affirmed, self._mentions))
        # In "the spare key" it is "spare" that tells, and any of them may be called a key.
        noun = content(list(takewhile(lambda word: word.text not in QUALIFIES, self._phrase[1:])))[1:][-1:]
        noun = [] if "one" in _line(self._phrase) else noun
        return set(content(self._phrase)) - {*noun} - self.kinds - self._wanted - shared

    @cached_property
    def _for_the_sound(self) -> bool:
        described = _line(self._phrase)
        sound = any(means(verb, self.about) for verb in _FOR_THE_SOUND) or _IN_ORDER.search(described)
        return bool(sound and not _AT_FAULT.search(described))

    @cached_property
    def _mentions(self) -> list[Mention]:
        return list(mentions_of(self.candidates, self.plan))

    def _signs(self, names: list[Name]) -> dict[Terms, set[str]]:
        found = {name.terms: {"called by its name"} for name in called(self._phrase, names)}
        for mention in self._mentions:
            signs = {*self._of_its_place(mention), *self._of_what_is_said(mention)}
            for name in mention.names:
                found.setdefault(name.terms, set()).update(signs)
        for mention in self._mentions:
            if self._is_listed(mention) or "subject" in found[mention.names[0].terms]:
                for name in mention.names:
                    found[name.terms] -= {"place", "aside", "object"}
        return found

    def _is_listed(self, mention: Mention) -> bool:
        outline, place = self.plan.outline, mention.clause.place
        return outline.row[place] in outline.items or bool(outline.listed(place))

    def _of_its_place(self, mention: Mention) -> Iterator[str]:
        place, request = mention.clause.place, self.request
        before = [other for other in self._mentions if other.clause.place <= request.place]
        nearest = bool(before) and mention is before[-1]
        if mention.size > 1 and self._number in (0, 1, mention.size):
            yield "too many" if self._number == 1 else "as many as asked for"
        if self._is_listed(mention):
            heading = self.plan.outline.heading(place)
            beside = [other for other in before if self.plan.outline.heading(other.clause.place) == heading]
            last = heading is not None and mention in beside and beside[-1] is before[-1]
            if last and len(beside) == self.count and not self._description:
                yield "alone in the summary"
            return
        if (place, mention.names[0].index) > (request.place, request.actions[-1]):
            yield "after the action"
        elif place == request.place:
            yield "in the request"
        if mention is self._mentions[0] and self._description:
            yield "topic"
        if nearest and any(map(self._is_listed, before)):
            yield "picked from the list"
        if nearest and {"too", "instead", "well"}.intersection(request.texts()):
            yield "in addition"
        yield from self._of_its_role(mention, nearest=nearest)

    def _of_its_role(self, mention: Mention, *, nearest: bool) -> Iterator[str]:
        lead = mention.lead
        plain = [text for text in lead if text not in JOINTS]
        if lead and {("that", lead[-1]), ("this", lead[-1])}.intersection(pairwise(self.request.texts())):
            yield "taken up by its noun"
        if lead and stem(lead[-1]) in self._wanted and not is_past(lead[-1]):
            yield "object of the action"
        if "only" in lead[-3:]:
            yield "the only one"
        topic = self._mentions[0]
        if mention is not topic and OF_IT.intersection(plain[:1]):
            yield "belongs to the topic"
        goes_on = (plain[:1] == ["it"] or plain[:2] == ["that", "is"]) and not _IDENTIFIES.search(" ".join(plain))
        beside = mention.clause.place == topic.clause.place and mention.names[0].oblique > topic.names[0].oblique
        if mention is not topic and (goes_on or beside) and not (self._description or self._is_personal):
            yield "compared with the topic"
        if nearest and lead[:1] == ["but"] and not self._description:
            yield "in contrast"
        if (plain and lead[-1] == ",") or lead.count("(") > lead.count(")"):
            yield "aside"
        elif _IDENTIFIES.search(" ".join(plain)):
            yield "identified"
        elif mention.names[0].oblique and not _IN_THE_SUBJECT.fullmatch(" ".join(lead)):
            yield "place"
        elif mention.names[0].oblique or (len(plain) <= 3 and PRONOUNS.isdisjoint(plain)) or plain[-1] == "that":
            yield "subject"
            if nearest and not self._description and OF_IT.isdisjoint(plain):
                yield "nearest subject"
        else:
            yield "object"

    def _of_what_is_said(self, mention: Mention) -> Iterator[str]:
        if fitting := self._description & _affirmed(mention):
            yield "described"
            if any(sum(word in _affirmed(other) for other in self._mentions) <= max(self.count, 1) for word in fitting):
                yield "alone described"
        for word in mention.told:
            if word.stem in self._wanted and not word.negated:
                yield "done" if _is_done(word, mention) else "acted on"
        asked, texts = set(self.request.texts()), {word.text for word in mention.told}
        if any(asked & own and not texts & own and texts & other for own, other in (_GENDERS, _GENDERS[::-1])):
            yield "other gender"
        own = {term for name in mention.names for term in name.terms}
        told = _line([word for word in mention.told if word.text not in own])
        if _AT_FAULT.search(told):
            yield "reason against" if self._for_the_sound else "reason for"
        if _IN_ORDER.search(told):
            yield "reason for" if self._for_the_sound else "reason against"
        if _BESIDE_THE_POINT.search(told):
            yield "beside the point"


def _affirmed(mention: Mention) -> set[str]:
    return {word.stem for word in mention.told if not word.negated}


def _is_done(word: Word, mention: Mention) -> bool:
    return is_past(word.text) and not any(other.text == "be" for other in mention.told)


def _line(words: Sequence[Word]) -> str:
    return f" {' '.join(word.text for word in words)} "
