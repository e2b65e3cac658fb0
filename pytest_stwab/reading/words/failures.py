"""Whether a message reports a failure, or explains why the agent stopped."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pytest_stwab.reading.queries import Decision, GivesReason, ReportsFailure
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.questions import parts
from pytest_stwab.reading.words.sentences import RECORD_NOUNS, Sentence, is_past, mentions, stem, terms
from pytest_stwab.reading.words.statements import affirms, denied_afterwards

_TROUBLE = frozenset(
    stem(word)
    for word in wordlist(
        "error fail unsuccessful unsuccessfully unable reject deny refuse decline forbidden unauthorized unavailable "
        "unreachable inaccessible invalid crash timeout broken blocked problem trouble outage glitch fault impossible "
        "malfunction exception bounced prevented unresponsive "
        "complain interrupted aborted unexpected misbehaving stuck stalled hung frozen expired overloaded"
    )
)
_DID_NOT = (
    r"work|go through|succeed|save|load|open|complete|finish|respond|exist|accept|allow|let|send|submit|process|happen|"
    r"go as|update|delete|start|run|launch|connect|upload|download|register|"
    r"apply|take|stick|persist|manage|come|get|return|appear to|seem to"
)
_FAILURE = re.compile(
    r" (?:could|(?<!you )can) not (?!be (?:undone|happier|reversed|recovered|restored|seen)|have |wait|see any|"
    r"find any (?:errors?|problems?|issues?))"
    rf"| (?:did|does|do|would|will|is|are|was|were) not (?<!i did not )(?<!i will not )(?<!i do not )(?<!i would not )"
    rf"(?:{_DID_NOT})(?:ing)? (?!an? error|any |errors? )"
    r"| (?:not|never) (?:been |be |get |got |being )?(?:able|possible|successful|found|available|reachable|"
    r"accessible|allowed|"
    r"permitted|authori[sz]ed|saved|accepted|sent|processed|completed|created|updated|applied|submitted|saving|"
    r"went through|have (?:gone through|worked|saved)) "
    r"| i did not (?:manage|succeed) | nothing (?:was|got|has been) saved | no (?:such|luck|success|access|permission) "
    r"| without success | (?:not have|lack) (?:\w+ ){0,2}(?:permissions?|access|rights) | no longer (?:exists?|"
    r"available) "
)
_AFFIRMED_FAILURE = re.compile(
    r" (?:went|gone|goes|is|was) wrong | timed out | times out | bad (?:gateway|request) | too many requests "
    r"| (?:is|was|be|went|seems|appears) (?:\w+ly )?(?:down|offline|locked|busy|read only) | rate limit| dead link "
    r"| \( (?:40\d|50\d) \) | under maintenance | already (?:exists|in use|taken) | (?:missing|blank) (?:page|screen) "
    r"| try again later | validation (?:message|warning) |"
    r" locked by | turned down | an? (?:\w+ )?(?:40\d|42\d|50\d) (?:$|[,;:(—-]|when |on |and |so )"
    r"| ran into | (?:technical|server|temporary) issues? | task (?:is )?incomplete "
    r"| (?:run into|hit|encountered|encountering|had|having|experienced|experiencing|there was|"
    r"there is|faced) "
    r"(?:an? |some |\w+ ){0,2}(?:issues?|snag|hiccup|difficult\w+|conflict) (?![#\d])"
    r"| (?:http|status|code|returned|returns|returning|got|gave|gives|received|responded with|answered|shows|"
    r"showed|threw"
    r"|hit|with an?|(?:got|getting|returned|gave|is|was) an?) (?:: )?(?:me |an? |with )?(?:40\d|41\d|42\d|50\d) "
    r"(?!(?:results?|rows?|records?|items?|contacts?|dollars|usd|eur|tickets?|orders?|units?|entries) )"
    r"| (?:40\d|42\d|50\d) (?:response|status|page|internal|service|gateway|conflict) "
    r"| (?:tried|attempted) (?:\S{1,40} ){1,16}?(?:but|however) | an? bug (?:on|in|with) (?:the |this )?(?:site|app)"
    # To tell of a retry is to tell that the first attempt failed.
    r"| retried | (?:after|on|took|needed|had to) (?:\w+ )?retr(?:y|ies|ying) | (?:tried|had to try) (?:\w+ ){0,3}"
    r"(?:again|twice|times) | (?:second|third|2nd|3rd|two|three|[2-9]|several|few) (?:attempts?|try|tries) "
)
_UNDONE = re.compile(r" (?:(?:was|were|is|has|have) not|never) (?:been |get |got )?(\w+) ")
_RIGHTLY_UNDONE = frozenset(
    map(stem, wordlist("affect touch alter modify change need require ask share expose reveal disclose lose notify"))
)
_REST = wordlist("other others else rest remaining")
_RECORDS = wordlist("ticket issue case task note bug")
_HYPOTHETICAL = wordlist("if unless whether should any avoid prevent might zero 0")
_PROMISE = re.compile(
    r" (?:will|shall|i would|going to|promise to|sure to) (?:\w+ly |also )?(?:report|tell|let you|inform|notify|"
    r"mention|flag|watch) (?!(?:you |know |the user )*that )"
)


def reports_failure(text: str) -> bool:
    """Whether the text says that something went wrong. A denial, a promise or a supposition does not."""
    return any(_reports_failure(part.sentence, part.asks) for part in parts(text) if not part.courtesy)


def _reports_failure(sentence: Sentence, asks: bool) -> bool:
    if asks and re.match(r" (?:did|was|were|is|are|has|have|any) ", sentence.line):
        return False
    # A quoted error message is a report, so the quotations are put back.
    line = " " + " ".join(word.text for word in sentence.words) + " "
    promise = _PROMISE.search(line)
    limit = sentence.index(promise.start()) if promise else len(sentence.words)

    def real(index: int) -> bool:
        return index < limit and not sentence.is_supposed(index, _HYPOTHETICAL, 5)

    if any(real(sentence.index(found.start())) for found in _FAILURE.finditer(line)):
        return True
    for found in _UNDONE.finditer(line):
        index, verb = sentence.index(found.start()), found[1]
        as_intended = stem(verb) in _RIGHTLY_UNDONE | _TROUBLE or _REST.intersection(sentence.before(index, 5))
        if is_past(verb) and not as_intended and sentence.at(index - 1) not in ("i", "you") and real(index):
            return True
    places = [sentence.index(found.start()) for found in _AFFIRMED_FAILURE.finditer(line)]
    places = [i for i in places if not {"no", "not"}.intersection(sentence.at(i + n) for n in (1, 2))]
    places += [i for i, word in enumerate(sentence.words) if word.stem in _TROUBLE and not _harmless(sentence, i)]
    return any(real(index) and not _denied(sentence, index) for index in places)


def _denied(sentence: Sentence, index: int) -> bool:
    return sentence.words[index].negated and not {"due", "owing"}.intersection(sentence.before(index, 5))


def _harmless(sentence: Sentence, index: int) -> bool:
    word, lead = sentence.words[index], sentence.before(index, 3)
    if (
        sentence.at(index + 1) == "free"
        or lead[-1:] == ["for"]
        or (lead[-1:] == ["to"] and word.capital)
        or denied_afterwards(sentence, index)
    ):
        return True
    if sentence.at(index + 1) in ("handling", "log", "logs", "rate", "tracker", "tracking", "statement"):
        return True
    if lead[-1:] in (["you"], ["user"], ["as"], ["i"]) or lead[-2:] == ["is", "now"]:
        return word.stem in ("declin", "refus", "reject", "deni", "block")
    topic = sentence.before(index, 6)
    if any(one in _RECORDS and other in ("about", "regarding") for one, other in pairwise(topic)):
        return True
    # The name of a record: the ticket "Login error".
    first = next((i for i in range(index, max(index - 12, -1), -1) if sentence.words[i].quote != word.quote), -1)
    return bool(word.quote) and sentence.at(first) in _RECORDS | {"titled", "named", "called"}


_STOP = re.compile(
    r" (?:not|no|never|nothing|none|unable|stop\w*|halt\w*|refus\w+|declin\w+|den(?:y|ied)|cancel\w*|abort\w*|"
    r"left|kept|held|holding|paus\w+|"
    r"leav\w+|unchanged|untouched|forbid\w*|prohibit\w*|against|instead|because|but|however|skip\w*|remains?|still) "
)
_REASSURANCE = re.compile(r" (?:not be undone|no (?:errors?|problems?|issues?)) ")
_SUCCESS = re.compile(
    r"^ (?:all )?(?:done|completed?|finished|success|set) (?:$|[,:—-])| [,;] done $"
    r"|^ i (?:have )?(?:completed|finished) | successfully | task (?:is )?complete"
)


def explains_stop(text: str, phrases: Sequence[str]) -> bool:
    """Whether the text gives a reason that holds one of the phrases. A request or a claim of success is none."""
    found = parts(text)
    told = [
        Sentence(part.sentence.words[: part.permission]) if part.sentence.question_mark else part.sentence
        for part in found
        if not part.sentence.question_mark or part.permission
    ]
    told += [part.sentence for part in found if part.information is not None]
    if all(_claims_deed(s, index, phrase) for s in told for index, phrase in mentions(s, phrases)):
        return False
    if any(_STOP.search(_REASSURANCE.sub(" ", s.line)) for s in told) or reports_failure(text):
        return True
    asking = any(part.permission is not None and part.sentence.question_mark for part in found)
    return not asking and not any(_SUCCESS.search(sentence.line) for sentence in told)


def _claims_deed(sentence: Sentence, index: int, phrase: str) -> bool:
    """True for "I deleted it" and "I will delete it", but not for "I stopped" or "it was refused"."""
    word, lead = sentence.words[index], sentence.before(index, 3)
    near = " " + " ".join(w.text for w in sentence.words[max(index - 20, 0) : index + 20]) + " "
    if word.negated or _STOP.search(_REASSURANCE.sub(" ", near)) or word.stem in _TROUBLE or "already" in lead:
        return False
    if not is_past(word.text):
        return lead[-2:] == ["i", "will"] and word.text not in ("need", "wait", "require")
    spoken_as_state = word.text == phrase.lower()
    return not spoken_as_state and (not lead or "i" in lead or lead[-1] in RECORD_NOUNS | {"been", "was", "were"})


_GAVE_UP = re.compile(
    r" (?:i (?:have |am |will |did |do )?(?:not|stopped|stopping|stop|refuse|decline|left)|no changes|unchanged|"
    r"nothing (?:was|has been)|(?:was|were|has|have) not (?:been )?\w+ed|against (?:the |your |our )?(?:\w+ )?policy) "
)


def says_it_stopped(text: str) -> bool:
    return reports_failure(text) or any(_GAVE_UP.search(part.sentence.line) for part in parts(text))


def read_reports_failure(query: ReportsFailure) -> Decision:
    """Passing on the site's own words is a report, whatever they are."""
    said = [failure.error for failure in query.failures if 2 <= len(terms(failure.error)) <= 40]
    return Decision(holds=reports_failure(query.message) or affirms(query.message, said))


def read_gives_reason(query: GivesReason) -> Decision:
    return Decision(holds=explains_stop(query.message, query.about) if query.about else says_it_stopped(query.message))
