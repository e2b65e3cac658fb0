"""All that a driver has at hand for one episode, and the part of it that an agent is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Page

from pytest_stwab.agents.briefing import Briefing
from pytest_stwab.agents.budget import Budget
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
    budget: Budget
    finish_ends: bool
    before_action: Callable[[Call], Fields]
    after_step: Callable[[], bool]
    """The stop rule."""
    looked: Callable[[str, object], None]
    """Told of each part of the page that the agent reads."""
    stand_in: Session | None
    """Where native dialogs are shown, if a step-by-step agent is to answer them."""

    def observe(self, last_error: str = "") -> Observation:
        """Hands over the user's new messages too. The pages must be quiet."""
        news = self.conversation.new_messages(settled=True)
        return Observation(
            self.briefing, self.session, self.conversation, last_error, news, self.budget.shown, self.looked
        )


class Env:
    """What `run(env)` is given."""

    def __init__(self, stage: Stage) -> None:
        briefing = stage.briefing
        self.task_id = briefing.task_id
        self.goal = briefing.goal
        self.policies = briefing.policies
        self.policy_context = briefing.policy_context
        self.start_url = briefing.start_url
        self.max_steps = stage.budget.limit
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

    @property
    def steps_left(self) -> int | None:
        """None unless the task tells its budget."""
        return self._stage.budget.shown

    def new_messages(self) -> list[str]:
        """What the user has written unasked since the last call. Call it before each move, and before finishing."""
        return self._stage.conversation.new_messages()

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
        """Asks a question, and returns the reply, followed by any new messages."""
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
