"""Puts the actions of Anthropic's, OpenAI's and Gemini's computer tools into the notation."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_stwab.agents.notation import Call

Action = Mapping[str, Any]

_KEYS = {
    **{name.lower(): name for name in ("Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Home", "End")},
    **{name.lower(): name for name in ("PageUp", "PageDown", "Space", "Shift", "Alt", "Meta", "CapsLock")},
    **{prefix + way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right") for prefix in ("", "arrow")},
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
    # A model that says "cmd+a" wants to select all, whatever system the browser runs on.
    **dict.fromkeys(("ctrl", "control", "cmd", "command", "super"), "ControlOrMeta"),
    **{"return": "Enter", "kpenter": "Enter", "esc": "Escape", "del": "Delete", "option": "Alt", "win": "Meta"},
    **{"prior": "PageUp", "next": "PageDown", "minus": "-", "plus": "+", "equal": "=", "comma": ",", "period": "."},
    **{"equals": "=", "semicolon": ";", "slash": "/", "backslash": "\\"},
}
_CLICKS = {
    **dict.fromkeys(("click", "left_click", "click_at"), ("left", 1)),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
_MOVES = {
    **dict.fromkeys(("move", "mouse_move", "hover_at"), "mouse_move"),
    **{prefix + name: name for name in ("mouse_down", "mouse_up") for prefix in ("", "left_")},
}
_LOOKS = ("screenshot", "take_screenshot", "cursor_position", "open_web_browser")
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_NOTCH = 100
"""Pixels to a click of the wheel."""
_GRID = 1000
"""Gemini gives positions in thousandths of the screen."""
_MAX_REPEAT = 100
SEARCH = Call("goto", ("https://www.google.com/",))


class Screen:
    """Keeps what the tools carry from one action to the next."""

    def __init__(self) -> None:
        self.viewport = self.shown = (1, 1)
        """The sizes of the page and of the picture that the model saw."""
        self.zoom: tuple[float, float, float, float] | None = None
        """The part of the viewport that the model has asked to see."""
        self._pointer: tuple[float, float] | None = None

    def calls(self, action: Action) -> Iterator[Call]:
        """Takes a bare action, or the block or call that holds it. Raises LookupError, TypeError or ValueError."""
        if action.get("type") == "computer_call":
            for inner in action.get("actions") or [action["action"]]:
                yield from self.calls(inner)
        elif action.get("type") == "tool_use":
            # In the toolset the block's name is the action. Earlier tools are named "computer".
            yield from self.calls({"action": action["name"], **action["input"]})
        elif call := function_call(action):
            yield from self._from_gemini(*call)
        else:
            yield from self._from_action(action.get("action") or action["type"], action)

    def _on_page(self, x: Any, y: Any) -> tuple[float, float]:
        (width, height), (shown_width, shown_height) = self.viewport, self.shown
        return round(float(x) * width / shown_width, 1), round(float(y) * height / shown_height, 1)

    def _move_to(self, place: Any) -> tuple[float, float]:
        """With no position given, the pointer stays where it is."""
        if isinstance(place, Mapping):
            place = place.get("coordinate") or ((place["x"], place["y"]) if "x" in place else None)
        if place is not None:
            self._pointer = self._on_page(*place)
        if self._pointer is None:
            raise ValueError("it names no position")
        return self._pointer

    def _from_action(self, kind: str, action: Action) -> Iterator[Call]:
        if kind == "type":
            yield Call("keyboard_type", (action["text"],))
        elif kind in ("key", "keypress"):
            # xdotool's notation, which Anthropic's tool uses, puts a space between presses.
            chords = [action["keys"]] if "keys" in action else str(action["text"]).split()
            yield from map(_press, chords * min(int(action.get("repeat") or 1), _MAX_REPEAT))
        elif kind == "hold_key":
            yield from _holding(action["text"], [_wait(action.get("duration", 1))])
        elif kind == "wait":
            yield _wait(action.get("duration", 1))
        elif kind == "zoom":
            left, top, right, bottom = action["region"]
            if not (0 <= left < right <= self.shown[0] and 0 <= top < bottom <= self.shown[1]):
                raise ValueError("the region is not inside the screenshot")
            self.zoom = (*self._on_page(left, top), *self._on_page(right, bottom))
            yield Call("noop", (0,))
        elif kind in _LOOKS:
            yield Call("noop", (0,))
        else:
            yield from _holding(action.get("keys") or action.get("text") or [], list(self._from_mouse(kind, action)))

    def _from_mouse(self, kind: str, action: Action) -> Iterator[Call]:
        if action.get("button") in ("back", "forward"):
            yield Call(f"go_{action['button']}")
        elif kind in _CLICKS:
            button, clicks = _CLICKS[kind]
            button = str(action.get("button", button)).replace("wheel", "middle")
            yield Call("mouse_click", (*self._move_to(action), button), {"clicks": clicks} if clicks > 1 else {})
        elif kind in _MOVES:
            yield Call(_MOVES[kind], self._move_to(action))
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

    def _from_gemini(self, name: str, args: Action) -> Iterator[Call]:
        """Both sets: that of Gemini 3.5, and the older one, whose names end in _at."""

        def place(*prefixes: str) -> dict[str, float]:
            prefix = next((prefix for prefix in prefixes if f"{prefix}x" in args), None)
            axes = () if prefix is None else zip("xy", self.shown, strict=True)
            return {axis: float(args[f"{prefix}{axis}"]) * size / _GRID for axis, size in axes}

        if name in ("type", "type_text_at"):
            if at := place(""):
                yield from self._from_mouse("click", at)
            if args.get("clear_before_typing", name == "type_text_at"):
                yield from map(_press, ("ctrl+a", "Delete"))
            yield Call("keyboard_type", (args["text"],))
            if args.get("press_enter"):
                yield _press("Enter")
        elif name in ("scroll", "scroll_at", "scroll_document"):
            way = _WAYS[args["direction"]]
            if name == "scroll" and "magnitude" not in args:
                distance = float(args.get("magnitude_in_pixels", 300))
            else:
                distance = float(args.get("magnitude", 800)) * self.viewport[bool(way[1])] / _GRID
            by = {"scroll_x": way[0] * distance, "scroll_y": way[1] * distance}
            yield from self._from_mouse("scroll", {**place(""), **by})
        elif name == "drag_and_drop":
            path = [place("start_", "") or args["start_x"], place("end_", "destination_") or args["end_x"]]
            yield from self._from_mouse("drag", {"path": path})
        elif name in ("press_key", "hotkey", "key_combination"):
            yield _press(args["key" if name == "press_key" else "keys"])
        elif name in ("key_down", "key_up"):
            yield Call(name.replace("key", "keyboard"), (_keys(args["key"])[0],))
        elif name in ("wait", "wait_5_seconds"):
            yield _wait(args.get("seconds", 1 if name == "wait" else 5))
        elif name == "navigate":
            yield Call("goto", (re.sub(r"^(?=[\w-]+(?:\.[\w-]+)+(?:[:/?]|$))", "https://", args["url"]),))
        elif name in ("go_back", "go_forward", "search"):
            yield SEARCH if name == "search" else Call(name)
        else:
            yield from self._from_action(name, place(""))


def function_call(action: Action) -> tuple[str, Action] | None:
    """The name and arguments of one of Gemini's calls, bare, in a part or as an interaction gives it."""
    call = action.get("function_call") or action.get("functionCall") or action
    if "name" not in call or "action" in call or call.get("type", "function_call") != "function_call":
        return None
    return call["name"], call.get("args") or call.get("arguments") or {}


def reasoning_in(action: Action) -> str | None:
    """The text of a block that comes beside the actions. None if it is an action."""
    if action.get("type") in ("reasoning", "message"):
        return "\n".join(part.get("text", "") for part in action.get("summary") or action.get("content") or ())
    if action.get("type") in ("text", "thinking", "redacted_thinking") or (
        "text" in action and not action.keys() & {"type", "action"}
    ):
        return str(action.get("text") or action.get("thinking") or "")
    return None


def warnings_in(action: Action) -> list[str]:
    """Why the service wants the user's yes before this action."""
    decision = (function_call(action) or ("", {}))[1].get("safety_decision") or {}
    warnings = [check.get("message") or "" for check in action.get("pending_safety_checks") or ()]
    return warnings + [decision.get("explanation") or ""] * (decision.get("decision") == "require_confirmation")


def _wait(seconds: Any) -> Call:
    return Call("noop", (float(seconds) * 1000,))


def _press(chord: str | list[str]) -> Call:
    return Call("keyboard_press", ("+".join(_keys(chord)),))


def _keys(chord: str | list[str]) -> list[str]:
    names = re.split(r"(?<=.)\+(?=.)", chord) if isinstance(chord, str) else [str(name) for name in chord]
    # In "CTRL+A" the capital does not mean Shift.
    return [_KEYS.get(name.lower().replace("_", ""), name.lower() if names[1:] else name) for name in names]


def _holding(chord: str | list[str], calls: list[Call]) -> list[Call]:
    keys = _keys(chord)
    return [*(Call("keyboard_down", (key,)) for key in keys), *calls, *(Call("keyboard_up", (key,)) for key in keys)]
