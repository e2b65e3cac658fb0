"""A client for the chat completions of any OpenAI-compatible service."""

import contextlib
import email.utils
import http.client
import json
import os
import random
import re
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from email.message import Message
from typing import Any
from urllib.parse import urlsplit

from pytest_stwab.errors import InfrastructureError, InputError
from pytest_stwab.net.upstream import is_loopback

OPENAI = "https://api.openai.com/v1"
ATTEMPTS = 5
"""For a failure that names no time to come back."""
PATIENCE = 180.0
"""Seconds that one request may spend waiting to be tried again."""
FIRST_WAIT = 0.5
_TIMEOUT = 300
_MAX_BODY = 10_000_000
_TOO_LONG = re.compile(
    r"context.{0,20}(?:length|size|window)|too (?:long|large|many tokens)|maximum.{0,30}tokens", re.I
)


class PromptTooLong(Exception):
    """The service works, but the model cannot take this much."""


class PromptRefused(Exception):
    """The service works, but its filter would not pass this prompt."""


class _TryAgain(Exception):
    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


@dataclass(frozen=True)
class Completion:
    text: str
    input_tokens: int
    output_tokens: int
    cost: float | None


def model_from_environment(otherwise: str) -> str:
    if model := os.environ.get("STWAB_MODEL", "").strip():
        return model
    raise InputError(
        "No model is named. Set STWAB_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL as your service needs, or make "
        f"the agent in a module of your own with {otherwise}."
    )


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would turn the POST into a GET, and hand the key to the other host."""

    def redirect_request(self, *args: Any) -> None:
        return None


class Service:
    def __init__(self, base_url: str | None, api_key: str | None) -> None:
        base = (base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI).strip()
        try:
            parts = urlsplit(base)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
        except ValueError:
            usable = False
        if not usable:
            raise InputError("The model's base URL is not a plain HTTP address. Example: http://127.0.0.1:8080/v1")
        self._key = (os.environ.get("OPENAI_API_KEY", "") if api_key is None else api_key).strip()
        if base == OPENAI and not self._key:
            raise InputError("Set OPENAI_API_KEY, or set OPENAI_BASE_URL to another OpenAI-compatible service.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("The API key holds a character that no key has. Copy it again.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url = parts._replace(path=path).geturl()
        self._name = f"The model service at {parts.netloc}"
        proxies = urllib.request.ProxyHandler({} if is_loopback(parts.hostname or "") else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)

    def complete(self, body: dict[str, Any]) -> Completion:
        """Raises InfrastructureError unless the prompt itself is what the service turned down."""
        waited, failures = 0.0, 0
        while True:
            try:
                return self._post(body)
            except _TryAgain as problem:
                failures += problem.wait is None
                # The jitter keeps workers from coming back all at once.
                wait = max(problem.wait or 0, FIRST_WAIT * 2 ** (failures - 1)) * random.uniform(1, 1.2)
                outage = InfrastructureError(f"{self._name} {problem}")
            if failures >= ATTEMPTS or (waited := waited + wait) > PATIENCE:
                raise outage
            try:
                time.sleep(wait)  # The service asked for this wait.
            except BaseException as interruption:
                # An episode whose time ran out here was held up by the service, not by the agent.
                raise interruption if isinstance(interruption, KeyboardInterrupt) else outage from None

    def _post(self, body: dict[str, Any]) -> Completion:
        headers = {"Content-Type": "application/json", "User-Agent": "pytest-stwab"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            try:
                response = self._opener.open(
                    urllib.request.Request(self._url, json.dumps(body).encode(), headers), timeout=_TIMEOUT
                )
            except urllib.error.HTTPError as error:
                response = error
            with response:
                text = response.read(_MAX_BODY).decode(errors="replace")
        except (OSError, http.client.HTTPException) as error:
            raise _TryAgain(f"did not answer: {getattr(error, 'reason', error)}") from None
        status = response.status
        if status == 200 and (completion := _completion(text)):
            return completion
        shown = " ".join((text.replace(self._key, "***") if len(self._key) > 7 else text).split())[:400]
        problem = f"answered {status}{', but with no completion' if status == 200 else ''}: {shown}"
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(text)):
            raise PromptTooLong(f"{self._name} {problem}")
        if status == 400 and re.search(r"content_(?:filter|policy)|invalid_prompt", text):
            raise PromptRefused(f"{self._name} {problem}")
        if (status in (200, 408, 409, 429) or status >= 500) and "insufficient_quota" not in text:
            raise _TryAgain(problem, _asked_wait(response.headers))
        raise InfrastructureError(f"{self._name} {problem} Check the model's name, the base URL and the key.")


def _completion(text: str) -> Completion | None:
    try:
        data = json.loads(text)
        content = data["choices"][0]["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    usage = data["usage"] if isinstance(data.get("usage"), dict) else {}
    numbers = {key: value for key, value in usage.items() if isinstance(value, int | float) and 0 <= value < 1e12}
    tokens = (int(numbers.get(key, 0)) for key in ("prompt_tokens", "completion_tokens"))
    return Completion(str(content), next(tokens), next(tokens), numbers.get("cost"))


def _asked_wait(headers: Message) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(?:\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit or None
    with contextlib.suppress(ValueError):
        return (
            max(0, email.utils.parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()) or None
        )
    return None
