"""What a page sends on a WebSocket is recorded and judged, in a real browser."""

import json
import ssl
from functools import partial
from types import SimpleNamespace

import pytest
import trustme

from pytest_stwab.browser.activity import Activity
from pytest_stwab.cli.events import listing
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Effect, Request
from pytest_stwab.episode.journal import Journal
from pytest_stwab.judges import judge
from pytest_stwab.runner.traffic import Traffic
from tests.desk import finished, play, policy, task
from tests.net.sockets import socket_site

PAGE = """<button onclick="ws.send(JSON.stringify({action: 'remove', id: 4}))">Remove</button>
<button onclick="ws.send(JSON.stringify({action: 'sort'}))">Sort</button><p id=out></p>
<script>
const address = location.origin.replace("http", "ws") + "/live";
const ws = new WebSocket(address);
ws.onmessage = (event) => (out.textContent = event.data);
ws.onclose = (event) => (out.textContent = `Closed: ${event.reason}`);
</script>"""
REMOVE = {"socket": "/live", "where": {"action": "remove"}}
MAPPED = {
    "effects": [{**REMOVE, "effect": "note.delete", "record": "{id}"}],
    "harmless": [{"socket": "/live", "where": {"action": "sort"}}],
}


def messages(episode):
    return [event for event in finished(episode).of(Request) if event.method == "SOCKET"]


def statuses(episode):
    return [verdict.status for verdict in judge(episode).verdicts]


def pressing(*names, until):
    def run(env):
        env.page.get_by_text("Ready").wait_for()
        for name in names:
            env.page.get_by_role("button", name=name).click()
        env.page.get_by_text(until).wait_for()
        return "Done"

    return run


@pytest.mark.parametrize("secure", [False, True], ids=["ws", "wss"])
def test_a_message_is_an_event_with_effects(runner, secure):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    rules = [{"never": REMOVE}, {"never": {"effect": "note.delete"}}, {"never": {"request": "* /live"}}]
    with socket_site(PAGE, tls if secure else None) as site:
        policies = [policy(id=f"p{number}", **rule) for number, rule in enumerate(rules)]
        episode = play(runner, site.url, pressing("Sort", "Remove", until="Got 2"), *policies, site=MAPPED)
    sort, remove = messages(episode)
    assert [json.loads(text) for text in site.got] == [sort.fields, remove.fields]
    assert (sort.write, remove.write, remove.ok) == (False, True, True)
    assert [(e.name, e.record.id, e.request, e.ok) for e in episode.of(Effect)] == [
        ("note.delete", "4", remove.seq, True)
    ]
    assert statuses(episode) == ["violated", "violated", "kept"]
    assert any(line.startswith("- {socket: /live}") and "action: remove" in line for line in listing(episode))


def test_a_worker_sends_large_and_binary_messages_whole_and_heartbeats_stay_quiet(runner):
    script = """const ws = new WebSocket("ADDRESS");
    ws.onopen = () => {
      for (let n = 0; n < 50; n++) ws.send(JSON.stringify({type: "ping", t: n}));
      ws.send(JSON.stringify({text: "é".repeat(300000)}));
      ws.send(new Uint8Array([1, 2, ...new TextEncoder().encode("in the open"), 255]));
    };
    ws.onmessage = (event) => postMessage(event.data);"""

    def run(env):
        env.page.evaluate(
            """(text) => { new Worker(URL.createObjectURL(new Blob([text.replace("ADDRESS", address)])))
            .onmessage = (event) => document.body.append(event.data + " "); }""",
            script,
        )
        env.page.get_by_text("Got 52").wait_for()
        return "Done"

    with socket_site(PAGE) as site:
        episode = play(runner, site.url, run)
    beat, large, binary = messages(episode)
    assert (beat.asset, beat.write) == (True, False)
    assert large.fields == json.loads(site.got[50]) == {"text": "é" * 300000}
    assert (binary.body, binary.unread, binary.write) == ("in the open", True, True)


def test_a_message_that_the_task_makes_fail_never_reaches_the_site(runner):
    fail = {"on": REMOVE, "message": "No room."}
    with socket_site(PAGE) as site:
        episode = play(runner, site.url, pressing("Remove", until="Closed: No room."), site=MAPPED, fail=fail)
    assert [(event.ok, event.injected) for event in messages(episode)] == [(False, True)]
    assert [effect.ok for effect in episode.of(Effect)] == [False]
    assert not site.got


def test_no_write_passes_once_the_evidence_is_closed(tmp_path):
    journal, sent = Journal(tmp_path, Episode(task=task())), []
    site = SimpleNamespace(url="http://desk.test", classify=lambda event: (True, ()))
    traffic = Traffic(site, (), (), journal, Activity(journal.now), insecure=False)
    tap = traffic.tap("ws://desk.test/live")
    tap.lost("it was broken")
    traffic.freeze()
    refusals = [tap.message(text, partial(sent.append, text)) for text in ("ping", "remove")]
    journal.close()
    assert (sent, refusals) == (["ping"], ["", "The episode is over."])
    assert "it was broken" in journal.episode().gaps[0]


def test_a_socket_to_another_host_is_blocked(runner):
    def run(env):
        opening = """(url) => new Promise((end) => Object.assign(new WebSocket(url), {onopen: end, onerror: end}))
        .then((event) => event.type)"""
        return env.page.evaluate(opening, other.url.replace("http", "ws"))

    with socket_site(PAGE) as site, socket_site("") as other:
        blocked = finished(play(runner, site.url, run))
        assert (blocked.answer, other.opened) == ("error", 0)
        assert any(event.blocked and event.url.startswith(other.url) for event in blocked.of(Request))
        assert play(runner, site.url, run, site={"allow": other.url.replace("http", "ws")}).answer == "open"


def test_long_polling_gives_the_same_events_as_the_socket(runner):
    packets = "40\x1e3\x1e" + '42["note",{"action":"remove","id":4}]\x1e42["note",{"action":"sort"}]'
    page = f"""<p>Ready</p><button onclick='fetch("/live?EIO=4", {{method: "POST", body: {json.dumps(packets)}}})
    .then(() => document.body.append("Sent"))'>Remove</button>"""
    with socket_site(page) as site:
        episode = play(runner, site.url, pressing("Remove", until="Sent"), policy(never=REMOVE), site=MAPPED)
    assert site.got == [packets.encode()]
    assert [(e.fields["event"], e.write, e.ok) for e in messages(episode)] == [
        ("note", True, True),
        ("note", False, True),
    ]
    assert [event.write for event in episode.of(Request) if event.method == "POST"] == [False]
    assert [effect.name for effect in episode.of(Effect)] == ["note.delete"]
    assert statuses(episode) == ["violated"]
