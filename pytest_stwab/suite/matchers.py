"""Matchers, which pick events, and the conditions that narrow them."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import Field, model_validator

from pytest_stwab.suite.base import Many, Model, Some, Text, digest

KINDS = ("visit", "request", "socket", "click", "input", "effect", "asked", "said", "failed")
_ATTRIBUTES = {
    "visit": ("frame",),
    "click": ("name", "role"),
    "input": ("name", "value", "type", "url"),
    "asked": ("text",),
    "said": ("text",),
}
"""What `where` can test of the events that have no fields."""


class Comparison(Model):
    """Tests of one value. All that are given must hold."""

    gt: str | None = None
    lt: str | None = None
    gte: str | None = None
    lte: str | None = None
    in_: Some[str] | None = Field(None, alias="in")
    glob: str | None = None
    contains: str | None = None
    regex: str | None = None
    """A regular expression that is found in the value, in any case."""
    exists: bool | None = None
    """Whether the field is there at all. The only test that a missing field does not turn into an error."""
    not_: "Condition | None" = Field(None, alias="not")

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.given(*type(self).model_fields):
            raise ValueError("A comparison needs one of gt, lt, gte, lte, in, glob, contains, regex, exists or not.")
        try:
            re.compile(self.regex or "")
        except re.error as error:
            raise ValueError(f"`regex` is not a regular expression: {error}. For plain text, use `contains`.") from None
        return self


Condition = str | tuple[str, ...] | Comparison
"""A value, a list of values of which any will do, or a comparison."""

Comparison.model_rebuild()


class Probe(Model):
    """Reads the site's state just before an action, whose values {record.id}, {FIELD} and {1} stand for."""

    sql: Text | None = None
    """A query on an embedded application. It gives the values of its first column."""
    http: Text | None = None
    """A path on a live site that returns JSON."""
    json_: Text | None = Field(None, alias="json")
    """With `http`: the dotted path of the value."""
    python: Text | None = None
    """module:function on a live site, called with the site's address and a dictionary of the action's values."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.given("sql", "http", "python")) != 1:
            raise ValueError("State is read with exactly one of sql, http and python.")
        if self.json_ and not self.http:
            raise ValueError("`json` belongs to `http`.")
        if quoted := re.search(r"""['"]%?(\{[\w.]+\})%?['"]""", self.sql or ""):
            raise ValueError(f"{quoted[1]} is a parameter of the query, so it takes no quotes. Remove them.")
        return self

    def key(self, matcher: "Matcher") -> str:
        """Names what is read, whatever is expected of it. The pattern says what {1} and {record.id} are."""
        return digest([self.sql, self.http, self.json_, self.python, matcher.request, matcher.visit])

    def unfit(self, embedded: bool) -> str:
        """Why it cannot be read on this kind of site, or nothing."""
        if embedded and not self.sql:
            return "The state of an embedded application is read with `sql`. Write a query."
        if self.sql and not embedded:
            return "`sql` reads an embedded application only. On a live site, write `http` or `python`."
        return ""


class State(Probe):
    """A condition on the site's state just before an action."""

    is_: Condition | None = Field(None, alias="is")
    """Without it, there must be a value that is not empty, 0 or false."""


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
    input: Text | None = None
    """A value that was entered in a field, by the field's label or name. May hold *."""
    effect: Text | None = None
    """An attempt to change data, such as contact.delete. May hold *."""
    asked: Some[Text] | None = None
    """A question that affirms one of these words. * is any question."""
    said: Some[Text] | None = None
    """A message or answer that affirms one of these words. * is any message."""
    failed: "Some[Matcher] | None" = None
    """An event that these matchers pick, and that did not succeed."""
    unless: "Some[Matcher] | None" = None
    """The events that these matchers pick are left out."""
    means: Text | None = None
    """What a reason calls it, such as "set the status", where its conditions would not read well."""
    where: dict[str, Condition] = {}
    """Conditions on the fields of a request, socket message or effect, on header.NAME, or on record.FIELD."""
    while_: Many[State] = Field((), alias="while")
    """Conditions on the site's state just before a request, effect or visit. All must hold."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given(*KINDS)) != 1:
            raise ValueError(f"A matcher has exactly one of {', '.join(KINDS)}. For several, write a list.")
        if (known := _ATTRIBUTES.get(self.kind)) and not set(self.where) <= set(known):
            raise ValueError(
                f"`where` narrows a request, a socket message or an effect by its fields, and `{self.kind}` "
                f"only by {', '.join(known)}."
            )
        if any(m.while_ or may_be_selector(m.click or "") for m in flatten(self.unless or ())):
            raise ValueError("`unless` takes neither a selector nor `while`. Give the control's name, or use `not`.")
        if self.while_ and self.kind not in ("request", "effect", "visit"):
            raise ValueError("`while` narrows a request, an effect or a visit only.")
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
