"""Overhears the calls that an agent in this process makes to its model.

Frameworks turn an error inside a 200 into a parser's error, or swallow it. The clients of OpenAI, Anthropic, Google,
LiteLLM and Ollama all send through httpx, where the response is still as the service gave it.
"""

import contextlib
import functools
import importlib
import json
import re
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from pytest_stwab.llm import replies

_PATH = re.compile(r"(?:/chat/completions|/responses|/messages|/interactions|/api/chat|(:\w*[gG]enerateContent))$")
_BAD_OUTPUT = re.compile(r"tool_use_failed|json_validate_failed")
"""Groq answers 400 when the model's own reply does not fit the schema."""
_KEY_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key")
_LONG = 60.0
_listeners: list["ModelCalls"] = []


def is_services_fault(status: int, text: str) -> bool:
    """Whether a failure is the service's, the account's or a parameter's, and not the prompt's or the model's."""
    return not replies.fault_of_prompt(status, text) and not _BAD_OUTPUT.search(text)


@dataclass
class _Call:
    began: float
    ended: float | None = None
    answered: bool = False
    fault: str = ""
    cut_off: bool = False
    shortened_to: int = 0

    @property
    def seconds(self) -> float:
        return (self.ended or time.monotonic()) - self.began


class ModelCalls:
    """The calls that begin, in any thread, while it is entered."""

    def __init__(self) -> None:
        self._calls: list[_Call] = []
        self._began = time.monotonic()

    def __enter__(self) -> Self:
        _overhear_httpx()
        _listeners.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _listeners.remove(self)

    @property
    def cut_off(self) -> bool:
        """Whether the last reply ended before the model had finished."""
        return bool(self._calls) and self._calls[-1].cut_off

    @property
    def shortened_to(self) -> int:
        """The tokens that the service read of a prompt that it silently shortened, or 0."""
        return max((call.shortened_to for call in self._calls), default=0)

    @property
    def any_worked(self) -> bool:
        return any(call.answered and not call.fault for call in self._calls)

    @property
    def fault(self) -> str:
        """What the service did wrong in the last call, or in the one that this was a hasty retry of."""
        for call in reversed(self._calls):
            if call.answered or call.fault:
                return call.fault
            if self._hung(call):
                return f"It had not answered after {call.seconds:.0f} s."
        return ""

    def _hung(self, call: _Call) -> bool:
        """The time of an agent that takes too many steps runs out during some call too."""
        usual = statistics.median([other.seconds for other in self._calls if other.answered] or [0])
        return call.seconds > max(3 * usual, min(_LONG, (time.monotonic() - self._began) / 4))


@functools.cache
def _overhear_httpx() -> None:
    """Once and for good, since undoing it would also undo what others have wrapped around it since."""
    for name in ("httpx", "httpx2"):
        with contextlib.suppress(ImportError):
            _wrap_send(importlib.import_module(name))


def _wrap_send(httpx: Any) -> None:
    send, send_async = httpx.Client.send, httpx.AsyncClient.send

    @functools.wraps(send)
    def overheard(client: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
        with _overhearing(request) as responses:
            responses.append(send(client, request, *args, **kwargs))
        return responses[0]

    @functools.wraps(send_async)
    async def overheard_async(client: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
        with _overhearing(request) as responses:
            responses.append(await send_async(client, request, *args, **kwargs))
        return responses[0]

    httpx.Client.send, httpx.AsyncClient.send = overheard, overheard_async


@contextlib.contextmanager
def _overhearing(request: Any) -> Iterator[list[Any]]:
    responses: list[Any] = []
    path = _PATH.search(request.url.path) if _listeners and request.method == "POST" else None
    body = _object_in(request) if path else {}
    if not path or not ("model" in body or path[1]):
        yield responses
        return
    call = _Call(time.monotonic())
    for listener in _listeners:
        listener._calls.append(call)
    try:
        yield responses
    except Exception as error:
        call.fault = f"It did not answer: {error!r}"
        raise
    finally:
        call.ended = time.monotonic()
    call.answered = True
    # Whatever shape a request or a response has, overhearing it must not fail the call.
    with contextlib.suppress(LookupError, TypeError, AttributeError):
        _read(call, request, body, responses[0])


def _text_of(message: Any) -> str:
    try:
        return str(message.content.decode(errors="replace"))
    except RuntimeError:  # A stream, which only its owner may read.
        return ""


def _object_in(message: Any) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(_text_of(message)), dict):
            return data
    return {}


def _read(call: _Call, request: Any, body: dict[str, Any], response: Any) -> None:
    status, text, data = response.status_code, _text_of(response), _object_in(response)
    if not text and status in (400, 422):
        return  # Only the body of a stream says whose fault it is, and the client's error will have that.
    if completion := replies.completion_in(text):
        call.cut_off = completion.cut_off
        if replies.was_shortened(body["messages"], completion.input_tokens):
            call.shortened_to = completion.input_tokens
    elif status >= 400 or data.get("error") or "choices" in data or (text and not data and not body.get("stream")):
        if is_services_fault(status if status >= 400 else replies.status_in(text) or status, text):
            for key in filter(None, (request.headers.get(name, "").split(" ")[-1] for name in _KEY_HEADERS)):
                text = text.replace(key, "***") if len(key) > 7 else text
            call.fault = f"It answered {status}: {' '.join(text.split())[:400]}"
    else:
        endings = [data.get(key) for key in ("stop_reason", "status", "done_reason")]
        endings += [candidate.get("finishReason") for candidate in data.get("candidates", ())]
        call.cut_off = any(ending in ("max_tokens", "incomplete", "length", "MAX_TOKENS") for ending in endings)
