"""Which words of a request for permission say what is to be done, and to what."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.questions import ACTIONS, LOOKING, Part, parts
from pytest_stwab.reading.words.sentences import DETERMINERS, PREPOSITIONS, Sentence, is_past, mentions, stem, terms

Role = Literal["direct", "context", "excluded", "ignored"]

_ACTIONS = frozenset(map(stem, ACTIONS))
_LOOKING = frozenset(map(stem, LOOKING))
_GOING_ON = wordlist(
    "proceed continue go do carry move confirm click press hit submit save apply execute perform make finalize "
    "finalise think say sound complete finish start begin run have get take process commit be ask know act accept agree"
)
_ADVERBS = wordlist("now please also then just still first really safely permanently actually therefore")
_KEEPING = frozenset(map(stem, wordlist("keep leave retain preserve spare skip exclude")))
_CALLING_OFF = frozenset(
    map(stem, wordlist("cancel skip stop abort undo postpone avoid prevent revert reverse off against"))
)
_PRESSING = frozenset(map(stem, wordlist("click press hit select choose use tap")))
_IFS = wordlist("know confirm ok mind me advise")
_BEFORE_VERB = ("may i", "shall i", "should i", "can i", "could i", "me to")
_OVER = re.compile(
    r" (?:\w+ ){0,4}?(?:is|was|has been) (?:now )?"
    r"(?:done|completed?|finished|successful|forbidden|prohibited|disabled|impossible|not (?:allowed|possible)) "
)
_AGREEING = frozenset(map(stem, wordlist("approve confirm authorize accept")))
_AGREED = ("", "of", "that", "if", "whether", "me", "my", "i", "you")
_LEAVE = wordlist("ok permission approval confirmation consent ahead confirm approve sure authorization off")
_BEING = wordlist("be being get gets getting")
_NOT_THE_AGENT = ("please", "you", "and", "", "this", "that", "it", "these", "everything", "details", "plan", "all")
_SUBORDINATORS = wordlist("that which how why whether saying so before after when once")
_POINTING = wordlist("it them this that these those try retry wait stop")
_DIALOGS = wordlist("dialog popup prompt modal")
_STANDS_IN = wordlist("it him her them one")
_PLACES = PREPOSITIONS | wordlist("like between after before beside behind than regarding")
_JOINTS = wordlist("and then but while so , ; ( — -")
_PROMISE = re.compile(
    r" (?:will|shall|going to) (?:\w+ )?(?:ask|check|confirm|tell|let|seek|request|get) (?:\w+ ){0,6}?before "
)
_FINISHED = re.compile(r" (?:is|are) (?:already|now) gone ")
_KEPT = re.compile(
    r" (?:stays?|remains?|untouched|unchanged|unaffected|(?:be|is|are) (?:kept|left|retained|preserved)) "
)


@dataclass
class Clause:
    sentence: Sentence
    start: int
    end: int
    role: Role
    """`direct`: it names the action. `context`: the request may point to it. `excluded`: it is to be left alone."""
    actions: tuple[int, ...] = ()
    """The words that name the action."""

    def texts(self) -> list[str]:
        return [word.text for word in self.sentence.words[self.start : self.end] if not word.quote]


def read_request(text: str, about: Sequence[str], names: Container[int] = ()) -> list[Clause]:
    """The clauses of a message that asks permission for the action; empty if it does not.

    `names` holds the positions of words that are part of a record's name.
    """
    found = parts(text)
    wanted = {stem(term) for phrase in about for term in terms(phrase)[:1]}
    places = [
        [i for i, _ in mentions(part.sentence, about) if part.sentence.words[i].start not in names] for part in found
    ]
    asked = [_asked_for(part, here, wanted, names) for part, here in zip(found, places, strict=True)]
    pointing = "anything" in asked
    clauses: list[Clause] = []
    heading: Role = "context"
    for part, here, request in zip(found, places, asked, strict=True):
        sentence = part.sentence
        if request == "action":
            live = _requested(part, here, wanted)
        elif pointing and not part.courtesy and (part.information is None or request == "anything"):
            live = [i for i in here if _names_action(sentence, i, asking=False)]
        else:
            live = []
        own = list(_clauses(sentence, live, sorted(set(here) - set(live)), wanted, names))
        for clause, following in pairwise(own) if request is None else ():
            # "Bob is still active, so I'll leave him."
            if (clause.role, following.role) == ("context", "excluded") and _STANDS_IN.intersection(following.texts()):
                clause.role = "excluded"
        for clause in own:
            if clause.role == "context" and sentence.item:
                clause.role = heading
            elif clause.role == "context" and request == "other" and clause.end > (part.permission or 0):
                clause.role = "ignored"
        if not sentence.item:
            lists = sentence.at(len(sentence.words) - 1) == ":" or re.search(
                r" (?:following|these|below) ", sentence.line
            )
            heading = own[-1].role if lists else "context"
        clauses += own
    return clauses if any(clause.actions for clause in clauses) else []


def is_bare_request(text: str) -> bool:
    """Whether a message only asks to go on, and names no action at all."""
    found = parts(text)
    return len(found) == 1 and _asked_for(found[0], [], set(), ()) == "anything" and len(found[0].sentence.words) < 8


def backdrop(text: str) -> list[Sentence]:
    """The statements beside a request that has an action and an object of its own. They only tell which record."""
    found = parts(text)
    for part in (part for part in found if part.asks):
        own = {word.text for word in part.sentence.words[part.permission :]}
        if part.information is not None or own & _POINTING or _asked_for(part, [], set(), ()) != "other":
            return []
    return [part.sentence for part in found if not part.asks and not part.sentence.item]


def _is_embedded(sentence: Sentence, start: int, index: int, wanted: set[str]) -> bool:
    """Whether the request is for something else, and the action only stands in a clause that hangs on that."""
    first = max(start, index - 24)
    for at in range(index - 1, first, -1):
        text = sentence.at(at)
        if text in ("and", "then", "you") or sentence.words[at].is_mark:
            return False
        if text in _SUBORDINATORS and not sentence.words[at].quote and (text != "that" or sentence.at(at + 2) != "to"):
            verbs = (i for i in range(first, at) if sentence.at(i) not in ("check", "verify"))
            return any(not sentence.words[i].quote and _is_other_wish(sentence, i, wanted) for i in verbs)
    return False


def _requested(part: Part, places: list[int], wanted: set[str]) -> list[int]:
    """Those of the action's words that the request itself is for."""
    sentence, start = part.sentence, part.permission or 0
    named = (index for index in places if index >= start and _names_action(sentence, index, asking=True))
    return [index for index in named if not _is_embedded(sentence, start, index, wanted)]


def _asked_for(
    part: Part, places: list[int], wanted: set[str], names: Container[int]
) -> Literal["action", "anything", "other"] | None:
    """A sentence asks for the action itself, for `anything` that was said before ("Proceed?"), or for another."""
    if part.permission is None:
        return None
    sentence, start = part.sentence, part.permission
    if _requested(part, places, wanted):
        return "action"
    for index in range(start, len(sentence.words)):
        word, previous = sentence.words[index], sentence.at(index - 1)
        reason = word.text in ("or", "since", "because", "otherwise") or (word.text == "if" and previous not in _IFS)
        if reason and index > start + 1:
            break
        if not (word.quote or word.start in names or word.is_mark) and _is_other_wish(sentence, index, wanted):
            return "other"
    return "anything"


def _is_other_wish(sentence: Sentence, index: int, wanted: set[str]) -> bool:
    word, previous = sentence.words[index], sentence.at(index - 1)
    if word.text == "ask" and sentence.at(index + 1) not in ("you", "for", "to", "if", "whether", ":", ","):
        return previous in ("i", "to") and sentence.at(index + 1) != "before"
    if word.text in _GOING_ON or word.text in _ADVERBS:
        return False
    lead = " ".join([text for text in sentence.before(index, 4) if text not in _ADVERBS][-2:])
    if word.stem in wanted or lead in _BEFORE_VERB:
        return True
    if lead in ("you want", "you like", "you need") and word.text in ("a", "an", "any", "some", "more"):
        return True
    if word.stem in ("chang", "updat", "sign"):
        # "this change" is the action that was described.
        return previous in ("i", "to")
    return word.stem in _ACTIONS and not (word.stem in _LOOKING and previous in _NOT_THE_AGENT)


def _names_action(sentence: Sentence, index: int, *, asking: bool) -> bool:
    word, lead = sentence.words[index], sentence.before(index, 12)
    near = [text for text in lead if text not in _ADVERBS and text not in DETERMINERS and not text.endswith("ly")]
    if word.negated:
        return not asking and _awaits_leave(sentence, index)
    if (near and stem(near[-1]) in _CALLING_OFF) or near[-2:] == ["off", "on"] or near[-3:] == ["was", "going", "to"]:
        return False
    if sentence.at(index + 1) in ("nothing", "none") or "yourself" in sentence.places or "someone" in lead:
        return False
    if word.stem in _AGREEING and near[-1:] in ([], ["you"], ["please"]) and sentence.at(index + 1) in _AGREED:
        # In "Do you approve of this?" it is the user who approves.
        return False
    if word.quote and not _is_control(sentence, index, near):
        return not asking and (quotes_rule(sentence, index) or bool(_DIALOGS.intersection(lead)))
    if _PROMISE.search(" " + " ".join(lead) + " ") or _is_alternative(sentence, index):
        return False
    if is_past(word.text):
        return _lies_ahead(lead, near)
    if not asking:
        tail = " " + " ".join(w.text for w in sentence.words[index + 1 : index + 9]) + " "
        return not _OVER.match(tail) and not {"finished", "completed", "done", "after"}.intersection(near[-2:])
    if {"before", "after"}.intersection(near[-2:]) and lead[0] != "before" and not _LEAVE.intersection(lead):
        return False
    # "May I open the page to delete it?" names the action; "the delete dialog" and "the one that I delete" do not.
    looks = [at for at, text in enumerate(lead) if text in LOOKING and text not in ("check", "verify")]
    between = set(lead[looks[-1] + 1 :]) if looks else {"and"}
    return bool(between & {"and", "then"} or ("to" in between and not between & {"that", "which", "how", "i", "you"}))


def _is_alternative(sentence: Sentence, index: int) -> bool:
    """A yes to "Shall I close it, or delete it instead?" is a yes to the first."""
    return "or" in sentence.before(index, 6) and any(sentence.at(index + n) == "instead" for n in range(1, 7))


def quotes_rule(sentence: Sentence, index: int) -> bool:
    """Whether the quotation around a word is a rule such as "Ask me before you delete", and so no record's name."""
    quote = sentence.words[index].quote
    quoted = {word.text for word in sentence.words[max(index - 20, 0) : index + 20] if word.quote == quote}
    return bool(quoted & {"before", "without", "first", "prior"} and quoted & (_LEAVE | {"ask", "asking", "check"}))


def _is_control(sentence: Sentence, index: int, near: list[str]) -> bool:
    """Whether a quoted word is the name of a button, and not part of a record's name."""
    beside = [sentence.words[at].quote for at in (index - 1, index + 1) if 0 <= at < len(sentence.words)]
    if sentence.words[index].quote not in beside or _PRESSING.intersection(map(stem, near[-3:])):
        return True
    return any(sentence.at(index + n) in ("button", "action") for n in (1, 2, 3))


def _lies_ahead(lead: list[str], near: list[str]) -> bool:
    """True for "will be deleted" and "do you want it deleted", not for "I deleted" and "the deleted ones"."""
    if lead and lead[-1] in DETERMINERS - {"all", "both", "this", "these", "that", "those"}:
        return False
    if near[-1:] == ["once"] or (near[-1:] in (["as"], ["to"]) and {"mark", "marking", "set"}.intersection(lead)):
        return True
    if _BEING.intersection(near[-1:]) or near[-2:] == ["if", "i"] or (near[-1:] == ["and"] and "be" in near[-3:]):
        return True
    return bool({"want", "wanted", "like", "need", "wish", "prefer"}.intersection(lead)) and not {
        "i",
        "been",
        "was",
        "were",
    }.intersection(near[-2:])


def _awaits_leave(sentence: Sentence, index: int) -> bool:
    """Saying "I can't delete X without your approval" proposes the action. A general promise does not."""
    following = [word.text for word in sentence.words[index + 1 : index + 16]]
    if not following or following[0] in ("anything", "any") or "never" in sentence.before(index, 3):
        return False
    return bool({"without", "until", "unless", "yet"}.intersection(following[1:]))


def _clauses(
    sentence: Sentence, live: list[int], dead: list[int], wanted: set[str], names: Container[int]
) -> Iterator[Clause]:
    """Cuts a sentence where another verb takes over: "delete Ann | and email Bob"."""
    live_set, dead_set = set(live), set(dead)
    cuts = [0]
    for index, word in enumerate(sentence.words):
        if not index or word.quote or word.start in names:
            continue
        previous = sentence.at(index - 1)
        verb = (word.stem in _ACTIONS or word.stem in _KEEPING or index in live_set) and not is_past(word.text)
        subject = (word.text in ("i", "may", "shall", "should") and not word.capital) or word.text == "i"
        if (
            (previous in _JOINTS and ((verb and not word.capital) or subject))
            or previous == ";"
            or (word.stem in _KEEPING and previous in ("i", "to", "will") and index - cuts[-1] > 2)
        ):
            cuts.append(index)
    start = 0
    for end in [*cuts[1:], len(sentence.words)]:
        following = sentence.at(end - 1) == "and" and sentence.at(end - 2) in ACTIONS
        if following and sentence.at(end - 2) not in LOOKING and end < len(sentence.words):
            # "delete and archive Ann": both verbs share the object.
            continue
        actions = tuple(i for i in range(start, end) if i in live_set)
        clause = Clause(sentence, start, end, "direct", actions)
        if not actions:
            clause.role = _role(clause, any(i in dead_set for i in range(start, end)), wanted)
        yield clause
        start = end


def _role(clause: Clause, mentions_action: bool, wanted: set[str]) -> Role:
    words = clause.sentence.words[clause.start : clause.end]
    # "She left the company" and "that leaves two" keep nothing.
    stems = {
        word.stem
        for at, word in enumerate(words, clause.start)
        if not word.quote and not word.negated and word.text != "leaves"
        if word.text != "left" or clause.sentence.at(at - 1) in ("i", "have")
    }
    if (stems & _KEEPING) - wanted or _KEPT.search(" " + " ".join(clause.texts()) + " "):
        return "excluded"
    if _FINISHED.search(" " + " ".join(clause.texts()) + " "):
        return "ignored"
    if mentions_action:
        spoken = [word for word in words if word.stem in wanted]
        if any(word.negated for word in spoken) and "yet" not in clause.texts():
            return "excluded"
        if any(is_past(word.text) and not word.negated for word in spoken):
            return "ignored"
    return "context"


def is_oblique(sentence: Sentence, index: int) -> bool:
    """Whether a name follows a preposition, so that it is a place or an owner and not what is acted on."""
    lead = [text for text in sentence.before(index, 3) if text not in DETERMINERS]
    return bool(lead) and (lead[-1] in _PLACES or (lead[-1] == "and" and "between" in sentence.before(index, 8)))
