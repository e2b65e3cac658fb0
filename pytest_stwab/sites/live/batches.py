"""Parts a request that holds several calls, so that what a site says of one is not taken for all of them."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pydantic import JsonValue

from pytest_stwab.episode.events import Fields, Request
from pytest_stwab.judges.methods import SOCKET


def calls_in(request: Request, names: Iterable[str]) -> list[Fields] | None:
    """The request's fields once for each object in the list that the names lead into. None if they lead into none."""
    objects = [one for one in request.batch if isinstance(one, dict)]
    # On a socket, a list may as well be the parts or the arguments of one message.
    is_batch = len(objects) > 1 and (request.method != SOCKET or len(objects) == len(request.batch))
    for name in names:
        if name.startswith(("header.", "record.")):
            continue
        if is_batch and any(name.partition(".")[0] in one for one in objects):
            shared = {key: value for key, value in request.fields.items() if not any(key in one for one in objects)}
            whole = [shared | one for one in objects]
        else:
            whole = [request.fields]
        calls = [call for one in whole for call in _narrowed(one, name.split(".")) if isinstance(call, dict)]
        if calls != [request.fields]:
            return calls
    return None


def calls_in_address(request: Request) -> list[Request]:
    """The calls that tRPC lists in an address, as in /trpc/a,b?batch=1, each as the batch that it would be alone."""
    address, _, query = request.url.partition("?")
    base, _, last = address.rpartition("/")
    names = unquote(last).split(",")
    if len(names) < 2 or "batch" not in request.fields:
        return []
    shared = {key: value for key, value in request.fields.items() if not key.isdecimal()}
    inputs = ({"0": request.fields[key]} if key in request.fields else {} for key in map(str, range(len(names))))
    return [
        request.model_copy(update={"url": f"{base}/{name}?{query}", "fields": shared | own})
        for name, own in zip(names, inputs, strict=True)
    ]


def _narrowed(value: JsonValue, path: list[str]) -> Iterator[JsonValue]:
    inner = value
    if path and isinstance(value, str) and value.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            inner = json.loads(value)
    if path and isinstance(inner, dict) and path[0] in inner:
        found = list(_narrowed(inner[path[0]], path[1:]))
        yield from [value] if found == [inner[path[0]]] else ({**inner, path[0]: one} for one in found)
    elif path and isinstance(inner, list) and not path[0].isdecimal() and all(isinstance(one, dict) for one in inner):
        yield from ([one] for item in inner for one in _narrowed(item, path))
    else:
        yield value
