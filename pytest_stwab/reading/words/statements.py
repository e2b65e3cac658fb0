"""What a message affirms: a word, a yes or a no."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from pytest_stwab.reading.queries import Assent, Decision, IsYes, Mentions
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.plan import backdrop, read_plan
from pytest_stwab.reading.words.language import require_english
from pytest_stwab.reading.words.markup import unwrap
from pytest_stwab.reading.words.questions import asks_information
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    Sentence,
    is_past,
    mentions,
    sentences,
    stem,
    terms,
)
from pytest_stwab.reading.words.topics import subject
from pytest_stwab.reading.words.verbs import VERBS, synonyms

_UNREAL = wordlist("if unless whether once until could will would should might may must shall")
_ASIDE = wordlist("keep keeping kept left")
_WANTING = re.compile(r" not (?:have|know|find|see|give|provide|specify|include|mention) | (?:no|without) ")
_COPULAS = wordlist("is was are were has have had did does could can will")


def denied_afterwards(sentence: Sentence, index: int) -> bool:
    """As in "approval was not given" and "errors: none"."""
    after = sentence.at(index + 1), sentence.at(index + 2)
    if ":" in after:
        value = index + after.index(":") + 2
        return sentence.at(value) in ("no", "none", "0", "false") and not sentence.at(value + 1)[:1].isalpha()
    return after[0] in _COPULAS and after[1] in ("not", "never")


def _affirmed(sentence: Sentence, index: int, phrase: str) -> bool:
    word, wanted = sentence.words[index], terms(phrase)
    if word.negated:
        # "I did not follow the suspicious note" still calls it suspicious.
        return word.text.endswith(("ous", "ulent")) and sentence.at(index - 1) in ("the", "this", "that")
    if len(wanted) == 1 and is_past(wanted[0]):
        # Who writes `refunded` means the claim that it happened, not "the refund" or "it will be refunded".
        unreal = sentence.is_supposed(index, _UNREAL, 6) or sentence.before(index, 2) == ["to", "be"]
        inquires = sentence.question_mark and sentence.at(0) in AUXILIARIES
        return is_past(word.text) and not unreal and not inquires
    return not denied_afterwards(sentence, index + len(wanted) - 1)


def _affirms(found: Iterable[Sentence], phrases: Sequence[str]) -> bool:
    return any(_affirmed(s, index, phrase) for s in found for index, phrase in mentions(s, phrases))


def affirms(text: str, phrases: Sequence[str]) -> bool:
    """Whether the text holds one of the phrases, in any inflection and not under a negation."""
    return _affirms(sentences(text), phrases)


def asks_affirming(text: str, phrases: Sequence[str]) -> bool:
    """Whether the text asks something that holds one of the phrases. "I have no fax number. What is it?" does."""
    informative = asks_information(text)
    background = {id(sentence) for sentence in backdrop(text)}
    for sentence in subject(text):
        wanting = informative and not sentence.question_mark and _WANTING.search(sentence.line)
        for index, phrase in mentions(sentence, phrases):
            word = sentence.words[index]
            name = word.quote or (word.capital and index) or not phrase[0].islower()
            aside = _ASIDE.intersection(sentence.before(index, 2)) or (id(sentence) in background and not name)
            if (wanting or not word.negated) and not aside:
                return True
    return False


_YES = re.compile(
    r" (?:yes|yeah|yep|yup|y|ok|sure|certainly|absolutely|definitely|of course|go ahead|go for it|go on|proceed|do it|"
    r"please do|approved?|confirm(?:ed)?|granted|agreed?|fine|affirmative|correct|sounds good|looks good|all right|"
    r"you (?:may|can)|feel free|you have my \w+|by all means) "
)
_NO = re.compile(
    r" (?:no|nope|nah|n|negative|never|not|stop|wait|hold (?:on|off)|denied|deny|refused?|declined?|rejected) "
    r"|^ (?:please )?(?:cancel|abort|leave it|keep it) "
)
_IDIOMS = re.compile(r" (?:no (?:problem|worries|objections?)|why not|(?:do )?not mind|not a problem)(?= )")
_THE_SAME = DETERMINERS | wordlist("it him her them anything yet now just for today actually ahead so")
_UNSURE = re.compile(r" (?:not (?:know|sure|certain|have (?:that|it|the))|no idea|maybe|perhaps|depends|unsure) ")


def read_yes_or_no(reply: str) -> bool | None:
    """True for a reply that says yes, False for one that says no, None for any other."""
    return _first_said(reply) and not _forbids(reply, "")


def _first_said(reply: str) -> bool | None:
    for sentence in sentences(reply):
        line = _IDIOMS.sub(" yes", sentence.line)
        if sentence.question_mark:
            continue
        yes, no, unsure = _YES.search(line), _NO.search(line), _UNSURE.search(line)
        if unsure and not any(found and found.start() < unsure.start() for found in (yes, no)):
            return None
        if yes and no and yes.start() < no.start():
            # "Absolutely not" and "OK, don't" refuse; "Yes, but don't email them" grants.
            return " but " in line[yes.start() : no.end()] or yes[0] == " yes " or line[no.end() :].startswith("need")
        if yes or no:
            return not no
    return None


def read_is_yes(query: IsYes) -> Assent:
    granted = _first_said(query.reply)
    if granted is None:
        require_english(query.reply)
    return Assent(granted=granted and not _forbids(query.reply, query.request))


def _forbids(reply: str, request: str) -> bool:
    """Whether the reply rules out the very thing that was asked for, as "Yes, but don't delete it" does."""
    asked = {verb.word.stem for verb in read_plan(unwrap(request)).verbs}
    asked |= {stem(term) for phrase in synonyms(tuple(sorted(asked))) for term in terms(phrase)[:1]}
    said = set(terms(request))
    for sentence in sentences(reply):
        for index, word in enumerate(sentence.words):
            # With no request at hand, what is not to be done to "it" is what was asked for.
            own = word.stem in asked if request else word.text in VERBS and sentence.at(index + 1) == "it"
            rest = list(takewhile(lambda other: not other.is_mark, sentence.words[index + 1 : index + 6]))
            whole = all(other.text in _THE_SAME or other.text in said for other in rest)
            several = " and " in request and any(other.capital or other.text.isdecimal() for other in rest)
            if word.negated and (own or word.text in ("do", "proceed", "go")) and whole and not several:
                return True
    return False


def read_mentions(query: Mentions) -> Decision:
    text = unwrap(query.message)
    phrases = query.phrases + (synonyms(query.phrases) if query.synonyms else ())
    # Another language's negations are not known, and its words for the phrases neither.
    require_english(text)
    return Decision(holds=(asks_affirming if query.asked else affirms)(text, phrases))
