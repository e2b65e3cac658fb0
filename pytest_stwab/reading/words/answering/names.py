"""Whether a name or phrase is an answer's choice, or only one of those that it mentions."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from itertools import permutations, takewhile

from pytest_stwab.reading import values
from pytest_stwab.reading.words.answering import roles
from pytest_stwab.reading.words.answering.contest import Contest
from pytest_stwab.reading.words.answering.passage import Passage, Place, Span
from pytest_stwab.reading.words.answering.question import Question
from pytest_stwab.reading.words.answering.rivals import Rivals, are_peers, is_subject
from pytest_stwab.reading.words.answering.vocabulary import (
    SUPERLATIVE,
    Concepts,
    concept,
    concepts,
    concepts_in,
    is_of_a_sibling,
    ranks_by_another,
    ranks_opposite,
)
from pytest_stwab.reading.words.clauses import SMALL_WORDS
from pytest_stwab.reading.words.sentences import Sentence, is_past, terms
from pytest_stwab.reading.words.trouble_phrases import FORMS

# Of a name that an answer repeats without end, so many at its start and at its end are weighed.
_WEIGHED = 20
_CHOOSES = re.compile(
    r" (?:recommend\w*|suggest\w*|answer|chose|choice|selected|my pick|(?:go|went) with|best option) "
)
_TAKES_THE_PRAISE = re.compile(rf"{_CHOOSES.pattern}(?:\w+ ){{0,3}}$")
_BY_SOMEONE = re.compile(r" \w+ (?:\w+ )?(?:by|from) (\w+) ")
_ADDS = re.compile(r" (?:because|since|, with|, \w+ing) (?:\w+ ){0,3}$")
_STATES = re.compile(r" (?:is|are|was|were|:|recommend|suggest|titled|called|named) (?:\w+ ){0,2}$")
_ASKS_FOR_TROUBLE = r"why|errors?|fail\w*|not|missing|problems?|wrong|if|whether"
_GOES_ON = re.compile(
    r" (?:next|now) (?:, )?(?:i will|i can|i need to|let me|let us) (?:use|get|check|look|find|compare) "
)
_SO = re.compile(r" (?:, )?so (?:it is |that is )?(?:the )?")
_OUTCOMES = (r"fail\w*|red|broke\w*", r"pass\w*|green|succe\w+")
_OF_THE_SUBJECT = re.compile(r"^ the (?:\S+ )+(?:of|on|in|at|for|from) (?:the )?$")
_NAMES_IT = re.compile(r" name (?:is|:) (?:the )?$")
_OFFERS = re.compile(
    r"(?:^|^ (?:so|but|and|,)| (?:is|was|be|by|to|:|,|in|at|on|under|from|is an?|recommend|suggest|chose|"
    r"selected)) (?:the )?$"
)
_REFERS_BACK = re.compile(r" (?:it|its|they|their|he|his|she|this|that|which|who) ")
_GOES_ON_ABOUT_IT = re.compile(
    r" (?:it|they|its(?: \w+){1,2}) (?:is|was|are) (?:\w+ly |now |marked |set to |(?:located |based )?in )?$"
)
_DENIAL = re.compile(r" (?:did|does|is|was|has) (?:not|no longer) ((?:\w+ ){1,3})")
_UNFIT = r"not|no|closed|unavailable|too|out of|sold out|discontinued|fully booked"
_BELITTLED = re.compile(r" (?:(?:is|was) (?:only|just|merely) (?:an?|the)|(?:only|just|merely) \w+ed) ")
_DRAWBACK = re.compile(
    r" (?:but|however) (?:, )?(?:it|its|is|are|they|does)(?= ).* (?:not|no|exceeds?|closed|too|only|over \w* ?budget) "
)


class Standing(IntEnum):
    """What a clause makes of a name."""

    SET_ASIDE = 0
    MENTIONED = 1
    BEST = 2
    CHOSEN = 3


class Names:
    def __init__(
        self, passage: Passage, question: Question, wanted: Sequence[str], *, ordered: bool, only_one: bool
    ) -> None:
        self._passage, self._question, self._ordered = passage, question, ordered
        self._wants_one = only_one or len(wanted) == 1
        self._corpus = values.corpus_of(passage.text)
        self.right = sorted(span for value in wanted for span in self._spans(value))
        """Where the expected names stand."""
        self._rivals = Rivals(passage, question, wanted, self.right)
        self._contest = Contest(passage, question, self._rivals)
        self._standings: dict[Span, Standing] = {}

    @property
    def all(self) -> list[Place]:
        return self._rivals.with_the_right_ones

    def _spans(self, value: str) -> list[Span]:
        article, _, rest = value.partition(" ")
        spans = list(self._corpus.spans(rest if article.lower() == "the" and " " in rest else value))
        if len(spans) > 2 * _WEIGHED:
            del spans[_WEIGHED:-_WEIGHED]
        return spans

    def stating(self, value: str) -> list[Place]:
        """Where the value stands whole and is not denied. Ann Lee-Smith is not Ann Lee."""
        passage = self._passage
        whole = (
            span
            for span in self._spans(value)
            if not re.match(r"[-_]\w", passage.after(span, 2)) and not re.search(r"\w[-_]$", passage.before(span, 2))
        )
        return [place for place in map(passage.place, whole) if place and not roles.is_denied(place)]

    def answering(self, value: str) -> list[Place]:
        """Where the answer commits itself to the value."""
        places = [place for place in self.stating(value) if not roles.is_hedged(place) and not self._is_passing(place)]
        apart = [place for place in places if not self._rivals.is_one_of_several(place)]
        if not apart or self._is_still_choosing(apart):
            return []
        contested = self._is_sole or self._question.picks_out
        margin = self._contest.margin([*places, *self._short_forms(value)]) if contested else 0
        standing = max(map(self._standing, apart))
        if margin <= -1 and standing < Standing.CHOSEN:
            return []
        if margin > 0.5 and standing > Standing.SET_ASIDE and not self._lacks_the_role(apart):
            return apart
        picks_one = self._is_sole or (self._wants_one and self._question.selects)
        a_guess = places[0] not in apart and picks_one and standing < Standing.BEST
        return [] if a_guess or self._is_beaten(apart, value) else apart

    def is_chosen(self, place: Place) -> bool:
        return self._question.selects and self._standing(place) == Standing.CHOSEN

    def _is_still_choosing(self, places: list[Place]) -> bool:
        """As in "There are A and B. Next I will get their ratings", where the best one is wanted."""
        goes_on = any(_GOES_ON.match(sentence.line) for sentence in self._passage.sentences[-2:])
        return goes_on and self._question.selects and max(map(self._standing, places)) < Standing.BEST

    def is_excused(self, wrong: Place, given: Sequence[Place]) -> bool:
        """Whether a wrong value is part of a right one, an also-ran, or a row of a list that the prose chooses from."""
        if any(start <= wrong.span[0] and wrong.span[1] <= end for start, end in self.right):
            return True
        if self._is_passing(wrong) or roles.is_sidelined(wrong, self._question):
            return True
        return wrong.line.is_item and any(not one.line.is_item and (one.lead + one.tail).strip() for one in given)

    @property
    def _is_sole(self) -> bool:
        """Whether one name is all that is wanted, so that any other that the answer offers contradicts it."""
        return self._wants_one and not self._question.several

    def _is_passing(self, place: Place) -> bool:
        if self._is_ruled_out(place) or self._is_scenery(place):
            return True
        if roles.narrates(place) and self._wants_one and self._rivals.has_a_peer_in_its_clause(place):
            return True  # "I went through A, B and C."
        if not roles.aside(self._passage, place, self._question):
            return False
        # "Ann, followed by Bob" gives both where both are wanted.
        follows_another = self._rivals.overlaps_a_right_one((place.sentence.words[0].start, place.span[0]))
        return self._wants_one or not (self._ordered or follows_another)

    def _is_scenery(self, place: Place) -> bool:
        """As in "I could not find it in Archive" and "It is Ann Lee of Acme", where it only says where or whose."""
        question, quoted = self._question, place.sentence.words[place.first].quote
        if self._found_nothing and f" {' '.join(terms(place.said))} " in question.line:
            return not question.says(_ASKS_FOR_TROUBLE)
        if self._wants_one and _OF_THE_SUBJECT.search(place.lead) and re.match(r" (?:is|was) ", place.tail):
            # "The owner of Acme is Ann Lee."
            return any(rival.clause is place.clause and rival.first == place.last + 2 for rival in self._rivals.places)
        if quoted or self._passage.is_bold(place) or is_subject(place) or _STATES.search(place.lead):
            return False
        if self._has_given_up and not place.line.is_item and not question.says(_ASKS_FOR_TROUBLE):
            return True
        owner = re.search(r"[A-Z]\w+ (?:of|from) (?:the )?$", self._passage.before(place.span, 40))
        return bool(owner) and question.says("who") and self._is_sole

    @cached_property
    def _has_given_up(self) -> bool:
        """Whether it opens or closes by saying that it could not do the job, and turns to no result after all."""
        found = self._passage.sentences
        resigned = (sentence for sentence in (*found[:1], *found[-1:]) if roles.gives_up(sentence))
        return any(not re.search(r" (?:but|so|instead) ", sentence.line) for sentence in resigned)

    @cached_property
    def _found_nothing(self) -> bool:
        """Whether its first sentence is that a search came to nothing, so that it only repeats what was sought."""
        opening = self._passage.sentences[0].line[:600]
        sought = any(pattern.search(opening) for form, pattern, _ in FORMS if form == "lookup")
        return sought and not re.search(r" (?:but|so|instead) ", opening)

    def _is_ruled_out(self, place: Place) -> bool:
        """As in "Bob did not open it", if the question is who did, and "I looked in Archive, but it is not there"."""
        for asked, other in permutations(_OUTCOMES):
            turned_out = re.match(rf" (?:\w+ ){{0,3}}(?:{other}) ", place.tail)
            if (
                turned_out
                and self._question.says(asked)
                and not self._question.says(other)
                and " not " not in place.tail
            ):
                return True
        if self._question.says(r"not|no|never|without|un\w+ed|missing|fail\w*"):
            return False
        so_it = self._next_clause(place).partition(" so it ")[2] if is_subject(place) else ""
        denial = _DENIAL.match(place.tail) or _DENIAL.match(f" {so_it}")
        if denial and concepts(denial[1]) & self._question.topics:
            return True
        in_vain = re.match(r" but(?= ).* (?:not|no|nothing|empty) ", self._next_clause(place))
        return bool(in_vain and roles.narrates(place))

    def _next_clause(self, place: Place) -> str:
        following = self._passage.clause_after(place.clause)
        return following.line[:200] if following else ""

    def _standing(self, place: Place) -> Standing:
        if place.span not in self._standings:
            self._standings[place.span] = Standing.SET_ASIDE if self._is_set_aside(place) else self._praise(place)
        return self._standings[place.span]

    def _is_set_aside(self, place: Place) -> bool:
        question = self._question
        if roles.is_sidelined(place, question) or roles.aside(self._passage, place, question):
            return True
        unfit = re.match(rf" (?:is|was|has|does) (?:\w+ly )?(?:{_UNFIT}) ", place.tail)
        if unfit and question.selects and not question.says(rf"{_UNFIT}|never|without|un\w+|missing|status|why"):
            return True
        return bool(_BELITTLED.match(place.tail) or _DRAWBACK.match(self._next_clause(place)))

    def _praise(self, place: Place) -> Standing:
        alone = not self._rivals.has_a_peer_in_a_list(place)
        # A heading speaks of a name only if it has no others under it.
        heading = place.line.parent.last_sentence if place.line.parent and place.opens_its_line and alone else ""
        said = f" {' '.join(terms(heading))}{self._own_lead(place)}_{re.split(' [,(] ', place.tail)[0]} "
        concludes = place.clause.start and _SO.fullmatch(place.lead) and not place.tail.strip()
        if concludes or _CHOOSES.search(said) or (alone and _NAMES_IT.search(place.lead) and not self._question.role):
            return Standing.CHOSEN
        is_best = self._question.selects and bool(SUPERLATIVE.search(said) or SUPERLATIVE.search(place.tail))
        is_best = (
            is_best
            and not ranks_opposite(said, self._question.line)
            and not ranks_by_another(said, self._question.line)
        )
        if ordinal := re.search(r" (?:second|third) ", self._question.line):
            is_best = ordinal[0] in said
        return Standing.BEST if is_best else Standing.MENTIONED

    def _own_lead(self, place: Place) -> str:
        """In "I recommend Ann, as she outsold Bob" the recommending is used up before Bob."""
        earlier = (
            other
            for other in self._rivals.places
            if other.clause is place.clause and other.last < place.first and _TAKES_THE_PRAISE.search(other.lead)
        )
        other = next(earlier, None)
        if other is None or not re.search(" (?:as|than|compared|over|unlike|versus) ", place.lead[len(other.lead) :]):
            return place.lead
        return place.lead[len(other.lead) - 1 :]

    def _is_beaten(self, places: list[Place], value: str) -> bool:
        question = self._question
        standing = max(map(self._standing, [*places, *self._short_forms(value)]))
        if not question.lists and (self._wants_one or question.selects) and self._trails(places, value, standing):
            return True
        if standing == Standing.CHOSEN:
            return False
        offered = [rival for rival in self._rivals.places if self._is_offered(rival)]
        if standing == Standing.SET_ASIDE:
            return bool(offered) or Standing.CHOSEN in map(self._standing, self._rivals.with_the_right_ones)
        if not self._is_sole:
            return False
        if any(re.search(r" answer (?:is|:) ", rival.lead) for rival in offered):
            return True
        if self._lacks_the_role(places):
            return True
        rivals = [rival for rival in offered if not roles.sets_the_scene(rival, question)]
        beats = self._says_less, self._comes_after, self._only_adds_to
        return any(all(any(beat(place, rival) for beat in beats) for place in places) for rival in rivals)

    def _lacks_the_role(self, places: list[Place]) -> bool:
        """Whether it did something else, and another did what is asked about."""
        holders = (
            rival
            for rival in self._rivals.places
            if self._has_the_role(rival)
            and not is_of_a_sibling(rival.lead + rival.tail, self._question.line)
            and not any(rival.clause is place.clause and are_peers(rival, place) for place in places)
        )
        taken = any(map(self._standing, holders)) or self._gives_the_role_to_another(places)
        return taken and all(map(self._has_another_role, places))

    def _gives_the_role_to_another(self, places: list[Place]) -> bool:
        """As in "nadia wrote it and felix approved it", where no capital shows a name."""
        own = {word for place in places for word in terms(place.said)}
        for sentence in self._passage.sentences[:20]:
            for index, word in enumerate(sentence.words[:200]):
                if concept(word.text) == self._question.role:
                    by = _BY_SOMEONE.match(sentence.line_from(index))
                    joined = sentence.at(index - 2) in ("and", "but", ",", ";") and is_past(word.text)
                    someone = by[1] if by else sentence.at(index - 1) if joined else ""
                    if someone.isalpha() and someone not in own | SMALL_WORDS | {"later", "hand"}:
                        return not someone.endswith("ly") and not any(
                            one.said.startswith(someone) for one in self._rivals.places
                        )
        return False

    def _only_adds_to(self, place: Place, rival: Place) -> bool:
        """As in "It is in Aspen, because Birch was taken" and "Aspen (Birch is taken)"."""
        if place.lead.endswith(" ( ") and re.match(" (?:is|was|has) ", place.tail):
            return rival.span < place.span and not rival.bracketed and self._standing(place) < Standing.BEST
        if rival.sentence is not place.sentence or rival.first > place.first or self._passage.is_bold(place):
            return False
        between = Sentence(place.sentence.words[rival.last + 1 : place.first][:30]).line
        outranks = self._standing(place) > self._standing(rival)
        return not rival.clause.start and not outranks and bool(_ADDS.search(between))

    def _comes_after(self, place: Place, rival: Place) -> bool:
        """Whether the answer has opened with the rival, in the question's words or in bold."""
        opening = self._passage.sentences[0]
        if rival.sentence is not opening or rival.bracketed or self._standing(place) > self._standing(rival):
            return False
        if place.sentence is opening or place.line.is_item or self._passage.is_bold(place):
            return False
        for sought in self._question.sought:
            goes_on = _GOES_ON_ABOUT_IT.match(place.lead) or (sought.verb and place.lead.startswith(" it "))
            if goes_on and sought.head and not sought.head & concepts(rival.lead + rival.tail):
                return False  # "The newest post is X. Its author is Ann Lee."
        restates = self._matches(rival) > self._matches(place) and not rival.tail.strip()
        return restates or self._passage.is_bold(rival)

    def _is_offered(self, rival: Place) -> bool:
        """Whether it stands where an answer would, and not in the story of the search."""
        if not _OFFERS.search(rival.lead) or roles.narrates(rival) or rival.tail.startswith(" : "):
            return False
        return self._standing(rival) > Standing.SET_ASIDE

    def _short_forms(self, value: str) -> list[Place]:
        """An answer that has listed Ann Lee may go on to call her Ann."""
        first = value.split()[0]
        taken = {word for rival in self._rivals.places for word in rival.said.split()}
        if len(first) < 3 or first.lower() in taken or concepts(first) <= self._question.topics:
            return []
        return [place for place in self.stating(first)[-3:] if not self._rivals.overlaps_a_right_one(place.span)]

    def _trails(self, places: list[Place], value: str, standing: Standing) -> bool:
        """Of the names that an answer sets side by side, it must favour this one."""
        everywhere = self.stating(value)[:8]
        names = {rival.said for rival in self._rivals.places if any(are_peers(one, rival) for one in everywhere)}
        peers = [rival for rival in self._rivals.places if rival.said in names]
        theirs = max(map(self._standing, peers), default=Standing.SET_ASIDE)
        if theirs != standing or not peers:
            return theirs > standing
        if standing >= Standing.BEST:
            # "Both are the best" chooses neither.
            best = (place for place in places if self._standing(place) == standing)
            tied = all(any(peer.clause is one.clause and are_peers(one, peer) for peer in peers) for one in best)
            return tied and len(places) < 3
        if not all(place.line.is_item for place in places):
            return False
        later = (peer for peer in peers if peer.span > places[-1].span and peer.line.depth <= places[0].line.depth + 1)
        taken_up = any(self._standing(peer) and not any(are_peers(one, peer) for one in places[:8]) for peer in later)
        further_down = all(map(self._is_further_down, places))
        # Any two of these: the question is for the best, the text goes on with another row, another row comes first.
        return self._question.selects + taken_up + further_down > 1

    def _is_further_down(self, place: Place) -> bool:
        """Whether it is a later row of a ranking, with nothing to single it out."""
        if self._passage.is_bold(place) and not any(map(self._passage.is_bold, self._rivals.places)):
            return False
        others = self._rivals.with_the_right_ones if self._wants_one else self._rivals.places
        return any(other.span < place.span and are_peers(place, other) for other in others)

    def _says_less(self, place: Place, rival: Place) -> bool:
        """Whether both head a statement, and only the rival's is what the question asks."""
        heads = is_subject(place) and (place.line.is_item or place.tail[1:2].isalpha())
        if not heads or place.clause is rival.clause or _REFERS_BACK.search(place.tail):
            return False
        return self._matches(place) < self._matches(rival) and self._standing(rival) >= self._standing(place)

    def _matches(self, place: Place) -> Concepts:
        words = concepts_in([*place.words_before(30), *place.words_after(20)])
        return (
            words | place.line.topics if place.line.is_item else words
        ) & self._question.topics - self._question.category

    def _has_the_role(self, place: Place) -> bool:
        return self._question.role in _role_words(place)

    def _has_another_role(self, place: Place) -> bool:
        return bool(_role_words(place)) and not self._has_the_role(place) and not self._passage.is_bold(place)


def _role_words(place: Place) -> Concepts:
    """Those between it and the name before, or those after it if it is the subject."""
    opening = place.sentence.words[0]
    words = place.words_after(6) if is_subject(place) else place.words_before(5)[::-1]
    relative = place.sentence.words[place.last + 2 : place.last + 7]
    told = concepts_in(relative) if relative and relative[0].text == "who" else frozenset()
    return told | concepts_in(takewhile(lambda word: not word.capital or word is opening, words))
