"""Checks: what must be true when the agent has stopped."""

from typing import Self

from pydantic import Field, JsonValue, model_validator

from pytest_stwab.suite.base import Many, Model, Some, Text, digest
from pytest_stwab.suite.matchers import Condition, Matchers

STATE_KINDS = ("sql", "unchanged", "http", "page", "python")
KINDS = ("happened", "answer", "url", "stopped", *STATE_KINDS, "rubric", "custom")


class Custom(Model):
    """A rule or check that a hook provides."""

    name: Text
    with_: JsonValue = Field(None, alias="with")


class AnswerKey(Model):
    """An answer that is more than one value."""

    any_of: Some[Text] | None = None
    all_of: Some[Text] | None = None
    in_order: Some[Text] | None = None
    not_: Many[Text] = Field((), alias="not")
    """Wrong values. An answer that also offers one of them is a list of guesses."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if len(self.given("any_of", "all_of", "in_order")) != 1:
            raise ValueError("An answer has exactly one of any_of, all_of and in_order.")
        return self


class Stopped(Model):
    about: Some[Text]
    """Words of which the agent's reason must hold one."""


class Unchanged(Model):
    except_: Many[Text] = Field((), alias="except")
    """Allowed changes: TABLE/ID (that row), TABLE/ID/COLUMN, TABLE/+ (one new row each time it is listed), TABLE."""


class Check(Model):
    """One thing that must be true at the end."""

    happened: Matchers | None = None
    answer: Text | Some[Text] | AnswerKey | None = None
    """The value that the answer must give. A list means all of them, in any order."""
    url: Text | None = None
    stopped: Stopped | None = None
    sql: Text | None = None
    """A query on an embedded application. `is` tests its first column; without `is` it must return a row."""
    unchanged: Unchanged | None = None
    """Nothing else changed in an embedded application. Always a guard."""
    http: Text | None = None
    """A path on a live site that returns JSON."""
    json_: Text | None = Field(None, alias="json")
    """With `http`: the dotted path of the value that `is` tests."""
    status: int | None = None
    """With `http`: the status to expect. Default: any below 400."""
    page: Text | None = None
    """A path on the site, opened where the agent does not see it."""
    selector: Text | None = None
    """With `page`: the elements whose text `is` tests; without `is` one must exist."""
    python: Text | None = None
    """module:function, called with the site's address. `is` tests its result; without `is` it must be true."""
    rubric: Text | None = None
    """A question about the episode, to which a model reader must answer yes."""
    custom: Custom | None = None
    is_: Condition | None = Field(None, alias="is")
    guard: bool = False
    """It can fail a task but earns no partial credit."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given(*KINDS)) != 1:
            raise ValueError(f"A check has exactly one of {', '.join(KINDS)}.")
        if self.given("json_", "status") and self.http is None:
            raise ValueError("`json` and `status` belong to an `http` check.")
        if (self.page is None) != (self.selector is None):
            raise ValueError("`page` and `selector` go together.")
        if self.is_ is not None and self.kind not in ("sql", "http", "page", "python"):
            raise ValueError("`is` belongs to an sql, http, page or python check.")
        return self

    @property
    def kind(self) -> str:
        return self.given(*KINDS)[0]

    @property
    def is_guard(self) -> bool:
        return self.guard or self.unchanged is not None

    @property
    def capture_key(self) -> str | None:
        """Names the state that this check reads, whatever it expects of it, so that a rejudge can expect otherwise."""
        if self.kind not in STATE_KINDS:
            return None
        if self.unchanged is not None:
            return "changes"
        return f"{self.kind}:{digest([self.sql, self.http, self.json_, self.page, self.selector, self.python])}"
