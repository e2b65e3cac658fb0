"""The chat client, against scripted services that answer in the shapes of real ones."""

import threading
import time
from types import SimpleNamespace

import pytest
from flask import Response

from pytest_stwab.errors import InfrastructureError
from pytest_stwab.llm import client
from pytest_stwab.llm.client import PromptRefused, PromptTooLong, Service
from pytest_stwab.runner.watchdog import Watchdog
from tests.llm.service import KEY, completion, service


def body(text="Hello"):
    return {"model": "m", "messages": [{"role": "user", "content": text}]}


def error(message, **more):
    return {"error": {"message": message, **more}}


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=waited.append, time=lambda: 0))
    return waited


@pytest.fixture
def connect(serve):
    def make(*replies, path="/v1", key=KEY):
        app = service(*replies)
        return Service(serve(app) + path, key), app

    return make


@pytest.fixture
def hang(serve):
    over = threading.Event()
    yield lambda _: (over.wait(60), "Late")[1]
    over.set()


@pytest.mark.parametrize(
    ("response", "requests"),
    [
        (completion("Action: click('e1')", "error"), client.ATTEMPTS),
        (completion("Half", **error("The provider went away", code=502)), client.ATTEMPTS),
        (error("Buy more", code=402), 1),
        ((error("Your credit balance is too low to use the API."), 400), 1),
        (([error("API key not valid.", status="INVALID_ARGUMENT")], 400), 1),
        ((error("max_tokens is too large: 99999. This model supports at most 4096 completion tokens."), 400), 1),
        ((error("max_tokens: 99999 > 8192, which is the maximum allowed number of output tokens"), 400), 1),
        ((error("Unsupported value: 'temperature' does not support 0 with this model."), 400), 1),
        ((error("Request too large on tokens per minute (TPM)", code="rate_limit_exceeded"), 413), 1),
    ],
)
def test_a_fault_of_the_service_or_the_account_is_an_outage(connect, waits, response, requests):
    model, app = connect(response)
    with pytest.raises(InfrastructureError) as raised:
        model.complete(body())
    assert (len(app.bodies), isinstance(raised.value, PromptTooLong)) == (requests, False)


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        ((error("prompt is too long: 250000 tokens > 200000 maximum"), 400), PromptTooLong),
        (error("This endpoint's maximum context length is 8192 tokens.", code=400), PromptTooLong),
        ((error("Filtered", code="content_filter"), 400), PromptRefused),
    ],
)
def test_a_fault_of_the_prompt_is_named(connect, response, kind):
    with pytest.raises(kind):
        connect(response)[0].complete(body())


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        ([error("Quota exceeded", details=[{"retryDelay": "34s"}])], 34),
        (error("Rate limit reached. Please try again in 1m2.5s."), 62.5),
        (error("Please retry after 20 seconds."), 20),
        (error("Please try again in 900ms."), 0.9),
    ],
)
def test_a_delay_in_the_body_is_waited_out(connect, waits, response, seconds):
    assert connect((response, 429), "Hi")[0].complete(body()).text == "Hi"
    assert seconds <= waits[0] <= seconds * 1.2


@pytest.mark.parametrize(
    ("response", "text", "cut_off"),
    [
        (completion("I could click('e1') but", "length"), "I could click('e1') but", True),
        (completion("Some of", "content_filter"), "Some of", True),
        ("<think>Perhaps\nAction: click('e1')", "", True),
        ("<think>Action: click('e1')</think>Go", "Go", False),
        ("Action: click('e1')\n</think>Go", "Go", False),
        ('{"text": "a </think> <think> b"}', '{"text": "a </think> <think> b"}', False),
    ],
)
def test_reasoning_is_kept_apart_and_an_unfinished_reply_is_marked(connect, response, text, cut_off):
    done = connect(response)[0].complete(body())
    assert (done.text, done.cut_off) == (text, cut_off)


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (None, (0, 0, None)),
        ("many", (0, 0, None)),
        ({"prompt_tokens": None, "completion_tokens": "7", "cost": float("nan")}, (0, 7, None)),
        ({"prompt_tokens": -1, "completion_tokens": True, "cost": 0.5}, (0, 0, 0.5)),
        ({"prompt_tokens": 10**400, "completion_tokens": {}, "cost": "free"}, (0, 0, None)),
    ],
)
def test_usage_that_is_no_number_counts_as_nothing(connect, usage, expected):
    done = connect(completion("Hi", usage=usage))[0].complete(body())
    assert (done.input_tokens, done.output_tokens, done.cost) == expected


PAGE = '- link "Open the ticket" [ref=e12]\n' * 600


@pytest.mark.parametrize(
    ("text", "counted", "shortened"),
    [
        (PAGE, 4096, True),
        (PAGE, 2050, True),
        (PAGE, 1500, True),
        (PAGE, 7168, False),
        (PAGE, 0, False),
        ("The order was shipped yesterday afternoon. " * 440, 3072, False),
        ("कृपया ग्राहक को सूचित कीजिए " * 600, 4096, False),
    ],
    ids=lambda value: str(value)[:6],
)
def test_a_prompt_that_was_silently_shortened_is_noticed(connect, text, counted, shortened):
    model, _ = connect(completion("Hi", usage={"prompt_tokens": counted}))
    if shortened:
        with pytest.raises(InfrastructureError, match="larger context") as raised:
            model.complete(body(text))
        assert isinstance(raised.value, PromptTooLong)
    else:
        assert model.complete(body(text)).text == "Hi"


@pytest.mark.parametrize(("key", "sent"), [(KEY, KEY), ("eyJhead.claims.signature", None)])
@pytest.mark.parametrize("end", ["", "/chat/completions"])
def test_an_azure_address_keeps_its_query_and_gets_the_key_in_its_header(connect, end, key, sent):
    model, app = connect("Hi", path=f"/openai/deployments/d{end}?api-version=2024-10-21", key=key)
    model.complete(body())
    assert app.paths == ["/openai/deployments/d/chat/completions?api-version=2024-10-21"]
    assert (app.headers[0].get("Api-Key"), app.headers[0]["Authorization"]) == (sent, f"Bearer {key}")


def test_a_hang_is_an_outage_also_when_blanks_keep_the_connection_alive(connect, hang, waits, monkeypatch):
    def blanks():
        for _ in range(500):
            yield b" "
            time.sleep(0.02)

    monkeypatch.setattr(client, "TIMEOUT", 0.2)
    for reply in (hang, lambda _: Response(blanks())):
        with pytest.raises(InfrastructureError, match="timed out"):
            connect(reply)[0].complete(body())
    assert len(waits) == 2


def test_a_hang_that_the_time_limit_cuts_short_is_an_outage(connect, hang):
    watchdog = Watchdog(60)
    model, _ = connect(lambda sent: (time.sleep(1.1), watchdog.stop("timeout"), hang(sent))[2])
    with pytest.raises(InfrastructureError, match="had not answered"), watchdog:
        model.complete(body())


def test_time_that_runs_out_during_an_ordinary_request_stays_the_agents(connect, hang):
    watchdog = Watchdog(60)
    model, _ = connect("Hi", lambda sent: (watchdog.stop("timeout"), hang(sent))[1])
    with watchdog:
        model.complete(body())
        model.complete(body())
    assert watchdog.reason == "timeout"
