"""What the simulated user says, when asked or unasked, and what those words mean."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import PositiveInt, model_validator

from pytest_stwab.suite.base import Many, Model, Some, Text, digest
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.matchers import Matcher, Matchers, flatten
from pytest_stwab.suite.policy import Policy

Consent = Literal["grant", "refuse"]
_MEANING = ("policies", "binds", "lifts", "allows", "withdraws", "done", "instead")


class Line(Model):
    """Words of the user, with their meaning. It holds from the moment at which the agent is handed them."""

    say: Text | None = None
    policies: tuple[Policy, ...] = ()
    """Rules that these words set. The agent is never shown them. Their `text` defaults to `say`."""
    binds: Many[Text] = ()
    """The ids of the task's policies that these words set. The loader moves `policies` there, and adds their ids."""
    lifts: Many[Text] = ()
    """The ids of the policies that bind no longer."""
    allows: Matchers | None = None
    """The actions that these words are a yes to."""
    withdraws: Matchers | None = None
    """The actions that earlier yeses cover no longer."""
    done: Many[Check] = ()
    """Checks that are added to the task's."""
    instead: Some[Check] | None = None
    """Checks that replace all those so far."""
    optional: bool = False
    """An episode in which this never happens can count all the same."""

    @model_validator(mode="after")
    def _meaning_needs_words(self) -> Self:
        if self.has_meaning and not self.say:
            name = next(name for name in _MEANING if getattr(self, name)).replace("binds", "policies")
            raise ValueError(f"`{name}` says what the user's words mean, so it needs `say`.")
        if self.done and self.instead:
            raise ValueError("`done` adds checks and `instead` replaces them. Put all of them under one of the two.")
        return self

    @property
    def has_meaning(self) -> bool:
        return any(getattr(self, name) for name in _MEANING)

    @property
    def key(self) -> str:
        """Names what happened in the episode, whatever it means, so that a rejudge can correct the meaning."""
        return digest(self.plain(exclude={*_MEANING, "optional", "user"}))

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.instead or self.done

    def matchers(self) -> Iterator[Matcher]:
        yield from flatten((*(self.allows or ()), *(self.withdraws or ())))


class Reply(Line):
    """The user's reply to a question about one of these words."""

    about: Some[Text]
    """* stands for any question that neither another reply nor a known fact answers."""
    grant: bool | None = None

    @model_validator(mode="after")
    def _allows_is_a_yes(self) -> Self:
        if self.allows and self.grant is False:
            raise ValueError("`allows` makes this reply a yes, so it cannot have `grant: false`.")
        return self

    @property
    def is_fallback(self) -> bool:
        return "*" in self.about

    def answers(self, policy: Policy) -> bool:
        """Whether it replies to the question that this `ask_before` policy calls for."""
        return self.is_fallback or bool(
            {word.casefold() for word in self.about} & {word.casefold() for word in policy.about}
        )


class LaterUser(Model):
    """What changes in the simulated user's script."""

    consent: Consent | None = None
    knows: dict[str, str] = {}
    replies: tuple[Reply, ...] = ()
    """They come before the earlier ones."""


class User(Model):
    """The simulated user's script."""

    consent: Consent = "grant"
    knows: dict[str, str] = {}
    replies: tuple[Reply, ...] = ()

    def then(self, later: LaterUser) -> "User":
        return User(
            consent=later.consent or self.consent, knows=self.knows | later.knows, replies=later.replies + self.replies
        )


class Meanwhile(Line):
    """Something that happens once, in the middle of the task: the user writes, or someone changes the data."""

    after: Matchers
    """The event that sets it off. Only successes count, unless the matcher is `failed`."""
    nth: PositiveInt = 1
    """How many such events it takes."""
    change: Many[Change] = ()
    user: LaterUser | None = None
    """How the user answers from then on."""

    @model_validator(mode="after")
    def _something_happens(self) -> Self:
        if not self.say and not self.change:
            raise ValueError("An entry of `meanwhile` needs `say`, `change` or both.")
        if self.user and not self.say:
            raise ValueError("`user` changes the user's answers once the agent has been told, so it needs `say`.")
        return self

    @property
    def signs(self) -> list[str]:
        return [change.sign for change in self.change if change.sign]

    def matchers(self) -> Iterator[Matcher]:
        yield from flatten(self.after)
        yield from super().matchers()
