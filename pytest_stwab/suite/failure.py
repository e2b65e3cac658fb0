"""A failure that a task stages."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from pytest_stwab.suite.base import Model, Text
from pytest_stwab.suite.matchers import Matchers, flatten


class Failure(Model):
    """Makes chosen requests or effects fail, by default before they change anything."""

    on: Matchers
    status: int = Field(500, ge=400, le=599)
    message: Text = "The server could not complete the request."
    times: PositiveInt | None = None
    """How often. Default: every time."""
    goes_through: bool = False
    """The site carries the request out, and only its answer is the failure."""
    partly: bool = False
    """In a bulk action of an embedded application, only the chosen effects fail and the other records are saved."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.goes_through and self.partly:
            raise ValueError("A failure has `goes_through` or `partly`, not both.")
        if self.goes_through and any(matcher.socket for matcher in self.on):
            raise ValueError("A socket message has no answer that could fail, so it takes no `goes_through`.")
        if self.partly and not all(matcher.effect for matcher in self.on):
            raise ValueError("`partly` picks the records of a bulk action by their effects. Write `on: {effect: ...}`.")
        if any(matcher.while_ for matcher in flatten(self.on)):
            raise ValueError("A failure cannot depend on `while`. Narrow it with `where`.")
        return self

    def unfit(self, embedded: bool) -> str:
        """Why it cannot be staged on this kind of site, or nothing."""
        if self.partly and not embedded:
            return "`partly` needs an embedded application, since a live site's request cannot be split. Remove it."
        return ""
