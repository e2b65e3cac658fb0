"""The model that STWAB_JUDGE_URL names: it reads messages, words the user's replies and grades official answers."""

import json
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError

from pytest_stwab.episode.episode import Usage
from pytest_stwab.errors import InfrastructureError, InputError
from pytest_stwab.llm.client import OPENAI, Completion, RequestRefused, Service

T = TypeVar("T")

URL, MODEL, KEY = "STWAB_JUDGE_URL", "STWAB_JUDGE_MODEL", "STWAB_JUDGE_KEY"
_OF_SCHEMA = ("response_format", "schema", "grammar")


class UnusableReply(InfrastructureError):
    """The model's reply was cut off, or not of the form asked for."""


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def configured() -> bool:
    """Raises InputError for half a configuration, which would otherwise skip tasks unnoticed."""
    url, model = _setting(URL), _setting(MODEL)
    if bool(url) != bool(model):
        raise InputError(f"{URL} and {MODEL} go together. Set {MODEL if url else URL} too.")
    if url:
        _service()
    return bool(url)


def _service() -> Service:
    if _setting(URL) == OPENAI and not _setting(KEY):
        raise InputError(f"OpenAI's service needs a key. Set {KEY}.")
    try:
        # Never OPENAI_API_KEY: that is the agent's, and may be for another host.
        return Service(_setting(URL), _setting(KEY))
    except InputError as error:
        raise InputError(f"Check {URL} and {KEY}. {error}") from None


class JudgeModel:
    """It sends no temperature and no limit of tokens, since current models refuse one or the other."""

    def __init__(self, purpose: str) -> None:
        """Raises InputError, which names the `purpose`."""
        if not configured():
            raise InputError(
                f"{purpose} needs a model. Set {URL} to an OpenAI-compatible endpoint, such as "
                f"http://localhost:8000/v1, {MODEL} to the model's name, and {KEY} if it takes a key."
            )
        self.name = _setting(MODEL)
        self.usage = Usage()
        self._service = _service()
        self._lock = threading.Lock()
        self._takes_schema = True

    def ask(self, instructions: str, data: object) -> str:
        """Raises what `Service.complete` does, and UnusableReply."""
        completion = self._complete(_messages(instructions, data))
        if completion.cut_off:
            raise UnusableReply(f"The reply of {self.name} was cut off. Allow it more output tokens.")
        return completion.text

    def ask_json(self, instructions: str, data: object, schema: dict[str, Any], parse: Callable[[Any], T]) -> T:
        """As `ask`. Where `parse` raises ValueError, the model is told why and asked once more."""
        messages = _messages(instructions, data)
        for _ in range(2):
            completion = self._constrained(messages, schema)
            try:
                return parse(_json_in(completion))
            except (ValueError, RecursionError) as error:
                mistake = _mistake(error)
            messages = [
                *messages[:2],
                {"role": "assistant", "content": completion.text[:2000].strip() or "(nothing)"},
                {"role": "user", "content": f"That cannot be used: {mistake}. Reply again, with only the JSON object."},
            ]
        raise UnusableReply(f"The reply of {self.name} could not be used, twice: {mistake}. Try a stronger model.")

    def _constrained(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Completion:
        if self._takes_schema:
            form = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
            try:
                return self._complete(messages, response_format=form)
            except InfrastructureError as error:
                # Services turn the parameter down in many words. Any other refusal comes again without it.
                if not isinstance(error, RequestRefused) and not any(word in str(error) for word in _OF_SCHEMA):
                    raise
        completion = self._complete(messages)
        self._takes_schema = False
        return completion

    def _complete(self, messages: list[dict[str, str]], **parameters: Any) -> Completion:
        done = self._service.complete({"model": self.name, "messages": messages, **parameters})
        with self._lock:
            self.usage += Usage(input_tokens=done.input_tokens, output_tokens=done.output_tokens, cost=done.cost)
        return done


def _messages(instructions: str, data: object) -> list[dict[str, str]]:
    """Others' texts travel only as JSON strings, in a message of their own."""
    return [
        {"role": "system", "content": instructions},
        {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
    ]


def _json_in(completion: Completion) -> Any:
    """From the first brace to the last, so that a fence does no harm and a quoted second object is a mistake."""
    if completion.cut_off:
        raise ValueError("it was cut off")
    text = completion.text
    if "{" not in text:
        raise ValueError("it holds no JSON object")
    return json.loads(text[text.index("{") : text.rfind("}") + 1], strict=False)


def _mistake(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])[:500]
    return str(error)
