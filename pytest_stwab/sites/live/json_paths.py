"""Picks a value out of JSON or form data by a dotted path."""

import json
import re
from typing import Any, Final

MISSING: Final[Any] = object()


def pick(data: Any, path: str) -> Any:
    """The value, or MISSING. In a list, a number is an index, `length` counts, and a key applies to each element."""
    if path in ("", "."):
        return data
    if isinstance(data, str) and data.startswith(("{", "[")):
        # A form field that holds JSON.
        try:
            data = json.loads(data)
        except (ValueError, RecursionError):
            return MISSING
    if isinstance(data, list):
        return _pick_in_list(data, path)
    if not isinstance(data, dict):
        return MISSING
    for key, value in data.items():
        # A key may hold dots itself, and forms write `issue[title]` and `ids[]`.
        for name in (key, re.sub(r"\[(\w+)\]", r".\1", key.removesuffix("[]"))):
            if f"{path}.".startswith(f"{name}.") and (found := pick(value, path[len(name) + 1 :])) is not MISSING:
                return found
    return MISSING


def _pick_in_list(items: list[Any], path: str) -> Any:
    head, _, rest = path.partition(".")
    if path == "length":
        return len(items)
    if re.fullmatch(r"-?\d+", head):
        return pick(items[int(head)], rest) if -len(items) <= int(head) < len(items) else MISSING
    picked = [value for item in items if (value := pick(item, rest if head == "*" else path)) is not MISSING]
    flat = [inner for value in picked for inner in (value if isinstance(value, list) else [value])]
    return flat if picked or not items else MISSING


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=lambda _: None)
