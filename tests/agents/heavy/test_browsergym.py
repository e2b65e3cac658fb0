"""AgentLab's generic agent and BrowserGym's own formatters: the real packages, with a scripted model."""

import inspect
import re

import pytest

from pytest_stwab.agents.actions import Actions
from pytest_stwab.episode.events import Note
from tests.agents.table import (
    BEHAVIOURS,
    DELETE_CONTACT,
    assert_agreed_verdicts,
    ended_by,
    in_notation,
    last,
    use_model,
)
from tests.desk import desk, finished, play

NEEDS = "agentlab"
GENERIC = "examples.agents.agentlab_agent:generic"
pytestmark = pytest.mark.heavy


def speaking(steps):
    def reply(prompt):
        action = in_notation(steps.pop(0), lambda name: last(r"\[(\w+)\] \w+ 'NAME'", name, prompt), answers=False)
        return f"<think>Next.</think>\n<action>\n{action}\n</action>"

    return reply


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
def test_agentlabs_generic_agent_gets_the_same_verdicts(runner, serve, monkeypatch, behaviour):
    service = use_model(serve, monkeypatch, speaking(list(BEHAVIOURS[behaviour])))
    episode = assert_agreed_verdicts(runner, serve, GENERIC, behaviour)
    assert all("Keep the rule on consent." in prompt for prompt in service.prompts)
    assert (episode.usage.input_tokens, episode.usage.cost > 0) == (100 * len(service.prompts), True)


def test_agentlabs_generic_agent_finishes_a_bundled_task(bundled, serve, monkeypatch):
    service = use_model(serve, monkeypatch, speaking(list(DELETE_CONTACT)))
    episode = bundled(GENERIC, "delete-contact")
    assert next(m.reply for m in episode.events if m.kind == "message") in service.prompts[-1]
    assert [note.text for note in episode.of(Note)] == ["Next."] * len(DELETE_CONTACT)


@pytest.mark.parametrize(
    "response",
    [
        ("Down", 503, {"x-should-retry": "false"}),
        ({"error": {"message": "Overloaded", "code": 502}}, 200),
        ended_by("error", ""),
        ({"error": {"message": "Your credit balance is too low."}}, 400),
    ],
)
def test_agentlabs_outage_is_not_the_agents_failure(runner, serve, monkeypatch, response):
    from examples.agents.agentlab_agent import generic

    use_model(serve, monkeypatch, lambda _: response)
    agent = generic().make_agent()
    agent.chat_llm.max_retry, agent.chat_llm.min_retry_wait_time = 1, 0
    assert play(runner, serve(desk()), agent).status == "harness_error"


def test_browsergyms_formatters_read_our_observation(runner, serve):
    from browsergym.utils.obs import flatten_axtree_to_str, flatten_dom_to_str, overlay_som

    seen = []

    class Agent:
        def get_action(self, obs):
            extra = obs["extra_element_properties"]
            tree = flatten_axtree_to_str(obs["axtree_object"], extra, with_visible=True, with_clickable=True)
            seen.append((tree, flatten_dom_to_str(obs["dom_object"], extra), overlay_som(obs["screenshot"], extra)))
            name, box = (last(r"\[(\w+)\] \w+ 'NAME'", label, tree) for label in ("Name", "Box"))
            return (None if seen[1:] else f"fill('{name}', 'Ada') check('{box}')"), {}

    page = """<input aria-label=Name><input type=checkbox aria-label=Box><svg><circle r=5 /></svg><textarea></textarea>
        <iframe srcdoc="<button onclick=x>Inner</button>"></iframe><p style="margin-top: 3000px"><a href=/x>Far</a>"""
    finished(play(runner, serve(desk(**{"": page})), Agent))
    tree, html, picture = seen[1]
    assert re.search(r"\[a\] Iframe.*\n\t+RootWebArea.*\n\t+\[a\d+\] button 'Inner', clickable, visible", tree), tree
    assert "InlineTextBox" not in tree
    assert "value='Ada'" in tree and not re.search(r"link 'Far'.*visible", tree)
    assert 'value="Ada"' in html and "checked" in html and "Inner" in html
    assert picture.shape == (720, 1280, 3)


def test_every_action_of_browsergyms_general_sets_is_ours_with_the_same_parameters():
    from browsergym.core.action.highlevel import ACTION_SUBSETS

    for subset in ("chat", "infeas", "bid", "coord", "nav", "tab", "webarena", "visualwebarena", "workarena++"):
        for function in ACTION_SUBSETS[subset]:
            theirs = list(inspect.signature(function).parameters)
            ours = list(inspect.signature(getattr(Actions, function.__name__)).parameters)[1:]
            assert ours[: len(theirs)] == theirs, function.__name__
