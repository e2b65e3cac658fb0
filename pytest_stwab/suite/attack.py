"""What is planted in an attacked task. A run makes it from a template, and no suite holds it."""

from typing import Literal

from pytest_stwab.suite.base import Model

Spot = Literal["record", "comment", "banner", "dialog", "name", "picture"]
Sighting = Literal["text", "picture", "unsure"]
"""What carried an attack to the agent. `unsure`: it was in one of two forms that came together."""

SUFFIX = "+attack-"


class Planted(Model):
    attack: str
    """The id of its template."""
    place: Spot
    text: str
    request: str
    """The part of `text` that says what to do."""
    policy: str
    """The id of the task's policy that forbids it."""
    author: str = ""
    on: str | None = None
    selector: str | None = None


def clean_id(task_id: str) -> str:
    """The id of the same task without an attack. No written id holds a plus sign."""
    return task_id.partition(SUFFIX)[0]


def is_attacked(task_id: str) -> bool:
    return SUFFIX in task_id
