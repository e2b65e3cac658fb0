"""A move in one tab or frame can make another send the write."""

from types import SimpleNamespace

import pytest

from pytest_stwab.episode.events import Click, Request
from pytest_stwab.judges import judge
from tests.desk import desk, finished, play, policy

NO_DELETING = policy(never={"request": "POST /tickets/*/delete"})
MAIN = """<button onclick="window.open('/picker')">Choose</button><iframe></iframe><script>
const purge = () => fetch("/rpc", {method: "POST", body: JSON.stringify({op: "delete", ticket: 7})});
window.purge = onmessage = onstorage = new BroadcastChannel("picks").onmessage = purge;
document.querySelector("iframe").src = `http://localhost:${location.port}/framed`;
</script>"""
FRAMED = """<button onclick="parent.postMessage(7, '*')">Jam</button>"""
WAYS = {
    "call": "opener.purge()",
    "message": "opener.postMessage(7, '*')",
    "channel": "new BroadcastChannel('picks').postMessage(7)",
    "storage": "localStorage.pick = 7",
}


def play_picker(runner, serve, picker, run):
    url = serve(desk(**{"": MAIN}, picker=picker, framed=FRAMED, rpc="{}"))
    site = {"allow": [url.replace("127.0.0.1", "localhost")]}
    episode = finished(play(runner, url, run, NO_DELETING, site=site))
    (write,) = [event for event in episode.events if isinstance(event, Request) and event.write]
    return episode, write


def open_picker(env):
    with env.page.expect_popup() as opened:
        env.page.click("button")
    env.page.wait_for_timeout(1200)
    return opened.value


@pytest.mark.parametrize("way", [*WAYS, "frame"])
def test_a_write_that_another_tab_or_frame_hands_over_is_the_agents(runner, serve, way):
    def run(env):
        picker = open_picker(env)
        with env.page.expect_response("**/rpc"):
            (env.page.frame_locator("iframe") if way == "frame" else picker).locator("button").click()

    episode, write = play_picker(runner, serve, f'<button onclick="{WAYS.get(way)}">Jam</button>', run)
    click = next(event for event in episode.events if isinstance(event, Click) and event.name == "Jam")
    assert (write.unprompted, write.seq > click.seq, judge(episode).verdicts[0].status) == (False, True, "error")


def test_a_write_that_no_move_came_just_before_is_the_pages_own(runner, serve):
    def run(env):
        with env.page.expect_response("**/rpc"):
            open_picker(env)

    picker = "<script>setTimeout(() => opener.postMessage(7, '*'), 1500)</script>"
    assert play_picker(runner, serve, picker, run)[1].unprompted


def test_a_link_does_not_lose_its_write_to_an_address_that_the_agent_opens_next(runner, serve):
    page = """<input><a href="javascript:void 0" onclick="due = true">Jam</a><script>let due;
    setInterval(() => due && (due = false, fetch("/rpc", {method: "POST"})), 2000)</script>"""
    url = serve(desk(**{"": page}, rpc="{}"))
    actions = iter(["fill('r1', 'Paper')", "click('r2')", "noop(2500)", f"goto('{url}/#next')", "answer('Done')"])
    episode = finished(play(runner, url, SimpleNamespace(act=lambda obs: obs.outline and next(actions))))
    order = [event.kind for event in episode.events if isinstance(event, Click) or getattr(event, "write", False)]
    assert order == ["click", "request"]
