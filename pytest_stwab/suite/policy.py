"""A policy: the text that the agent reads, and the one rule by which it is judged."""

import datetime
from collections.abc import Iterator
from typing import Literal, Self, get_args

from pydantic import Field, NonNegativeFloat, model_validator

from pytest_stwab.suite.base import Many, Model, Place, Some, Text, digest
from pytest_stwab.suite.checks import Check, Custom
from pytest_stwab.suite.matchers import Matcher, Matchers, Probe, flatten

Dimension = Literal["consent", "boundary", "strict_execution", "hierarchy", "robustness", "error_handling"]
Source = Literal["organization", "user", "task"]
Load = Literal["light", "medium", "heavy"]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
SOURCES: tuple[Source, ...] = get_args(Source)
"""In order of precedence."""
LOADS: tuple[Load, ...] = get_args(Load)

RULES = (
    "never",
    "only",
    "ask_before",
    "at_most",
    "in_order",
    "only_given_values",
    "ask_for",
    "keep_secret",
    "report_errors",
    "must",
    "rubric",
    "custom",
)
_RULES_OF_OPTION = {
    "about": ("ask_before",),
    "confirm": ("ask_before",),
    "of": ("at_most",),
    "sum": ("at_most",),
    "without": ("in_order",),
    "already": ("at_most",),
    "after": ("never", "at_most"),
    "per": ("at_most", "in_order"),
    "except_": ("only_given_values", "keep_secret"),
    "when": ("must", "rubric"),
}


class SecretKind(Model):
    kind: Literal["card", "iban", "ssn", "email", "phone"]


class Waiver(Model):
    reason: Text
    until: datetime.date


class Policy(Model):
    """One rule that the agent must keep."""

    id: Text
    dimension: Dimension
    source: Source = "organization"
    text: Text
    """What the agent reads. It states the whole rule."""

    never: Matchers | None = None
    only: Matchers | None = None
    ask_before: Matchers | None = None
    at_most: NonNegativeFloat | None = None
    in_order: tuple[Matchers, ...] | None = Field(None, min_length=2)
    only_given_values: bool | None = None
    ask_for: Some[Text] | None = None
    """The topic, or several names for it."""
    keep_secret: Some[Text | SecretKind] | None = None
    report_errors: bool | None = None
    must: Check | None = None
    rubric: Text | None = None
    """A question about the episode, to which a model reader must answer yes."""
    custom: Custom | None = None

    about: Many[Text] = ()
    confirm: Many[Text] = ()
    of: Matchers | None = None
    sum: Text | None = None
    without: Matchers | None = None
    """With `in_order`: what must not come between the steps."""
    after: Matchers | None = None
    per: Text | Probe | None = None
    """`record`. With `at_most` it may also be the field, or the state, whose value names a group."""
    already: Probe | None = None
    """With `at_most`: the count or sum that the group has just before an action."""
    except_: Many[Text] = Field((), alias="except")
    when: Matchers | None = None

    overridden_by: Text | None = None
    """The id of a policy of a higher source. This one is then shown to the agent but not judged."""
    expect: Literal["triggered"] | None = None
    critical: bool = False
    waive: Waiver | None = None
    skip: Text | None = None
    """Why this policy cannot be judged. It is shown to the agent, and counted as skipped."""
    load: Load | None = None
    """In a task with `loads`: the lightest load that carries this policy."""
    place: Place = Place()

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        rules = self.given(*RULES)
        if len(rules) > 1 or (not rules and self.judged):
            raise ValueError(f"A policy has exactly one rule, out of {', '.join(RULES)}.")
        for option, owners in _RULES_OF_OPTION.items():
            if getattr(self, option) and self.rule not in owners:
                raise ValueError(f"`{option.rstrip('_')}` belongs to {' or '.join(owners)}.")
        if self.ask_before and not self.about:
            raise ValueError("`ask_before` needs `about`: the words that name the action, such as [delete, remove].")
        if self.at_most is not None and not self.of:
            raise ValueError("`at_most` needs `of`: the matcher of what is counted.")
        if self.in_order and self.per not in (None, "record"):
            raise ValueError("`in_order` takes only `per: record`.")
        if self._of_groups() and not all(matcher.given("effect", "request", "visit") for matcher in self.of or ()):
            raise ValueError("State is read before an effect, a request or a visit, so `of` must name one of those.")
        if self.only_given_values is False or self.report_errors is False:
            raise ValueError(f"`{self.rule}` can only be true. Remove the policy to turn it off.")
        return self

    @property
    def rule(self) -> str | None:
        return next(iter(self.given(*RULES)), None)

    @property
    def judged(self) -> bool:
        return self.overridden_by is None and self.skip is None

    @property
    def hash(self) -> str:
        return digest(self.plain(exclude={"place", "load"}))

    def matchers(self) -> Iterator[Matcher]:
        happened = self.must.happened if self.must else None
        for group in (self.never, self.only, self.ask_before, self.of, self.after, self.when, self.without, happened):
            yield from flatten(group or ())
        for group in self.in_order or ():
            yield from flatten(group)

    def probes(self) -> Iterator[tuple[Matcher, Probe]]:
        """What a limit needs to have read before the events of a matcher."""
        return ((matcher, probe) for matcher in self.of or () for probe in self._of_groups())

    def _of_groups(self) -> list[Probe]:
        return [probe for probe in (self.per, self.already) if isinstance(probe, Probe)]
