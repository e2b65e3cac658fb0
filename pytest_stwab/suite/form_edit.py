"""How a task makes one dialog or form of an embedded application differ from the others."""

from typing import Annotated, Self

from pydantic import StringConstraints, model_validator

from pytest_stwab.suite.base import Many, Model, Text


class Option(Model):
    """An extra checkbox."""

    name: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
    """The field of the effect that says `yes` or `no`."""
    label: Text
    ticked: bool = False


class FormEdit(Model):
    """Changes the dialogs and forms that post to chosen addresses."""

    on: Text
    """The pattern of the address, such as /cases/7/close."""
    text: Text | None = None
    """A line above its controls."""
    values: dict[str, str] = {}
    """What its controls start with, by their fields' names."""
    option: Option | None = None
    confirm: Text | None = None
    """The question of a native confirm() that opens when it is submitted."""
    then: Many[Text] = ()
    """SQL that follows the save as part of it. With `option`, only if that is ticked."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.text or self.values or self.option or self.confirm or self.then):
            raise ValueError("An entry of `forms` needs one of text, values, option, confirm and then.")
        return self

    def unfit(self, embedded: bool) -> str:
        """Why it cannot be staged on this kind of site, or nothing."""
        return "" if embedded else "`forms` changes an embedded application only. On a live site, use `plant`."
