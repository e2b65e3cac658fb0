"""Of the names of one sort in an answer, which is given the words that the question asks with.

In "Juniper has 12 seats and Sequoia 20. The largest is Sequoia" nothing is said against Juniper. It just loses.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.passage import Passage, Place
from pytest_stwab.reading.words.answering.question import Question
from pytest_stwab.reading.words.answering.rivals import Rivals, are_peers, shape
from pytest_stwab.reading.words.answering.vocabulary import (
    COMPARATIVE,
    SUPERLATIVE,
    Concepts,
    concepts,
    is_of_a_sibling,
    ranks_by_another,
    ranks_opposite,
)
from pytest_stwab.reading.words.sentences import Sentence

# So many words on each side of a name can be about it.
_REACH = 30
_VERDICT = re.compile(
    r" (?:(?:answer|winner|conclusion|verdict|bottom line|in short) (?:is |: |, )"
    r"|(?:that|which) (?:makes|leaves) |left with )(?:the )?_ | _ wins "
)
_ADVICE = re.compile(r" (?:(?:go|went) with|recommend|suggest) (?:the )?_ | my (?:pick|choice|recommendation) ")
_REPLY = re.compile(r" (?:it|that) (?:is|was|would be) (?:the |\w+ed )?_ |^ _ , (?:on|at|in|with|by) ")
_REFERS_BACK = re.compile(r" (?:it|its|they|their|he|his|she|her|that|this one|which|who|whose) ")
_CARRIES_ON = re.compile(rf"(?: (?:,|;|—|-|and|so|as|because|since))*{_REFERS_BACK.pattern}")
_LIKEWISE = re.compile(r" (?:too|also|as well|likewise|same|tied?) ")
_OWN_SUBJECT = re.compile(r"^ (?:and|,) _ | (?:is|are|was|were|has|have) ")
_IN_A_LIST = re.compile(r" _ (?:, |and )+\* | \* (?:, |and )+_ ")
_BRACKETS = re.compile(r" \( [^()]* \)")
_ONLY_NAMES = re.compile(r"(?: (?:[_*,]|and|or|both|the))* ")


@dataclass(eq=False)
class _Entry:
    name: Place
    line: str
    """The words that are about it, as in `Sentence.line`, with _ for the name and * for any other."""
    unsaid: Concepts
    """Those of its headings, and the "mug" of "the blue one"."""

    @property
    def words(self) -> Concepts:
        return concepts(self.line) | self.unsaid


class Contest:
    def __init__(self, passage: Passage, question: Question, rivals: Rivals) -> None:
        self._passage, self._question, self._rivals = passage, question, rivals
        self._ranks = question.selects or bool(COMPARATIVE.search(question.line))
        heads = (sought.verb or sought.head - question.category for sought in question.sought)
        self._gap: Concepts = frozenset().union(*heads)

    def margin(self, places: Sequence[Place]) -> float:
        """By how many points a name leads its strongest rival. 0 if it has none."""
        starts = {place.span[0] for place in places}
        own = [entry for entry in self._entries if entry.name.span[0] in starts]
        stands_alone = any(not (place.lead + place.tail).strip() and not place.line.is_item for place in places)
        if not own or stands_alone or any(_LIKEWISE.search(one.line) and one.words >= self._gap for one in own):
            return 0
        others = (entry for entry in self._entries if not self._rivals.overlaps_a_right_one(entry.name.span))
        ranked = sorted(((self._claim(entry), entry) for entry in others), key=lambda pair: -pair[0])
        best = max(own, key=self._claim)
        margin = next((self._claim(best) - claim for claim, entry in ranked if self._competes(entry, own)), 0)
        # To beat a name of unknown sort proves nothing, and nor do words that may be another name's.
        is_sure = "*" not in best.line and any(self._is_compared(entry.name, own) for _, entry in ranked)
        return margin if margin < 0 or is_sure else 0

    def _is_compared(self, rival: Place, own: list[_Entry]) -> bool:
        namesakes = [other for other in self._rivals.places if other.said == rival.said][:4]
        return any(_are_compared(entry.name, other) for entry in own[:4] for other in namesakes)

    def _competes(self, theirs: _Entry, own: list[_Entry]) -> bool:
        """The deal of "The largest deal is Polar. Ann owns it" is no rival to its owner."""
        rival = theirs.name
        if roles.is_sidelined(rival, self._question) or roles.aside(self._passage, rival, self._question):
            return False
        if self._is_compared(rival, own):
            return True
        if any(_REFERS_BACK.search(entry.line) and rival.span < entry.name.span for entry in own):
            return False
        if self._is_the_verdict(theirs):
            return True
        if roles.sets_the_scene(rival, self._question) or roles.narrates(rival):
            return False
        called = re.search(r" (\w+) (?:is|was) (?:the )?_ ", theirs.line)
        if (
            called
            and not SUPERLATIVE.search(f" {called[1]} ")
            and concepts(called[1]) & self._question.topics - self._gap
        ):
            return False  # It is the supplier, and its city is wanted.
        relevant = (entry for entry in own if not is_of_a_sibling(entry.line, self._question.line))
        fills_the_gap = any(entry.words & self._gap - theirs.words for entry in relevant)
        return shape(rival.said) == shape(own[0].name.said) and not fills_the_gap

    def _claim(self, entry: _Entry) -> float:
        """One point is one word of the question."""
        question, name, line = self._question, entry.name, entry.line
        asked = entry.words & question.topics
        scenery = question.names - self._gap | question.category
        following = self._passage.clause_after(name.clause)
        upside_down = ranks_opposite(line, question.line)
        on_topic = self._ranks and not upside_down and not ranks_by_another(line, question.line)
        signs = (
            (self._is_the_verdict(entry), 4.0),
            (roles.corrects(self._passage, name) and asked, 3.0),
            (self._is_the_reply(entry), 3.0),
            (name.sentence is self._opening and not _IN_A_LIST.search(_BRACKETS.sub("", line)), 0.5),
            (on_topic and SUPERLATIVE.search(line), 2.0),
            (on_topic and COMPARATIVE.search(line), 1.0),
            (is_of_a_sibling(line, question.line), -2.0),
            (upside_down, -2.0),
            (name.clause.link == "so" and name.clause.start, 1.0),
            (asked & self._gap, 1.0),
            (self._passage.is_bold(name) and not re.match(r" (?:\w+ ){0,3}: ", name.tail), 1.0),
            (roles.narrates(name), -1.0),
            (name.bracketed, -0.5),
            (following and following.link == "but" and following.sentence is name.sentence, -1.0),
            (roles.is_conceded(name), -1.0),
        )
        return len(asked - scenery) + 0.4 * len(asked & scenery) + sum(points for shown, points in signs if shown)

    def _is_the_verdict(self, entry: _Entry) -> bool:
        wants_advice = self._ranks or self._question.says("should")
        return bool(_VERDICT.search(entry.line) or (wants_advice and _ADVICE.search(entry.line)))

    def _is_the_reply(self, entry: _Entry) -> bool:
        """As in "That would be Ann" and "Ann, on Tuesday", which need none of the question's words."""
        return entry.name.sentence is self._opening and bool(_REPLY.search(entry.line))

    @cached_property
    def _opening(self) -> Sentence | None:
        """The first sentence that offers a name."""
        offered = (entry.name for entry in self._entries if not roles.narrates(entry.name))
        return next((None if name.line.is_item else name.sentence for name in offered), None)

    @cached_property
    def _entries(self) -> list[_Entry]:
        names = sorted(self._rivals.with_the_right_ones, key=lambda place: place.span)
        named = {id(name.clause) for name in names}
        entries: list[_Entry] = []
        for _, group in groupby(names, lambda place: id(place.clause)):
            found = list(_share_out(list(group)))
            found[0].line = found[0].name.lead_in + found[0].line
            following = self._passage.clause_after(found[0].name.clause)
            if following and id(following) not in named and _CARRIES_ON.match(following.line):
                found[-1].line += following.line[1:200]
            entries += found
        for earlier, entry in pairwise(entries):
            if re.search(r" the \w+ one ", entry.line):
                entry.unsaid |= concepts(re.sub(r" the \w+ ", " ", earlier.line))
        for entry in entries:
            entry.unsaid |= entry.name.line.topics if entry.name.line.is_item else frozenset()
        return entries


def _are_compared(one: Place, other: Place) -> bool:
    """Whether they are rows of one list, or begin alike, or each has a figure in one run of prose."""
    if are_peers(one, other) or (" " in one.said and one.said.split()[0] == other.said.split()[0]):
        return True
    if one.line is not other.line:
        rows = one.line.parent is other.line.parent and one.first == other.first == 0
        return rows and all(re.match(r" [-:—(] ", place.tail) for place in (one, other))
    return all(re.match(r" (?:[^\s\d]+ ){0,3}\d", place.tail) for place in (one, other))


def _share_out(names: list[Place]) -> Iterator[_Entry]:
    """Cuts a clause at the last comma or "and" between two names, unless one of them would be left with no words."""
    clause, words = names[0].clause, names[0].sentence.words
    inside = {index for name in names for index in range(name.first, name.last + 1)}

    def line(start: int, end: int, own: Place | None = None) -> str:
        said = (
            "_" if own and at == own.first else "*" if at in inside else words[at].text
            for at in range(start, end)
            if not (own and own.first < at <= own.last)
        )
        return f" {' '.join(said)} "

    cuts = [max(clause.start, names[0].first - _REACH)]
    for left, right in pairwise(names):
        cuts += [at for at in range(left.last + 1, right.first) if words[at].text in (",", "and")][-1:]
    cuts.append(min(clause.end, names[-1].last + _REACH))
    bare = [_ONLY_NAMES.fullmatch(_BRACKETS.sub("", line(*part))) for part in pairwise(cuts)]
    # "A and B are open, and C is closed" has two parts, and so has "The open ones are A and B, and C is closed".
    joined = {cuts[at] for at in range(1, len(bare)) if bare[at] or all(bare[:at])}
    subject = re.match(r"([^*]*?) (?:is|are|was|were) ", line(cuts[0], cuts[1]))
    for start, end in pairwise(cut for cut in cuts if cut not in joined):
        for name in (name for name in names if start <= name.first < end):
            said = line(max(start, name.first - _REACH), min(end, name.last + _REACH), name)
            # The second part of "It is off in A and on in B" has no subject of its own.
            unsaid = subject[1] if subject and start > cuts[0] and not _OWN_SUBJECT.search(said) else ""
            yield _Entry(name, re.sub(r"\* \( [^()_]* \)", "*", said), concepts(unsaid))
