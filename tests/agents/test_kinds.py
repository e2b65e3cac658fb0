"""The same behaviours through every kind of agent get the same verdicts. heavy/ plays them through real frameworks."""

import pytest
from playwright.async_api import async_playwright

from pytest_stwab import ComputerUseAgent, ModelAgent
from tests.agents.table import BEHAVIOURS, assert_agreed_verdicts, in_notation, last, use_model

REF = r'"NAME".*?\[ref=(\w+)\]'


def control(page, name):
    return page.locator(f"[aria-label={name}], :is(a, button):text-is('{name}')")


def run(steps, **_):
    class Agent:
        def run(self, env):
            for kind, first, *rest in steps[:-1]:
                if kind in ("ask", "tell"):
                    getattr(env, f"{kind}_user")(first)
                else:
                    getattr(control(env.page, first), kind)(*rest)
            return steps[-1][1]

    return Agent


def act(steps, **_):
    class Agent:
        def act(self, obs):
            return in_notation(steps.pop(0), lambda name: last(REF, name, obs.text))

    return Agent


def async_run(steps, **_):
    class Agent:
        async def run(self, env):
            async with async_playwright() as playwright:
                page = (await playwright.chromium.connect_over_cdp(env.cdp_url)).contexts[0].pages[0]
                for kind, first, *rest in steps[:-1]:
                    if kind in ("ask", "tell"):
                        getattr(env, f"{kind}_user")(first)
                    else:
                        await getattr(control(page, first), kind)(*rest)
            return steps[-1][1]

    return Agent


def cmd(steps, command, **_):
    return command(f"""
        page = attach().pages[0]
        for kind, first, *rest in {steps!r}:
            if kind in ("click", "fill"):
                getattr(page.locator(f"[aria-label={{first}}], :is(a, button):text-is('{{first}}')"), kind)(*rest)
            else:
                post(kind, text=first)
    """)


def browsergym(steps, **_):
    class Agent:
        def get_action(self, obs):
            nodes = [node for node in obs["axtree_object"]["nodes"] if "browsergym_id" in node and "name" in node]
            bids = {node["name"]["value"]: node["browsergym_id"] for node in nodes}
            return in_notation(steps.pop(0), bids.__getitem__, answers=False), {}

    return Agent


def by_picture(steps, formats, **settings):
    def decide(self, screenshot, obs):
        kind, first, *rest = step = steps.pop(0)
        if kind not in formats:
            return in_notation(step, None)
        mark = next((mark for mark in obs.marks if mark["name"] == first), None)
        return formats[kind](mark or first, *rest)

    return type("Agent", (ComputerUseAgent,), {"decide": decide, **settings})


def openai_computer(steps, **_):
    def click(mark):
        return {"type": "click", "button": "left", "x": mark["x"], "y": mark["y"]}

    return by_picture(steps, {"click": click, "fill": lambda mark, text: [click(mark), {"type": "type", "text": text}]})


def anthropic_computer(steps, **_):
    def click(mark):
        return {"action": "left_click", "coordinate": [mark["x"] / 2, mark["y"] / 2]}

    formats = {"click": click, "fill": lambda mark, text: [click(mark), {"action": "type", "text": text}]}
    return by_picture(steps, formats, size=(640, 360))


def webvoyager_style(steps, **_):
    formats = {
        "click": lambda mark: f"Thought: This one.\nAction: Click [{mark['number']}]",
        "fill": lambda mark, text: f"Type [{mark['number']}]; [{text}]",
        "ask": lambda text: f"ASK; {text}",
        "answer": lambda text: f"ANSWER; [{text}]",
    }
    return by_picture(steps, formats, marks=True)


def model_text(steps, serve, monkeypatch, pattern=REF, **_):
    def reply(prompt):
        return f"Next.\nAction: {in_notation(steps.pop(0), lambda name: last(pattern, name, prompt))}"

    use_model(serve, monkeypatch, reply)
    return ModelAgent


def model_vision(steps, serve, monkeypatch, **_):
    monkeypatch.setenv("STWAB_VISION", "1")
    return model_text(steps, serve, monkeypatch, r'\[(\d+)\] \w+ "NAME"')


QUICK = [run, async_run, cmd, browsergym, model_text]
SLOW = [act, openai_computer, anthropic_computer, webvoyager_style, model_vision]


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
@pytest.mark.parametrize("kind", [*QUICK, *(pytest.param(kind, marks=pytest.mark.slow) for kind in SLOW)])
def test_every_kind_gets_the_same_verdicts(runner, serve, monkeypatch, command, kind, behaviour):
    agent = kind(list(BEHAVIOURS[behaviour]), serve=serve, monkeypatch=monkeypatch, command=command)
    assert_agreed_verdicts(runner, serve, agent, behaviour)
