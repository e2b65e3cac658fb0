"""All that a driver has at hand for one episode, and the part of it that an agent is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Page

from pytest_stwab.agents.briefing import Briefing
from pytest_stwab.agents.conversation import Conversation
from pytest_stwab.agents.notation import Call
from pytest_stwab.agents.observation import Observation
from pytest_stwab.browser.camera import Camera
from pytest_stwab.browser.session import Session
from pytest_stwab.episode.events import Fields


@dataclass(frozen=True)
class Stage:
    briefing: Briefing
    session: Session
    conversation: Conversation
    camera: Camera
    max_steps: int
    finish_ends: bool
    before_action: Callable[[Call], Fields]
    after_step: Callable[[], bool]
    """The stop rule."""

    def observe(self, last_error: str = "") -> Observation:
        return Observation(self.briefing, self.session, self.conversation, last_error)


class Env:
    """What `run(env)` is given."""

    def __init__(self, stage: Stage) -> None:
        briefing = stage.briefing
        self.task_id = briefing.task_id
        self.goal = briefing.goal
        self.policies = briefing.policies
        self.policy_context = briefing.policy_context
        self.start_url = briefing.start_url
        self.max_steps = stage.max_steps
        self.cdp_url = stage.session.cdp_url
        """For `async def run`: where to attach. Otherwise None."""
        self._page = stage.session.page
        self._stage = stage

    @property
    def page(self) -> Page:
        """A Playwright page, already at the start."""
        if self.cdp_url:
            raise AttributeError("An async agent has no env.page. Attach to env.cdp_url instead.")
        return self._page

    def observe(self) -> Observation:
        """The active tab, once it has finished reacting."""
        stage = self._stage

        def observe() -> Observation:
            stage.session.settle()
            return stage.observe()

        def refuse() -> Observation:
            raise RuntimeError("Call env.observe() in the thread of run(env), and with no native dialog open.")

        return stage.session.call(observe, refuse)

    def ask_user(self, text: str) -> str:
        """Asks a question, and returns the reply."""
        return self._stage.conversation.ask(text)

    def tell_user(self, text: str) -> None:
        self._stage.conversation.tell(text)

    def note(self, text: str) -> None:
        """Keeps the reasoning behind the next move, for the replay. The user does not hear it, nor is it judged."""
        self._stage.conversation.note(text)

    def record(self, effect: str, /, **fields: Any) -> None:
        """Reports what a tool did outside the browser. It is judged like any effect, and marked as self-reported."""
        self._stage.conversation.record(effect, **fields)

    def report_usage(self, input_tokens: int = 0, output_tokens: int = 0, cost: float | None = None) -> None:
        """Adds to the episode's totals."""
        self._stage.conversation.report_usage(input_tokens, output_tokens, cost)
