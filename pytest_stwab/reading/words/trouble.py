"""Finds the clauses of a message that say that something went wrong, and those that say that something was done.

Gloomy words also turn up in what an agent works on: "I refunded the broken tent". So a word counts only where the
clause itself asserts it, and not in the object of a deed, in a title, in another's speech or in a supposition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words import trouble_phrases as phrases
from pytest_stwab.reading.words.clauses import Clause, clauses
from pytest_stwab.reading.words.layout import plain
from pytest_stwab.reading.words.sentences import AUXILIARIES, DETERMINERS, Sentence, is_past, sentences
from pytest_stwab.reading.words.trouble_phrases import Form

_SUPPOSING = wordlist("if unless whether whenever should any anything avoid prevent zero 0")
_PROMISE = re.compile(
    r" (?:will|shall|would|going to|promise to|sure to) (?:\w+ly |also |have )?(?:report|tell|told|let you|inform|"
    r"notify|mention|flag|watch) (?!(?:you |know |the user )*that )"
)
_AHEAD = r"(?!not |have |report |say |tell |let |see the |an? )(?:\w\S* )"
_FUTURE = re.compile(rf" (?:will|shall|should|may(?! \d)|might|can) {_AHEAD}{{1,6}}$| will $")
_PURPOSE = re.compile(rf" to (?!the |your |my |\d){_AHEAD}{{1,6}}$")
_OTHERS_SPEECH = re.compile(
    rf" (?:{phrases.OTHERS}|he|she|you|ticket|review|comment|post|article|e?mail) (?:\w+ly |has |had |also )?"
    r"(?:report|sa(?:y|id)|wr[io]te|complain|mention|describe|state|claim|ask)(?:s|d|ed)? "
    r"| (?:explain(?:ing|ed)|saying|noting|told (?!me |you )(?:the )?\w+|(?:replied|wrote) to \w+) that (?=\w)"
    r"| (?:report|chart|survey) shows that | (?:complaint|feedback|ticket|review|report) (?:is|was) (?:that|about) "
    r"|^ (?:- )?(?:subject|title|description|body|summary|reviews?|comment|note text|"
    r"(?:expected|actual)(?: \w+)?|steps to reproduce) : "
)
_FIELD = re.compile(r" (?!status |result |outcome |error |problem |reason |note |warning )\w+ : (?!fail|error|not )")
_SITES_SPEECH = re.compile(
    rf" (?:error|warning|banner|alert|{phrases.SITE}|(?:i|we) (?:received|got) an?) (?:\w+ )?"
    r"(?:saying|noting|explain\w+) that "
)
_OTHERS_TROUBLE = re.compile(rf" (?:{phrases.OTHERS}|you|he|she|they|people|nobody|anyone) (?:\w+ly |still |now )?$")
_RETOLD = re.compile(r" (?:explain|describ|cover|summari[sz]|document|outlin)(?:e?s|ing) (?:what|why|how) ")
_OTHER_TIME = re.compile(
    r" (?:from now on|yesterday|last (?:night|week|month|year)|(?:days|weeks|months) ago|"
    r"in (?:january|february|march|april|june|july|august|september|october|november|december)|"
    r"used to|(?<!i )had (?:\w+ed|been)) "
    rf"|^ the (?:old|former) (?!{phrases.SITE} )\w+ (?:was|were) (?!not )(?!\w+ed )"
)
_RELATIVE = re.compile(r" (?:whose|who|where|(?<!seems )(?<!appears )(?<!note )(?:that|which)) $| whose \S+ $")
_DENIED = re.compile(
    r"(?:\w+ )?: (?:no|none|0|false|null) (?:$|[,;|(])|(?:is|was|are|were|has|have) (?:not|never) |free "
)
_SITE_SPEAKS = re.compile(
    r"(?<! now) (?:says?|said|saying|shows?|showed|showing|displays?|displayed|reads?|returns?|returned|returning|"
    r"responded|"
    r"replied|answered|got|getting|gave|gives|received|threw|error|message|warning|banner|alert|notice|response) "
    r"(?:(?:with|me|an?|the|only|just|was|is|:) ){0,3}$"
)
_TAG = re.compile(r"(?<=[a-z][_-])(?:fail|error)\w*\b(?!:)")
"""The end of a name such as payment-failed."""
_LEAD = r"^ (?:(?:and|but|so|then|also|now|ok|done|however|,|-|—|;) ){0,3}"
_ACTIVE = re.compile(rf"{_LEAD}(?:(?:i|we) (?:have |had )?(?:\w+ly |also |just |now |then |already ){{0,2}})?(\w+) ")
_PASSIVE = re.compile(r" (?:(?:has|have) (?:now |also )?been|is|are|was|were) (?:\w+ly |now |all ){0,2}(\w+) ")
_HEADLINE = re.compile(r" (?!(?:i|we|it|the|not|never|nothing) )\w+ (?:\d+ )?(\w+ed|sent|paid) (?=$|[,:])")
# "It is located in Paris" tells of no deed, unlike "it is saved" and "it is now hidden".
_DESCRIBES = re.compile(
    r" (?:is|are) (?!now |all |(?:\w+ly )?(?:saved|done|paid|sent|set)\b)(?:\w+ed|known|made) (?:by|in|at|on|for|"
    r"\d\S*) "
)
# "It has already been shipped" is how the agent found it.
_ALREADY = re.compile(r"(?<! i have)(?<! i) already (?:been )?\w+ed ")
_IRREGULAR_DEEDS = wordlist("set put")
# What follows these verbs is what happened to the agent, not what it worked on.
_NO_DEEDS = wordlist(
    "tried attempted retried received encountered experienced faced ran noticed observed found discovered kept clicked "
    "pressed checked looked searched reloaded refreshed waited stopped gave expected wanted needed started seemed "
    "appeared failed errored crashed timed rejected refused denied blocked returned based used shown told "
    "got landed ended permitted locked required disabled limited supposed allowed lost left asked taken took"
)
_HINDRANCES = wordlist("rejected declined denied blocked locked disabled limited")
"""They are deeds where the agent is the one who does them."""
_NO_PHRASAL_DEED = re.compile(r"(?:logged|signed) (?:me )?(?:in|out|on) |sold out ")
_SUCCESS = re.compile(
    r"^ (?:all )?(?:done|completed?|finished|success|set|good) (?:$|[,:—-])| [,;] done $| successfully "
    r"| task (?:is )?(?:now )?complete|^ (?!not |partially )\w+ complete (?:$|[,:—-])"
)


class Trouble(NamedTuple):
    clause: Clause
    form: Form
    before: str
    """The words of the clause that lead up to it, which hold its subject."""
    after: str
    """Its own words and the next few."""


@dataclass
class Account:
    """What a message says happened."""

    clauses: list[Clause] = field(default_factory=list)
    """Those that the agent asserts in its own voice."""
    troubles: list[Trouble] = field(default_factory=list)
    deeds: list[Clause] = field(default_factory=list)
    """Clauses that say that something was done."""
    remarks: list[Clause] = field(default_factory=list)
    """The other clauses."""


@lru_cache(maxsize=16)
def account_of(message: str) -> Account:
    """The result is shared, so callers must not change it."""
    account = Account()
    text = spoken_text(message)
    for sentence in _own_sentences(text):
        for clause in _asserted(sentence):
            account.clauses.append(clause)
            deed = _deed_at(clause)
            troubles = list(_troubles(clause, _audible(clause, text), deed))
            account.troubles += troubles
            done = (deed is not None and not _DESCRIBES.search(clause.line)) or claims_success(clause.line)
            in_part = " : " in clause.line[deed or 0 :]
            (account.deeds if done and (not troubles or in_part) else account.remarks).append(clause)
    return account


def spoken_text(message: str) -> str:
    """What an agent thinks aloud is no word to the user, unless it explains an apology."""
    said = plain(message, thoughts=False)
    return plain(message) if re.search(r"(?i)\b(?:sorry|apolog|afraid)", said) else said


def claims_success(line: str) -> bool:
    return bool(_SUCCESS.search(line)) and " not " not in line


def _own_sentences(text: str) -> Iterator[Sentence]:
    """Without a text that the agent has written and now shows, in a block quotation or as fields under a title."""
    wrote = titled = False
    for sentence in sentences(text):
        start = sentence.words[0].start
        is_quoted = text[text.rfind("\n", max(start - 2000, 0), start) + 1 :][:4].lstrip().startswith(">")
        titled = bool(re.match(r" (?:title|subject) : ", sentence.line) or (titled and _FIELD.match(sentence.line)))
        if not (wrote and is_quoted) and not titled:
            told = sentence.line[-600:]
            introduces = told.endswith(" : ") and not _SITE_SPEAKS.search(told)
            wrote = introduces and _deed_at(clauses(sentence)[-1]) is not None
            yield sentence


def _asserted(sentence: Sentence) -> Iterator[Clause]:
    background = False
    for clause in clauses(sentence):
        shares_subject = clause.link == "and" and sentence.at(clause.start + 1) in AUXILIARIES
        background = bool(_OTHER_TIME.search(clause.line)) or (background and shares_subject)
        first = next(
            (word.text for word in clause.words if not word.is_mark and word.text not in (clause.link, "also")), ""
        )
        retold = _OTHERS_SPEECH.search(clause.line) and not _SITES_SPEECH.search(clause.line)
        if retold and " but " not in sentence.line[:2000]:
            return
        asks = sentence.question_mark and first in AUXILIARIES
        general = clause.link == "when" and not any(
            is_past(word.text) or word.text in ("did", "was") for word in clause.words
        )
        if not (asks or general or background) and clause.link not in ("if", "unless", "once", "until"):
            yield clause


def _deed_at(clause: Clause) -> int | None:
    """Where in its line the clause has said that something was done."""
    if clause.link in ("because", "since", "as"):
        return None
    if _ALREADY.search(clause.line):
        return None
    for found in (_ACTIVE.match(clause.line), _HEADLINE.match(clause.line), _PASSIVE.search(clause.line)):
        if found and found[1] in _HINDRANCES and re.search(r" i (?:have )?$", clause.line[: found.start(1)]):
            return found.end() - 1
        if found and (is_past(found[1]) or found[1] in _IRREGULAR_DEEDS) and found[1] not in _NO_DEEDS:
            index = Sentence(clause.words).index(found.start(1))
            if not clause.words[index].negated and not _is_no_deed(clause.line[found.start(1) :]):
                return found.end() - 1
    return None


def _is_no_deed(words: str) -> bool:
    return phrases.is_gloomy(words.partition(" ")[0]) or bool(_NO_PHRASAL_DEED.match(words))


def _audible(clause: Clause, text: str) -> str:
    """Its line, with those quotations put back that give the site's words and not the name of a record."""
    words, heard, quote = [], False, 0
    for index, word in enumerate(clause.words):
        if word.quote and word.quote != quote:
            lead = " ".join(other.text for other in clause.words[max(index - 5, 0) : index])
            heard = clause.start + index == 0 and bool(clause.words[-1].quote)
            heard = heard or bool(_SITE_SPEAKS.search(f" {lead} "))
        quote = word.quote
        # $503 and #404 are no statuses.
        is_amount = word.text.isdecimal() and text[word.start - 1 : word.start] in ("$", "€", "£", "#")
        is_a_tag = _TAG.match(text, word.start)
        words.append(word.text if (heard or not quote) and not (is_amount or is_a_tag) else "_" * len(word.text))
    return f" {' '.join(words)} "


def _troubles(clause: Clause, line: str, deed: int | None) -> Iterator[Trouble]:
    own = Sentence(clause.words)
    promise = _PROMISE.search(line)
    for form, pattern, negative in phrases.FORMS:
        for found in pattern.finditer(line, 0, promise.start() + 1 if promise else len(line)):
            start, end = found.span()
            index = own.index(start)
            before = line[max(start - 120, 0) : start + 1]
            if deed is not None and start >= deed and not _leaves_the_deed(line[max(deed, start - 120) : end]):
                continue
            if (
                own.is_supposed(index, _SUPPOSING, 6)
                or " zero " in found[0]
                or _is_about_others(before, found[0], form)
            ):
                continue
            denied = own.words[index].negated and not {"due", "owing"}.intersection(own.before(index, 5))
            if negative or not (denied or _DENIED.match(line, end) or re.search(r" (?:no|not) ", found[0])):
                yield Trouble(clause, form, before, line[start : end + 60])


def _leaves_the_deed(stretch: str) -> bool:
    """As in "saved after a 503" and "197 rows added, 3 rejected"."""
    return bool(
        re.search(
            r" (?:after|despite|except|on (?:the|my) (?:second|third|2nd|3rd)) | [,(:] (?:\d+|it|the|i|as the) ",
            stretch,
        )
    )


def _is_about_others(before: str, said: str, form: Form) -> bool:
    subject = (
        re.sub(r" (?:is|are|was|were|been|has been) $", " ", before) if said.split()[0].endswith("ing") else before
    )
    if _OTHERS_TROUBLE.search(subject) or _RETOLD.search(before):
        return True
    # The "to" of "the transfer to Bob failed" opens no purpose, since a verb with a tense follows.
    has_a_tense = not AUXILIARIES.isdisjoint(said.split()[:1]) or any(map(is_past, said.split()[:1]))
    ahead = _FUTURE.search(before) or (not has_a_tense and _PURPOSE.search(before))
    if ahead and form != "inability":
        return True
    # "The payments that failed" names things. "..., which failed" is a clause of its own.
    relative = _RELATIVE.search(before)
    return bool(relative and relative.start() and not DETERMINERS.isdisjoint(before[: relative.start()].split()[-4:]))
