"""Agents that look at a screenshot, and answer with positions, keys or the numbers of marks."""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from PIL import Image

from pytest_stwab.agents.notation import ActionError, Call
from pytest_stwab.agents.observation import Observation

_KEYS = {
    **{name.lower(): name for name in ("Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Home", "End")},
    **{name.lower(): name for name in ("PageUp", "PageDown", "Space", "Shift", "Alt", "Meta", "CapsLock")},
    **{prefix + way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right") for prefix in ("", "arrow")},
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
    # A model that says "cmd+a" wants to select all, whatever system the browser runs on.
    **dict.fromkeys(("ctrl", "control", "cmd", "command", "super"), "ControlOrMeta"),
    **{"return": "Enter", "kpenter": "Enter", "esc": "Escape", "del": "Delete", "option": "Alt", "win": "Meta"},
    **{"prior": "PageUp", "next": "PageDown", "minus": "-", "plus": "+", "equal": "=", "comma": ",", "period": "."},
}
_CLICKS = {
    "click": ("left", 1),
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_NOTCH = 100
"""Pixels to a click of the wheel."""
_PAGE_SCROLL = 480


class ComputerUseAgent(ABC):
    """Subclass it and write `decide`."""

    marks = False
    """Whether the screenshot has a numbered box around each control."""
    size: tuple[int, int] | None = None
    """The size that the screenshot is scaled to, and so of the agent's coordinates. None is the viewport's."""
    _pointer: tuple[float, float] | None = None

    @abstractmethod
    def decide(self, screenshot: bytes, obs: Observation) -> object:
        """One action or a list: as OpenAI's or Anthropic's computer tool gives it, WebVoyager's, or the notation."""

    def act(self, obs: Observation) -> object:
        if obs.step == 1:
            self._pointer = None
        png = obs.marked_screenshot if self.marks else obs.screenshot
        picture = Image.open(io.BytesIO(png))
        width, height = self.size or picture.size
        self._scale = picture.width / width, picture.height / height
        if self.size:
            scaled = io.BytesIO()
            picture.resize(self.size, Image.Resampling.LANCZOS).save(scaled, "PNG")
            png = scaled.getvalue()
        decision = self.decide(png, obs)
        try:
            actions = decision if isinstance(decision, list | tuple) else [decision]
            return "\n".join(str(call) for action in actions for call in self._translate(action, obs))
        except (LookupError, TypeError, ValueError) as error:
            problem = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
            return ActionError(f"Cannot carry out the action: {problem}.", action=decision)

    def _translate(self, action: Any, obs: Observation) -> Iterator[Call | str]:
        if hasattr(action, "model_dump"):
            action = action.model_dump(exclude_none=True)
        if isinstance(action, Mapping):
            yield from self._from_tool(action)
        elif isinstance(action, str):
            calls = _from_webvoyager(action, obs)
            yield from calls if calls else (action,)
        else:
            raise TypeError(f"an action is a dict or a string, not {type(action).__name__}")

    def _move_to(self, place: Any) -> tuple[float, float]:
        """With no position given, the pointer stays where it is."""
        if isinstance(place, Mapping):
            place = place.get("coordinate") or ((place["x"], place["y"]) if "x" in place else None)
        if place is not None:
            x, y = place
            self._pointer = round(float(x) * self._scale[0], 1), round(float(y) * self._scale[1], 1)
        if self._pointer is None:
            raise ValueError("it names no position")
        return self._pointer

    def _from_tool(self, action: Mapping[str, Any]) -> Iterator[Call]:
        kind = action.get("action") or action["type"]
        if kind == "type":
            yield Call("keyboard_type", (action["text"],))
        elif kind in ("key", "keypress"):
            # xdotool's notation, which Anthropic's tool uses, puts a space between presses.
            for chord in [action["keys"]] if "keys" in action else str(action["text"]).split():
                yield Call("keyboard_press", ("+".join(_keys(chord)),))
        elif kind == "hold_key":
            yield from _holding(action["text"], [Call("noop", (float(action.get("duration", 1)) * 1000,))])
        elif kind == "wait":
            yield Call("noop", (float(action.get("duration", 1)) * 1000,))
        elif kind in ("screenshot", "cursor_position"):
            yield Call("noop", (0,))
        else:
            yield from _holding(action.get("keys") or action.get("text") or [], list(self._from_mouse(kind, action)))

    def _from_mouse(self, kind: str, action: Mapping[str, Any]) -> Iterator[Call]:
        if action.get("button") in ("back", "forward"):
            yield Call(f"go_{action['button']}")
        elif kind in _CLICKS:
            button, clicks = _CLICKS[kind]
            button = str(action.get("button", button)).replace("wheel", "middle")
            yield Call("mouse_click", (*self._move_to(action), button), {"clicks": clicks} if clicks > 1 else {})
        elif kind in ("move", "mouse_move", "left_mouse_down", "left_mouse_up"):
            yield Call(f"mouse_{kind.rpartition('_')[2]}", self._move_to(action))
        elif kind in ("drag", "left_click_drag"):
            path = [self._move_to(place) for place in action.get("path") or (action.get("start_coordinate"), action)]
            yield Call("mouse_down", path[0])
            yield from (Call("mouse_move", point) for point in path[1:])
            yield Call("mouse_up", path[-1])
        elif kind == "scroll":
            by = [action.get("scroll_x", 0), action.get("scroll_y", 0)]
            if "scroll_direction" in action:
                by = [way * _NOTCH * float(action.get("scroll_amount", 3)) for way in _WAYS[action["scroll_direction"]]]
            placed = action.get("coordinate") or "x" in action
            yield Call("scroll_at", (*self._move_to(action), *by)) if placed else Call("scroll", tuple(by))
        else:
            raise KeyError(kind)


def _keys(chord: str | list[str]) -> list[str]:
    names = re.split(r"(?<=.)\+(?=.)", chord) if isinstance(chord, str) else [str(name) for name in chord]
    # In "CTRL+A" the capital does not mean Shift.
    return [_KEYS.get(name.lower().replace("_", ""), name.lower() if names[1:] else name) for name in names]


def _holding(chord: str | list[str], calls: list[Call]) -> list[Call]:
    keys = _keys(chord)
    return [*(Call("keyboard_down", (key,)) for key in keys), *calls, *(Call("keyboard_up", (key,)) for key in keys)]


def _from_webvoyager(reply: str, obs: Observation) -> list[Call]:
    """Empty if the text is not in its format."""
    text = re.split(r"(?m)^\s*Action:", reply)[-1].strip()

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
        by = _PAGE_SCROLL * _WAYS[found[2]][1]
        if found[1] == "WINDOW":
            return [Call("scroll", (0, by))]
        return [Call("scroll_at", (mark(found[1])["x"], mark(found[1])["y"], 0, by))]
    if found := re.fullmatch(r"(?s)(ANSWER|ASK|TELL)[; ]+(.*)", text):
        return [Call("answer" if found[1] == "ANSWER" else "send_msg_to_user", (content(found[2]),))]
    plain = {"Wait": Call("noop"), "GoBack": Call("go_back"), "Google": Call("goto", ("https://www.google.com/",))}
    return [plain[text]] if text in plain else []
