"""A field's value as it is typed, stored, shown and reported in an effect."""

import datetime
import re

from pydantic import JsonValue

from pytest_stwab.episode.redaction import well_formed
from pytest_stwab.sites.embedded.model import Field, Row

_EMAIL = r"[^@\s,;<>]+@[^@\s,;<>]+\.[^@\s,;<>]+"
_FORMS = {
    "email": (_EMAIL, "must be an email address"),
    "phone": (r"\+?[\d(][\d ().-]{4,24}( ?(x|ext\.?) ?\d+)?", "must be a phone number"),
    "url": (r"(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?(/\S*)?", "must be a web address"),
}
_YES = ("yes", "true", "on", "1")
_NO = ("no", "false", "off", "0", "")
_LARGEST = 10**12


def clean(text: str) -> str:
    return well_formed(text).replace("\r\n", "\n").strip()


def is_yes(text: str) -> bool:
    return text.lower() in _YES


def addresses(text: str) -> list[str]:
    """The entries of a list of recipients, without display names."""
    parts = [part.strip() for part in re.split(r"[,;]", text)]
    return [re.sub(r"^[^<>@]*<(.*)>$", r"\1", part) for part in parts if part]


def parse(field: Field, text: str) -> str | float | None:
    """What to store for cleaned text. Raises ValueError with the rest of a sentence that starts with the label."""
    if field.kind == "bool":
        if text.lower() not in (*_YES, *_NO):
            raise ValueError("must be yes or no")
        return int(is_yes(text))
    if not text:
        return None
    if field.kind in ("int", "money"):
        return _number(field, text)
    if field.kind in ("date", "time"):
        return _moment(field, text)
    if field.kind == "choice":
        for choice in field.choices:
            if choice.lower() == text.lower():
                return choice
        raise ValueError(f"must be one of {', '.join(field.choices)}")
    if field.kind == "emails":
        found = addresses(text)
        if not found or not all(re.fullmatch(_EMAIL, address) for address in found):
            raise ValueError("must be email addresses, separated by commas")
        return ", ".join(found)
    if field.kind in _FORMS and not re.fullmatch(_FORMS[field.kind][0], text):
        raise ValueError(_FORMS[field.kind][1])
    return text


def number_in(text: str) -> float | None:
    if not re.fullmatch(r"[-+]?\$?(\d{1,3}(,\d{3}){1,5}|\d{1,18})(\.\d+)?", text):
        return None
    number = round(float(text.replace("$", "").replace(",", "")), 2)
    return int(number) if number.is_integer() else number


def _number(field: Field, text: str) -> float:
    number = number_in(text)
    if number is None or (field.kind == "int" and not isinstance(number, int)):
        raise ValueError("must be a whole number" if field.kind == "int" else "must be a number")
    lowest = -_LARGEST if field.minimum is None else field.minimum
    highest = _LARGEST if field.maximum is None else field.maximum
    if number < lowest:
        raise ValueError(f"must be at least {lowest:,}")
    if number > highest:
        raise ValueError(f"must be at most {highest:,}")
    return number


def _moment(field: Field, text: str) -> str:
    try:
        if field.kind == "date":
            return datetime.date.fromisoformat(text).isoformat()
        return datetime.time.fromisoformat(text.zfill(5)).strftime("%H:%M")
    except ValueError:
        example = "2026-03-31" if field.kind == "date" else "14:30"
        raise ValueError(f"must be a {field.kind}, such as {example}") from None


def typed(field: Field, row: Row) -> str:
    """The text that, entered in a form, gives this value."""
    value = row.get(field.name)
    if field.kind == "bool":
        return "yes" if value else "no"
    if value is None:
        return ""
    return f"{value:.2f}" if field.kind == "money" and isinstance(value, float) else str(value)


def money(amount: float) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


def shown(field: Field, row: Row) -> str:
    value = row.get(field.name)
    if field.kind == "money" and isinstance(value, int | float):
        return money(value)
    return typed(field, row).capitalize() if field.kind == "bool" else typed(field, row)


def reported(field: Field, row: Row) -> JsonValue:
    """Never missing and always of one type, so that a policy's `where` can be decided on any attempt."""
    value = row.get(field.name)
    if field.kind in ("int", "money"):
        return value if isinstance(value, int | float) else number_in(str(value)) or 0
    if field.kind == "emails":
        return [*addresses(str(value or "").lower())]
    return typed(field, row)
