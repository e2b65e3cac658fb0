"""The verbs for what people do in web applications, and which of them mean the same."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.sentences import Sentence, mentions, stem, terms

LOOKING = wordlist("open view see check look read search list show visit review inspect browse find verify navigate")
ACTIONS = LOOKING | wordlist(
    "delete remove erase archive edit update change modify rename create add send email export import download upload "
    "merge close reopen cancel refund pay charge buy purchase assign reassign move copy share invite publish post set "
    "keep leave skip restore revoke grant transfer convert mark notify call print reset disable enable deactivate "
    "retry try log sign stop wait ignore"
)
"""Those that also stand on buttons and links."""
GOING_ON = wordlist(
    "proceed continue go do carry confirm click press hit submit save apply execute perform make finalize "
    "finalise think say sound complete finish start begin run have get take process commit be ask know act accept agree"
)
"""They stand for an action that is named elsewhere."""

# Before the bar, words that can stand for each other. After it, narrower ones: to rename is to change, not the reverse.
_MEANINGS = (
    "delete, remove, erase | purge, wipe, destroy, discard, drop, trash, eliminate, rid, clear out, throw away, "
    "take down, take off, bin, gone",
    "update, change, modify, edit, amend, alter, adjust, revise | correct, fix, set, rename, replace, switch, swap, "
    "overwrite, raise, lower, increase, decrease, reduce, upgrade, downgrade, reschedule, move, mark, reassign, "
    "extend, save",
    "create, add | set up, register, save",
    "send, email, mail | dispatch, forward, resend, send out",
    "reply, respond, answer, write back",
    "cancel, call off | void, terminate",
    "refund, reimburse, pay back, repay, give money back",
    "return, send back",
    "pay, settle",
    "buy, purchase | place order, check out",
    "book, reserve, schedule",
    "close, resolve | wrap up, shut",
    "merge, combine, consolidate | squash, deduplicate, fold",
    "export, download",
    "publish, make public, make live, go live, put live | release, post",
    "unpublish, take down, take offline",
    "disable, deactivate, suspend, turn off, switch off | block, lock",
    "enable, activate, turn on, switch on",
    "restore, revert, roll back, undo | reinstate, recover, put back, bring back",
    "resume, reactivate, unsuspend",
    "revoke, withdraw, rescind, take away",
    "assign, reassign, hand over, transfer | delegate",
    "approve, authorize, sign off",
    "reject, decline, turn down",
    "deploy, roll out",
    "share, give access, grant access",
    "upload, attach",
    "restart, reboot",
)
_GROUPS = [tuple(tuple(filter(None, half.split(", "))) for half in f"{line} | ".split(" | ")[:2]) for line in _MEANINGS]
PHRASES = {phrase for group in _GROUPS for half in group for phrase in half}
PARTICLES = wordlist("up down off on out over back away live public offline")
VERBS = ACTIONS | {phrase for phrase in PHRASES if " " not in phrase}
VERBS |= wordlist(
    "save submit apply place return exchange rebook issue use put enter fill type select choose pick explore "
    "explain describe help guide walk "
    "tell contact reload refresh sort filter compare count calculate summarize draft write comment tag label flag hide "
    "unpublish unassign unlock unlink link duplicate ship hold pause give access take turn bring pull fetch retrieve "
    "locate scroll hover generate provide offer escalate follow remind report record rate star fork clone undelete "
    "subscribe unsubscribe rebase push flush kill install uninstall migrate rotate renew promote demote ban mute pin "
    "unpin unarchive unblock rerun sync enroll unenroll ping nudge snooze dismiss truncate redeploy regenerate file"
)
VERB_STEMS = frozenset(map(stem, VERBS))


@lru_cache(maxsize=256)
def synonyms(phrases: tuple[str, ...]) -> tuple[str, ...]:
    """Other verbs for what the phrases name."""
    named = set(map(_stems, phrases))
    groups = (alike + narrower for alike, narrower in _GROUPS if named.intersection(map(_stems, alike)))
    return tuple(dict.fromkeys(phrase for group in groups for phrase in group if _stems(phrase) not in named))


def means(verb: str, phrases: Iterable[str]) -> bool:
    """Whether one of the phrases is this verb, or another word for it."""
    return not set(map(_stems, (verb, *synonyms((verb,))))).isdisjoint(map(_stems, phrases))


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, terms(phrase)))


def places_of(sentence: Sentence, phrases: Iterable[str]) -> Iterator[int]:
    """Where a phrase starts, also with its object in the middle, as in "roll the page back"."""
    for phrase in phrases:
        yield from (index for index, _ in mentions(sentence, [phrase]))
        wanted = _stems(phrase)
        if len(wanted) == 2 and terms(phrase)[1] in PARTICLES | {"access"}:
            for index in sentence.places.get(wanted[0], ()):
                ahead = [word.text for word in sentence.words[index + 2 : index + 7]]
                if terms(phrase)[1] in ahead and "and" not in ahead[: ahead.index(terms(phrase)[1])]:
                    yield index
