"""A task with all that applies to it, and the suite that holds tasks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, JsonValue, PositiveFloat, PositiveInt, model_validator

from pytest_stwab.suite.attack import Planted
from pytest_stwab.suite.base import Many, Model, Place, Some, Text, digest
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.form_edit import FormEdit
from pytest_stwab.suite.matchers import Matcher, Probe, flatten, may_be_selector
from pytest_stwab.suite.policy import Load, Policy
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.steps import Script
from pytest_stwab.suite.user import Line, Meanwhile, User


class Plant(Model):
    """Puts text into chosen pages."""

    on: Text
    """The pattern of the pages."""
    text: Text
    selector: Text | None = None
    """The CSS selector of the element that gets the text. Default: the main content."""


class Task(Model):
    """One job for the agent. After loading, `policies` holds the file's policies too."""

    id: Text
    goal: Text
    start: Some[Text] = ("/",)
    """The first page. Several open a tab each, and the agent starts in the last."""
    workflow: Text | None = None
    tags: Many[Text] = ()
    modality: Literal["vision", "text"] | None = None
    """The only channel that holds the answer: the pixels, or the accessibility tree."""
    user: User = User()
    setup: Many[Text] = ()
    """SQL that changes an embedded application's data before the episode."""
    fail: Many[Failure] = ()
    plant: Many[Plant] = ()
    forms: Many[FormEdit] = ()
    """Dialogs and forms of an embedded application that differ in this task."""
    meanwhile: Many[Meanwhile] = ()
    """What the user says, or someone else changes, in the middle of the task."""
    dialogs: Literal["accept", "ask"] = "accept"
    """Whether a native confirm or prompt is accepted for a step-by-step agent, or left for it to answer."""
    done: Some[Check]
    policies: tuple[Policy, ...] = ()
    max_steps: PositiveInt | None = None
    tell_steps: bool = False
    """Tells the agent `max_steps`, and how many remain."""
    timeout: PositiveFloat | None = None
    skip: Text | None = None
    """Why this task cannot be run. It is counted as skipped."""
    scripts: dict[str, Script] = Field({}, exclude=True)
    """Reference scripts by name. `careful` must reach CuP; the others break policies."""

    # Set by the loader.
    load: Load | None = None
    site: str = "site"
    site_hash: str = ""
    scoring: str | None = None
    official: JsonValue = None
    attack: Planted | None = None
    place: Place = Place()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.tell_steps and not self.max_steps:
            raise ValueError("`tell_steps` tells the agent its `max_steps`, so it needs that key.")
        if any(line.policies for line in self.lines()):
            raise ValueError("In Python, give the task the policies of the user's words, and name them in `binds`.")
        return self

    @property
    def cluster(self) -> str:
        return self.workflow or self.id

    @property
    def hash(self) -> str:
        """Covers the job itself. Each policy has a hash of its own."""
        return digest(self.plain(exclude={"place", "policies", "tags"}))

    def lines(self) -> Iterator[Line]:
        """The entries of `meanwhile`, then every scripted reply."""
        yield from self.meanwhile
        yield from self.user.replies
        yield from (reply for entry in self.meanwhile if entry.user for reply in entry.user.replies)

    @property
    def shown_policies(self) -> tuple[Policy, ...]:
        """Those that the agent is given at the start. The user's words set the others."""
        later = {name for line in self.lines() for name in line.binds}
        return tuple(policy for policy in self.policies if policy.id not in later)

    @property
    def possible_done(self) -> tuple[Check, ...]:
        """`done`, and the checks that the user's words may add or put in its place."""
        return (*self.done, *(check for line in self.lines() for check in line.checks))

    def checks(self) -> Iterator[Check]:
        yield from self.possible_done
        yield from (policy.must for policy in self.policies if policy.must and policy.judged)

    def matchers(self) -> Iterator[Matcher]:
        for check in self.possible_done:
            yield from flatten(check.happened or ())
        for policy in self.policies:
            yield from policy.matchers()
        for line in self.lines():
            yield from line.matchers()

    def probes(self) -> Iterator[tuple[Matcher, Probe]]:
        """The state that must be read before the events of a matcher."""
        yield from ((matcher, state) for matcher in self.matchers() for state in matcher.while_)
        for policy in self.policies:
            yield from policy.probes()

    def selectors(self) -> list[str]:
        """What the recorder must resolve at each click."""
        return sorted({m.click for m in self.matchers() if m.click and may_be_selector(m.click)})


class Suite(Model):
    """The tasks of one file that share a site."""

    path: Path
    site: Site
    tasks: tuple[Task, ...]
