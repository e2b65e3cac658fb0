"""A fault of the model service is no agent's score: OpenAI's real client, against a scripted service on loopback."""

import contextlib
import threading
import time
from types import SimpleNamespace

import openai
import pytest

from pytest_stwab import ComputerUseAgent, InfrastructureError
from pytest_stwab.agents.outages import blaming_the_service
from pytest_stwab.episode.events import Action, Click
from tests.agents.table import ended_by, scripted_model
from tests.desk import desk, finished, play

KEY = "scripted-key-123"


def failure(status, message, **more):
    return {"error": {"message": message, **more}}, status


@pytest.fixture
def model(serve):
    """Makes a function that asks a service, which gives the replies in turn. A function among them is called."""
    with contextlib.ExitStack() as clients:

        def make(*replies):
            queue = list(replies)

            def reply(_):
                given = queue.pop(0) if queue[1:] else queue[0]
                return given() if callable(given) else given

            url = f"{serve(scripted_model(reply))}/v1"
            client = clients.enter_context(openai.OpenAI(base_url=url, api_key=KEY, max_retries=0))

            def ask(prompt="Go.", **more):
                messages = [{"role": "user", "content": prompt}]
                completion = client.chat.completions.create(model="m", messages=messages, **more)
                return completion.choices[0].message.content.strip()

            ask.url = url
            return ask

        yield make


@pytest.fixture
def hang():
    over = threading.Event()
    yield lambda: over.wait(120) and "Too late."
    over.set()


@pytest.mark.parametrize(
    "response",
    [
        failure(200, "The provider is overloaded.", code=502),
        ended_by("error", None),
        ("<html>Sign in to the guest network", 200),
        failure(400, "Your credit balance is too low to access the API."),
        failure(400, f"API key not valid: {KEY}"),
        failure(400, "max_tokens is too large: 99999. This model supports at most 16384 completion tokens."),
        failure(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        failure(429, "Slow down."),
    ],
)
def test_a_fault_of_the_service_or_the_account_is_an_outage(model, response):
    with pytest.raises(InfrastructureError, match=f"answered {response[1]}") as raised, blaming_the_service():
        model(response)()
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    "response",
    [
        failure(400, "This model's maximum context length is 8192 tokens."),
        failure(400, "The prompt was filtered.", code="content_filter"),
        failure(400, "Failed to call a function.", code="tool_use_failed"),
    ],
)
@pytest.mark.parametrize("stream", [False, True])
def test_a_fault_of_the_prompt_or_the_model_is_the_agents(model, response, stream):
    with pytest.raises(openai.BadRequestError), blaming_the_service():
        model(response)(stream=stream)


def test_an_outage_that_passed_does_not_excuse_a_later_mistake(model):
    ask = model(failure(503, "Down."), "Fine.")
    with pytest.raises(ValueError, match="Fine"), blaming_the_service():
        with contextlib.suppress(openai.APIError):
            ask()
        int(ask())


@pytest.mark.parametrize(
    ("replies", "answered", "outage"), [([], True, True), (["Fine."], False, True), (["Fine."], True, False)]
)
def test_an_outage_that_the_agent_swallowed_counts_unless_it_did_without_that_call(model, replies, answered, outage):
    ask = model(*replies, failure(402, "No credit."))
    expected = pytest.raises(InfrastructureError, match="No credit") if outage else contextlib.nullcontext()
    with expected, blaming_the_service(SimpleNamespace(answered=answered)), contextlib.suppress(openai.APIError):
        ask()
        ask()


def test_a_prompt_that_the_service_shortened_is_noticed(model):
    ask = model(ended_by("stop", "Fine.", prompt_tokens=2048))
    with blaming_the_service():
        ask("A short prompt. " * 400)
    with pytest.raises(InfrastructureError, match="only 2,048 tokens"), blaming_the_service():
        ask("A longer prompt. " * 4000)


def error(module, name, text="", **attributes):
    return type(name, (Exception,), {"__module__": module, **attributes})(text)


@pytest.mark.parametrize(
    ("cause", "outage"),
    [
        (error("openai", "APIConnectionError"), True),
        (error("openai", "OpenAIError", "The api_key client option must be set"), True),
        (error("anthropic", "RateLimitError", status_code=429), True),
        (error("google.genai.errors", "ClientError", "API key not valid.", code=400), True),
        (error("agentlab.llm.chat_api", "RetryError", "Last error: Error code: 400 - no credit"), True),
        (error("agentlab.llm.chat_api", "RetryError", "Last error: Error code: 400 - prompt is too long"), False),
        (error("myagent", "PageError", status_code=500), False),
    ],
)
def test_a_clients_error_is_known_without_the_call_having_been_overheard(cause, outage):
    with pytest.raises(InfrastructureError if outage else ValueError), blaming_the_service():
        raise ValueError("Gave up") from cause


def through_browsergym(ask):
    return SimpleNamespace(get_action=lambda obs: (ask(), {}))


def through_computer_use(ask):
    return type("Agent", (ComputerUseAgent,), {"decide": lambda *_: ask()})


def through_async(ask):
    async def run(env):
        async with openai.AsyncOpenAI(base_url=ask.url, api_key=KEY) as client:
            await client.chat.completions.create(model="m", messages=[])

    return run


@pytest.mark.parametrize(
    "kind",
    [through_browsergym, *(pytest.param(k, marks=pytest.mark.slow) for k in (through_computer_use, through_async))],
)
def test_time_that_runs_out_while_the_service_hangs_is_not_the_agents(limited, serve, model, hang, kind):
    episode = play(limited(timeout=4), serve(desk()), kind(model(hang)))
    assert (episode.status, "had not answered" in episode.error) == ("harness_error", True)


@pytest.mark.slow
def test_time_that_many_ordinary_calls_used_up_is_the_agents(limited, serve, model):
    ask = model(lambda: time.sleep(0.5) or "Go on.")

    def run(env):
        while True:
            ask()

    assert play(limited(timeout=4), serve(desk()), run).status == "timeout"


@pytest.mark.parametrize("kind", [through_browsergym, through_computer_use])
def test_an_adapter_does_not_act_on_a_reply_that_was_cut_off(runner, serve, model, kind):
    ask = model(ended_by("length", "mouse_click(30, 30)"), "answer('Done')")
    episode = finished(play(runner, serve(desk()), kind(ask)))
    assert ("cut off" in episode.of(Action)[0].error, episode.of(Click)) == (True, [])
