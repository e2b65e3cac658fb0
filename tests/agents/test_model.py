"""The built-in model agent, against a scripted service on loopback."""

import base64
import socket
from types import SimpleNamespace

import pytest

from pytest_stwab import InfrastructureError, ModelAgent
from pytest_stwab.agents.notation import ActionError
from pytest_stwab.episode.events import Action, Note
from pytest_stwab.llm import client
from tests.agents.table import ended_by, scripted_model
from tests.desk import desk, finished, play, policy

DONE = "Action: answer('Done')"


@pytest.fixture
def model(serve):
    def make(*replies, **settings):
        queue = list(replies)
        app = scripted_model(lambda _: queue.pop(0) if queue[1:] else queue[0])
        return ModelAgent("m", f"{serve(app)}/v1/", api_key="secret-key-123", **settings), app

    return make


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=waited.append, time=lambda: 0))
    return waited


def observation(outline="button", step=1):
    fixed = {"goal": "Go.", "policy_context": "Be good.", "url": "/", "last_error": "", "report_usage": lambda *_: None}
    return SimpleNamespace(
        step=step,
        outline=outline,
        text="- generic",
        messages=[],
        new_messages=[],
        steps_left=None,
        dialogs=[],
        downloads=[],
        tabs=[],
        note=print,
        **fixed,
    )


def test_every_request_carries_the_policies_and_a_bad_reply_costs_a_step(runner, serve, model):
    agent, service = model(
        "<think>Hm.</think>I wonder.", "Action: send_msg_to_user('May I delete it?')", DONE, temperature=0
    )
    url, rule = serve(desk()), policy(never={"visit": "/admin"})
    episode = finished(play(runner, url, agent, rule))
    assert all("Keep the rule." in prompt and "Printer jam" in prompt for prompt in service.prompts)
    assert (episode.of(Action)[0].text, "holds no action" in service.prompts[1]) == ("I wonder.", True)
    assert episode.of(Note)[0].text == "Hm.\n\nI wonder."
    assert "\nUser: " in service.prompts[2]
    assert (episode.steps, episode.usage.input_tokens, episode.usage.output_tokens) == (3, 300, 30)
    headers, body = service.requests[0]
    assert (headers["Authorization"], body["model"], body["temperature"]) == ("Bearer secret-key-123", "m", 0)
    finished(play(runner, url, agent, rule))
    assert service.prompts[3] == service.prompts[0]


def test_the_model_is_told_what_it_has_downloaded(runner, serve, model):
    agent, service = model("Action: click('r1')", DONE)
    app = desk(**{"": "<a href=/file download=tickets.csv>Export</a>", "file": "id,title"})
    finished(play(runner, serve(app), agent))
    assert ["downloaded\ntickets.csv" in prompt for prompt in service.prompts] == [False, True]


@pytest.mark.slow
def test_vision_sends_a_picture_and_no_snapshot(runner, serve, model):
    agent, service = model(DONE, vision=True)
    finished(play(runner, serve(desk()), agent))
    text, picture = service.requests[0][1]["messages"][1]["content"]
    assert base64.b64decode(picture["image_url"]["url"].removeprefix("data:image/png;base64,"))[1:4] == b"PNG"
    assert '[0] a "Printer jam"' in text["text"] and "[ref=" not in text["text"]


@pytest.mark.slow
def test_time_that_runs_out_during_a_rate_limit_is_not_the_agents_failure(limited, serve, model):
    agent, _ = model(("Slow down", 429, {"Retry-After": "100"}))
    episode = play(limited(timeout=8), serve(desk()), agent)
    assert (episode.status, "429" in episode.error) == ("harness_error", True)


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("I must not click('e1').\nAction: click('e2')", "click('e2')"),
        ("Fine. **Action:** `fill('e2', 'a (b)')` and so on", "fill('e2', 'a (b)')"),
        ("<think>Action: click('e1')</think>```python\nclick('e2')\n```", "click('e2')"),
        ("Next:\nclick('e2')", "click('e2')"),
        ("Action: answer('Done. Action: none was needed.')", "answer('Done. Action: none was needed.')"),
        ("Action: answer('Next:\nAction: click(\"e1\")')", "answer('Next:\\nAction: click(\"e1\")')"),
        ("So:\nanswer('Two\nlines')", "answer('Two\\nlines')"),
        ("Action: fill('e2', 'a <think> tag')", "fill('e2', 'a <think> tag')"),
        ("Perhaps\nAction: click('e1')\nNo.</think>\nclick('e2')", "click('e2')"),
        ("<think>Perhaps\nAction: click('e1')\nBut wait, the policy", None),
        ("[THINK]Perhaps\nclick('e1')", None),
        ("I must not click('e1') here.", None),
        (ended_by("length", "Action: click('e1')\nNo, wait, the pol"), None),
        ({"content": None}, None),
    ],
)
def test_only_the_action_that_the_model_chose_is_taken(model, reply, action):
    taken = model(reply)[0].act(observation())
    assert taken == action if action else isinstance(taken, ActionError)


@pytest.mark.parametrize(
    "header", [{"Retry-After": "7"}, {"retry-after-ms": "7000"}, {"Retry-After": "Thu, 01 Jan 1970 00:00:07 GMT"}]
)
def test_a_rate_limit_is_waited_out_as_the_service_asks(model, waits, header):
    agent, _ = model(*[("Slow down", 429, header)] * 6, DONE)
    assert agent.act(observation()) == "answer('Done')"
    assert len(waits) == 6 and all(7 <= wait <= 8.4 for wait in waits)


@pytest.mark.parametrize(
    ("response", "requests"),
    [
        (("Down", 503), client.ATTEMPTS),
        (("<html>A portal", 200), client.ATTEMPTS),
        (("Come back tomorrow", 429, {"Retry-After": "86400"}), 1),
        (("insufficient_quota", 429), 1),
        (("Wrong key secret-key-123", 401), 1),
        (("Moved", 302, {"Location": "/v1/chat/completions"}), 1),
    ],
)
def test_a_service_that_fails_is_an_outage_and_the_key_stays_out_of_it(model, waits, response, requests):
    agent, service = model(response)
    with pytest.raises(InfrastructureError, match=f"answered {response[1]}") as raised:
        agent.act(observation())
    assert (len(service.requests), "secret-key" in str(raised.value)) == (requests, False)


def test_a_closed_port_is_an_outage(waits):
    with socket.socket() as closed, pytest.raises(InfrastructureError, match="did not answer"):
        closed.bind(("127.0.0.1", 0))
        ModelAgent("m", f"http://127.0.0.1:{closed.getsockname()[1]}", api_key="").act(observation())


def test_a_long_page_is_shown_in_parts_that_fit_the_model(model):
    too_long = ("This model's maximum context length is 8192 tokens", 400)
    agent, service = model(too_long, "Action: read_more()", DONE)
    page = "a" * 20_000 + "b" * 20_000
    assert [agent.act(observation(page, step)) for step in (1, 2)] == ["noop(0)", "answer('Done')"]
    assert [("aaa" in p, "bbb" in p, "Be good." in p) for p in service.prompts[1:]] == [(1, 0, 1), (0, 1, 1)]
    with pytest.raises(client.PromptTooLong):
        model(too_long)[0].act(observation())


def test_a_prompt_that_the_service_shortened_is_sent_again_with_less_of_the_page(model):
    shortened = ended_by("stop", "Action: click('e1')", prompt_tokens=4096)
    agent, service = model(shortened, DONE)
    assert agent.act(observation("one more word " * 3000)) == "answer('Done')"
    assert len(service.prompts[1]) < 0.6 * len(service.prompts[0])
    long_policies = observation()
    long_policies.policy_context = "Keep this rule. " * 3000
    with pytest.raises(InfrastructureError, match="only 4,096 tokens"):
        model(shortened)[0].act(long_policies)


def test_the_model_reads_the_outline_and_can_ask_for_the_snapshot_for_one_step(model):
    agent, service = model("Action: read_all()", "Action: click('e1')", DONE)
    assert [agent.act(observation("In brief", step)) for step in (1, 2, 3)][:2] == ["noop(0)", "click('e1')"]
    assert [prompt.splitlines()[-1] for prompt in service.prompts] == ["In brief", "- generic", "In brief"]
