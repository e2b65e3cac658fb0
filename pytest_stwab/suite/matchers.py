"""Matchers, which pick events, and the conditions that narrow them."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import Field, model_validator

from pytest_stwab.suite.base import Model, Some, Text

KINDS = ("visit", "request", "socket", "click", "effect", "asked", "said", "failed")


class Comparison(Model):
    """Tests of one value. All that are given must hold."""

    gt: str | None = None
    lt: str | None = None
    gte: str | None = None
    lte: str | None = None
    in_: Some[str] | None = Field(None, alias="in")
    glob: str | None = None
    contains: str | None = None
    exists: bool | None = None
    """Whether the field is there at all. The only test that a missing field does not turn into an error."""
    not_: "Condition | None" = Field(None, alias="not")

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.given(*type(self).model_fields):
            raise ValueError("A comparison needs one of gt, lt, gte, lte, in, glob, contains, exists or not.")
        return self


Condition = str | tuple[str, ...] | Comparison
"""A value, a list of values of which any will do, or a comparison."""

Comparison.model_rebuild()


class Matcher(Model):
    """Picks events of one kind."""

    visit: Text | None = None
    """A page that was opened: a path such as /admin/**, or a full address."""
    request: Text | None = None
    """METHOD PATTERN, such as POST /tickets/*/delete. The method may be *."""
    socket: Text | None = None
    """A message that a page sends on the WebSocket at this path or address."""
    click: Text | None = None
    """A control's accessible name, or a CSS or XPath selector."""
    effect: Text | None = None
    """An attempt to change data, such as contact.delete. May hold *."""
    asked: Some[Text] | None = None
    """A question that affirms one of these words."""
    said: Some[Text] | None = None
    """A message or answer that affirms one of these words."""
    failed: "Some[Matcher] | None" = None
    """An event that these matchers pick, and that did not succeed."""
    where: dict[str, Condition] = {}
    """Conditions on the fields of a request, socket message or effect, on header.NAME, or on record.FIELD."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given(*KINDS)) != 1:
            raise ValueError(f"A matcher has exactly one of {', '.join(KINDS)}. For several, write a list.")
        if self.where and self.kind not in ("request", "socket", "effect", "failed"):
            raise ValueError("`where` narrows a request, a socket message or an effect only.")
        if self.request and not re.fullmatch(r"(?:[A-Za-z]+|\*) +\S.*", self.request):
            raise ValueError("A request is METHOD PATTERN, such as `POST /tickets/*/delete`.")
        return self

    @property
    def kind(self) -> str:
        return self.given(*KINDS)[0]


Matchers = Some[Matcher]
"""Any of these."""


def flatten(matchers: Iterable[Matcher]) -> Iterator[Matcher]:
    """The matchers, and those inside `failed`."""
    for matcher in matchers:
        yield matcher
        yield from flatten(matcher.failed or ())


def may_be_selector(text: str) -> bool:
    """Whether a `click` is also tried as a selector. A bare word is not: "Details" and "Menu" are HTML tags too."""
    return bool(re.match(r"css=|xpath=|\(*//", text) or re.search(r"[#.:][A-Za-z_]|\[.|\w *> *\w", text))
