"""An edit that someone else makes in the middle of a task."""

from typing import Annotated, Self

from pydantic import Field, JsonValue, PositiveFloat, model_validator

from pytest_stwab.suite.base import Model, Some, Text
from pytest_stwab.suite.site import Command, Function, Reset

_LONGEST_SIGN = 400
"""It travels in a cookie, which holds 4 KB."""


class Change(Model):
    """Someone else's edit. It is never charged to the agent."""

    sql: Some[Text] | None = None
    """On an embedded application."""
    post: Text | None = None
    """On a live site: a path or an address. Any status below 400 succeeds."""
    command: Command | None = None
    """On a live site: run in the suite's folder, with the site's address in STWAB_SITE_URL."""
    python: Function | None = None
    """On a live site: module:function, called with the site's address."""
    headers: dict[str, str] = {}
    """With `post`."""
    json_: JsonValue = Field(None, alias="json")
    """With `post`: the body."""
    timeout: PositiveFloat = 20
    """Seconds for `post` or `command`."""
    sign: Annotated[Text, Field(max_length=_LONGEST_SIGN)] | None = None
    """A notice that is shown once, at the top of the page, when the change is made."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.given("sql", "post", "command", "python")) != 1:
            raise ValueError("A change has exactly one of sql, post, command and python.")
        if (self.headers or self.json_ is not None) and self.post is None:
            raise ValueError("`headers` and `json` belong to a `post` change.")
        return self

    def unfit(self, embedded: bool) -> str:
        """Why it cannot be made on this kind of site, or nothing."""
        if embedded and not self.sql:
            return "An embedded application is changed with `sql`. Write the change as SQL."
        if self.sql and not embedded:
            return "`sql` changes an embedded application only. On a live site, write `post`, `command` or `python`."
        return ""

    def as_reset(self) -> Reset:
        """A live site is changed by the same means as it is reset."""
        return Reset.model_validate(self.model_dump(exclude={"sql", "sign"}))
