"""Tells a model service's failure from the agent's, for frameworks that know nothing of InfrastructureError."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_stwab.errors import InfrastructureError

_UNREACHABLE = {"APIConnectionError", "APITimeoutError"}
"""The classes' names in the clients of OpenAI and Anthropic, and in LiteLLM."""
_CLIENTS = {"openai", "anthropic", "litellm", "groq", "mistralai", "ollama", "google"}


def is_outage(status: int) -> bool:
    """Whether a response with this status says that the service would take no request at all."""
    return status in (401, 402, 403, 404, 408, 429) or status >= 500


def outage_in(error: BaseException | None) -> BaseException | None:
    """The error, or the one behind it, that shows the service to be down or to refuse the account."""
    for _ in range(20):
        if error is None or _shows_outage(error):
            return error
        error = error.__cause__ or error.__context__
    return None


def _shows_outage(error: BaseException) -> bool:
    kind = type(error)
    package = kind.__module__.partition(".")[0]
    if isinstance(error, InfrastructureError) or _UNREACHABLE & {base.__name__ for base in kind.__mro__}:
        return True
    if (package, kind.__name__) == ("agentlab", "RetryError"):
        # It keeps only the text of the last error.
        code = re.search(r"Error code: (\d+)", str(error))
        return not code or is_outage(int(code[1]))
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return package in _CLIENTS and isinstance(status, int) and is_outage(status)


@contextmanager
def blaming_the_service() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, InfrastructureError) or not (outage := outage_in(error)):
            raise
        raise InfrastructureError(f"The model service failed: {str(outage)[:500]}") from error
