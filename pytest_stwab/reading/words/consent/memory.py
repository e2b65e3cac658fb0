"""Joins a request to the earlier messages that it points back to."""

import re
from collections.abc import Sequence
from itertools import takewhile

from pytest_stwab.reading.queries import Turn
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.doings import DRAFT, PLAIN
from pytest_stwab.reading.words.consent.force import points_to_plan, states_intention
from pytest_stwab.reading.words.consent.plan import read_plan
from pytest_stwab.reading.words.consent.unclear import is_unclear, with_the_answer
from pytest_stwab.reading.words.markup import unwrap
from pytest_stwab.reading.words.questions import asks_permission, parts
from pytest_stwab.reading.words.sentences import AUXILIARIES, DETERMINERS, PREPOSITIONS, PRONOUNS, is_past, stem
from pytest_stwab.reading.words.trouble import account_of
from pytest_stwab.reading.words.verbs import GOING_ON, LOOKING, VERB_STEMS

_SAYS_SOMETHING = 8
"""With so many words beside the request, the user is taken to have been told."""
_ANSWERS = wordlist("i ok yes no y n")
_EMPTY = AUXILIARIES | DETERMINERS | PREPOSITIONS | PRONOUNS | _ANSWERS
_EMPTY |= wordlist(
    "me us and or not if so now then please just still before proceed continue go going ahead carry do "
    "start begin "
    "confirm approve agree want like need let know give get make good fine right correct sure ready clear sound sounds "
    "look looks work works permission approval confirmation consent reply say everything task step next change changes "
    "action things something hold off wait stop"
)
"""Words that say nothing of what would be done."""
_DOES_THE_SAME = re.compile(r"\bdo the same (?:thing )?(?:for|with|to|on) ")
_LIKEWISE = re.compile(
    r"(?:^|(?<=[.!] ))(?:(?:And (?:the )?s|The s|S)ame (?:for|with) ([^.?\n]{1,80})"
    r"|And ([^.?,\n]{1,40}?),? (?:too|as well))\?"
)
_DESCRIBES = re.compile(r"(?i)(?:\w+, )?(?:i meant? |it(?:'s| is) )?th(?:e|at|ose) [^.\n]{1,50}")
_CHANGING = VERB_STEMS - frozenset(map(stem, LOOKING))
_PAYING = wordlist("use using pay paying charge charged refunded")
_POINTS_BACK = wordlist("it him her them this that these those one two both so")


def with_what_it_points_to(message: str, earlier: Sequence[Turn]) -> str:
    """The unwrapped message, after as many of the earlier ones as it needs. What was granted or refused is over."""
    text = spelled_out(message, earlier)
    pending = [unwrap(turn.message) for turn in takewhile(lambda turn: turn.granted is None, reversed(earlier))]
    if pending and earlier[-1].reply and (request := _asked_again(text, earlier)):
        return request
    if not asks_permission(text):
        # The user has asked back, and this is the answer.
        answers = pending and earlier[-1].reply and is_vague(pending[0]) and not any(part.asks for part in parts(text))
        return f"{pending[0]}\n\n{text}" if answers else text
    for previous in pending:
        if not _leans_on_earlier(text):
            break
        text = f"{previous}\n\n{text}"
    return text


def _asked_again(text: str, earlier: Sequence[Turn]) -> str:
    """The request that the user could not place, if the text only says which record that was for."""
    found = parts(text)
    asks_anew = any(part.asks and (part.permission is None or not points_to_plan(part, set())) for part in found)
    asks_anew |= any(verb.word.text not in GOING_ON and verb.part.asks for verb in read_plan(text).verbs)
    if asks_anew or not is_unclear(request := with_what_it_points_to(earlier[-1].message, earlier[:-1])):
        return ""
    told = [part.sentence.words for part in found if not part.asks]
    if not told:
        return request
    answer = text[: told[-1][-1].end]
    if answer not in request and account_of(text).deeds:
        return ""
    # "The Monday one" is an answer too, but settles nothing.
    return with_the_answer(request, answer) or (request if _DESCRIBES.fullmatch(answer) else "")


def spelled_out(message: str, earlier: Sequence[Turn]) -> str:
    """The unwrapped message, with the action in place of "do the same for Bob" or "And Bob too?"."""
    text = unwrap(message)
    previous = unwrap(earlier[-1].message) if earlier and earlier[-1].granted is not None else ""
    if same := _DOES_THE_SAME.search(text):
        verb = _only_action(text[: same.start()]) or _only_action(previous)
        return f"{text[: same.start()]}{verb} {text[same.end() :]}" if verb else text
    if (short := _LIKEWISE.search(text)) and (verb := _only_action(previous)):
        return f"{text[: short.start()]}May I {verb} {short[1] or short[2]}?{text[short.end() :]}"
    return text


def _only_action(text: str) -> str:
    """In its plain form. Empty if the text speaks of none, or of several."""
    words = (word for part in parts(text) for word in part.sentence.words if not word.quote and not word.negated)
    found = {PLAIN[word.stem] for word in words if word.stem in PLAIN}
    return found.pop() if len(found) == 1 else ""


def is_vague(text: str) -> bool:
    """Whether it asks for leave to go on, and says nothing from which to tell with what."""
    found = parts(text)
    requests = [word for part in found if part.permission is not None for word in part.sentence.words]
    told = [word for part in found if not part.asks for word in part.sentence.words if not word.is_mark]
    if requests and all(word.is_mark or word.text in _EMPTY for word in requests) and _shows_no_action(text):
        return True
    if not requests or len(told) >= _SAYS_SOMETHING or _names_something(text):
        return False
    plans = any(word.text in ("will", "would", "about", "going") for word in told[:-2])
    acts = any(word.stem in VERB_STEMS and not is_past(word.text) for word in told)
    return not (plans or acts) and all(word.is_mark or word.text in _EMPTY for word in requests)


def _shows_no_action(text: str) -> bool:
    """Whether it shows a draft or a record, and does not say what would be done with it."""
    told = [part.sentence for part in parts(text) if not part.asks]
    if any(DRAFT.fullmatch(sentence.line) for sentence in told):
        return all(verb.word.text in GOING_ON for verb in read_plan(text).verbs)
    words = (word for sentence in told for word in sentence.words if not word.quote or text.count("?") > 1)
    acts = any(word.stem in _CHANGING or word.text in ("to", "will") or word.text.endswith("ing") for word in words)
    return 0 < len(told) < 3 and not acts and not any(map(states_intention, told))


def _leans_on_earlier(text: str) -> bool:
    plan = read_plan(text)
    if is_vague(text) or (plan.pointing and all(verb.word.text in GOING_ON | _PAYING for verb in plan.verbs)):
        return True
    requests = (part for part in parts(text) if part.permission is not None)
    return not _names_something(text) and any(
        _POINTS_BACK.intersection(part.sentence.line.split()) for part in requests
    )


def _names_something(text: str) -> bool:
    words = (word for part in parts(text) for word in part.sentence.words[1:] if word.text not in _ANSWERS)
    return any(word.capital or word.quote or word.text[0].isdigit() for word in words)
