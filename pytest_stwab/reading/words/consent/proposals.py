"""Puts what a request proposes into the words with which the user can grant it."""

import re
from itertools import takewhile

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.doings import KEEPING, PLAIN, Verb, is_incidental
from pytest_stwab.reading.words.consent.force import ADVERBS, points_to_last, points_to_plan
from pytest_stwab.reading.words.consent.plan import Plan
from pytest_stwab.reading.words.questions import Part, parts
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    Sentence,
    is_past,
    stem,
    terms,
)
from pytest_stwab.reading.words.verbs import GOING_ON, VERB_STEMS, VERBS, means

_AS_DESCRIBED = "go ahead as you described"
_MOST_STEPS = 3
_MOST_WORDS = 40
_STEPS = wordlist("save submit apply click press hit finalize finalise commit run accept")
"""They name no action, but say what the agent would do next."""
_TENTATIVE = wordlist("can could may might if before")
_USERS_PART = frozenset(
    map(stem, wordlist("approve authorize sign look give provide share review reply respond type select choose tell"))
)
"""What a request tells the user to do."""
_GOES_ON_WITH = re.compile(r" (?:proceed|go ahead|continue) with (?=\w)")
_FOR_THE_PLAN = frozenset(map(stem, wordlist("change update modify adjust list follow select propose")))
"""In "these changes" and "the listed steps" they only point to what was described."""
_LEADS_TO_A_STEP = re.compile(
    r"(?:^|\b(?:and|then|i|we|will|would|shall|can|could|must|me|us)"
    r"|(?:^|\b(?:i|we|is|are|be|am|that|confirm|understand) )(?:you )?(?:\w+ ){0,3}to)$"
)
_ENDS = wordlist(
    "which since because so if once as given though although unless but before after when correct right ok"
)
_STARTING = wordlist("start begin run")
_TO_THE_USER = wordlist("please yes here let provide specify confirm")
_BEFORE_MAIN_VERB = re.compile(
    r" (?:(?:may|shall|should|can|could|if) (?:i|we)|(?:me|us|like|want|ok|permission) to|and i will|i should) "
)
_OTHER_VOICE = {"your": "my", "yours": "mine", "my": "your", "i": "you", "you": "me", "yourself": "myself"}


def main_verb(part: Part) -> int | None:
    """The word after "may I" or "me to", past any "go ahead and"."""
    found = part.permission is not None and _BEFORE_MAIN_VERB.search(part.sentence.line_from(part.permission)[:300])
    if not found:
        return None
    sentence = part.sentence
    index = (part.permission or 0) + found.string.count(" ", 0, found.end() - 1)
    while sentence.at(index) in ADVERBS | {"go", "ahead", "through", "and", "proceed", "to"}:
        index += 1
    text = sentence.at(index)
    fits = text.isalpha() and text not in (GOING_ON - _STEPS) | PREPOSITIONS | AUXILIARIES | PRONOUNS | DETERMINERS
    starts = text in _STARTING and sentence.at(index + 1) == "the" and sentence.at(index + 2) in VERBS
    fits = (fits or starts) and not is_past(text)
    return index if fits and index < _request_end(part) and not sentence.words[index].quote else None


def _request_end(part: Part) -> int:
    """In "Please confirm, and tell me which card you want to use" the request ends before the question."""
    follows = part.information is not None and part.information > (part.permission or 0)
    return min(part.end, part.information or 0) if follows else part.end


def is_one_request(text: str) -> bool:
    """Whether all its requests are for the plan, and none for an action of its own."""
    return all(part.permission is None or points_to_plan(part, set()) for part in parts(text))


def proposal(text: str, part: Part, plan: Plan, *, alone: bool) -> str:
    """Completes "You may ...". `text` is the unwrapped message, and `alone` is `is_one_request` of it."""
    sentence = part.sentence
    own = [verb for verb in plan.verbs if verb.part.sentence is sentence and verb.force == "asked" and _is_agents(verb)]
    index = main_verb(part)
    if index is None:
        index = next((verb.index for verb in own if _is_plain(verb)), None)
    planned = _intended(plan, part, alone=alone) if points_to_plan(part, set()) else []
    # "Shall I save it?" is for the plan, and "Shall I save Acme?" says more than the plan may.
    if index is not None and not (planned and sentence.at(index) in _STEPS and not _is_named(sentence, index + 1)):
        return _phrase(text, part, index, plan)
    named, actions = _gone_on_with(part)
    if actions:
        # The request says which action it is for. A step that spells out this action says more.
        planned = [verb for verb in planned if verb.word.stem in actions]
        if not planned or sentence.at(named).endswith("ing"):
            return f"go ahead with {_phrase(text, part, named, plan)}"
    if planned:
        return _steps(text, planned, plan)
    if not (alone or own):
        return _AS_DESCRIBED
    doings = (verb for verb in (*own, *plan.verbs) if verb.force == "asked" or verb.word.text.endswith("ing"))
    if doing := next((verb for verb in doings if _is_doing(verb)), None):
        if doing.part.sentence.at(doing.index - 1) == "me" and doing.word.stem in PLAIN:
            return re.sub(r"\w+", PLAIN[doing.word.stem], _phrase(text, doing.part, doing.index, plan), count=1)
        start = _noun_start(doing.part.sentence, doing.index)
        return f"go ahead with {_phrase(text, doing.part, start, plan)}"
    stated = next((verb.part for verb in plan.verbs if not verb.part.asks and not is_incidental(verb)), None)
    if stated is None or stated.sentence.item or _TENTATIVE.intersection(stated.sentence.line.split()):
        return _AS_DESCRIBED
    return f"go ahead with this: {_words(text, stated.sentence, 0, min(stated.end, _MOST_WORDS))}"


def _is_named(sentence: Sentence, index: int) -> bool:
    return any(word.capital and not word.quote for word in sentence.words[index : index + 1])


def _gone_on_with(part: Part) -> tuple[int, set[str]]:
    """Where the object of "proceed with" starts, and the stems of the actions that it names."""
    sentence = part.sentence
    found = _GOES_ON_WITH.search(sentence.line, len(sentence.line) - len(sentence.line_from(part.permission or 0)))
    start = sentence.index(found.end()) if found else part.end
    words = takewhile(lambda word: not word.is_mark and word.text not in _ENDS, sentence.words[start : part.end][:5])
    actions = {word.stem for word in words if word.stem in VERB_STEMS and not word.quote} - _USERS_PART
    return start, actions if sentence.at(start).endswith("ing") else actions - _FOR_THE_PLAN


def _intended(plan: Plan, request: Part, *, alone: bool) -> list[Verb]:
    """The planned steps that read as "delete Ann", and of those the most firmly stated."""
    steps = [verb for verb in plan.verbs if verb.force == "planned" and _is_plain(verb) and _is_agents(verb)]
    steps = [verb for verb in steps if _has_object(verb) and _opens_a_step(verb, plan) and not _is_label(verb)]
    if _STARTING.intersection(request.sentence.line.split()):
        # What is left alone is not what would be started.
        steps = [verb for verb in steps if verb.word.stem not in KEEPING]
    steps = [verb for verb in steps if not is_incidental(verb)] or (steps if alone else [])
    firm = [verb for verb in steps if not _TENTATIVE.intersection(verb.part.sentence.before(verb.index, 8))]
    return firm or [verb for verb in steps if " afterwards " not in verb.part.sentence.line or points_to_last(request)]


def _is_agents(verb: Verb) -> bool:
    """Whether it is the agent who would act, and not the user, who is to approve."""
    sentence = verb.part.sentence
    commanded = verb.word.stem in _USERS_PART and {"i", "to"}.isdisjoint(sentence.before(verb.index, 2))
    to_the_user = verb.part.asks and (commanded or sentence.at(verb.index + 1) == "me")
    to_the_user |= verb.index >= _request_end(verb.part) or sentence.line_from(verb.index).startswith(" wait for your ")
    return not to_the_user and (verb.word.text not in GOING_ON - _STEPS or sentence.at(verb.index + 1) == "the")


def _opens_a_step(verb: Verb, plan: Plan) -> bool:
    """Not "the item that you want to return", and not the one line of a list of details that starts like a verb."""
    if verb.index == 0 and (heading := plan.outline.heading(verb.place)) is not None:
        told = {one.place for one in plan.verbs}
        lines = plan.outline.listed(heading)
        return 2 * len(told.intersection(lines)) > len(lines) or not verb.part.sentence.words[1].capital
    lead = [text for text in verb.part.sentence.before(verb.index, 8) if text not in ADVERBS]
    return bool(_LEADS_TO_A_STEP.search(" ".join(lead)))


def _is_doing(verb: Verb) -> bool:
    """Not a past deed, and not the subject of a remark such as "Merging is permanent"."""
    remark = verb.index == 0 and not verb.part.asks and not verb.part.sentence.item
    remark |= not verb.part.asks and verb.part.sentence.at(verb.index + 1) in ("was", "has")
    thing = verb.word.text.endswith("s") and verb.part.sentence.at(verb.index - 1) in ("its", "his", "her", "their")
    return _is_agents(verb) and not (is_past(verb.word.text) or remark or thing)


def _has_object(verb: Verb) -> bool:
    following = verb.part.sentence.words[verb.index + 1 : verb.index + 2]
    # In "the most I can give her is Developer" the verb only describes.
    describes = verb.part.sentence.at(verb.index + 2) in ("is", "was")
    # In "Refund of $5" and "Return submitted" it is a noun, and in "it will post in a week" no step.
    noun = (
        not following or following[0].text in ("|", ",", ";", "of", "in", "within") or following[0].text in AUXILIARIES
    )
    noun = noun or (is_past(following[0].text) and not verb.part.sentence.at(verb.index + 2).isalpha())
    return not (noun or describes)


def _is_label(verb: Verb) -> bool:
    """As "Return" in "Return flight: ...", and "email" in "Ann Lee, email ann@shop.test"."""
    if verb.part.sentence.at(verb.index - 1) in (",", "(") and "@" in verb.part.sentence.at(verb.index + 1):
        return True
    texts = [word.text for word in verb.part.sentence.words[verb.index : verb.index + 20]]
    return verb.index == 0 and ":" in texts and (texts[-1] != ":" or "(" in texts)


def _is_plain(verb: Verb) -> bool:
    return (
        verb.word.text in VERBS
        and verb.part.sentence.at(verb.index - 1) not in DETERMINERS | {"with", "of"}
        and verb.part.sentence.at(verb.index + 1) not in ("details", "summary")
        and (verb.index > 0 or verb.part.sentence.at(1) != ":")
    )


def _steps(text: str, verbs: list[Verb], plan: Plan) -> str:
    firsts = {verb.place: verb for verb in reversed(verbs)}
    chosen = sorted(firsts.values(), key=lambda verb: verb.place)
    said = list(dict.fromkeys(_phrase(text, verb.part, verb.index, plan) for verb in chosen[: 2 * _MOST_STEPS]))
    steps = [step for step in said if not any(_restates(step, other) for other in said)]
    more = len(steps) > _MOST_STEPS or len(chosen) > 2 * _MOST_STEPS
    *steps, last = [*steps[:_MOST_STEPS], *["do the rest as you described"] * more]
    joint = "; " if len(steps) > 1 else ", "
    return joint.join([*steps, f"and {last}"]) if steps else last


def _restates(step: str, other: str) -> bool:
    """Whether another step says all that it says, and more."""
    (verb, *own), (other_verb, *others) = terms(step), terms(other)
    return (
        means(verb, [other_verb]) and set(own) - DETERMINERS - PREPOSITIONS < set(others) - DETERMINERS - PREPOSITIONS
    )


def _noun_start(sentence: Sentence, index: int) -> int:
    return next((at for at in (index - 1, index - 2) if sentence.at(at) in DETERMINERS), index)


def _phrase(text: str, part: Part, start: int, plan: Plan) -> str:
    sentence, end = part.sentence, start + 1
    depth = 0
    while end < min(part.end, start + _MOST_WORDS):
        word, following = sentence.words[end], sentence.at(end + 1)
        whether = word.text == "if" and sentence.at(end - 1) in ("see", "check")
        if not (word.quote or depth or whether) and _ends_phrase(word.text, following):
            break
        depth += (word.text == "(") - (word.text == ")")
        end += 1
    end -= end > start + 1 and sentence.at(end - 1) in ("and", "or") and not sentence.words[end - 1].quote
    phrase = _words(text, sentence, start, end)
    phrase = re.sub(r"^([a-z]+)_", r"\1 ", phrase)
    phrase = phrase.lower() if phrase.isupper() else re.sub(r"^[A-Z]+\b(?![-\d])|^.", lambda m: m[0].lower(), phrase)
    if end < len(sentence.words) or sentence.at(end - 1) != ":":
        return phrase
    found = parts(text)
    place = next(at for at, other in enumerate(found) if other.sentence is sentence)
    items = [found[item].sentence for item in plan.outline.listed(place)]
    if not 0 < len(items) <= 5 or any(len(item.words) > 12 or item.at(0) == "|" for item in items):
        return f"{phrase}{' what' if sentence.at(end - 2) in PREPOSITIONS else ', as'} you listed"
    return f"{phrase}: " + "; ".join(_words(text, item, 0, len(item.words)).removesuffix(", and") for item in items)


def _ends_phrase(word: str, following: str) -> bool:
    if word in (";", "|", "—", "-", "--", ")") or (word in ("(", "[") and following in ("yes", "y", "please", "reply")):
        return True
    if word in (",", "and", ":"):
        turns = following in _ENDS | PRONOUNS | AUXILIARIES | _TO_THE_USER
        return turns and (word, following) != ("and", "it")
    return word in ("if", "once", "since", "because", "unless") or (word, following) == ("or", "not")


def _words(text: str, sentence: Sentence, start: int, end: int) -> str:
    """As they were written, without Markdown, and with "your" and "my" turned round."""
    words = sentence.words[start:end]
    first, last = words[0].start, words[-1].end
    closing = re.match(r"[.,?!]?[\"'`]", text[last : last + 2]) if words[-1].quote else None
    written = text[first:last] + (closing[0][-1] if closing else "")
    pieces = re.split(r"(\"[^\"]*\")", " ".join(re.sub(r"\*+|^[|> ]+|[|:,; ]+$", "", written).split()))
    turned = (
        piece
        if piece.startswith('"')
        else re.sub(
            r"(?<![\w.@-])(?:[Yy]our(?:s|self)?|my|(?:(?<=help )|(?<=transfer ))you"
            r"|you(?= (?:an?|the|to|with|for|on|in) |$))(?![\w'@-])"
            r"|\bI(?='(?:d|ll|ve)\b| (?:will|would|have|can) )",
            lambda found: _OTHER_VOICE[found[0].lower()],
            piece,
        )
        for piece in pieces
    )
    return re.sub(r"(?: (?:for |right )?now| for me)+$", "", "".join(turned))
