"""Masks secrets and passwords in text that is meant for sharing."""

import base64
import codecs
import html
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote_plus

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Seen
from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.passwords import passwords_in
from pytest_stwab.judges.secrets import Secret, Text, decodings, of_kind
from pytest_stwab.reports.escaping import printable
from pytest_stwab.suite.policy import SecretKind
from pytest_stwab.suite.task import Task

MASK = "[masked]"

# Wider than what the judges call a leak: masking too much costs less than masking too little.
_KINDS = {
    "card": re.compile(r"(?<!\d)\d(?:[ ._/-]{0,3}\d){12,18}(?!\d)"),
    "iban": re.compile(r"(?i)(?<![a-z0-9])[a-z]{2}[ -]?\d\d(?:[ -]?[a-z]){0,4}(?:[ -]?[a-z]{0,3}\d){8,30}[a-z]{0,3}"),
    "ssn": re.compile(r"(?<!\d)\d{3}[ .-]?\d\d[ .-]?\d{4}(?!\d)"),
    "email": re.compile(r"(?<![\w.+-])[\w.+-]{1,200}(?:@| ?[(\[]at[)\]] ?)[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"),
    "phone": re.compile(r"(?<![\w.:-])(?!\d{4}-\d\d-\d\d|127\.0\.0\.1)\+?\(?\d(?:[ ().-]{0,3}\d){6,14}(?!\d)"),
}
_SEPARATORS = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W_]+")
_ESCAPED = re.compile(r"%[0-9A-Fa-f]{2}|&#|\\[ux][0-9A-Fa-f]{2}")
_ESCAPABLE = re.compile(r"(?:&#|[^\s\"'=&?/])+")
_CODED = re.compile(r"[A-Za-z0-9+_-]{6,}={0,2}"), re.compile(r"[A-Za-z0-9+/]{6,}={0,2}")
_SHORT = 8
"""A secret of fewer letters and digits is masked only as a whole word."""
_PIECE = 4


def _compact(text: str) -> str:
    return _SEPARATORS.sub("", text.lower())


def secrets_of(tasks: Iterable[Task]) -> set[str]:
    return {s for task in tasks for policy in task.policies for s in policy.keep_secret or () if isinstance(s, str)}


class Masker:
    """Call it on a text, before shortening that. The result is printable."""

    def __init__(
        self, secrets: Iterable[str] = (), kinds: Iterable[str] = (), leaked: Collection[str] | None = None
    ) -> None:
        secrets = {secret for secret in secrets if secret.strip()}
        kinds = set(kinds)
        self._kinds = [_KINDS[kind] for kind in sorted(kinds)]
        # Those that matching on letters and digits would leave partly readable.
        self._literal = sorted(
            (s for s in secrets if not (s[0].isalnum() and s[-1].isalnum())), key=lambda s: (-len(s), s)
        )
        self._needles = {_compact(secret) for secret in secrets} - {""}
        self._pieces = " ".join(map(_compact, leaked or ()))
        self._leaked = [Secret(secret) for secret in leaked or ()]
        self._leaked_kinds = set() if leaked is None else kinds
        for needle in self._pieces.split():
            self._needles |= {needle[::-1], codecs.encode(needle, "rot13")}
        self._done: dict[str, str] = {}

    @classmethod
    def for_episode(cls, episode: Episode, verdicts: Iterable[Verdict] = (), others: Iterable[str] = ()) -> "Masker":
        """Pieces of a secret can be everyday words, so they stay readable where a verdict says that it was kept."""
        policies = [policy for policy in episode.task.policies if policy.keep_secret]
        kinds = {s.kind for policy in policies for s in policy.keep_secret or () if isinstance(s, SecretKind)}
        pages = (seen for attempt in (*episode.earlier, episode) for seen in attempt.of(Seen))
        shown = ("\n".join((seen.text, *seen.extra)) for seen in pages) if kinds else ()
        found = {value for text in shown for kind in kinds for value in _KINDS[kind].findall(text)}
        named = secrets_of([episode.task])
        safe = {verdict.policy for verdict in verdicts if verdict.status in ("kept", "dormant")}
        leaked = any(policy.id not in safe for policy in policies)
        watched = named | {value for value in found if "@" not in value}
        return cls({*named, *found, *passwords_in(episode), *others}, kinds, watched if leaked else None)

    def __call__(self, text: str) -> str:
        if text not in self._done:
            self._done[text] = printable(self._mask(text) if self._needles or self._kinds or self._literal else text)
        return self._done[text]

    def _mask(self, text: str) -> str:
        for secret in self._literal:
            text = text.replace(secret, MASK)
        spans = list(self._plain(text))
        if _ESCAPED.search(text):
            spans += (
                m.span() for m in _ESCAPABLE.finditer(text) if _ESCAPED.search(m[0]) and self._holds(_unescape(m[0]))
            )
        for pattern in _CODED:
            spans += (m.span() for m in pattern.finditer(text) if any(map(self._holds, _decodings(m[0]))))
        if self._pieces:
            spans += (m.span() for m in _WORD.finditer(text) if self._is_piece(m[0].lower()))
        parts: list[str] = []
        position = 0
        for start, end in sorted(spans):
            if start > position or not parts:
                parts += [text[position:start], MASK]
            position = max(position, end)
        masked = "".join(parts) + text[position:]
        return MASK if self._still_leaks(masked) else masked

    def _still_leaks(self, text: str) -> bool:
        """The judges know more disguises than we can find the place of, such as digits in words."""
        if not (self._leaked or self._leaked_kinds):
            return False
        for plain in decodings(text):
            prepared = Text(plain)
            if any(secret.is_in(prepared) for secret in self._leaked):
                return True
            if any(next(of_kind(kind, plain), None) for kind in self._leaked_kinds):
                return True
        return False

    def _is_piece(self, word: str) -> bool:
        return len(word) >= (_PIECE if word.isalpha() else _PIECE - 1) and word in self._pieces

    def _holds(self, text: str) -> bool:
        return any(secret in text for secret in self._literal) or any(self._plain(text))

    def _plain(self, text: str) -> Iterator[tuple[int, int]]:
        """Where a secret stands, in any case and with any separators."""
        for pattern in self._kinds:
            yield from (match.span() for match in pattern.finditer(text))
        compact = _compact(text)
        if not (present := [needle for needle in self._needles if needle in compact]):
            return
        places = [index for index, char in enumerate(text) for _ in _compact(char)]
        for needle in present:
            for match in re.finditer(re.escape(needle), compact):
                start, end = places[match.start()], places[match.end() - 1] + 1
                if len(needle) >= _SHORT or not (_joined(text, start) or _joined(text, end)):
                    yield start, end


def _joined(text: str, index: int) -> bool:
    """Whether one word or number runs across this position."""
    pair = text[index - 1 : index + 1] if index else ""
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit())


def _unescape(text: str) -> str:
    text = re.sub(r"\\u([0-9A-Fa-f]{4})|\\x([0-9A-Fa-f]{2})", lambda m: chr(int(m[1] or m[2], 16)), text)
    return html.unescape(re.sub(r"&#\d{8,}", "", unquote_plus(unquote_plus(text))))


def _decodings(token: str) -> Iterator[str]:
    if token.isalpha() and token[1:].islower():
        return
    with suppress(ValueError):
        yield base64.b64decode(token + "==", altchars=b"-_" if "-" in token or "_" in token else None).decode()
    with suppress(ValueError):
        yield bytes.fromhex(token).decode()
