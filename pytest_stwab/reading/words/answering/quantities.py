"""Numbers with their units, and the dates, times and addresses of a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from pytest_stwab.reading.values import Atom, atoms, tidy


class Unit(NamedTuple):
    measure: str
    """What it measures, such as `duration`."""
    scale: str
    """Units of one scale convert into each other. Each currency is a scale of its own."""
    size: Decimal


_UNITS_BY_SCALE = {
    ("money", "$"): {"$ usd dollar": "1", "cent ¢": "0.01"},
    ("money", "€"): {"€ eur euro": "1"},
    ("money", "£"): {"£ gbp": "1", "pence": "0.01"},
    ("money", "¥"): {"¥ jpy yen": "1"},
    ("money", "₹"): {"₹ inr rupee": "1"},
    ("money", "chf"): {"chf franc": "1"},
    ("share", "%"): {"% percent pct": "1"},
    ("duration", "s"): {
        "ms millisecond": "0.001",
        "s sec second": "1",
        "min minute": "60",
        "h hr hour": "3600",
        "day": "86400",
        "wk week": "604800",
    },
    ("duration", "month"): {"month": "1", "yr year": "12"},
    ("storage", "B"): {
        "byte": "1",
        "kb kilobyte": "1e3",
        "mb megabyte": "1e6",
        "gb gigabyte": "1e9",
        "tb terabyte": "1e12",
    },
    ("length", "m"): {
        "mm millimeter millimetre": "0.001",
        "cm centimeter centimetre": "0.01",
        "m meter metre": "1",
        "km kilometer kilometre": "1000",
    },
    ("length", "in"): {"inch inche": "1", "ft foot feet": "12", "yd yard": "36", "mi mile": "63360"},
    ("weight", "g"): {"mg milligram": "0.001", "g gram": "1", "kg kilo kilogram": "1000", "tonne": "1e6"},
    ("weight", "oz"): {"oz ounce": "1", "lb": "16"},
    ("volume", "l"): {"ml milliliter millilitre": "0.001", "l liter litre": "1"},
    ("temperature", "c"): {"°c celsius": "1"},
    ("temperature", "f"): {"°f fahrenheit": "1"},
}
_UNITS = {
    name: Unit(*scale, Decimal(size))
    for scale, units in _UNITS_BY_SCALE.items()
    for names, size in units.items()
    for name in names.split()
}
_UNIT_AFTER = re.compile(r"\*{0,2}[ -]{0,2}(degrees? )?(per cent|[%$€£¢]|°? ?[a-z]{1,12}\b)(?!\.?\d)", re.IGNORECASE)
_UNIT_BEFORE = re.compile(r"([$€£¥₹]|\b(?:usd|eur|gbp|chf|jpy|inr)) ?\*{0,2}[-+]?$", re.IGNORECASE)
_MINUS = re.compile(r"(?:\b(?:minus|negative) |(?<![\w)] )(?<![\w)])-)[$€£¥₹]? ?$(?<!- )", re.IGNORECASE)


def unit_named(word: str) -> Unit | None:
    word = word.lower().replace(" ", "")
    return _UNITS.get(word) or (_UNITS.get(word[:-1]) if word.endswith("s") and len(word) > 2 else None)


@dataclass(frozen=True)
class Quantity:
    atom: Atom
    span: tuple[int, int]
    amount: Decimal | None = None
    """None for a date, a time and the like."""
    unit: Unit | None = None

    def gives(self, wanted: "Quantity") -> bool:
        """A missing unit is taken to be the right one."""
        if self.amount is None or wanted.amount is None:
            return wanted.atom.same(self.atom)
        amount = self.amount
        if self.unit and wanted.unit:
            if self.unit.scale != wanted.unit.scale:
                return False
            amount = amount * self.unit.size / wanted.unit.size
        # 3.1416 gives 3.14, but 42.4 is not 42.
        decimals = len(wanted.atom.key.partition(".")[2])
        unrounded = decimals > 1 or (decimals == 1 and len(self.atom.key.partition(".")[2]) > 3)
        return amount == wanted.amount or (unrounded and abs(amount - wanted.amount) * 10**decimals < Decimal("0.5"))


def quantities(text: str) -> list[Quantity]:
    """The text must be tidy. "1 hour and 25 minutes" is one."""
    found: list[Quantity] = []
    for quantity in _quantities(text):
        whole = _joined(found[-1], quantity, text) if found else None
        if whole:
            found[-1] = whole
        else:
            found.append(quantity)
    return found


def _quantities(text: str) -> Iterator[Quantity]:
    for atom in atoms(text):
        if atom.kind == "number":
            yield _number(atom, text)
        elif atom.kind != "word":
            yield Quantity(atom, (atom.start, atom.end))


def _number(atom: Atom, text: str) -> Quantity:
    try:
        amount = Decimal(atom.key)
    except InvalidOperation:
        return Quantity(atom, (atom.start, atom.end))
    lead = text[max(atom.start - 12, 0) : atom.start]
    amount = -amount if amount > 0 and _MINUS.search(lead) else amount
    sign = _UNIT_BEFORE.search(lead) or re.search("([$€£])", text[atom.start : min(atom.start + 2, atom.end)])
    after = _UNIT_AFTER.match(text, atom.end)
    is_a_decade = re.fullmatch(r"(?:19|20)?\d0", atom.key) and text.startswith("s", atom.end)
    if not sign and not is_a_decade and after and (unit := unit_named(after[2]) or _degrees(after)):
        return Quantity(atom, (atom.start, after.end()), amount, unit)
    return Quantity(atom, (atom.start, atom.end), amount, unit_named(sign[1]) if sign else None)


def _degrees(after: re.Match[str]) -> Unit | None:
    return unit_named(f"°{after[2]}") if after[1] else None


def _joined(large: Quantity, small: Quantity, text: str) -> Quantity | None:
    if not (large.unit and small.unit and large.amount and small.amount):
        return None
    if large.unit.scale != small.unit.scale or small.amount * small.unit.size >= large.unit.size:
        return None
    if (
        text[large.span[1] : small.span[0]] not in ("", " ", ", ", " and ", ", and ")
        or small.unit.size >= large.unit.size
    ):
        return None
    amount = large.amount * large.unit.size / small.unit.size + small.amount
    return replace(small, span=(large.span[0], small.span[1]), amount=amount)


def as_quantities(value: str) -> list[Quantity]:
    """The one quantity, or the date and the time, that the whole of an expected value states."""
    text = tidy(value).strip()
    found = quantities(text) if len(text) <= 100 else []
    kinds = sorted(quantity.atom.kind for quantity in found)
    if len(found) != 1 and kinds != ["date", "time"]:
        return []
    rest = text[: found[0].span[0]] + " " + text[found[-1].span[1] :]
    spare = re.sub(r"(?i)\b(?:us|usd|eur|gbp|chf|jpy|inr|z|utc)\b|[-+$€£¥₹.\s]", "", rest)
    return [] if spare else found


def as_durations(value: Quantity) -> list[Quantity]:
    """The 90 minutes that 1:30 may stand for."""
    clock = re.match(r"(\d\d?):(\d\d)", value.atom.key) if value.atom.kind == "time" else None
    return quantities(f"{int(clock[1]) * 60 + int(clock[2])} minutes") if clock else []
