"""What a chat service's response means: a completion, a prompt that was turned down, or an outage."""

import contextlib
import email.utils
import json
import re
from dataclasses import dataclass
from email.message import Message
from typing import Any

from pytest_stwab.errors import InfrastructureError

_TOO_LONG = re.compile(
    r"context.{0,20}(?:length|size|window|limit)|too (?:long|large|many tokens)|maximum.{0,30}tokens", re.I
)
_OF_SETTINGS = re.compile(r"max_\w*tokens\W{1,4}(?:is too|must be|\d+ >)|rate.limit|tokens per min", re.I)
"""These speak of size too, but a shorter prompt is not the way out."""
_FILTERED = re.compile(r"content_(?:filter|policy)|invalid_prompt")
_NO_CREDIT = re.compile(r"insufficient.(?:quota|credit|balance)|credit balance", re.I)
_DELAY = re.compile(r"(?:retryDelay\W+|(?:try again|retry) (?:in|after) )((?:\d+(?:\.\d+)? ?(?:ms|s|m|h))+)", re.I)
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_CUT_OFF = ("length", "max_tokens", "model_length", "content_filter")
_THINKING = re.compile(r"(?s)\s*<think>(.*?)(?:</think>|\Z)|(.*?)\n</think>")
"""Some chat templates put the opening tag into the prompt."""
_STILL_THINKING = re.compile(r"(?ms)^\s*<think>(?!.*</think>)")
_PIECE = re.compile(r"[^\w\r\n]?[A-Za-z_\x80-\U0010ffff]{1,12}|\d{1,3}| ?[^\s\w]+")
"""As tokenizers split a text before they look words up, so that each piece is about one token or more."""


class PromptTooLong(Exception):
    """The service works, but the model cannot take this much."""


class PromptShortened(PromptTooLong, InfrastructureError):
    """The service cut the prompt without saying so. Unless a shorter one is sent, that is an outage."""


class PromptRefused(Exception):
    """The service works, but its filter would not pass this prompt."""


@dataclass(frozen=True)
class Completion:
    text: str
    """Without the model's reasoning."""
    input_tokens: int
    output_tokens: int
    cost: float | None
    cut_off: bool = False
    """The model had not finished, so `text` must not be acted on."""
    reasoning: str = ""


def completion_in(text: str) -> Completion | None:
    """None if the response holds no reply, or one that an error ended."""
    try:
        data = json.loads(text)
        choice = data["choices"][0]
        message, finish = choice["message"], str(choice.get("finish_reason")).lower()
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if data.get("error") or choice.get("error") or finish in _BROKEN_OFF:
        return None
    content, reasoning = str(content), str(message.get("reasoning_content") or message.get("reasoning") or "")
    cut_off = finish in _CUT_OFF or bool(_STILL_THINKING.search(content))
    if thinking := _THINKING.match(content):
        content, reasoning = content[thinking.end() :], thinking[1] or thinking[2] or ""
    usage = data["usage"] if isinstance(data.get("usage"), dict) else {}
    tokens = (int(_number(usage.get(key)) or 0) for key in ("prompt_tokens", "completion_tokens"))
    return Completion(content, next(tokens), next(tokens), _number(usage.get("cost")), cut_off, reasoning.strip())


def _number(value: object) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        if isinstance(value, int | float | str) and not isinstance(value, bool) and 0 <= float(value) < 1e12:
            return float(value)
    return None


def status_in(text: str) -> int | None:
    """The status that an error inside a 200 stands for."""
    found = re.search(r'"code":\s*"?([45]\d\d)\b', text)
    return int(found[1]) if found else None


def fault_of_prompt(status: int, text: str) -> type[PromptTooLong | PromptRefused] | None:
    """None: the failure is the service's, the account's or a parameter's, whatever its status."""
    if _OF_SETTINGS.search(text) or _NO_CREDIT.search(text):
        return None
    if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(text)):
        return PromptTooLong
    return PromptRefused if status == 400 and _FILTERED.search(text) else None


def may_pass(status: int, text: str) -> bool:
    """Whether the same request may succeed later."""
    return (status in (200, 408, 409, 429) or status >= 500) and not _NO_CREDIT.search(text)


def asked_wait(headers: Message, text: str, now: float) -> float | None:
    """The seconds after which the service wants to be asked again, if it says."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(?:\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit or None
    with contextlib.suppress(ValueError):
        return max(0, email.utils.parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - now) or None
    parts = re.findall(r"([\d.]+) ?([a-z]+)", delay[1].lower()) if (delay := _DELAY.search(text)) else []
    return sum(float(amount) * _SECONDS[unit] for amount, unit in parts) or None


def was_shortened(messages: list[dict[str, Any]], counted: int) -> bool:
    """Whether the service counted fewer tokens than the prompt can have, which is the only sign that Ollama gives."""
    contents = [message.get("content") or "" for message in messages]
    text = "\n".join(c if isinstance(c, str) else "\n".join(part.get("text", "") for part in c) for c in contents)
    least = min(len(_PIECE.findall(text)), len(text) / 4)
    # A cut prompt fills the context, or half of it, and contexts come in multiples of 2,048 tokens. A count below
    # that is one of something else, such as the tokens that were not cached.
    fills_context = (counted + 4) % 1024 <= 8
    return 1020 <= counted < least * (0.9 if fills_context else 0.4)
