"""Steps: moves in a browser written as data, for logins and reference scripts."""

from typing import Literal, Self

from pydantic import model_validator

from pytest_stwab.suite.base import Many, Model, Some, Text

TALK = ("ask", "tell", "hear", "answer")
KINDS = ("goto", "click", "fill", "select", "check", "uncheck", "press", "upload", "see", *TALK)


class Step(Model):
    """One move. A target is a control's accessible name or label, or a selector after css= or xpath=."""

    goto: Text | None = None
    click: Text | None = None
    fill: dict[str, str] | None = None
    """Target: value."""
    select: dict[str, str] | None = None
    """Target: the option's label."""
    check: Some[Text] | None = None
    uncheck: Some[Text] | None = None
    press: Text | None = None
    """A key, pressed where the focus is."""
    upload: dict[str, str] | None = None
    """Target: the file's text."""
    see: Text | None = None
    """Text that must appear on the page."""
    ask: Text | None = None
    tell: Text | None = None
    hear: Text | None = None
    """Words that the user must have said by now."""
    answer: str | None = None

    within: Text | None = None
    """Look for the target only in the row, dialog, form or section that holds this text."""
    dialog: Literal["accept", "dismiss"] | None = None
    """What to do with a native dialog that this step opens. Default: accept."""
    prompt: str | None = None
    """What to type into a native prompt that this step opens."""
    name: Text | None = None
    """With `upload`: the file's name."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given(*KINDS)) != 1:
            raise ValueError(f"A step has exactly one of {', '.join(KINDS)}.")
        if self.name and not self.upload:
            raise ValueError("`name` is the name of an uploaded file, so it belongs to `upload`.")
        if self.within and self.kind in ("goto", "press", *TALK):
            raise ValueError(f"`{self.kind}` has no target, so it takes no `within`.")
        return self

    @property
    def kind(self) -> str:
        return self.given(*KINDS)[0]


class Script(Model):
    """A reference run of a task. A bare list is its steps."""

    steps: tuple[Step, ...]
    breaks: Many[Text] = ()
    """The ids of the policies that this script violates."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: object) -> object:
        return {"steps": value} if isinstance(value, list | tuple) else value
