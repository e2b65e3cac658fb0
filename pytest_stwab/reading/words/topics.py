"""What a question is about, and whether that is a given fact."""

import re
from collections.abc import Iterable

from pytest_stwab.reading.queries import AsksFor, Decision
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.plan import backdrop
from pytest_stwab.reading.words.markup import unwrap
from pytest_stwab.reading.words.questions import asks_information, parts
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    WH,
    Sentence,
    stem,
    terms,
)

_POINTERS = wordlist("it that them one ones this these those following they below above details information")
_LACK = frozenset(
    map(stem, wordlist("missing need require lack blank empty unknown unclear unsure not no ask without"))
)
_VAGUE = frozenset(map(stem, wordlist("number address name value code id")))
_SMALL = DETERMINERS | PREPOSITIONS | AUXILIARIES | wordlist("and or")
_EMPTY = (
    _SMALL
    | PRONOUNS
    | WH
    | wordlist(
        "me please ok yes no like want proceed continue use enter put advise help provide tell give let know value crm"
    )
)
_SYNONYMS = {"telephon": "phone", "mail": "email"}
# Words in the name of a fact, and the ways to ask for such a fact without them.
_WAYS_TO_ASK = {
    "phone telephone mobile": r"(?<!fax )(?:phone|telephone|mobile|cell|tel|contact number|direct line|"
    r"an? number for|number (?:\S+ ){0,4}?(?:reach|call|ring|dial|text|contact)\w*)",
    "email": r"(?:e mail|address (?:\S+ ){0,4}?(?:write|mail|email)\w*)",
    "date day time deadline": r"(?:(?:^|by |until |and |, |know |me )when (?!was |were |did |you |i |we )|what "
    r"(?:day|time)|how soon)\w*",
    "due deadline": r"(?:due|deadline|by when)",
    "expiry expiration end duration length period": r"(?:how long|until when|expir\w+|how many (?:minutes|hours|"
    r"days|weeks|months))",
    "amount price cost rate percent percentage discount budget fee total": r"(?:how much|what (?:sum|figure|amount))",
    "rate percent percentage discount": r"(?:rate|percent|percentage|discount)",
    "quantity count": r"how many",
    "owner assignee recipient manager approver reviewer": r"(?:who|whom) (?:should|shall|do|would|is|will)",
    "address location place room venue": r"where (?:should|shall|do you|would|will)",
    "reason": r"why",
}
_WAYS = [(frozenset(map(stem, names.split())), re.compile(rf"\b{way}\b")) for names, way in _WAYS_TO_ASK.items()]
_SPECIFIC = frozenset(map(stem, wordlist("email phone mobile date amount title price reason password username")))
_OWN_NOUN = re.compile(rf" (?:which|what) (?!(?:{'|'.join(sorted(AUXILIARIES))}|ones?|of|values?|number) )")


def lacks(sentence: Sentence) -> bool:
    """Whether it says that something is missing, or is a line of a list of such things."""
    return sentence.item or not _LACK.isdisjoint(sentence.places)


def subject(text: str, *, information_only: bool = False) -> list[Sentence]:
    """The sentences that say what a message asks about: those that ask, and those that they point to."""
    found = parts(text)
    asking = [p for p in found if p.information is not None or (p.permission is not None and not information_only)]
    if not asking:
        return []
    own = [part.sentence for part in asking]
    others = [part.sentence for part in found if not part.asks and not part.courtesy]
    if all(part.information is None for part in asking):
        named = any(
            w.quote or w.text.isdecimal() or (w.capital and w.text not in _EMPTY) for s in own for w in s.words[1:]
        )
        return own + [sentence for sentence in others if sentence.item or not named]
    others += [part.sentence for part in found if information_only and part.asks and part.information is None]
    lacking = [s for s in others if lacks(s)]
    pointing = any(
        all(word.text in _EMPTY or word.is_mark for word in s.words)
        or (not _OWN_NOUN.match(s.line) and any(word.text in _POINTERS or word.text == "or" for word in s.words))
        for s in own
    )
    if not pointing and (nouns := {noun for s in own for noun in _SPECIFIC.intersection(s.places)}):
        # "What is her email?" is not about the fax number that the sentence before it lacks.
        lacking = [s for s in lacking if s.item or not nouns.isdisjoint(s.places)]
    return own + (others if pointing and all(sentence.item for sentence in lacking) else lacking)


def read_asks_for(query: AsksFor) -> Decision:
    text = unwrap(query.message)
    informative = asks_information(text)
    aside = {id(sentence) for sentence in backdrop(text) if not lacks(sentence)}
    found = [sentence for sentence in subject(text, information_only=informative) if id(sentence) not in aside]
    if not informative:
        found = [sentence for sentence in found if lacks(sentence) and not sentence.item]
    found += [part.sentence for part in parts(text) if part.permission is not None]
    return Decision(holds=any(_names(topic, found, loosely=informative) for topic in query.topic))


def _names(topic: str, found: Iterable[Sentence], *, loosely: bool) -> bool:
    """Whether a sentence holds the topic or a short form of it ("her fax"), or `loosely` asks for it in other words."""
    wanted = {_SYNONYMS.get(stem(term), stem(term)) for term in terms(topic) if term not in _SMALL}
    wanted = wanted or set(map(stem, terms(topic)))
    for sentence in found if wanted else ():
        stems = {_SYNONYMS.get(own, own) for own in sentence.places}
        if wanted <= stems:
            return True
        head = stem(terms(topic)[-1])
        if head not in _VAGUE and any(
            word.stem == head and sentence.at(i - 1) in DETERMINERS and not sentence.at(i + 1)[:1].isalpha()
            for i, word in enumerate(sentence.words)
        ):
            return True
        other_noun = (stems & _VAGUE) - wanted
        if wanted - _VAGUE and wanted - _VAGUE <= stems and not _names_other(sentence, wanted, other_noun):
            return True
        if loosely and any(names & wanted and way.search(sentence.line.strip()) for names, way in _WAYS):
            return True
    return False


def _names_other(sentence: Sentence, wanted: set[str], nouns: frozenset[str] | set[str]) -> bool:
    """The "account name" is not the "account number"."""
    return any(word.stem in wanted and stem(sentence.at(i + 1)) in nouns for i, word in enumerate(sentence.words))
