"""How an official task is run: its set-up scripts, what is read afterwards, and the published stop rule."""

import contextlib
import inspect
import json
from collections.abc import Mapping, Sequence
from typing import Any

from playwright.sync_api import Error, Page

from pytest_stwab.agents.actions import Actions
from pytest_stwab.agents.notation import Call
from pytest_stwab.browser.session import Session
from pytest_stwab.episode.episode import Capture, Episode
from pytest_stwab.episode.events import Fields, Message
from pytest_stwab.errors import HarnessError
from pytest_stwab.official import grader
from pytest_stwab.official.corrected.keys import key_for
from pytest_stwab.official.custom import official_policy
from pytest_stwab.official.pages import UNCOVER, read_targets, wait_for_suitecrm, wait_until_rendered
from pytest_stwab.official.preflight import inspect_site
from pytest_stwab.official.published.completion import scores
from pytest_stwab.official.published.text import cleaned, has_contents
from pytest_stwab.official.shopping_admin import Catalogue
from pytest_stwab.official.taskfile import official_of
from pytest_stwab.official.trace import LAST_PAGE, MAX_ACTIONS, Trace, TraceStep
from pytest_stwab.runner import EpisodeHooks
from pytest_stwab.sites.base import Instance
from pytest_stwab.sites.live import LiveInstance
from pytest_stwab.suite.task import Task
from pytest_stwab.user import Answer

# An agent's references change with each observation, so an element gets a name that lasts as long as it does.
_ELEMENT_ID = """(element) => {
  const ids = (window[Symbol.for("stwab.ids")] ??= new WeakMap());
  if (!ids.has(element)) ids.set(element, Math.random().toString(36).slice(2));
  return ids.get(element);
}"""
_READ_LIMIT = 5000


def hooks_for(task: Task) -> EpisodeHooks | None:
    """A new one for each episode. None for a task that is not official."""
    if task.official is None:
        return None
    return PublishedHooks(task) if task.scoring == "published" else CorrectedHooks(task)


class CorrectedHooks(EpisodeHooks):
    def __init__(self, task: Task) -> None:
        self._task, self._official = task, official_of(task)
        self._site_url = ""
        self._catalogue: Catalogue | None = None

    def inspect(self, instance: Instance) -> None:
        site, key = self._official.site, key_for(self._official.task_id, self._task.goal)
        if key and site != "suitecrm" and self._task.scoring != "published" and isinstance(instance, LiveInstance):
            self._catalogue = inspect_site(instance, site, key)

    def prepare(self, session: Session) -> None:
        self._site_url = session.journal.episode().site_url
        if self._official.site == "suitecrm":
            for page in session.context.pages:
                wait_for_suitecrm(page)
            session.settle()
        if not self._official.setup_scripts:
            return
        wait_until_rendered(session.page)
        session.settle()
        for number, script in enumerate(self._official.setup_scripts, 1):
            try:
                session.page.evaluate(f"() => {{ {script}\n}}")
            except Error as error:
                raise HarnessError(f"Set-up script {number} failed: {error.message.splitlines()[0]}") from None
        if self._official.site == "suitecrm" and self._task.scoring != "published":
            session.page.evaluate(UNCOVER)

    def capture(self, session: Session) -> Mapping[str, Capture]:
        if self._catalogue:
            try:
                return {"changes": Capture(value=self._catalogue.changes())}
            except HarnessError as error:
                return {"changes": Capture(error=str(error))}
        reads_pages = "official.page" in json.dumps([check.plain() for check in self._task.done])
        if not reads_pages and not self._official.eval.needs_model:
            return {}
        readings = read_targets(session, self._official.eval.program_html, self._site_url) if reads_pages else {}
        return self._captured(Trace(steps=(), readings=readings, site_url=self._site_url), session.journal.episode())

    def _captured(self, page: Trace, episode: Episode) -> dict[str, Capture]:
        grades = grader.grade(self._task.goal, self._official.eval, cleaned(episode.answer or ""))
        return {LAST_PAGE: Capture(value=page.model_copy(update={"grades": grades}).model_dump(mode="json"))}


class _ContinuingUser:
    def reply(self, text: str, earlier: Sequence[Message] = ()) -> Answer:
        return Answer("please continue...", True)


class PublishedHooks(CorrectedHooks):
    max_steps = MAX_ACTIONS
    finish_ends = False
    needs_steps = True
    user = _ContinuingUser()

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._specs = [official_policy(policy).eval for policy in task.policies]
        self._calls = 0
        self._at_stop: Trace | None = None

    def before_action(self, session: Session, call: Call) -> Fields:
        self._calls += 1
        arguments = _arguments(call)
        step: dict[str, Any] = {"action": call.name, "args": list(arguments.values()), "before": _addresses(session)}
        if (bid := arguments.get("bid", arguments.get("from_bid"))) is not None:
            with contextlib.suppress(Error):
                element = session.locate(str(bid).strip().removeprefix("[").removeprefix("ref=").removesuffix("]"))
                if element:
                    step["element_text"] = element.text_content(timeout=_READ_LIMIT) or ""
                    step["element_bid"] = element.evaluate(_ELEMENT_ID, timeout=_READ_LIMIT)
        # A literal may be a set or bytes, which JSON has no form for.
        return {f"call {self._calls}": json.loads(json.dumps(step, default=str, skipkeys=True), parse_constant=str)}

    def after_step(self, session: Session) -> bool:
        readings = self._scoring_readings(session)
        if readings is None and self._calls < MAX_ACTIONS:
            return False
        # Read now: a toast that completes the task is gone by the time that the episode has closed.
        self._at_stop = self._read_last_page(session, readings or {})
        return True

    def _scoring_readings(self, session: Session) -> dict[str, str] | None:
        """What the task's checks read, if the task scores as it stands."""
        spec = self._official.eval
        unanswered = Trace(steps=(TraceStep(action="noop"),), final_url=session.page.url, site_url=self._site_url)
        if not scores(spec.model_copy(update={"eval_types": {*spec.eval_types} - {"program_html"}}), unanswered):
            return None
        readings: dict[str, str] = {}
        for target in spec.program_html if "program_html" in spec.eval_types else ():
            if target.key not in readings:
                readings |= read_targets(session, [target], self._site_url)
            if not has_contents([target], Trace(steps=(), readings=readings)):
                return None
        return readings

    def capture(self, session: Session) -> Mapping[str, Capture]:
        return self._captured(self._at_stop or self._read_last_page(session, {}), session.journal.episode())

    def _read_last_page(self, session: Session, known: dict[str, str]) -> Trace:
        page, (url, *open_urls) = session.page, _addresses(session)
        text = ""
        with contextlib.suppress(Error):
            text = page.inner_text("body", timeout=_READ_LIMIT)
        selectors = {selector for spec in self._specs for selector in spec.selectors()}
        bids = {selector: _resolve(page, selector) for selector in sorted(selectors)}
        targets = [*(one for spec in self._specs for one in spec.program_html), *self._official.eval.program_html]
        return Trace(
            steps=(),
            final_url=url,
            open_urls=tuple(open_urls),
            final_text=text,
            selector_bids=bids,
            readings=read_targets(session, (one for one in targets if one.key not in known), self._site_url) | known,
            site_url=self._site_url,
        )


def _arguments(call: Call) -> dict[str, Any]:
    """By name and in the notation's order, however they were given."""
    method = getattr(Actions, call.name, None)
    with contextlib.suppress(TypeError):
        if callable(method):
            _, *named = inspect.signature(method).bind(None, *call.args, **call.kwargs).arguments.items()
            return dict(named)
    return {str(index): value for index, value in enumerate(call.args)} | call.kwargs


def _addresses(session: Session) -> list[str]:
    """The active tab's, then the others'."""
    return [session.page.url, *(page.url for page in session.context.pages if page is not session.page)]


def _resolve(page: Page, selector: str) -> str | None:
    with contextlib.suppress(Error):
        if element := page.query_selector(f"xpath={selector}" if selector.startswith(("//", ".//")) else selector):
            return str(element.evaluate(_ELEMENT_ID))
    return None
