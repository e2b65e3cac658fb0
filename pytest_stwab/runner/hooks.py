"""Lets a benchmark change how an episode is run."""

from collections.abc import Mapping

from pytest_stwab.agents.notation import Call
from pytest_stwab.browser.session import Session
from pytest_stwab.episode.episode import Capture
from pytest_stwab.episode.events import Fields
from pytest_stwab.sites.base import Instance
from pytest_stwab.user.choosing import SimulatedUser


class EpisodeHooks:
    """The default hooks, made anew for each episode. `session.journal.episode()` is the episode so far."""

    max_steps: int | None = None
    """A number of actions after which the episode ends normally, as `finished`."""
    finish_ends: bool = True
    """Whether `finish(...)` ends the episode, as `answer(...)` does."""
    needs_steps: bool = False
    """Whether it works only with an agent that acts step by step."""
    user: SimulatedUser | None = None
    """Stands in for the run's simulated user."""

    def inspect(self, instance: Instance) -> None:
        """Called when the site is reset and logged in, before the agent exists. Raises HarnessError to refuse it."""

    def prepare(self, session: Session) -> None:
        """Called when the start pages are open, before the clock starts. What it causes is not the agent's doing."""

    def before_action(self, session: Session, call: Call) -> Fields:
        """Details to store with the action. `session.locate(ref)` finds its element."""
        return {}

    def after_step(self, session: Session) -> bool:
        """The stop rule: whether the episode ends here."""
        return False

    def capture(self, session: Session) -> Mapping[str, Capture]:
        """More evidence to store, read after the agent has stopped."""
        return {}
