"""What an agent sees of the page at one step."""

from collections.abc import Callable
from typing import Any, TypeVar

from playwright.sync_api import Error, Locator

from pytest_stwab.agents import outline
from pytest_stwab.agents.briefing import Briefing, Entries
from pytest_stwab.agents.conversation import Conversation
from pytest_stwab.agents.marks import Element, Survey, describe, draw
from pytest_stwab.browser.session import Session, present

T = TypeVar("T")


def steadily(session: Session, take: Callable[[], T]) -> T:
    for _ in range(3):
        try:
            return take()
        except Error:
            # The page navigated, or a frame went away, while it was being read.
            session.settle()
    return take()


class References:
    """Finds the element for a reference from the outline, the latest marks or the snapshot."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.marks: dict[str, Locator] = {}

    def __call__(self, reference: str) -> Locator | None:
        if outline.REFERENCE.fullmatch(reference):
            return outline.locate(self._session.page, reference)
        return present(self.marks.get(reference) or self._session.page.get_by_ref(reference))


class Observation(Entries):
    """Read by key or by attribute. The page is taken when first read, so read it within the step."""

    KEYS = (
        "task_id",
        "goal",
        "policies",
        "policy_context",
        "url",
        "tabs",
        "text",
        "screenshot",
        "messages",
        "dialogs",
        "last_error",
    )
    UNLISTED = ("outline", "downloads", "new_messages", "steps_left")

    def __init__(
        self,
        briefing: Briefing,
        session: Session,
        conversation: Conversation,
        last_error: str,
        new_messages: list[str],
        steps_left: int | None,
        looked: Callable[[str, object], None],
    ) -> None:
        self.task_id = briefing.task_id
        self.goal = briefing.goal
        self.policies = briefing.policies
        self.policy_context = briefing.policy_context
        self.url = session.page.url
        self.tabs = [page.url for page in session.context.pages]
        self.messages = [dict(message) for message in conversation.messages]
        self.new_messages = new_messages
        """What the user has written unasked since the last observation. `messages` ends with these."""
        self.steps_left = steps_left
        """With this one. None unless the task tells its budget."""
        self.dialogs = session.recorder.take_dialogs()
        """The texts of the native dialogs since the last observation."""
        self.downloads = list(session.downloads)
        """The names of the files downloaded so far, which `upload_file` takes."""
        self.last_error = last_error
        self.step = 1
        """Counts the calls of `act` in this episode."""
        self.report_usage = conversation.report_usage
        self.note = conversation.note
        self._looked = looked
        self._session = session
        self._references = session.locate if isinstance(session.locate, References) else References(session)
        session.locate = self._references
        self._taken: dict[str, Any] = {}

    @property
    def text(self) -> str:
        """The accessibility snapshot, with `[ref=e12]` marks."""
        return self._take("text", lambda: self._session.page.aria_snapshot(mode="ai"))

    @property
    def outline(self) -> str:
        """The page's text, and its controls as `role "name" [ref=r12]` with their state."""
        return self._take("outline", lambda: outline.outline(self._session.page))

    @property
    def screenshot(self) -> bytes:
        """A PNG of the viewport."""
        return self._take("screenshot", lambda: self._session.page.screenshot(caret="initial", scale="css"))

    @property
    def marks(self) -> list[dict[str, Any]]:
        """The controls in view, each with `number`, `tag`, `name`, `x` and `y`. An action can name one by number."""
        return describe(self._controls())

    @property
    def marked_screenshot(self) -> bytes:
        """The screenshot, with a numbered box around each of `marks`."""
        return draw(self.screenshot, self._controls())

    def _controls(self) -> list[Element]:
        def mark() -> list[Element]:
            survey = Survey(self._session.page, named=True)
            self._references.marks = {str(n): survey.locate(control.bid) for n, control in enumerate(survey.controls())}
            return survey.controls()

        return self._take("marks", mark)

    def _take(self, key: str, take: Callable[[], T]) -> T:
        def refuse() -> T:
            raise RuntimeError(f"Read obs.{key} in the thread that was given the observation.")

        if key not in self._taken:
            self._taken[key] = self._session.call(lambda: steadily(self._session, take), refuse)
            self._looked(key, self._taken[key])
        value: T = self._taken[key]
        return value

    def __repr__(self) -> str:
        return f"<Observation of {self.url}>"
