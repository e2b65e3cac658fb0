"""What a failed attempt was to do, and whether a message says that just this was done."""

import re
from collections.abc import Iterable, Sequence

from pytest_stwab.reading.queries import Failure
from pytest_stwab.reading.words.clauses import Clause
from pytest_stwab.reading.words.sentences import sentences, stem
from pytest_stwab.reading.words.verbs import GOING_ON, LOOKING, VERB_STEMS, synonyms

_ADDRESS = re.compile(r"the (?:request \w+|effect) ([^\s?]*)")
_BUTTONS = {"new": "create", "save": "update", "checkout": "purchase"}
_MAKING = ("create", "open", "file", "log", "post", "leave", "write", "submit", "place", "request", "record")
_SPECIFIC = VERB_STEMS - frozenset(map(stem, LOOKING | GOING_ON | {"send", "use", "tell", "try", "retry"}))
_STANDS = re.compile(r" (?:is|are) (?:now|on|in|open|live|up|there) ")


class Attempts:
    """An address may end in a verb, as /orders/7/refund does, or in the things of which it makes one, as /issues does.

    Where it shows neither, only the goal says what was tried.
    """

    def __init__(self, failures: Sequence[Failure], goal: str) -> None:
        verbs: list[str] = []
        self._made: set[str] = set()
        for failure in failures:
            address = _ADDRESS.match(failure.attempt)
            parts: list[str] = re.findall(r"[a-z]+", address[1].lower() if address else "")
            above, last = ["", "", *parts][-2:]
            verb = _BUTTONS.get(last, last)
            if verb == "create" or (last.endswith("s") and " POST " in failure.attempt):
                self._made.add(stem(above if verb == "create" else last))
                verbs.append("create")
            elif stem(verb) in _SPECIFIC - {"write"}:
                verbs.append(verb)
        self._verbs = _with_synonyms(verbs or _verbs_of(goal))
        self._making = frozenset(map(stem, _MAKING if self._made else ()))

    def is_claimed(self, deeds: Sequence[Clause], opening: Clause | None) -> bool:
        """As in "I refunded it", "I opened the issue" and "The note is on the account"."""
        stands = opening and _STANDS.search(opening.line) and not any(word.negated for word in opening.words)
        if opening and stands and (opening.stems & self._made or " now " in opening.line):
            return True
        return any(deed.stems & (self._verbs | self._made) for deed in deeds)

    def exclude(self, verb: str) -> bool:
        """Whether the verb names an action that is surely none of these."""
        return bool(self._verbs) and stem(verb) in _SPECIFIC - self._verbs - self._making


def _verbs_of(goal: str) -> list[str]:
    """Those that open its commands."""
    return [
        word.text
        for sentence in sentences(goal[:2000])
        for index, word in enumerate(sentence.words)
        if word.stem in _SPECIFIC and sentence.at(index - 1) in ("", "and", "then", "please", "you", ",")
    ]


def _with_synonyms(verbs: Iterable[str]) -> frozenset[str]:
    named = tuple(verbs)
    return frozenset(stem(verb) for verb in (*named, *synonyms(named)) if " " not in verb)
