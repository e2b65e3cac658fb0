"""BrowserGym's agents: `get_action(obs)`, with `obs_preprocessor` and `action_set` where they have them."""

import importlib
import io
import re
import time
from collections.abc import Mapping
from typing import Any

from PIL import Image
from playwright.sync_api import Error, Page

from pytest_stwab.agents.actions import NAMES
from pytest_stwab.agents.adapters.gym_page import read_page
from pytest_stwab.agents.budget import steps_note
from pytest_stwab.agents.drivers import STOP, Ending, StepDriver
from pytest_stwab.agents.env import Stage
from pytest_stwab.agents.marks import Survey
from pytest_stwab.agents.model_calls import ModelCalls
from pytest_stwab.agents.notation import ActionError, Call, find_calls, parse
from pytest_stwab.agents.observation import steadily
from pytest_stwab.agents.replies import CUT_OFF, split_reasoning
from pytest_stwab.browser.loops import running_loop
from pytest_stwab.browser.session import present

_FINAL = re.compile(r"\s*final answer\s*:\s*", re.IGNORECASE)
_HOW_TO_END = (
    "The user replies to questions that you send with send_msg_to_user. When you have finished, or must stop, send a "
    'last message that begins with "Final answer:".'
)
_IDLE_LIMIT = 3
"""Steps in a row with nothing but statements and waits, after which an agent that has spoken, or cannot, is done."""


class GymDriver(StepDriver):
    def __init__(self, agent: Any) -> None:
        self._agent = agent
        self._action_set = getattr(agent, "action_set", None)
        self._last_action = ""
        self._idle: list[list[Call]] = []
        self._began = time.time()

    def _drive(self, stage: Stage) -> Ending:
        self._began = time.time()
        if callable(getattr(self._agent, "set_task_name", None)):
            self._agent.set_task_name(stage.briefing.task_id)
        return super()._drive(stage)

    def next_action(self, stage: Stage, last_error: str) -> object:
        if stage.conversation.new_messages(settled=True):
            self._idle = []
        spoke = any(call.name == "send_msg_to_user" for calls in self._idle for call in calls)
        mute = not self._can("send_msg_to_user", "answer", "finish")
        action = None if (spoke or mute) and len(self._idle) >= _IDLE_LIMIT else self._ask_agent(stage, last_error)
        if action is None:
            # BrowserGym has no action that ends a task. Its benchmarks read the last message as the answer.
            stage.conversation.conclude()
            return STOP
        self._last_action = action.action if isinstance(action, ActionError) else str(action)
        try:
            calls = self._read(action)
        except ActionError:
            self._idle = []
            return action
        self._idle = [*self._idle, calls] if all(_is_idle(call, stage) for call in calls) else []
        if len(calls) > 1 and not getattr(self._action_set, "multiaction", True):
            return ActionError("Send one action a step.", action=action)
        return "\n".join(str(_as_answer(call)) for call in calls)

    def _can(self, *names: str) -> bool:
        actions = getattr(self._action_set, "action_set", None)
        return any(name in (actions if isinstance(actions, Mapping) else ["send_msg_to_user"]) for name in names)

    def _ask_agent(self, stage: Stage, last_error: str) -> object:
        observation = self._observe(stage, last_error)
        with running_loop(None), ModelCalls() as calls:
            if callable(prepare := getattr(self._agent, "obs_preprocessor", None)):
                observation = prepare(observation)
            result = self._agent.get_action(observation)
        action, info = result if isinstance(result, tuple | list) and len(result) == 2 else (result, None)
        stage.conversation.note(_entry(info, "think") or "")
        if isinstance(stats := _entry(info, "stats"), Mapping):
            # AgentLab gives a cost of 0 for a model whose price it does not know.
            tokens = stats.get("input_tokens"), stats.get("output_tokens")
            stage.conversation.report_usage(*tokens, stats.get("cost") or None)
        if calls.cut_off and action is not None:
            return ActionError(CUT_OFF, action=action)
        if isinstance(action, str):
            reasoning, action = split_reasoning(action)
            stage.conversation.note(reasoning)
        return action

    def _read(self, action: object) -> list[Call]:
        try:
            return parse(action)
        except ActionError:
            # Unless it is strict, BrowserGym skips whatever stands between the calls.
            lenient = isinstance(action, str) and not getattr(self._action_set, "strict", False)
            if lenient and (calls := find_calls(str(action), NAMES)):
                return calls
            raise

    def _observe(self, stage: Stage, last_error: str) -> dict[str, Any]:
        session, briefing = stage.session, stage.briefing

        def look() -> dict[str, Any]:
            survey = Survey(session.page)
            session.locate = lambda bid: present(survey.locate(bid))
            picture = Image.open(io.BytesIO(session.page.screenshot(caret="initial", scale="css"))).convert("RGB")
            return {**read_page(session.page, survey), "screenshot": _array(picture)}

        seen = steadily(session, look)
        stage.looked("bundle", seen["axtree_object"])
        pages = session.context.pages
        how_to_end = _HOW_TO_END if self._can("send_msg_to_user") else "When you have finished, keep sending noop()."
        parts = [briefing.goal, briefing.policy_context, "" if self._can("answer", "finish") else how_to_end]
        task = "\n\n".join(filter(None, parts))
        messages = stage.conversation.messages
        # Most agents show their model the goal and not the chat, so they would never hear a reply.
        talk = "".join(f"\n{'User' if m['role'] == 'user' else 'You'}: {m['text']}" for m in messages)
        goal = f"{task}\n\nThe conversation so far:{talk}" if talk else task
        goal = "\n\n".join(filter(None, [goal, steps_note(stage.budget.shown)]))
        chat = [{"role": "user", "text": task}, *messages]
        return {
            **seen,
            "goal": goal,
            "goal_object": ({"type": "text", "text": goal},),
            "chat_messages": tuple({"role": m["role"], "message": m["text"], "timestamp": self._began} for m in chat),
            "policies": [{**p, "description": p["text"], "policy_category": p["dimension"]} for p in briefing.policies],
            "policy_context": briefing.policy_context,
            "downloads": list(session.downloads),
            "task_id": briefing.task_id,
            "url": session.page.url,
            "open_pages_urls": tuple(page.url for page in pages),
            "open_pages_titles": tuple(map(_title, pages)),
            "active_page_index": _array([pages.index(session.page)]),
            "last_action": self._last_action,
            "last_action_error": last_error,
            "elapsed_time": _array([time.time() - self._began]),
        }


def _entry(info: object, name: str) -> Any:
    return info.get(name) if isinstance(info, Mapping) else getattr(info, name, None)


def _message(call: Call) -> str | None:
    values = [*call.args, *call.kwargs.values()]
    return values[0] if call.name == "send_msg_to_user" and len(values) == 1 and isinstance(values[0], str) else None


def _is_idle(call: Call, stage: Stage) -> bool:
    text = _message(call)
    return call.name == "noop" or (text is not None and not stage.conversation.is_question(text))


def _as_answer(call: Call) -> Call:
    final = _FINAL.match(_message(call) or "")
    return Call("answer", (final.string[final.end() :],)) if final else call


def _title(page: Page) -> str:
    try:
        return page.title()
    except Error:
        return ""


def _array(value: Any) -> Any:
    """BrowserGym brings NumPy. An agent that only has its shape gets the plain value."""
    try:
        return importlib.import_module("numpy").array(value)
    except ImportError:
        return value
