"""Reads JSON that someone else wrote, and says where it is wrong."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.document import decode

MAX_PROBLEMS = 20


class Foreign(BaseModel):
    """A part of the authors' formats, in which an unused field may be absent or null."""

    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else value

    def stored(self) -> dict[str, Any]:
        """As a task keeps it."""
        return self.model_dump(mode="json", exclude_defaults=True)


def read_text(path: Path, display: str) -> str:
    try:
        return decode(path.read_bytes(), display)
    except OSError as error:
        raise FileProblems([Problem(display, None, f"Cannot read it: {error.strerror}.", "Check the path.")]) from None


def mistakes(error: ValidationError) -> list[str]:
    """Each as `path.to.key: what is wrong.`"""
    if [e["loc"] for e in error.errors() if e["type"] == "model_type"] == [()]:
        return ["It is not a JSON object."]
    return [
        f"{'.'.join(map(str, e['loc']))}: {e['msg'].removeprefix('Value error, ').rstrip('.')}.".removeprefix(": ")
        for e in error.errors()
    ]
