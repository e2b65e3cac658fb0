"""A click on a reference of the outline, which uses the bare mouse where it can."""

import time

import pytest
from playwright.sync_api import Locator

from pytest_stwab.episode.events import Action, Click
from tests.agents.test_outline import Steps
from tests.desk import desk, finished, play

PAGE = """<p id=log></p><button id=arm>Arm</button>
<div id=holder><button id=go onclick="log.append(`go:${{state}} `)">Go</button></div>
<button id=cover onclick="log.append('cover ')" style="position: fixed; inset: 0; width: 100%; height: 100%" hidden>
Cover</button><script>
let state = "early";
const soon = (undo) => setTimeout(() => {{ undo(); state = "ready" }}, 2000);
const covering = () => {{ cover.hidden = false; soon(() => (cover.hidden = true)) }};
arm.onclick = () => {{ {} }};
</script>"""
NOT_YET = {
    "disabled": "go.disabled = true; soon(() => (go.disabled = false))",
    "disabled for screen readers": "go.ariaDisabled = true; soon(() => (go.ariaDisabled = null))",
    "covered": "covering()",
    "covered as the mouse arrives": "go.addEventListener('pointerover', covering, {once: true})",
    "out of view": "holder.style.marginTop = '3000px'; state = 'ready'",
    "sliding": "holder.animate({marginLeft: ['0', '600px']}, 2000); requestAnimationFrame(function look() {"
    " holder.getAnimations().length ? requestAnimationFrame(look) : (state = 'ready') })",
    "moved by a script": "let x = 0; requestAnimationFrame(function move() {"
    " if (x++ < 60) { holder.style.marginLeft = `${x}px`; requestAnimationFrame(move) } else state = 'ready' })",
}


def clicks(runner, url, *steps):
    agent = Steps(*steps)
    episode = finished(play(runner, url, agent))
    assert not any(action.error for action in episode.of(Action))
    return [click.name for click in episode.of(Click)], agent.outlines[-1].splitlines()[0]


def test_a_plain_button_needs_only_the_mouse(runner, serve, monkeypatch):
    monkeypatch.delattr(Locator, "click")
    url = serve(desk(**{"": PAGE.format("state = 'ready'")}))
    assert clicks(runner, url, "click('{Arm}')", "click('{Go}')") == (["Arm", "Go"], "go:ready")


@pytest.mark.parametrize("script", NOT_YET.values(), ids=NOT_YET)
def test_a_button_is_clicked_once_when_it_is_ready_and_nothing_else_is(runner, serve, script):
    url = serve(desk(**{"": PAGE.format(script)}))
    assert clicks(runner, url, "click('{Arm}')\nclick('{Go}')") == (["Arm", "Go"], "go:ready")


@pytest.mark.parametrize("control", ["<a href=/slow>Go</a>", "<form method=post action=/slow><button>Go</button>"])
def test_the_next_observation_is_of_the_page_that_the_click_leads_to(runner, serve, control):
    def slow():
        time.sleep(1.5)
        return "<script>onload = () => setTimeout(() => document.body.append('Arrived'), 200)</script>"

    assert clicks(runner, serve(desk(**{"": control, "slow": slow})), "click('{Go}')") == (["Go"], "Arrived")
