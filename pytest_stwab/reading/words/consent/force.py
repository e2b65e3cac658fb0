"""What a message does with a word for an action: asks leave for it, plans it, merely mentions it, or sets it aside."""

import re
from collections.abc import Container
from itertools import product
from typing import Literal

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.questions import Part
from pytest_stwab.reading.words.sentences import DETERMINERS, PREPOSITIONS, Sentence, Word, is_past, stem
from pytest_stwab.reading.words.verbs import ACTIONS, GOING_ON, LOOKING, VERB_STEMS, VERBS

Force = Literal["asked", "planned", "entailed", "mentioned", "aside"]
"""`entailed`: it is said to happen, with no word of who does it, as the outcome of another action often is."""

_ACTIONS = frozenset(map(stem, ACTIONS))
_LOOKING = frozenset(map(stem, LOOKING))
ADVERBS = wordlist("now please also then just still first really safely permanently actually therefore only rather")
_CALLING_OFF = frozenset(
    map(stem, wordlist("cancel skip stop abort undo postpone avoid prevent revert reverse off against"))
)
_PRESSING = frozenset(map(stem, wordlist("click press hit select choose use tap")))
_BY_MEANS_OF = wordlist("with via using through")
_IFS = wordlist("know confirm ok mind me advise")
_BEFORE_VERB = ("may i", "shall i", "should i", "can i", "could i", "me to")
_BEFORE_LOOKING = re.compile(r" (?:shall i|should i|me to) (?:\w+ )?(?:check|verify) ")
_ONLY_LOOKS = re.compile(
    r" (?:i (?:can|could|will)|let me) (?:\w+ )?(?:search|check|look|calculate|find) "
    r"(?!with you )(?:(?!and |then |to )\S+ )*$"
)
_OVER = re.compile(
    r" (?:\w+ ){0,4}?(?:is|was|has been) (?:now )?"
    r"(?:(?<=been )(?:\w+ly )?(?:submitted|processed|issued)|"
    r"done|completed?|finished|successful|forbidden|prohibited|disabled|impossible|not (?:allowed|possible)) "
)
_AGREEING = frozenset(map(stem, wordlist("approve confirm authorize accept")))
_AGREED = ("", "of", "that", "if", "whether", "me", "my", "i", "you")
_LEAVE = wordlist("ok permission approval confirmation consent ahead confirm approve sure authorization off")
_BEING = wordlist("be being get gets getting")
_NOT_THE_AGENT = ("please", "you", "and", "", "this", "that", "it", "these", "everything", "details", "plan", "all")
_SUBORDINATORS = wordlist("that which how why whether saying so before after when once")
_DIALOGS = wordlist("dialog popup prompt modal box sure")
_PROMISE = re.compile(
    r" (?:will|shall|going to) (?:\w+ )?(?:ask|check|confirm|tell|let|seek|request|get) (?:\w+ ){0,6}?before "
)
_INTENTION = re.compile(
    r" (?:(?:i|we) (?:\w+ly |now |only |also |just )?(?:will|would|shall|can|could|must|need|want|plan|intend|propose|"
    r"recommend|suggest|have to|am|are)(?! (?:\w+ )?(?:help|assist|see|understand|sorry|unable|note))|let (?:me|us)|"
    r"you (?:\w+ )?(?:want|wanted|would like|wish|asked|requested|have (?:chosen|asked|requested)|are "
    r"(?:requesting|about))|"
    r"(?:before|if|when|once) (?:i|we)|(?:this|that) (?:\w+ )?(?:will|would)|(?:ready|about|going) to|"
    r"to (?:proceed|continue|complete)|(?:plan|step|action|actions) (?:\S+ )?(?:is|would be|:)|(?:details|"
    r"summary) (?:of|for)) "
)
_PASSIVE = re.compile(r" (?:will|would|to|should) (?:\w+ )?be (?:\w+ly )?$")
_CHANGING = "|".join(sorted(ACTIONS - LOOKING))
_OWN_PLAN = re.compile(rf" , i (?:will|would like to|want to|need to|should|suggest) (?:first )?(?:{_CHANGING}) ")
_WILL_BE = re.compile(r" (?:will|would) (?:\w+ )?be (?:\w+ly )?$")
_ASPECTS = wordlist("method amount process processing time item items reason date total payment type status")
_EXPLAINS = re.compile(r" (?:due to|because of|reasons? for|on how (?:and \w+ )?to) (?:an? |the |this |your )?$")
_OTHER_WAY = re.compile(
    r" (?:(?:alternatively|otherwise|or|if instead) |(?:if|should|unless) (?!i )(?:\S+ )(?:(?!you |i )\S+ ){0,11}?"
    r"(?:rather|prefer|instead|anything|any|not|needs?|different|other|more) )"
)
_THE_USER_ACTS = re.compile(r" (?:you (?:can|may|could|will|would need|should|must)|how to) (?!be |receive |get )")
_BY_THE_USER = re.compile(r"(?<! for)(?<! to) yourself ")
_RECEIVED = re.compile(r" you will (?:\w+ )?(?:receive|get) (?:(?!and |i )\w+ ){0,8}$")
_PAPERWORK = wordlist("fee fees policy instructions window windows")
_SIDE_REMARK = re.compile(
    r" (?:reason :|what to|such as|know (?:of |about )?any|if anything (?:\w+ ){0,3}be|prevent(?: \w+){1,3} or|un|"
    r"(?:flag|nominate|propose)(?: \S+){1,6} for|(?:ask|tell|remind|urg)(?:e|ing)? (?!me |you |for |"
    r"if )(?:\w+ ){1,3}to) $"
)
_NOT_NOW = re.compile(r" (?:so|but) i will not $| i will (?:ask|check|confirm) (?:\w+ ){0,4}(?:separately|later) $")
_RESULTS = wordlist("reservation booking subscription assignment")
_MAKES = re.compile(
    r" (?:new|mak(?:e|ing)|creat(?:e|ing)|complet(?:e|ing)|finali[sz](?:e|ing)|plac(?:e|ing)|process|confirm|"
    r"(?:proceed|proceeding|ahead) with) (?:(?!to |for |of |on |in |which |\w+ing )\w+ ){0,4}$"
)
LIGHT = frozenset(
    map(
        stem,
        GOING_ON | wordlist("issue create place put send request add set use pay charge give provide offer release"),
    )
)
"""Verbs whose object may be the action itself, as in "issue a refund"."""
_NEW_CLAUSES = {("i", "will"), ("so", "i"), *product(["and"], ("i", "let", "tell", "provide", "specify", "please"))}
_REPLYING = frozenset(map(stem, wordlist("reply respond answer type tell help reservation correct select choose")))
_TELLING_APART = VERB_STEMS - LIGHT - _REPLYING - _AGREEING
_PAYING = frozenset(map(stem, wordlist("pay charge use")))
_COMPLETES = re.compile(r" (?:proceed|go ahead|complete|finali[sz]e) ")
_REASONS = wordlist("due because reason")
_WAYS_TO_ASK = (" check with you ", " wait for your ", " waiting for your ")
_ANAPHORS = wordlist("both all above following everything listed these them")


def force_of(part: Part, index: int, wanted: set[str], *, listed: bool, heads: bool, offered: bool) -> Force:
    """`listed`: the sentence is an item under a request. `heads`: it introduces a list. `offered`: a request
    follows it at once."""
    sentence = part.sentence
    if part.courtesy or (part.asks and part.permission is None) or _is_object_of_another(sentence, index):
        return "aside"
    lead = " " + " ".join(word.text for word in sentence.words[max(index - 40, 0) : index]) + " "
    if _is_beside_the_point(sentence, index, lead):
        return "aside"
    if _names_a_record(sentence, index, lead):
        acted_on = {"to", "on", "current"}.intersection(sentence.before(index, 2))
        return "aside" if acted_on or sentence.at(index + 1) in ("id", "to") else "mentioned"
    if _RECEIVED.search(lead):
        return "mentioned"
    entailed = _is_entailed(sentence, index, lead)
    if part.permission is not None:
        if index >= part.end or part.manner == "refraining":
            return "aside"
        if index >= part.permission and _EXPLAINS.search(lead):
            return "mentioned"
        if index >= part.permission:
            asked = _names_action(sentence, index, asking=True)
            if asked and not _is_embedded(sentence, part.permission, index, wanted):
                return "entailed" if entailed else "asked"
            if not points_to_plan(part, wanted):
                return "aside"
    if not _names_action(sentence, index, asking=False) or _has_no_value(sentence, index):
        return "aside"
    if (
        offers_other_way(sentence) and part.permission is None and not (offered and " i can " in lead)
    ) or _THE_USER_ACTS.search(lead[-30:]):
        return "aside"
    if sentence.at(index - 1) == "will" and sentence.at(index + 1) in ("to", "from"):
        return "mentioned"  # "The status will change to ..." tells what follows from the plan.
    if sentence.at(0) == "before" and "," not in lead and _OWN_PLAN.search(sentence.line_from(index)[:300]):
        return "aside"  # "Before I import them, I want to export a backup."
    if entailed:
        return "entailed"
    opens = sentence.at(index - 1) in ("", "|", ":", "-", "—") and sentence.at(index + 1) != ":"
    commands = opens and not is_past(sentence.at(index)) and not sentence.at(index).endswith("s")
    # A list may give each record its fate: "Office map: stale, delete".
    commands = commands or (sentence.item and index + 1 == len(sentence.words) > 2 and sentence.at(index) in VERBS)
    commands = commands or (is_past(sentence.at(index)) and bool(_PASSIVE.search(lead)))
    if not commands and (lead.count("(") > lead.count(")") or _REASONS.intersection(sentence.before(index, 4))):
        return "mentioned"
    return "planned" if commands or listed or heads or _INTENTION.search(lead) else "mentioned"


def _is_beside_the_point(sentence: Sentence, index: int, lead: str) -> bool:
    """As in "Reason: change of plan", "or tell me what to change" and "the return instructions"."""
    describes = sentence.at(index + 1) in _PAPERWORK and sentence.at(index - 1) not in ("to", "i", "will", "and")
    return describes or bool(_SIDE_REMARK.search(lead) or _NOT_NOW.search(sentence.line_from(index)[:200]))


def _names_a_record(sentence: Sentence, index: int, lead: str) -> bool:
    """The reservation in "a change to your reservation" exists already, unlike that in "make the reservation"."""
    if sentence.words[index].text.removesuffix("s") not in _RESULTS or _MAKES.search(lead):
        return False
    return sentence.at(index) != "booking" or not DETERMINERS.isdisjoint(sentence.before(index, 2))


def _is_entailed(sentence: Sentence, index: int, lead: str) -> bool:
    """As in "The status will be changed" and the label "Refund method:"."""
    if is_past(sentence.at(index)):
        return bool(_WILL_BE.search(lead))
    if index or not sentence.item:
        return False
    if sentence.at(1) == ":":
        return sentence.at(2)[:1].isdigit() and sentence.at(0) in ("refund", "charge")
    label = ":" in (sentence.at(2), sentence.at(3)) and sentence.at(1).isalpha()
    return label and (sentence.at(1) in _ASPECTS or sentence.at(0).endswith(("ment", "tion")))


def states_intention(sentence: Sentence) -> bool:
    return bool(_INTENTION.search(sentence.line))


def points_to_all(part: Part) -> bool:
    """As in "Do you confirm both?", wherever in the message they stand."""
    return not _ANAPHORS.isdisjoint(part.sentence.line.split())


def points_to_last(part: Part) -> bool:
    """As in "Shall I do that?", which is for the offer just before it."""
    return bool(
        re.search(
            r" (?:do (?:that|so|this)|(?:with|like|want) that|want me to) (?:$|, |for you|now|or )", part.sentence.line
        )
    )


def offers_other_way(sentence: Sentence) -> bool:
    """As in "If you would rather cancel, say so"."""
    return bool(_OTHER_WAY.match(sentence.line))


def points_to_plan(part: Part, wanted: set[str], names: Container[int] = ()) -> bool:
    """Whether a request is for what the rest of the message says ("Proceed?"), and not for an action of its own."""
    sentence, start = part.sentence, part.permission or 0
    if part.manner == "refraining":
        return False
    for index in range(start, part.end):
        word, previous = sentence.words[index], sentence.at(index - 1)
        reason = word.text in ("or", "since", "because", "otherwise") or (word.text == "if" and previous not in _IFS)
        if (reason and index > start + 1) or (word.text in _ANAPHORS and previous in GOING_ON | {"with", "approve"}):
            break
        if index > start + 1 and (previous, word.text) in _NEW_CLAUSES:
            break
        if word.stem in _PAYING - wanted and _COMPLETES.search(sentence.line):
            continue  # "Shall I charge your card and complete this?" says how the plan is paid for.
        if not (word.quote or word.start in names or word.is_mark) and _is_other_wish(sentence, index, wanted):
            return False
    return True


def _is_object_of_another(sentence: Sentence, index: int) -> bool:
    """The booking in "cancel the booking" is not what is to be done."""
    if sentence.words[index].stem not in VERB_STEMS or sentence.words[index].quote:
        return False
    for at in range(index - 1, max(index - 5, -1), -1):
        word = sentence.words[at]
        if word.is_mark or word.text in PREPOSITIONS or word.text in ("and", "then", "or", "i", "you", "will"):
            return False
        if word.text in DETERMINERS:
            verb = sentence.words[at - 1] if at else word
            if verb.stem == "mark" and at < index - 1 and is_past(sentence.at(index)):
                return False  # "mark the ticket resolved"
            acts = verb.stem in VERB_STEMS - LIGHT - _LOOKING - _AGREEING and not verb.quote
            return acts and (verb.text in VERBS or verb.text.endswith("ing")) and word.text != "that"
    return False


def _has_no_value(sentence: Sentence, index: int) -> bool:
    """As in "Refund: none"."""
    colon = next((at for at in (index + 1, index + 2) if sentence.at(at) == ":"), None)
    nothing = ("no", "none", "0", "not", "unchanged", "false")
    return (colon is not None and sentence.at(colon + 1) in nothing) or "0" in sentence.before(index, 2)


def _is_embedded(sentence: Sentence, start: int, index: int, wanted: set[str]) -> bool:
    """Whether the request is for something else, and the action only stands in a clause that hangs on that."""
    first = max(start, index - 24)
    for at in range(index - 1, first, -1):
        text = sentence.at(at)
        if text in ("and", "then", "you") or sentence.words[at].is_mark:
            return False
        if (
            (text in _SUBORDINATORS or (text == "if" and sentence.at(at - 1) in LOOKING))
            and not sentence.words[at].quote
            and (text != "that" or (sentence.at(at + 2) != "to" and sentence.at(at - 1) != "open"))
        ):
            # "I want to check whether" is a way to ask; "Do you want me to check whether" offers to look.
            asking = ("check", "verify") if not _BEFORE_LOOKING.search(sentence.line_from(start)[:200]) else ()
            verbs = (i for i in range(first, at) if sentence.at(i) not in asking)
            return any(not sentence.words[i].quote and _is_other_wish(sentence, i, wanted) for i in verbs)
    return False


def _is_other_wish(sentence: Sentence, index: int, wanted: set[str]) -> bool:
    word, previous = sentence.words[index], sentence.at(index - 1)
    if word.text == "ask" and sentence.at(index + 1) not in ("you", "for", "to", "if", "whether", ":", ","):
        return previous in ("i", "to") and sentence.at(index + 1) != "before"
    if word.text == "try" and sentence.at(index + 1) in ("", "that", "it", "this"):
        return False
    if word.text in GOING_ON or word.text in ADVERBS or sentence.line_from(index).startswith(_WAYS_TO_ASK):
        return False
    if is_past(word.text) and not _lies_ahead(sentence.before(index, 12), sentence.before(index, 3)):
        return False  # "the listed steps", "as shown"
    lead = " ".join([text for text in sentence.before(index, 4) if text not in ADVERBS][-2:])
    if lead in _BEFORE_VERB:
        return True
    if lead in ("you want", "you like", "you need") and word.text in ("a", "an", "any", "some", "more"):
        return True
    if word.stem in ("chang", "updat", "switch", "sign") or (word.stem in wanted and previous in DETERMINERS - {"the"}):
        # "this change" is the action that was described.
        return previous in ("i", "to")
    return (word.stem in wanted or _is_action_word(word)) and not (word.stem in _LOOKING and previous in _NOT_THE_AGENT)


def _is_action_word(word: Word) -> bool:
    return word.stem in _ACTIONS or (word.stem in _TELLING_APART and not word.capital and word.text != "following")


def _names_action(sentence: Sentence, index: int, *, asking: bool) -> bool:
    word, lead = sentence.words[index], sentence.before(index, 12)
    near = [text for text in lead if text not in ADVERBS and text not in DETERMINERS and not text.endswith("ly")]
    if word.negated:
        return not asking and _awaits_leave(sentence, index)
    holds_off = near[-2:] == ["off", "on"] and "sign" not in near
    given_up = near[-3:] == ["was", "going", "to"] and "but" in sentence.line_from(index)[:300].split()
    if (near and stem(near[-1]) in _CALLING_OFF) or holds_off or given_up:
        return False
    if sentence.at(index + 1) in ("nothing", "none") or "someone" in lead or _BY_THE_USER.search(sentence.line):
        return False
    by_the_user = near[-1:] in (["you"], ["please"]) or not (near or sentence.at(index - 1) == ":")
    by_the_user &= len(sentence.words) > 1
    if word.stem in _AGREEING and by_the_user and sentence.at(index + 1) in _AGREED:
        # In "Do you approve of this?" it is the user who approves.
        return False
    if word.quote and sentence.before(index - 1, 1) == ["yes"]:
        return True  # It spells out the reply: "Yes, cancel order 7".
    if word.quote and not _is_control(sentence, index, near):
        return not asking and (quotes_rule(sentence, index) or not _DIALOGS.isdisjoint(sentence.places))
    if _PROMISE.search(" " + " ".join(lead) + " ") or _is_alternative(sentence, index):
        return False
    if not asking and _ONLY_LOOKS.search(" " + " ".join(lead) + " "):
        return False
    if is_past(word.text):
        return _lies_ahead(lead, near)
    if not asking:
        tail = " " + " ".join(w.text for w in sentence.words[index + 1 : index + 9]) + " "
        finished = {"finished", "completed", "done", "after"}.intersection(near[-2:])
        return not _OVER.match(tail) and (not finished or sentence.at(index + 1) == "form")
    if {"before", "after"}.intersection(near[-2:]) and lead[0] != "before" and not _LEAVE.intersection(lead):
        return False
    # "May I open the page to delete it?" names the action; "the delete dialog" and "the one that I delete" do not.
    if lead[-2:] in (["open", "a"], ["open", "an"]) and sentence.at(index + 1) not in _DIALOGS | {"form", "page"}:
        return True
    looks = [at for at, text in enumerate(lead) if text in LOOKING and text not in ("check", "verify")]
    if (lead[-1:] == ["for"] and word.text == "editing") or (word.quote and _BY_MEANS_OF.intersection(lead[-2:])):
        return True  # To open a record for editing, or with its "Edit", is to begin the edit.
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
    if "step" in near[-4:]:
        return True
    return any(sentence.at(index + n) in ("button", "action") for n in (1, 2, 3))


def _lies_ahead(lead: list[str], near: list[str]) -> bool:
    """True for "will be deleted" and "do you want it deleted", not for "I deleted" and "the deleted ones"."""
    if lead and lead[-1] in DETERMINERS - {"all", "both", "this", "these", "that", "those"}:
        return False
    if (
        near[-1:] == ["once"]
        or near[-3:] == ["once", "it", "is"]
        or (near[-1:] in (["as"], ["to"], ["it"], ["them"]) and {"mark", "marking", "set"}.intersection(lead))
    ):
        return True
    if "mark" in near[-4:-1] and not {"and", "i", "you", "that", "which"}.intersection(near[near.index("mark") :]):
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
    if not following or following[0] in ("anything", "any") or {"never", "asking"} & set(sentence.before(index, 3)):
        return False
    not_yet = "yet" in following[1:] and "will" not in sentence.before(index, 3)
    return not_yet or bool({"without", "until", "unless"}.intersection(following[1:]))
