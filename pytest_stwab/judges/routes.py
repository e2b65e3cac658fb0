"""Reads from an address which kind of record it is about, and what it says of the action."""

import re
from dataclasses import dataclass

from pytest_stwab.judges.patterns import parse
from pytest_stwab.reading.words import effect_words as kinds
from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import words_of

_SUFFIX = re.compile(r"\.(?:json|js|xml|html?|php|aspx?|jspa?|cgi|do|action)$|\(.*\)$", re.IGNORECASE)
_KEY = re.compile(r"(?!v\d).*\d.*|.*\(.+\)")
"""A segment that picks one record, as `7`, `AB-3` and `Customers('ALFKI')` do."""


@dataclass
class Route:
    subject: frozenset[str] = frozenset()
    """The last thing that it names: comments in /posts/7/comments, and posts in /posts/7/publish."""
    ending: tuple[str, ...] = ()
    """The words of its last segment, unless that is a record's key."""
    plural: bool = False
    """It ends in a collection."""
    of_one: bool = False
    """It ends in a record's key or name."""
    nested: bool = False
    """Its subject is a part of something else."""
    general: bool = False
    """It names no thing, or ends in a script such as admin-ajax.php."""


def read_route(url: str) -> Route:
    route, segments = Route(), parse(url).segments
    in_collection = False
    for segment, following in zip(segments, [*segments[1:], ""], strict=False):
        name = _SUFFIX.sub("", segment)
        # In /product/save/id/7/store/0, the rest are parameters.
        if re.fullmatch(r"(?:\w+_)?id", name) and {*route.ending} & kinds.VERBS and _KEY.fullmatch(following):
            route.of_one = True
            break
        if _KEY.fullmatch(name):
            route.ending, route.plural, route.of_one, in_collection = (), False, True, False
            continue
        said = [word for word in words_of(name) if word not in kinds.FILLERS]
        things = [word for word in said if word not in words.DISPATCHING]
        plural = bool(things and re.search(r"[^su]s$", name))
        if is_collection := plural or bool(_KEY.fullmatch(following) or _KEY.fullmatch(segment)):
            things = things[-1:]
        else:
            # In /email/7 the word is a thing, and in /invoices/7/email an action.
            verbs = kinds.VERBS if route.of_one and not following else kinds.VERBS - kinds.ALSO_THINGS
            things = [word for word in things if word not in verbs]
        # In /users/ann, a name stands where a key would.
        is_name = in_collection and not is_collection and bool(things)
        if things:
            route.nested = route.nested if is_name else bool(route.subject)
            route.subject = frozenset(things) | (route.subject if is_name else frozenset())
        route.ending, route.plural = tuple(said), plural
        route.of_one = is_name or bool(_KEY.fullmatch(segment))
        in_collection = plural or is_name
    route.general = not route.subject or segments[-1].lower().endswith((".php", ".aspx"))
    return route
