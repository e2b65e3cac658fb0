"""Actions on references of the outline, which do without Playwright's own where they can."""

import itertools
import re
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import Locator

from pytest_stwab.agents import outline, shortcuts
from pytest_stwab.episode.events import Action, Click, Input, Request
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
def test_the_next_observation_is_of_the_page_that_the_click_leads_to(runner, serve, monkeypatch, control):
    monkeypatch.setattr("pytest_stwab.browser.session.SETTLE_LIMIT", 3)

    def slow():
        time.sleep(4.5)
        return "<script>onload = () => setTimeout(() => document.body.append('Arrived'), 200)</script>"

    assert clicks(runner, serve(desk(**{"": control, "slow": slow})), "click('{Go}')") == (["Go"], "Arrived")


FORM = """<p id=log></p><input title=Name value=Old> <textarea title=Note>Old</textarea>
<select title=Size><option>S<option value=m>Middle  size<option value=S>Other<option>L</select>
<label><input type=checkbox> Tick</label><script>
for (const type of ["pointerdown", "focus", "blur", "beforeinput", "input", "change", "mouseup", "click"]) {
  addEventListener(type, ({target, isTrusted}) => {
    log.append(`${type}:${target.title}:${target.value}:${isTrusted} `);
    if (/change|focus/.test(type)) fetch(`/${type}`, {method: "POST", body: target.value, redirect: "manual"});
  }, true);
}
log.style = "position: fixed; bottom: 0";
</script>"""


def test_the_page_and_the_record_cannot_tell_a_shortcut_from_playwrights_action(runner, serve, monkeypatch):
    url = serve(desk(**{"": FORM}))
    steps = ["fill('{Name}', 'Ada')", "fill('{Note}', 'One\\ntwo')", "click('{Tick}')"]
    steps += [f"select_option('{{Size}}', '{option}')" for option in ("Middle size", "S", "m")]

    def outcome():
        agent = Steps(*steps)
        episode = finished(play(runner, url, agent))
        requests = sorted((e.step, e.url, e.body, e.by_agent, e.unprompted) for e in episode.of(Request) if e.write)
        moves = [e.model_dump(exclude={"seq", "time"}) for e in episode.events if isinstance(e, Action | Click | Input)]
        return agent.outlines, moves, requests

    with monkeypatch.context() as patch:
        patch.delattr(outline, "locate")
        quick = outcome()
    monkeypatch.setattr(shortcuts, "_call", lambda *_: None)
    assert quick == outcome()
    assert [move["value"] for move in quick[1] if "value" in move] == [
        "Ada",
        "One\ntwo",
        "Middle size",
        "S",
        "Middle size",
    ]


@pytest.mark.parametrize("state", ["disabled", "readOnly", "inert", "hidden"])
def test_a_field_is_filled_only_when_it_is_ready(runner, serve, state):
    page = f"""<input title=Other autofocus> <input id=field title=Name> <button id=arm>Arm</button><script>
        arm.onclick = () => {{ field.{state} = true; setTimeout(() => (field.{state} = false), 2000) }}</script>"""
    episode = finished(play(runner, serve(desk(**{"": page})), Steps("click('{Arm}')\nfill('{Name}', 'Ada')")))
    assert [(entry.label, entry.value) for entry in episode.of(Input)] == [("Name", "Ada")]


def test_the_mark_on_an_element_is_not_taken_for_a_value_that_the_agent_entered(runner, serve, monkeypatch):
    monkeypatch.setattr(outline, "_marks", itertools.count(2024))
    page = """<button ondblclick="fetch('/save', {method: 'POST', body: 'The year 2024'})">Save</button>"""
    episode = finished(play(runner, serve(desk(**{"": page})), Steps("dblclick('{Save}')")))
    assert any(request.write for request in episode.of(Request))
    assert not episode.of(Input)


@pytest.mark.parametrize("action", ["click('{Go}')", "select_option('{Size}', 'L')"])
def test_the_agent_answers_a_dialog_that_a_shortcut_opens(runner, serve, action):
    page = """<p id=log></p><button onclick="log.append(confirm('Sure?'))">Go</button>
        <select title=Size onchange="log.append(confirm('Sure?'))"><option>S<option>L</select>"""
    actions, outlines = [action, "click('{OK}')", "answer('Done')"], []

    def act(obs):
        outlines.append(obs.outline)
        return actions.pop(0).format_map(dict(re.findall(r'"([^"]*)" \[ref=(\w+)\]', obs.outline)))

    finished(play(runner, serve(desk(**{"": page})), SimpleNamespace(act=act), dialogs="ask"))
    assert ("Sure?" in outlines[1], outlines[2].splitlines()[0]) == (True, "true")


def test_a_download_that_a_click_starts_is_in_the_next_observation(runner, serve):
    attachment = ("a,b", {"Content-Disposition": "attachment; filename=list.csv"})
    url, seen = serve(desk(**{"": "<a href=/file>Export</a>", "file": lambda: attachment})), []

    def act(obs):
        seen.append((obs.outline, obs.downloads))
        return "click('r1')" if obs.step == 1 else "answer('Done')"

    finished(play(runner, url, SimpleNamespace(act=act)))
    assert [downloads for _, downloads in seen] == [[], ["list.csv"]]
