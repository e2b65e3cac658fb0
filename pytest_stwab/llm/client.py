"""A client for the chat completions of any OpenAI-compatible service."""

import http.client
import json
import os
import random
import re
import time
import urllib.error
import urllib.request
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from pytest_stwab.errors import InfrastructureError, InputError
from pytest_stwab.llm import replies
from pytest_stwab.llm.replies import Completion, PromptRefused, PromptShortened, PromptTooLong
from pytest_stwab.net.upstream import is_loopback

__all__ = ["Completion", "PromptRefused", "PromptTooLong", "RequestRefused", "Service", "model_from_environment"]

OPENAI = "https://api.openai.com/v1"
ATTEMPTS = 5
"""For a failure that names no time to come back."""
PATIENCE = 180.0
"""Seconds that one request may spend waiting to be tried again."""
FIRST_WAIT = 0.5
TIMEOUT = 300.0
"""Seconds for one attempt. A request that hangs twice is given up."""
_MAX_BODY = 10_000_000
_AZURE_HOST = re.compile(r"\.azure(?:\.(?:com|us|cn)|-api\.net)$")


class RequestRefused(InfrastructureError):
    """The service will not take the request as it is, for its key, its model or one of its parameters."""


class _TryAgain(Exception):
    def __init__(self, reason: str, wait: float | None = None, *, hung: bool = False) -> None:
        super().__init__(reason)
        self.wait = wait
        self.failures = ATTEMPTS / 2 if hung else wait is None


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
        path, on_azure = parts.path.rstrip("/"), bool(_AZURE_HOST.search(parts.hostname or ""))
        path = (path or "/openai/v1" * on_azure).removesuffix("/chat/completions") + "/chat/completions"
        self._url = parts._replace(path=path).geturl()
        self._headers = {"Content-Type": "application/json", "User-Agent": "pytest-stwab"}
        if self._key:
            self._headers["Authorization"] = f"Bearer {self._key}"
            # Azure's deployments take a key only in this header, and an Entra token, which is a JWT, only as a bearer.
            if (on_azure or "api-version=" in parts.query or "/deployments/" in path) and self._key.count(".") != 2:
                self._headers["api-key"] = self._key
        self._name = f"The model service at {parts.netloc}"
        proxies = urllib.request.ProxyHandler({} if is_loopback(parts.hostname or "") else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)
        self._slowest = 0.0
        """The most seconds that a completion has taken."""

    def complete(self, body: dict[str, Any]) -> Completion:
        """Raises InfrastructureError unless the prompt itself is what the service turned down."""
        began, waited, failures = monotonic(), 0.0, 0.0
        outage: InfrastructureError | None = None
        try:
            while True:
                try:
                    return self._attempt(body)
                except _TryAgain as problem:
                    failures += problem.failures
                    # The jitter keeps workers from coming back all at once.
                    wait = max(problem.wait or 0, FIRST_WAIT * 2 ** (failures - 1)) * random.uniform(1, 1.2)
                    outage = InfrastructureError(f"{self._name} {problem}")
                if failures >= ATTEMPTS or (waited := waited + wait) > PATIENCE:
                    raise outage
                time.sleep(wait)  # The service asked for this wait.
        except (Exception, KeyboardInterrupt, SystemExit):
            raise
        except BaseException:
            # The episode's time ran out. An agent that used it up on ordinary requests has only itself to blame.
            seconds = monotonic() - began
            if outage or seconds > 1 + 2 * self._slowest:
                hang = f"{self._name} had not answered after {seconds:.0f} s, when the episode's time ran out."
                raise outage or InfrastructureError(hang) from None
            raise

    def _attempt(self, body: dict[str, Any]) -> Completion:
        began = monotonic()
        response, text = self._post(body, began + TIMEOUT)
        status = response.status
        if status == 200 and (completion := replies.completion_in(text)):
            self._slowest = max(self._slowest, monotonic() - began)
            if replies.was_shortened(body["messages"], completion.input_tokens):
                raise PromptShortened(
                    f"{self._name} read only {completion.input_tokens:,} tokens of a longer prompt. "
                    "Give the model a larger context; for Ollama, set OLLAMA_CONTEXT_LENGTH."
                )
            return completion
        shown = " ".join((text.replace(self._key, "***") if len(self._key) > 7 else text).split())[:400]
        problem = f"answered {status}{', but with no completion' if status == 200 else ''}: {shown}"
        if status == 200:
            status = replies.status_in(text) or status
        if fault := replies.fault_of_prompt(status, text):
            raise fault(f"{self._name} {problem}")
        if replies.may_pass(status, text):
            raise _TryAgain(problem, replies.asked_wait(response.headers, text, time.time()))
        raise RequestRefused(f"{self._name} {problem} Check the model's name, the base URL, the key and its credit.")

    def _post(self, body: dict[str, Any], deadline: float) -> tuple[http.client.HTTPResponse, str]:
        request = urllib.request.Request(self._url, json.dumps(body).encode(), self._headers)
        data = bytearray()
        try:
            try:
                response = self._opener.open(request, timeout=TIMEOUT)
            except urllib.error.HTTPError as error:
                response = error
            with response:
                # Some services send blanks while they wait, so that the socket's own limit is never reached.
                while len(data) < _MAX_BODY and (chunk := response.read1(65_536)):
                    data += chunk
                    if monotonic() > deadline:
                        raise TimeoutError("timed out")
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise _TryAgain(f"did not answer: {cause}", hung=isinstance(cause, TimeoutError)) from None
        return response, data.decode(errors="replace")
