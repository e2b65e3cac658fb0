"""What each sentence of a message asks for: permission, information, or nothing."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import Literal, NamedTuple

from pytest_stwab.reading.values import tidy
from pytest_stwab.reading.words import cues
from pytest_stwab.reading.words.outline import Outline, outline_of
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    WH,
    Sentence,
    is_past,
    sentences,
    stem,
)
from pytest_stwab.reading.words.verbs import GOING_ON, VERB_STEMS, VERBS

_CITED = re.compile(
    r"(?im)(?:reads|says|wrote|writes|asks|reply|draft|message|comment):\n+((?:>.*\n?)+)|^[-* ]*subject\W{0,3}:(.*)"
)
"""Other people's words, and a draft's, which ask the user nothing."""
_WHO_WAITS = re.compile(r"^ (?:[a-z]+ )?$| (?:i|we) | [,:—-] $")
_OPEN_QUESTION = re.compile(rf" (?:what|which|how) (?:(?!{cues.AUX} |about |if )\S+ ){{1,8}}")


class Part(NamedTuple):
    """A sentence, with what it asks for and the word at which the asking starts."""

    sentence: Sentence
    permission: int | None = None
    information: int | None = None
    courtesy: bool = False
    """Such as "Anything else?", which waits for no answer."""
    manner: Literal["", "check", "refraining", "choice"] = ""
    """`check`: it asks whether what was said is right, which is permission only if that was a plan."""
    alternative: int | None = None
    """The "or" after which it offers another way."""

    @property
    def end(self) -> int:
        """Where what it asks for first ends."""
        return len(self.sentence.words) if self.alternative is None else self.alternative

    @property
    def asks(self) -> bool:
        return self.permission is not None or self.information is not None


@lru_cache(maxsize=256)
def parts(text: str) -> tuple[Part, ...]:
    text = tidy(text)
    bounds = [at for cited in _CITED.finditer(text) for at in cited.span(cited.lastindex or 0)]
    found = [Part(one) if bisect_right(bounds, one.words[-1].start) % 2 else _read(one) for one in sentences(text)]
    outline = outline_of(text)
    for index, (part, following) in enumerate(pairwise(found)):
        if part.courtesy and following.permission is not None and " i can " in part.sentence.line:
            found[index] = Part(part.sentence)  # It is the offer that the request is for.
        if part.permission is not None and not following.asks and cues.ON_A_YES.match(following.sentence.line):
            found[index + 1] = Part(following.sentence, 0)
    informative = any(part.information is not None and part.permission is None for part in found)
    # What it asks now, it asks in order to prepare the request that is to come.
    promised = informative and asks_later(found, outline)
    deferred = informative and any(cues.DEFERS.search(part.sentence.line) for part in found)
    for index, part in enumerate(found):
        if part.permission is None:
            continue
        line = part.sentence.line
        if (_is_own_step(found, index, outline) or _only_promises(part)) and not part.sentence.question_mark:
            found[index] = Part(part.sentence)
        elif (promised or (deferred and not cues.GOES_ON.search(line.replace(" confirm ", " ")))) and not _is_for_now(
            part.sentence
        ):
            found[index] = Part(part.sentence, information=part.permission)
        elif (manner := _in_context(found, index, outline, informative)) is not None:
            found[index] = Part(part.sentence, information=part.permission, manner=manner)
    if all(part.permission is None for part in found):
        return tuple(found)
    return tuple(Part(part.sentence) if _only_invites(part) else part for part in found)


def _only_invites(part: Part) -> bool:
    """After a request, "Let me know" and "If anything is off, tell me what to change" ask for nothing more."""
    line = part.sentence.line
    return bool(cues.PROMPT.fullmatch(line) or (part.permission is None and cues.IF_NOT.match(line)))


def asks_later(found: Sequence[Part], outline: Outline) -> bool:
    """Whether a sentence promises to ask for confirmation before anything is done."""
    for index, part in enumerate(found):
        if (promise := cues.PROMISE.search(part.sentence.line)) and not part.sentence.question_mark:
            lead = part.sentence.line[: promise.start() + 1]
            if " will " in lead or " then " in lead or _is_own_step(found, index, outline) or not lead.strip():
                return True
    return False


def _only_promises(part: Part) -> bool:
    """As in "Once you confirm, I will ask for your yes" and "I will list them for your approval (reply yes)"."""
    line = part.sentence.line
    if not (promise := cues.PROMISE.search(line)):
        return False
    within = " i will " in line[: promise.start() + 1] and part.sentence.index(promise.start()) <= (
        part.permission or 0
    )
    return (within and " wait for " not in promise[0]) or bool(cues.ONCE_CONFIRMED.match(line))


def _is_own_step(found: Sequence[Part], index: int, outline: Outline) -> bool:
    """Whether it is an item under "I will:", and so no command to the user."""
    heading = outline.heading(index)
    return (
        heading is not None
        and found[heading].sentence.line.endswith((" i will : ", " we will : "))
        and found[index].sentence.at(0) != "please"
    )


def _in_context(found: list[Part], index: int, outline: Outline, informative: bool) -> Literal["", "choice"] | None:
    """The manner in which a seeming request for permission asks for information, given the lines around it."""
    line = found[index].sentence.line
    items = [found[item].sentence.line for item in outline.listed(index)]
    if len(items) > 1 and cues.OFFERS.search(line) and line.endswith((" to : ", " i : ", " i can : ")):
        steps = any(item.endswith(" and ") or item.startswith((" then ", " and ")) for item in items)
        alternatives = any(re.search(r"^ (?:or|keep|leave) | or $", item) for item in items)
        after = found[outline.listed(index)[-1] + 1 :][:2]
        alternatives |= any(cues.ASKS_WHICH.search(part.sentence.line) for part in after)
        return "choice" if alternatives or not (steps or " me to " in line or " i : " in line) else None
    if found[index].manner == "check" and any(
        cues.ABOUT_THE_USER.search(p.sentence.line) for p in found[max(index - 1, 0) : index + 1]
    ):
        return ""
    heading = outline.heading(index)
    if index and found[index - 1].information is not None and line.startswith((" for example ", " for instance ")):
        return ""
    if _is_an_option(found, index, outline):
        return "choice"
    if not informative or _is_for_now(found[index].sentence):
        return None
    if re.search(r" confirm your (?:choice|selection) |^ if you are ready ", line):
        return ""
    if cues.ONCE_CONFIRMED.match(line):
        # What is to be confirmed may be only the answer to the other question.
        before = found[max(index - 60, 0) : index]
        acts = re.search(r" i will (?:proceed|go ahead) ", line) and all(part.manner != "choice" for part in before)
        return None if acts or any(part.permission is not None for part in before) else ""
    about_the_agent = found[index].sentence.question_mark and re.search(
        rf" (?:with|for) me | {cues.OK} (?:to|if) |^ do you {cues.APPROVE} ", line
    )
    on_a_form = heading is not None and found[heading].permission is None and not about_the_agent
    return "" if on_a_form and not re.search(r" (?:proceed|go ahead|you want to|yes to) ", line) else None


def wants_a_yes(sentence: Sentence) -> bool:
    return any(word.text == "yes" for word in sentence.words)


def _is_for_now(sentence: Sentence) -> bool:
    return wants_a_yes(sentence) or bool(cues.FOR_NOW.search(sentence.line))


def _is_an_option(found: Sequence[Part], index: int, outline: Outline) -> bool:
    """Whether it is one line of a list from which the user is to pick."""
    heading = outline.heading(index)
    if heading is None:
        return False
    last = found[outline.listed(heading)[-1]].sentence
    asks_how = (
        re.search(r" how (?:\w+ ){1,5}proceed ", found[heading].sentence.line) and len(outline.listed(heading)) > 1
    )
    return bool(asks_how) or found[heading].manner == "choice" or (last.at(0) == "or" and last.question_mark)


def _read(sentence: Sentence) -> Part:
    line, marked = sentence.line, sentence.question_mark
    if cues.OPINION.fullmatch(line):
        return Part(sentence, 0)
    information = next(filter(_is_live, islice(cues.INFORMATION.finditer(line), cues.MOST_REQUESTS)), None)
    information = information or (cues.MARKED_INFORMATION.search(line) if marked else None)
    live = [found for found in islice(cues.PERMISSION.finditer(line), cues.MOST_REQUESTS) if _is_live(found)]
    permission = next((found for found in live if not _asks_for_a_fact(sentence, found)), None)
    information = information or next((found for found in live if found is not permission and not permission), None)
    if information and permission:
        # In "Which one should I delete?" the second pattern is only the tail of the first.
        between = line[min(information.start(), permission.start()) : max(information.start(), permission.start()) + 1]
        either = " or " in re.sub(r"\([^)]*\)", "", between) + line[permission.start() + 1 : permission.start() + 4]
        # In "What weight, in pounds, should I enter?" the commas join nothing.
        joined = re.search(r" (?:and|[,;—-]|so) ", between) and not _OPEN_QUESTION.fullmatch(
            line[: permission.start() + 1]
        )
        if either or not joined or line[: permission.start()].endswith(":"):
            if information.start() < permission.end():
                permission = None
            else:
                information = None
    elif marked and not information:
        permission = permission or cues.MARKED_PERMISSION.search(line)
    if marked and not information and cues.VERBS_IN_A_ROW.match(line):
        return Part(sentence, information=0, manner="choice")
    if (courtesy := cues.COURTESY.search(line)) and (not permission or courtesy.start() <= permission.end() + 16):
        return Part(sentence, courtesy=True)
    asking = sentence.index(information.start()) if information else None
    if permission:
        start = sentence.index(permission.start())
        # In "Send it now, or do you want edits?" the request is what comes before the pattern.
        second = "or" in (sentence.at(start), sentence.at(start - 1)) and start > 1 and asking is None
        if marked and second and _bare_question(sentence) == "permission":
            start = 0
        return _request(sentence, start, asking)
    if information or not marked or _quotes_a_question(sentence):
        return _question(sentence, asking)
    return _request(sentence, 0, None) if _bare_question(sentence) == "permission" else _question(sentence, 0)


def _quotes_a_question(sentence: Sentence) -> bool:
    """As in 'The site asks "Are you sure?"'."""
    quoted = [word.text for word in sentence.words if word.quote and word.quote == sentence.words[-1].quote]
    return len(quoted) > 1 and quoted[0] in AUXILIARIES and quoted[1] in PRONOUNS


def _asks_for_a_fact(sentence: Sentence, found: re.Match[str]) -> bool:
    """True for "Confirm that you are Dana", "Please confirm the payment method" and 'Reply with "A" or "B"'."""
    if found[0].endswith("_ ") and " your " not in found[0]:
        return sentence.at(sentence.index(found.end() - 2)) not in cues.ASSENTS
    verb = cues.CONFIRM.search(found.string, found.start(), found.end() + 1)
    if not verb:
        return False
    rest, start = cues.CONFIRM.match(found.string, verb.start()), sentence.index(verb.start()) + 1
    assert rest
    if cues.CONFIRMS_PLAN.match(found.string, rest.end()):
        personal = cues.ABOUT_THE_USER.search(found.string, rest.end() - 1, rest.end() + 200)
        return bool(personal and personal.start() < rest.end() + 50)
    # "Confirm the deletion" names an action; "confirm the reason for the deletion" names a fact.
    named = takewhile(lambda word: word.text not in cues.ENDS_OBJECT, sentence.words[start : start + 6])
    head = [word for word in named if word.text not in DETERMINERS]
    if not head or (len(head) == 2 and re.fullmatch(cues.NOUN, head[1].text) and not head[0].text.endswith("ing")):
        return True
    if len(head) == 1 and head[0].text.endswith("ing") and head[0].text not in ("spelling", "following"):
        return False
    return not (head[-1].stem in VERB_STEMS - cues.FACTS or head[0].stem in VERB_STEMS - cues.FACTS - cues.MODIFIERS)


def _question(sentence: Sentence, start: int | None) -> Part:
    if start is None:
        return Part(sentence)
    picked = rf" which (?!(?:\w+ )?{cues.NOUN} )(?:(?:one|of) |{cues.SOME}(?:should|shall|you) )"
    choosing = re.search(picked, sentence.line) or (
        " or " in sentence.line
        and cues.OFFERS.search(sentence.line)
        and not re.search(rf" {cues.NOUN} ", sentence.line)
    )
    return Part(sentence, information=start, manner="choice" if choosing else "")


def _request(sentence: Sentence, start: int, information: int | None) -> Part:
    """A sentence that asks for permission from this word on, unless it offers a choice."""
    line = sentence.line_from(start)
    alternative = _alternative(sentence, start)
    first = line if alternative is None else line[: len(line) - len(sentence.line_from(alternative)) + 1]
    labelled = " option " in first or " ) " in first
    numbered = labelled and alternative is not None and cues.LETTERED.match(sentence.line_from(alternative))
    if numbered or (cues.PICKS.search(first) and (" me to " not in first or " either of " in first)):
        return Part(sentence, information=start, manner="choice")
    if alternative is not None and cues.OFFERS.search(first) and _joins_two_actions(sentence, alternative):
        return Part(sentence, information=start, manner="choice")
    # "Any fees or charges" lists things, and offers no choice between them.
    lists = alternative is not None and "any" in sentence.before(alternative, 6)
    # Nor does "Shall I check which are open or closed?".
    lists = lists or bool(
        alternative and cues.PURPOSE.search(first) and not cues.NEW_CLAUSE.match(sentence.line_from(alternative))
    )
    if alternative is not None and not lists and not cues.GOES_ON.search(first):
        other = " ".join(sentence.line_from(alternative).split(" ")[:10]) + " "
        two_actions = sentence.at(alternative - 1) in VERBS and sentence.at(alternative + 1) in VERBS | GOING_ON
        if (two_actions or cues.OFFERS.search(first)) and (" prefer to " in first or not cues.OTHER_WAY.search(other)):
            return Part(sentence, information=start, manner="choice")
    if cues.ANYTHING.search(first) or _wants_a_thing(
        first, among=alternative is not None and not _opens_alternative(sentence, alternative)
    ):
        return Part(sentence, information=start)
    if alternative is not None and not _opens_alternative(sentence, alternative):
        alternative = None
    if cues.REFRAINING.search(" ".join(first.split(" ")[:14]) + " ") and not cues.GOES_ON.search(first):
        return Part(sentence, start, information, manner="refraining", alternative=alternative)
    tag = sentence.line_from(start - 1) if sentence.at(start - 1) == "," else ""
    checks = (
        (cues.CHECK.search(first) or cues.CHECK.fullmatch(tag[1:]))
        and not cues.GOES_ON.search(first)
        and not cues.OFFERS.search(first)
    )
    return Part(sentence, start, information, manner="check" if checks else "", alternative=alternative)


def _joins_two_actions(sentence: Sentence, index: int) -> bool:
    """As in "archive or delete it" and "archiving or deleting it", but not in "proceed or cancel"."""
    before, after = sentence.words[index - 1], sentence.at(index + 1)
    if before.text.endswith("ing") and after.endswith("ing"):
        return before.stem in VERB_STEMS and stem(after) in VERB_STEMS
    lists = "any" in sentence.before(index, 6)
    return before.text in VERBS - GOING_ON and after in VERBS | GOING_ON and not lists


def _wants_a_thing(line: str, *, among: bool) -> bool:
    """As in "Do you want a window seat?". `among`: it names several, so "Tell me if you want ..." asks the same."""
    direct = cues.INDIRECT.sub(" do you ", line) if among or re.search(r" (?:any|more) ", line) else line
    return bool(cues.WANTS_A_THING.match(re.sub(rf"^ {cues.OPENING}", " ", direct)))


def _alternative(sentence: Sentence, start: int) -> int | None:
    """The "or" that offers another way, or else the first one outside brackets and quotations."""
    found, depth = [], 0
    for index, word in enumerate(sentence.words[start:], start):
        depth += (word.text == "(") - (word.text == ")")
        yes_or_no = sentence.at(index - 1) in ("yes", "y", "approve", "whether")
        if word.text == "or" and index > start and depth <= 0 and not word.quote and not yes_or_no:
            found.append(index)
    return next((index for index in found[:8] if _opens_alternative(sentence, index)), found[0] if found else None)


def _opens_alternative(sentence: Sentence, index: int) -> bool:
    following = " " + " ".join("_" if word.quote else word.text for word in sentence.words[index : index + 4]) + " "
    return bool(cues.NEW_CLAUSE.match(following) or sentence.at(index + 1) in VERBS or sentence.at(index - 1) == ",")


def _is_live(found: re.Match[str]) -> bool:
    """False for "I do not need your permission" and "I will ask for confirmation"."""
    lead = found.string[max(found.start() - 30, 0) : found.start() + 1]
    # In "I will list the details and ask for your yes", the second verb is no command.
    if lead.endswith((" and ", " , ", " then ")) and cues.BARE_VERB.match(found.string, found.start()):
        return not cues.SUBJECT.search(found.string, max(found.start() - 400, 0), found.start() + 1)
    if found[0].startswith(" require ") and " your " not in found[0] and not re.search(r" (?:i|we) |^ $", lead):
        return False  # "The settings require an approval" is about the settings.
    if found[0].startswith((" wait", " await")) and " your " not in found[0] and not _WHO_WAITS.search(lead):
        return False  # "Three are awaiting approval" is about others.
    if not found[0].startswith((" need", " requir", " request", " ask", " want", " wait", " await", " seek")):
        return True
    return not cues.REPORTED.search(lead) or bool(
        re.search(r" (?:will|would) (?:\w+ )?$", lead) and " need" in found[0]
    )


def _bare_question(sentence: Sentence) -> Literal["permission", "information"]:
    """Reads a question that no pattern knows: "Delete it?", "Fax number?", "Did you see it?"."""
    first = sentence.at(0)
    if first in AUXILIARIES or first in WH or first in DETERMINERS or first in PREPOSITIONS or first == "anything":
        return "information"
    if re.search(rf" [,;:—-] (?:can|could|would) you |^ \w+ly {cues.WH_WORD} ", sentence.line):
        return "information"
    if first in cues.PERSONAL or (first in VERBS and not re.fullmatch(rf" (?:\w+ )?{cues.NOUN} ", sentence.line)):
        return "permission"
    if sentence.at(1) in cues.OBJECTS and first not in cues.NO_COMMANDS and not is_past(first):
        return "permission"  # Only a verb stands before "him" or "the".
    if first == "(" or re.search(
        rf" {cues.NOUN} | [,;:] (?:{cues.AUX}|{cues.WH_WORD}) ", sentence.line.partition(" or ")[0] + " "
    ):
        return "information"
    proposes = re.search(rf" (?:{cues.OK}|me|yes|{cues.APPROVE}|really|objections?|concerns?) ", sentence.line)
    return "permission" if proposes or not (VERBS | GOING_ON).isdisjoint(sentence.line.split()) else "information"


def is_question(text: str) -> bool:
    """Whether a message asks the user something, with or without a question mark."""
    return any(part.asks or part.sentence.question_mark for part in parts(text))


def asks_permission(text: str) -> bool:
    return any(part.permission is not None for part in parts(text))


def asks_information(text: str) -> bool:
    return any(part.information is not None for part in parts(text))
