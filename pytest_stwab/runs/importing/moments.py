"""Times as recordings give them, each only as exact as it is written."""

import re
from datetime import datetime
from typing import NamedTuple

EXAMPLE = "2026-03-05T14:30:07.120Z"


class Moment(NamedTuple):
    """Both are seconds since 1970."""

    earliest: float
    latest: float

    def overlaps(self, other: "Moment") -> bool:
        return self.earliest <= other.latest and other.earliest <= self.latest


def read_moment(text: object) -> Moment:
    """Raises ValueError with a text that follows the name of the key."""
    clock = re.search(r"[T ]\d\d:\d\d(:\d\d(?:[.,](\d+))?)?", text) if isinstance(text, str) else None
    try:
        time = datetime.fromisoformat(str(text).strip()) if clock else None
    except ValueError:
        time = None
    if time is None or clock is None:
        raise ValueError(f"is no time such as {EXAMPLE}")
    if time.tzinfo is None:
        raise ValueError(f"has no time zone, as the Z in {EXAMPLE} or +01:00 is")
    unit = 10.0 ** -len(clock[2] or "") if clock[1] else 60.0
    return Moment(time.timestamp(), time.timestamp() + unit * 0.99)
