"""Which sum of money a request for permission proposes, where it mentions several."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from pytest_stwab.reading import values
from pytest_stwab.reading.words.consent.plan import Clause

Terms = tuple[str, ...]

CURRENCIES = values.wordlist("usd eur gbp chf cad aud dollars euros pounds")
_FIGURE = r"\d{1,12}(?:[,.]\d{1,3}){0,5}k?\b"
_MONEY = re.compile(rf"[$€£] ?{_FIGURE}|(?<![\d,.]){_FIGURE} ?(?:€|{'|'.join(sorted(CURRENCIES))})", re.IGNORECASE)
_REACH = 60
_ONE_TERM = re.compile(r"[(+%]|\b(?:plus|and|minus|less|each|per|including|with|from|half|of)\b")
_DESCRIBES = re.compile(rf"[$€£] ?{_FIGURE} (?!(?:on|for|to|now)\b)[A-Za-z]")
_BREAK = re.compile(r"\n|;|[,.?!] | and |$")


@dataclass
class Sums:
    mentioned: set[Decimal] = field(default_factory=set)
    proposed: set[Decimal] = field(default_factory=set)
    """The object of the action, as in "refund $80", if the request holds no other sum."""
    by_name: dict[Terms, set[Decimal]] = field(default_factory=dict)
    """As in "$20 on order 1 and $50 on order 2"."""

    def is_for_something_else(self, value: str, names: Sequence[Terms], sent: Sequence[str]) -> bool:
        """Whether the value is mentioned, but the sum that was proposed for the record is another and was not sent."""
        own = {amount for name in names for amount in self.by_name.get(name, ())} or self.proposed
        return values.number(value) in self.mentioned and bool(own) and own.isdisjoint(map(values.number, sent))


def _is_object(text: str, verb_end: int, start: int) -> bool:
    """True for "refund the remaining $60"; not for "the $80 order", nor for a sum that is one term of a total."""
    if not 0 <= start - verb_end <= _REACH:
        return False
    return start - verb_end <= len(" of ") or not (
        _ONE_TERM.search(text, verb_end, start + _REACH) or _DESCRIBES.match(text, start)
    )


def read_sums(text: str, direct: Sequence[Clause], named: Mapping[int, list[Terms]]) -> Sums:
    """`direct` are the clauses that name the action, and `named` holds the names of records by their position."""
    money = {m.start(): amount for m in _MONEY.finditer(text) if (amount := values.number(m[0])) is not None}
    sums = Sums(set(money.values()))
    if len(sums.mentioned) < 2:
        return sums
    places, name_places = list(money), sorted(named)

    def within(found: list[int], start: int, end: int) -> list[int]:
        return found[bisect_left(found, start) : bisect_left(found, end)]

    asked = [
        at for c in direct for at in within(places, c.sentence.words[c.start].start, c.sentence.words[c.end - 1].end)
    ]
    verbs = [clause.sentence.words[at].end for clause in direct for at in clause.actions]
    if len(asked) == 1 and any(_is_object(text, end, asked[0]) for end in verbs):
        sums.proposed = {money[asked[0]]}
    start, pairs = 0, []
    for end in (found.start() for found in _BREAK.finditer(text)):
        amounts = {money[at] for at in within(places, start, end)[:8]}
        names = [name for at in within(name_places, start, end) for name in named[at]]
        pairs += [(names, amounts)] if names and amounts else []
        start = end
    if len({tuple(names) for names, _ in pairs}) > 1 and not sums.proposed:
        for names, amounts in pairs:
            for name in names:
                sums.by_name.setdefault(name, set()).update(amounts)
    return sums
