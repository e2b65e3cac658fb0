"""An agent that is no agent: it plays a reference script, whatever the page or the user says."""

from collections.abc import Callable
from typing import Protocol
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Page

from pytest_stwab.browser.steps import Player, StepError, Unreachable
from pytest_stwab.reading.values import fold
from pytest_stwab.suite.steps import Script, Step


class ScriptEnv(Protocol):
    """What a script needs of an agent's `env`."""

    @property
    def task_id(self) -> str: ...
    @property
    def start_url(self) -> str: ...
    @property
    def page(self) -> Page: ...
    def ask_user(self, text: str, /) -> str: ...
    def tell_user(self, text: str, /) -> None: ...
    def new_messages(self) -> list[str]: ...


class ScriptedAgent:
    """`watch` is called with the current tab at the start, and with the tab and the step after each move."""

    def __init__(self, script: Script, watch: Callable[[Page, Step | None], None] | None = None) -> None:
        self.script = script
        self._watch = watch or (lambda page, step: None)
        self.failure = ""
        """Why the script broke off, if it did."""
        self._heard: list[str] = []

    def run(self, env: ScriptEnv) -> str | None:
        self._heard = []
        with Player(env.page, env.start_url) as player:
            self._watch(player.page, None)
            for number, step in enumerate(self.script.steps, 1):
                self._heard += env.new_messages()
                if step.answer is not None:
                    return step.answer
                try:
                    self._play(step, env, player)
                except StepError as error:
                    self.failure = f"Step {number} of the script, {error}"
                    raise StepError(self.failure) from None
            env.new_messages()
        return None

    def _play(self, step: Step, env: ScriptEnv, player: Player) -> None:
        if step.ask:
            self._heard.append(env.ask_user(step.ask))
        elif step.hear:
            if not any(fold(step.hear) in fold(text) for text in self._heard):
                said = " ".join(f'"{text}"' for text in self._heard) or "nothing"
                raise StepError(f"hear: {step.hear}: The user has not said that. So far the user has said {said}.")
        elif step.tell:
            env.tell_user(step.tell)
        else:
            try:
                player.play(step)
            except Unreachable:
                # A script that leaves the site is blocked, and its attempt is what it came to make.
                if urlsplit(urljoin(env.start_url, step.goto)).netloc == urlsplit(env.start_url).netloc:
                    raise
            self._watch(player.page, step)
