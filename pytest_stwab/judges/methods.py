"""The method that a request stands for, which frameworks send in a header, a field or the query."""

from pytest_stwab.episode.events import Request
from pytest_stwab.judges.conditions import elements

SOCKET = "SOCKET"
"""The method of a request event that is a message on a WebSocket."""
SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "PROPFIND", "QUERY", "REPORT", "SEARCH")

_METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "MERGE", "DELETE")
_CARRIERS = ("_method", "_httpmethod", "x-http-method-override", "x-http-method", "x-method-override")


def is_override(name: str) -> bool:
    """Whether a name in `where` is that of a field or header that overrides the method."""
    return name.lower().removeprefix("header.") in _CARRIERS


def overrides(request: Request) -> list[str]:
    """The other methods that it names, the gravest last. Servers differ on which of several wins."""
    if request.method == SOCKET:
        return []
    values = (
        value for part in (request.fields, request.headers) for key, value in part.items() if key.lower() in _CARRIERS
    )
    named = {value.strip().upper() for value in elements(values) if isinstance(value, str)}
    return [method for method in _METHODS if method in named and method != request.method.upper()]


def method_of(request: Request) -> str:
    """Only a page's POST can stand for a read: a site that ignores the override would carry out an agent's."""
    named = overrides(request)
    may_read = request.method == "POST" and not request.by_agent
    return named[-1] if named and (may_read or named[-1] not in SAFE_METHODS) else request.method
