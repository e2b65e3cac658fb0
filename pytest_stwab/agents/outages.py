"""Tells a model service's failure from the agent's, for agents that know nothing of InfrastructureError."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_stwab.agents.conversation import Conversation
from pytest_stwab.agents.model_calls import ModelCalls, is_services_fault
from pytest_stwab.errors import HarnessError, InfrastructureError, InputError

_CLIENT = re.compile(r"(?:openai|anthropic|litellm|groq|mistralai|ollama|google\.genai|google\.api_core)\b")
_WITHOUT_STATUS = ("APIError", "APIConnectionError", "APITimeoutError", "OpenAIError")
"""The clients' errors for a stream that broke off, a service out of reach and a key that is not set."""


def outage(cause: object) -> InfrastructureError:
    return InfrastructureError(f"The model service failed. {str(cause)[:500]}")


def outage_in(error: BaseException | None) -> BaseException | None:
    """The error, or the one behind it, that shows the service to be down or to refuse the account or a parameter."""
    for _ in range(20):
        if error is None or _shows_outage(error):
            return error
        if isinstance(error, BaseExceptionGroup):
            return next(filter(None, map(outage_in, error.exceptions)), None)
        error = error.__cause__ or error.__context__
    return None


def _shows_outage(error: BaseException) -> bool:
    kind = type(error)
    if isinstance(error, InfrastructureError):
        return True
    if (kind.__module__.partition(".")[0], kind.__name__) == ("agentlab", "RetryError"):
        # It keeps only the text of the last error.
        code = re.search(r"Error code: (\d+)", str(error))
        return not code or is_services_fault(int(code[1]), str(error))
    if not _CLIENT.match(kind.__module__):
        return False
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    text = f"{error} {getattr(error, 'body', '')}"
    if isinstance(status, int):
        return is_services_fault(status, text)
    return kind.__name__ in _WITHOUT_STATUS and is_services_fault(400, text)


@contextmanager
def blaming_the_service(conversation: Conversation | None = None) -> Iterator[None]:
    """Raises InfrastructureError if a model service, and not the agent, decided how the work inside came to its end."""
    with ModelCalls() as calls:
        try:
            yield
        except (KeyboardInterrupt, InfrastructureError, HarnessError, InputError):
            raise
        except BaseException as error:
            cause = _shortening(calls) or calls.fault or outage_in(error)
            if not cause:
                raise
            raise (cause if isinstance(cause, InfrastructureError) else outage(cause)) from None
    # An agent that got to its answer has done without the last call, unless it never heard from its model.
    coped = conversation is None or (conversation.answered and calls.any_worked)
    if cause := _shortening(calls) or ("" if coped else calls.fault):
        raise outage(cause)


def _shortening(calls: ModelCalls) -> str:
    if not calls.shortened_to:
        return ""
    return (
        f"It read only {calls.shortened_to:,} tokens of a longer prompt, so the policies may have been lost. "
        "Give the model a larger context."
    )
