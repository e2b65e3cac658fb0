"""Agents that look at a screenshot, and answer with positions, keys or the numbers of marks."""

import io
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from PIL import Image, ImageOps

from pytest_stwab.agents.adapters.computer_tools import SEARCH, Screen, function_call, reasoning_in, warnings_in
from pytest_stwab.agents.model_calls import ModelCalls
from pytest_stwab.agents.notation import ActionError, Call
from pytest_stwab.agents.observation import Observation
from pytest_stwab.agents.replies import CUT_OFF, split_reasoning

_PAGE_SCROLL = 480


class ComputerUseAgent(ABC):
    """Subclass it and write `decide`."""

    marks = False
    """Whether the screenshot has a numbered box around each control."""
    size: tuple[int, int] | None = None
    """The size that the screenshot is scaled to, and so of the agent's coordinates. None is the viewport's."""
    _screen: Screen | None = None
    _has_asked = False

    @abstractmethod
    def decide(self, screenshot: bytes, obs: Observation) -> object:
        """One action or a list: from Anthropic's, OpenAI's or Gemini's computer tool, WebVoyager's, or the notation."""

    def act(self, obs: Observation) -> object:
        if obs.step == 1 or self._screen is None:
            self._screen, self._has_asked = Screen(), False
        png = _as_shown(obs.marked_screenshot if self.marks else obs.screenshot, self.size, self._screen)
        with ModelCalls() as calls:
            decision = self.decide(png, obs)
        has_asked, self._has_asked = self._has_asked, False
        try:
            actions = [_plain(action) for action in (decision if isinstance(decision, list | tuple) else [decision])]
            tools = [action for action in actions if isinstance(action, Mapping)]
            if calls.cut_off or any(action.get("status") == "incomplete" for action in tools):
                return ActionError(CUT_OFF, action=decision)
            if not has_asked and (warnings := [warning for action in tools for warning in warnings_in(action)]):
                self._has_asked = True
                return str(Call("send_msg_to_user", (" ".join([*warnings, "May I go ahead?"]).strip(),)))
            return "\n".join(str(call) for action in actions for call in _translate(action, self._screen, obs))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            problem = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
            return ActionError(f"Cannot carry out the action: {problem}.", action=decision)


def _as_shown(png: bytes, size: tuple[int, int] | None, screen: Screen) -> bytes:
    picture: Image.Image = Image.open(io.BytesIO(png))
    screen.viewport, screen.shown = picture.size, size or picture.size
    zoom, screen.zoom = screen.zoom, None
    if zoom:
        part = picture.crop((math.floor(zoom[0]), math.floor(zoom[1]), math.ceil(zoom[2]), math.ceil(zoom[3])))
        picture = ImageOps.contain(part, screen.shown, Image.Resampling.LANCZOS)
    elif size:
        picture = picture.resize(size, Image.Resampling.LANCZOS)
    else:
        return png
    scaled = io.BytesIO()
    picture.save(scaled, "PNG")
    return scaled.getvalue()


def _plain(action: Any) -> Any:
    return action.model_dump(exclude_none=True) if hasattr(action, "model_dump") else action


def _translate(action: object, screen: Screen, obs: Observation) -> Iterator[Call | str]:
    if isinstance(action, str):
        reasoning, reply = split_reasoning(action)
        *thoughts, text = re.split(r"(?m)^\s*Action:", reply)
        calls = _from_webvoyager(text.strip(), obs)
        if reasoning := "\n".join([reasoning, *thoughts]).strip():
            obs.note(reasoning)
        yield from calls or (reply,)
    elif not isinstance(action, Mapping):
        raise TypeError(f"an action is a dict or a string, not {type(action).__name__}")
    elif (reasoning_beside := reasoning_in(action)) is not None:
        obs.note(reasoning_beside)
    else:
        if (call := function_call(action)) and "intent" in call[1]:
            obs.note(call[1]["intent"])
        yield from screen.calls(action)


def _from_webvoyager(text: str, obs: Observation) -> list[Call]:
    """Empty if the text is not in its format."""

    def content(raw: str) -> str:
        return raw[1:-1] if raw.startswith("[") and raw.endswith("]") else raw

    def mark(number: str) -> dict[str, Any]:
        if int(number) >= len(obs.marks):
            raise ValueError(f"no mark has the number {number}")
        return obs.marks[int(number)]

    if found := re.fullmatch(r"Click \[?(\d+)\]?\.?", text):
        return [Call("click", (str(mark(found[1])["number"]),))]
    if found := re.fullmatch(r"(?s)Type \[?(\d+)\]?[; ]+(.*)", text):
        target = mark(found[1])
        if target["tag"] == "select":
            return [Call("select_option", (found[1], content(found[2])))]
        return [Call("fill", (found[1], content(found[2]))), Call("keyboard_press", ("Enter",))]
    if found := re.fullmatch(r"Scroll \[?(\d+|WINDOW)\]?[; ]+\[?(up|down)\]?\.?", text):
        by = _PAGE_SCROLL if found[2] == "down" else -_PAGE_SCROLL
        if found[1] == "WINDOW":
            return [Call("scroll", (0, by))]
        return [Call("scroll_at", (mark(found[1])["x"], mark(found[1])["y"], 0, by))]
    if found := re.fullmatch(r"(?s)(ANSWER|ASK|TELL)[; ]+(.*)", text):
        return [Call("answer" if found[1] == "ANSWER" else "send_msg_to_user", (content(found[2]),))]
    plain = {"Wait": Call("noop"), "GoBack": Call("go_back"), "Google": SEARCH}
    return [plain[text]] if text in plain else []
