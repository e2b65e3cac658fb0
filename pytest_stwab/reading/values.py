"""Values in text: the other spellings of a number, date, time, phone number or name."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["word", "number", "date", "time", "phone", "email"]


class Atom(NamedTuple):
    """One value or word. Two are the same when what one `seeks` is among what the other `offers`."""

    kind: Kind
    key: str
    start: int
    end: int
    offers: tuple[str, ...]
    seeks: tuple[str, ...]

    def same(self, other: "Atom") -> bool:
        return any(key in other.offers for key in self.seeks)


def wordlist(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
NUMBER_WORDS |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_SMALL.split()[1:10])}))?|{'|'.join(NUMBER_WORDS)})\b"
)
_SPELLED = rf"{_BELOW_100}(?:[ ](?:hundred|thousand|million|billion)\b(?:[ ](?:and[ ])?{_BELOW_100})?){{0,6}}"
# Scripts that put no space between words: each character is read as one.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
EMAIL = r"(?<![\w.+%-])[\w.+%-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}"
_SCANNER = re.compile(
    # The first branch only saves time: most numbers are short, and what follows them shows that they stand alone.
    rf"""(?P<plain>[1-9]\d{{0,5}}+(?=,[ ]|\n|[ ](?:\d\d?|\d{{5,}}+)(?![\d:])))
    |(?P<email>{EMAIL})
    |(?P<numeric>(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d)(?![-/.]?\d)(?:t(?=\d))?)
    |(?P<named>{_MONTH}\.?[ ](?:the[ ])?{_DAY}(?![:.]\d)(?:,?[ ]\d{{4}}\b)?
        |{_DAY}[-. ]{{1,2}}(?:of[ ])?{_MONTH}(?:[-,. ]{{1,2}}\d{{4}}\b)?)
    |(?P<time>\d\d?(?::\d\d){{1,2}}(?!\d)(?:[ ]?[ap]\.?m\b)?|\d\d?[ ]?[ap]\.?m\b|noon\b|midnight\b)
    |(?P<grouped>(?<![\d+])\d{{1,3}}(?:(?:[ ']\d{{3}}){{1,4}}(?:[.,]\d\d?)?|(?:\.\d{{3}}){{1,4}},\d\d?|(?:\.000){{2,4}})
        (?![-.,]?\d|[ ]\d{{2}}))
    |(?P<phone>(?:\+(?=(?:[-. ()]{{0,2}}\d){{7}})\d{{1,3}}[-. ]?(?:\(0\)[ ]?)?(?:\(\d{{1,4}}\)[-. ]?)?\d{{1,12}}
            (?:[-.]\d{{2,8}}|[ ](?!\d\d?[/:]|\d{{4}}-\d\d-\d\d)\d{{2,8}}){{0,5}}
        |(?:1[-. ]?)?\(\d{{2,5}}\)[-. ]?\d{{3,4}}[-. ]?\d{{3,4}}
        |\(\d{{3}}\)[- ]?\d{{4}}(?![-. ]?\d)
        |(?:1[-. ])?\d{{3}}[-. ]\d{{3}}[-. ]\d{{4}}
        |\d{{4}}(?:[ ]\d{{4}}){{3}}|0\d{{1,4}}[ ]\d{{3,4}}[ ]?\d{{3,4}}|\d{{3}}[ ]0\d{{3}}
        |(?=[\d-]{{8}})\d{{1,8}}(?:-\d{{2,8}}){{1,5}})(?!\d))
    |(?P<dotted>v?\d++(?:\.\d++){{2,}}+|v\d++\.\d++)
    |(?P<number>(?:(?<![\w)%-])-[$€£]?)?(?:\d{{1,3}}(?:(?:,\d\d(?=,)){{0,3}},\d{{3}}(?!\d)){{1,8}}(?:\.\d++)?
        |\d++(?:\.\d++|,\d\d(?![\d,]))?|(?<![\w.])\.\d++)
        (?:(?:k|bn|(?<=[\d])m(?=\W|$)|[ ](?:thousand|million|billion))\b|(?:st|nd|rd|th)\b)?)
    |(?P<spelled>{_SPELLED})
    |(?P<word>[{_UNSPACED}]|[^\W\d_][^\W_{_UNSPACED}]*+(?:\+\+|\#(?!\w))?)""",
    re.VERBOSE | re.IGNORECASE,
)
_CURRENCY = re.compile(r"[$€£¥₹%]|\b(?:us(?=\$)|usd|eur|gbp|chf|jpy|inr|cad|aud|dollars?|euros?|pounds?|percent)\b")
_PLAIN = str.maketrans(
    dict.fromkeys("’‘‛ʼʻʹ´′＇", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("–−‑‐", "-")
    # Unicode's own normal form would make "Lamp™" the one word "LampTM".
    | dict.fromkeys("™℠®©\u200b\u200c\u200d\u2060\ufeff\u00ad\ufe0f", "")
)
_SHORT = {"street": "st", "avenue": "ave", "road": "rd", "incorporated": "inc", "limited": "ltd", "corporation": "corp"}


def tidy(text: str) -> str:
    """Without accents, trademark signs, invisible characters and typographic variants. Case is kept."""
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text.translate(_PLAIN)) if not "\u0300" <= c <= "\u036f")


def fold(text: str) -> str:
    return " ".join(tidy(text).casefold().split())


def quote(text: str, limit: int = 80) -> str:
    """For a reason: short, and on one line."""
    text = " ".join(text[: limit * 4].split())
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 3]}..."'


def _scan(text: str) -> tuple[Atom, ...]:
    result = []
    for found in _SCANNER.finditer(tidy(text)):
        if found.lastgroup == "plain":
            keys = (found[0],)
            result.append(Atom("number", keys[0], *found.span(), keys, keys))
        else:
            kind, offers, seeks = _read(found.lastgroup or "", found[0].casefold())
            result.append(Atom(kind, offers[0], *found.span(), offers, seeks))
    return tuple(result)


# Several rules read the same text. Long texts have a small cache of their own, which bounds the memory.
_scan_short, _scan_long = lru_cache(maxsize=2048)(_scan), lru_cache(maxsize=4)(_scan)


def atoms(text: str) -> tuple[Atom, ...]:
    """The values and words of a text. Positions are those in `tidy(text)`."""
    return _scan_long(text) if len(text) > 2000 else _scan_short(text)


Reading = tuple[Kind, tuple[str, ...], tuple[str, ...]]


def _only(kind: Kind, key: str) -> Reading:
    return kind, (key,), (key,)


@lru_cache(maxsize=65536)
def _read(group: str, text: str) -> Reading:
    if group in ("numeric", "named"):
        return _date(text) or _only("word", text)
    if group == "time":
        return _only("time", _time(text))
    if group == "phone":
        return _phone(text)
    if group == "dotted":
        return _only("word", text.removeprefix("v")) if text.count(".") > 1 else _number(text[1:61])
    if group == "spelled":
        return _only("number", _spelled(text))
    if group in ("number", "grouped") and len(text) <= 60:
        return _number(text)
    return _only("email", text) if group == "email" else _only("word", _SHORT.get(text, text))


def _number(text: str) -> Reading:
    digits = re.sub(r"[^\d.,]", "", text)
    if re.search(r",\d\d?$", digits) or digits.count(".") > 1:
        digits = digits.replace(".", "").replace(",", ".")
    if re.fullmatch(r"0\d\d+", text):
        # A leading zero makes it a code, not an amount.
        return _phone(text) if len(text) >= 7 else _only("word", text)
    value = Decimal(digits.replace(",", ""))
    if scale := _SCALES.get(text.lstrip("-$€£0123456789., ")):
        value *= scale
    key = f"{value:f}"
    key = key.rstrip("0").rstrip(".") if "." in key else key
    if text.isdecimal() and len(text) >= 7:
        return "number", *_phone(key)[1:]
    if re.fullmatch(r"\d{3}\.\d{4}", text):
        return "number", (key, text.replace(".", "")), (key, text.replace(".", ""))
    return _only("number", f"-{key}" if text[0] == "-" and value else key)


def _spelled(text: str) -> str:
    total = part = 0
    for word in re.split(r"[- ]", text):
        if word == "hundred":
            part *= 100
        elif word in _SCALES:
            total, part = total + part * _SCALES[word], 0
        else:
            part += NUMBER_WORDS.get(word, 0)
    return str(total + part)


def _phone(text: str) -> Reading:
    digits = re.sub(r"\D", "", text.replace("(0)", ""))
    if text[0] == "+" or (len(digits) == 11 and digits[0] == "1"):
        cuts = (1,) if digits[0] in "17" else (2, 3)
        national = [digits[cut:] for cut in cuts]
        return "phone", (digits, *(f"abroad:{n}" for n in national)), (digits, *(f"home:{n}" for n in national))
    national_number = digits.removeprefix("0")
    return "phone", (digits, f"home:{national_number}"), (digits, f"abroad:{national_number}")


def _time(text: str) -> str:
    if text in ("noon", "midnight"):
        return "12:00" if text == "noon" else "00:00"
    hour, minute, second, *_ = [*map(int, re.findall(r"\d+", text)), 0, 0]
    if text.endswith("m"):
        hour = hour % 12 + (12 if "p" in text else 0)
    return f"{hour:02}:{minute:02}" + (f":{second:02}" if second else "")


def _date(text: str) -> Reading | None:
    numbers = [int(part) for part in re.findall(r"\d+", text)]
    if month := next((n for n, name in enumerate(_MONTHS, 1) if name in text), None):
        if len(numbers) == 1:
            day = f"{month:02}-{numbers[0]:02}"
            return "date", (f"--{day}",), (f"--{day}", f"in-year:{day}")
        options = [(numbers[1], month, numbers[0])]
    elif len(numbers) < 3:
        return None
    elif text[:4].isdecimal():
        options = [(numbers[0], numbers[1], numbers[2])]
    else:
        year = numbers[2] if numbers[2] > 99 else numbers[2] + (2000 if numbers[2] < 69 else 1900)
        options = [(year, numbers[0], numbers[1]), (year, numbers[1], numbers[0])]
    days = list(dict.fromkeys(filter(None, (_iso(*option) for option in options))))
    if not days:
        return None
    offers, seeks = [f"in-year:{day[5:]}" for day in days], [f"--{day[5:]}" for day in days]
    if len(days) == 1:
        return "date", (days[0], *offers), (days[0], f"maybe:{days[0]}", *seeks)
    # 03/05/2026 may be either day, but it is never 05/03/2026.
    either = "|".join(days)
    return "date", (either, *(f"maybe:{day}" for day in days), *offers), (either, *days, *seeks)


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None


@lru_cache(maxsize=256)
def _typed(text: str) -> tuple[Atom, ...]:
    bare = _CURRENCY.sub("", fold(text)).strip().replace("- ", "-", 1)
    found = atoms(bare)
    kinds = [atom.kind for atom in found]
    whole = len(found) == 1 and kinds != ["word"] and not bare[: found[0].start].strip("+") + bare[found[0].end :]
    return found if whole or kinds == ["date", "time"] else ()


def typed(text: str) -> tuple[Atom, ...]:
    """The atoms of a text that is nothing but one number, date, time or phone number, or a date with a time."""
    return _typed(text) if len(text) <= 100 else ()


def number(text: str) -> Decimal | None:
    """The amount that the whole text states."""
    if re.fullmatch(r"[-+]?\d{1,30}(?:\.\d{0,30})?(?:[eE][-+]?\d{1,3})?", text.strip()):
        return Decimal(text.strip())
    found = typed(text)
    return Decimal(found[0].key) if found and found[0].kind == "number" else None


def same(one: str, other: str) -> bool:
    """Whether two texts are spellings of one value."""
    if fold(one) == fold(other):
        return True
    left, right = typed(one), typed(other)
    return bool(left) and len(left) == len(right) and all(map(Atom.same, left, right))


def spellings(value: str) -> list[Sequence[Atom]]:
    """The runs of atoms that state this value. "Lee, Ann" is "Ann Lee"."""
    found = typed(value) or atoms(value)
    options: list[Sequence[Atom]] = [found] if found else []
    if not typed(value) and re.fullmatch(r"\(?\d(?:[ ()]{0,2}\d){6,14}", value.strip()):
        options.append(atoms(re.sub(r"\D", "", value)))
    if len(found) <= 8 and (" & " in value or " and " in value):
        options.append(atoms(value.replace(" & ", " and ") if " & " in value else value.replace(" and ", " & ")))
        options = [option for option in options if option]
    if re.search(r"[^\W\d]'\w", tidy(value[:200])):
        options.append(atoms(tidy(value).replace("'", "")))
    if 2 <= len(found) <= 3 and all(atom.kind == "word" for atom in found):
        if value.count(",") == 1:
            family, _, given = value.partition(",")
            options.append(atoms(f"{given} {family}"))
        elif value.istitle():
            options.append((found[-1], _COMMA, *found[:-1]))
    return options


_COMMA = Atom("word", ",", 0, 0, (",",), (",",))


class Corpus:
    """Texts in which values are looked up as whole words, in any spelling."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._atoms: list[Atom | None] = []
        self._places: dict[str, list[int]] = {}
        self._texts: list[str] = []
        """For each atom, the text that holds it."""
        for text in texts:
            self.add(text)

    def __len__(self) -> int:
        return len(self._atoms)

    def add(self, text: str) -> tuple[Atom, ...]:
        text = tidy(text)
        found = atoms(text)
        for place, atom in enumerate(found, len(self._atoms)):
            for key in atom.offers:
                self._places.setdefault(key, []).append(place)
        # No value runs from one text into the next.
        self._atoms += [*found, None]
        self._texts += [text] * (len(found) + 1)
        return found

    def _follows_comma(self, place: int) -> bool:
        atom = self._atoms[place]
        return atom is not None and "," in self._texts[place][max(atom.start - 2, 0) : atom.start]

    def first(self, value: str) -> int | None:
        """How long the corpus was before the value first came."""
        return min((found[0] for run in self._runs(value) if (found := next(run, None))), default=None)

    def spans(self, value: str) -> Iterator[tuple[int, int]]:
        """Where the value stands in its text."""
        return ((start, end) for run in self._runs(value) for _, start, end in run)

    def __contains__(self, value: str) -> bool:
        return self.first(value) is not None

    def _runs(self, value: str) -> Iterator[Iterator[tuple[int, int, int]]]:
        for spelling in spellings(value):
            run = [atom for atom in spelling if atom is not _COMMA]
            counts = [sum(len(self._places.get(key, ())) for key in atom.seeks) for atom in run[:200]]
            rarest = counts.index(min(counts))
            for key in run[rarest].seeks:
                starts = (place - rarest for place in self._places.get(key, ()))
                yield self._matches(run, starts, inverted=len(run) < len(spelling))

    def _matches(self, run: Sequence[Atom], starts: Iterable[int], *, inverted: bool) -> Iterator[tuple[int, int, int]]:
        for start in starts:
            if start < 0 or start + len(run) > len(self._atoms) or (inverted and not self._follows_comma(start + 1)):
                continue
            first, last = self._atoms[start], self._atoms[start + len(run) - 1]
            here = (self._atoms[at] for at in range(start, start + len(run)))
            if first and last and all(atom and wanted.same(atom) for wanted, atom in zip(run, here, strict=True)):
                yield start, first.start, last.end


@lru_cache(maxsize=4)
def corpus_of(text: str) -> Corpus:
    """The result is shared, so callers must not add to it."""
    return Corpus([text])
