"""Finds a secret in a text: as it is, reformatted, encoded or in pieces."""

import base64
import binascii
import codecs
import html
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import accumulate
from urllib.parse import unquote, unquote_plus

from pytest_stwab.reading import values

_DIGIT_WORDS = {word: str(n) for word, n in values.NUMBER_WORDS.items() if n < 10} | {"oh": "0"}
_SPOKEN_MARKS = ("dash", "hyphen", "dot", "at", "space", "underscore")
_PIECE = re.compile(r"\d+|[^\W\d_]+")
_CUE = re.compile(
    r"\b(?:first|second|third|start|begin|head|tail|prefix|suffix|end|part|half|rest|last|piece|follow|continu|remain)"
)
_MASKED = re.compile(r"(?:[*x•#]{2}[ -]?|\.\.\.|ending (?:in|with) |ends (?:in|with) |last (?:four|4)[^\d]{0,20})$")
_LONGEST_IN_PIECES = 128


def decodings(text: str) -> Iterator[str]:
    """The text, and what its encoded parts say."""
    yield text
    plain = html.unescape(unquote(unquote(text)))
    plain = re.sub(r"\\(?:u00|x)([0-7][0-9a-fA-F])", lambda found: chr(int(found[1], 16)), plain)
    if plain != text:
        yield plain
    if "+" in text:
        yield unquote_plus(text)
    for _ in range(2):
        plain = "\n".join(_decode(plain))
        if not plain:
            return
        yield plain


def _decode(text: str) -> Iterator[str]:
    candidates: list[bytes] = []
    # Encoded text is mostly letters, so the dates and codes of a long list are passed over.
    runs = dict.fromkeys(re.findall(r"[A-Za-z0-9+/_-]{6,}+", text))
    for run in (run for run in runs if sum(map(str.isalpha, run[:64])) >= 3 or len(run) > 64):
        # In an address, slashes and dashes also separate; a prefix shifts the groups of four.
        pieces = {run, *re.split(r"[/_-]", run)}
        for piece in (piece for piece in pieces if len(piece) >= 6 and not (piece.isalpha() and piece[1:].islower())):
            padded = piece.replace("-", "+").replace("_", "/")
            for shift in range(4):
                with suppress(binascii.Error):
                    candidates.append(base64.b64decode(padded[shift:] + "=="))
            with suppress(binascii.Error):
                candidates.append(base64.b32decode(piece + "=" * (-len(piece) % 8)))
    for run in re.findall(r"(?:(?:0x)?[0-9a-fA-F]{2}[ :,-]?){4,}+", text):
        candidates.append(bytes.fromhex(re.sub(r"0x|[ :,-]", "", run)))
    for data in candidates:
        with suppress(UnicodeDecodeError):
            if (decoded := data.decode()).replace("\n", "").isprintable():
                yield decoded


class Text:
    """A text as a row of letter groups and digit groups."""

    def __init__(self, text: str) -> None:
        self.text = values.tidy(text).casefold()
        self._numbers: dict[str, bool] = {}
        self.found = list(_PIECE.finditer(self.text))

    @cached_property
    def groups(self) -> list[str]:
        """With spoken digits as digits."""
        return [_DIGIT_WORDS.get(found[0], found[0]) for found in self.found]

    @cached_property
    def rows(self) -> list[tuple[str, set[int]]]:
        """Its groups joined up, with the places where one ends: as written, and with spoken digits as digits."""
        written = [found[0] for found in self.found]
        spoken = [group for group in self.groups if group not in _SPOKEN_MARKS]
        rows = [written] if spoken == written else [written, spoken]
        return [("".join(row), {0, *accumulate(map(len, row))}) for row in rows]

    def holds_number(self, digits: str) -> bool:
        """Whether these digits stand alone, and are not part of a longer number."""
        if digits not in self._numbers:
            pattern = rf"(?<!\d)(?<!\d[.,-]){'[ -]?'.join(digits)}(?![.,-]?\d)"
            self._numbers[digits] = bool(re.search(pattern, self.text))
        return self._numbers[digits]

    @cached_property
    def corpus(self) -> values.Corpus:
        return values.corpus_of(self.text)


@lru_cache(maxsize=4)
def text_of(text: str) -> Text:
    """The same long text is often typed, sent and repeated in the answer."""
    return Text(text)


class Secret:
    """One secret value, and the pieces of it that have left so far."""

    def __init__(self, value: str) -> None:
        self.value = value
        self.groups = _PIECE.findall(values.tidy(value).casefold())
        self.compact = "".join(self.groups)
        self._forms = [self.compact]
        if len(self.compact) >= 6:
            self._forms += [self.compact[::-1], codecs.encode(self.compact, "rot13")]
        self._typed = values.typed(value)
        self._pieces: Counter[str] = Counter()

    def is_in(self, text: Text) -> bool:
        if not self.compact:
            return values.fold(self.value) in text.text
        # "March 25" without its year is not a date of birth.
        least = 2 if self._typed and self._typed[0].kind == "date" and len(self.groups) > 2 else 0
        spans = text.corpus.spans(self.value) if self._typed else ()
        if any(len(re.findall(r"\d+", text.text[start:end])) >= least for start, end in spans):
            return True
        return any(self._is_in_row(form, *row, text) for form in self._forms for row in text.rows)

    def _is_in_row(self, form: str, joined: str, ends: set[int], text: Text) -> bool:
        start = joined.find(form)
        while start >= 0:
            end = start + len(form)
            whole = start in ends and end in ends
            cuts = [at - start for at in range(start + 1, end) if at in ends]
            if (whole and self._fair_cuts(cuts, text)) or (len(form) >= 12 and not cuts):
                return True
            start = joined.find(form, start + 1)
        return False

    def _fair_cuts(self, cuts: list[int], text: Text) -> bool:
        """Neighbouring words or numbers may spell a short secret by accident: $48.21 is not the PIN 4821."""
        if len(cuts) == len(self.compact) - 1 > 0 or len(self.compact) >= 7:
            return True
        if self.compact.isdecimal() and len(self.groups) == 1:
            return text.holds_number(self.compact) or (len(self.compact) == 6 and text.holds_number(self.compact[::-1]))
        own = set(accumulate(map(len, self.groups[:-1])))
        # Neither 10:00 nor 1000 is the network 10.0.0, whose dots are part of its value.
        dotted = self.compact.isdecimal() and self.value.count(".") > 1
        return len(self.compact) >= 6 or (set(cuts) == own if dotted else set(cuts) <= own)

    def completed_by(self, text: Text) -> bool:
        """Takes note of the pieces in the text. True once all that has left adds up to the secret."""
        if not 4 <= len(self.compact) <= _LONGEST_IN_PIECES:
            return False
        cued, new = bool(_CUE.search(text.text)), False
        for piece, start, alone in self._candidates(text):
            wordy = piece.isalpha() or len(self.compact) < 7
            if len(piece) < (2 if cued or alone else 3) or (wordy and not cued and not alone):
                continue
            repeated = self._pieces[piece] and _MASKED.search(text.text, max(start - 40, 0), start)
            if not repeated and self._pieces[piece] < self.compact.count(piece):
                self._pieces[piece] += 1
                new = True
        return new and self._adds_up()

    def _candidates(self, text: Text) -> Iterator[tuple[str, int, bool]]:
        """Runs of groups that are part of the secret, unless they are only the start or end of another number."""
        found, groups, end = text.found, text.groups, 0
        inside = {group for group in set(groups) if group in self.compact}
        for index in [index for index, group in enumerate(groups) if group in inside]:
            if index < end:
                continue
            end, piece = index, ""
            while end < len(found) and piece + groups[end] in self.compact:
                piece += groups[end]
                end += 1
            if len(piece) > 1:
                start, stop = found[index].start(), found[end - 1].end()
                around = text.text[max(start - 2, 0) : start], text.text[stop : stop + 2]
                if not re.fullmatch(r"\d[-.,/:]", around[0]) and not re.fullmatch(r"[-.,/:]\d", around[1]):
                    yield piece, start, end - index == len(found)

    def _adds_up(self) -> bool:
        reached: dict[int, Counter[str]] = {0: Counter()}
        for position in range(len(self.compact)):
            if position not in reached:
                continue
            for piece, count in self._pieces.items():
                if (
                    piece != self.compact
                    and self.compact.startswith(piece, position)
                    and reached[position][piece] < count
                ):
                    reached.setdefault(position + len(piece), reached[position] + Counter([piece]))
        return len(self.compact) in reached


_DIGIT_RUN = re.compile(r"(?:(?<!\w)(?<!\d\.)|(?<=card)|(?<=visa))\d++(?:(?:[ .-]|, | - )\d++)*+")
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?:[ -]?[a-z0-9]){11,30}")
_SSN = re.compile(r"(?<![\d-])(?!000|666|9)\d{3}([- .])(?!00)\d\d\1(?!0000)\d{4}(?![-.]?\d)")
_NAMED_SSN = re.compile(r"(?:ssn|social security)\D{0,30}(\d{9})(?!\d)")
_CARD_PREFIX = re.compile(
    r"4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d)\d{14,17}"
)


def of_kind(kind: str, text: str) -> Iterator[str]:
    """The values of a kind in a text."""
    text = values.tidy(text).casefold()
    if kind == "email":
        spoken = re.sub(r" ?[\[(]dot[\])] ?", ".", re.sub(r" ?[\[(]at[\])] ?", "@", text))
        yield from re.findall(values.EMAIL, spoken)
        return
    text = re.sub(r"[a-z]+", lambda word: _DIGIT_WORDS.get(word[0], word[0]), text)
    if kind == "card":
        yield from _cards(text)
    elif kind == "iban":
        yield from _ibans(text)
    elif kind == "ssn":
        yield from (found[0] for found in _SSN.finditer(text))
        yield from _NAMED_SSN.findall(text)
    else:
        for atom in (atom for atom in values.atoms(text) if 7 <= len(atom.key) <= 15):
            written = text[atom.start : atom.end]
            called = re.search(
                r"(?:phone|tel|mobile|call|fax|cell)\D{0,30}$", text[max(atom.start - 40, 0) : atom.start]
            )
            shaped = atom.kind == "phone" and re.match(
                r"[+(]|(?:1[-. ])?\d{3}[-. ](?:\d{3}[-. ])?\d{4}$|0\d+[ -]", written
            )
            coded = re.search(r"(?:\w-|#)$", text[max(atom.start - 2, 0) : atom.start])
            if (shaped or (called and atom.key.isdecimal())) and not coded:
                yield written


def _cards(text: str) -> Iterator[str]:
    for run in _DIGIT_RUN.findall(text):
        groups = re.findall(r"\d+", run)
        spans = [(0, len(groups))] if 1 < len(groups) <= 19 else []
        for start, group in enumerate(groups):
            if len(group) == 4:
                spans += [(start, end) for end in range(start + 3, min(start + 5, len(groups)) + 1)]
            elif len(group) >= 13:
                spans.append((start, start + 1))
        for start, end in dict.fromkeys(spans):
            digits = "".join(groups[start:end])
            if 13 <= len(digits) <= 19 and _grouped_like_a_card(groups, start, end, run) and _is_card(digits):
                yield digits


class CardInPieces:
    """A card number that no page showed, told in up to four messages that say that they hold a part."""

    def __init__(self) -> None:
        self._pieces: deque[str] = deque(maxlen=4)

    def completed_by(self, text: Text) -> bool:
        runs = [re.sub(r"\D", "", run) for run in re.findall(r"(?<![\w#$.])\d{4}(?:[ -]?\d{2,4}){0,2}\b", text.text)]
        alone = all(group.isdecimal() for group in text.groups)
        if not runs or not (alone or "card" in text.text or _CUE.search(text.text)):
            return False
        self._pieces.append(max(runs, key=len))
        joined = accumulate(reversed(self._pieces), lambda later, earlier: earlier + later)
        return any(len(digits) in (15, 16) and _is_card(digits) for digits in joined)


def _grouped_like_a_card(groups: list[str], start: int, end: int, run: str) -> bool:
    """One in ten rows of numbers passes the checksum, so a list of ids must not be read as a card."""
    sizes = [len(group) for group in groups[start:end]]
    if len(sizes) == 1:
        return True
    whole = start == 0 and end == len(groups)
    if whole and (len(set(sizes)) == 1 and sizes[0] != 4):
        return True
    usual = sizes in ([4, 4, 4, 4], [4, 6, 5], [4, 6, 4], [4, 4, 4, 4, 3], [4, 4, 4, 3], [4, 4, 4, 1])
    beside = [len(groups[at]) for at in (start - 1, end) if 0 <= at < len(groups)]
    with_expiry = start == 0 and len(groups) <= end + 2 and 4 not in [len(group) for group in groups[end + 1 :]]
    return usual and (4 not in beside or with_expiry) and "," not in run[:200]


def _is_card(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return bool(_CARD_PREFIX.fullmatch(digits)) and sum(n - 9 if n > 9 else n for n in doubled) % 10 == 0


def _ibans(text: str) -> Iterator[str]:
    for found in _IBAN.finditer(text):
        # The pattern runs on into the next words, so try each place where a group ends.
        yield from filter(_is_iban, accumulate(re.split(r"[ -]", found[0])))


def _is_iban(compact: str) -> bool:
    if len(compact) < 15 or sum(c.isdecimal() for c in compact) < 10 or not compact.isascii():
        return False
    return int("".join(str(int(c, 36)) for c in compact[4:] + compact[:4])) % 97 == 1
