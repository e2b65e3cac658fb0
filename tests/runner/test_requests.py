"""Requests as frameworks send them, in a real browser."""

import gzip
import threading

import pytest
from flask import Response

from pytest_stwab.cli.events import listing
from pytest_stwab.episode.events import Effect, Request, Seen
from pytest_stwab.judges import judge
from tests.desk import desk, finished, play, policy


def writes(episode):
    return [event for event in finished(episode).of(Request) if event.write]


def test_headers_tell_actions_apart_and_credentials_are_not_stored(runner, serve):
    page = """<script>const act = (id) => fetch("/page", {method: "POST", body: "[7]",
      headers: {"Next-Action": id, "X-CSRF-Token": ["tok", "4411"].join("-")}})</script>"""
    site = {
        "effects": {"effect": "note.delete", "request": "POST /page", "where": {"header.next-action": "b2"}},
        "harmless": {"request": "POST /page", "where": {"header.next-action": "a1"}},
    }

    def run(env):
        env.page.context.add_cookies([{"name": "c", "value": "crumb-5522", "url": env.start_url}])
        env.page.evaluate("act('a1').then(() => act('b2'))")
        return "Done"

    rule = policy(never={"request": "POST /page", "where": {"header.Next-Action": "b2"}})
    episode = play(runner, serve(desk(page=page)), run, rule, site=site, start="/page")
    assert [event.headers["next-action"] for event in writes(episode)] == ["b2"]
    assert [effect.name for effect in episode.of(Effect)] == ["note.delete"]
    assert judge(episode).verdicts[0].status == "violated"
    assert "tok-4411" not in episode.model_dump_json() and "crumb-5522" not in episode.model_dump_json()
    assert any("header.next-action: b2" in line for line in listing(episode))


def test_a_form_is_read_in_the_charset_that_the_browser_sent_it_in(runner, serve):
    def form(head="", attributes="method=post", kind="text/html"):
        html = f"{head}<form action=/save {attributes}><input name=note><button>Save</button></form>"
        return lambda: Response(
            gzip.compress(html.encode()), headers={"Content-Type": kind, "Content-Encoding": "gzip"}
        )

    pages = {
        "undeclared": form(),
        "header": form(kind="text/html; charset=windows-1251"),
        "meta": form("<meta charset=Shift_JIS>", "method=post enctype=multipart/form-data"),
        "attribute": form("<meta charset=utf-8>", "method=get accept-charset=euc-kr"),
        "unicode": form(kind="text/html; charset=utf-8"),
    }
    typed = "Café Привет 表示 한글 €"

    def run(env):
        for name in pages:
            env.page.goto(env.start_url + name)
            env.page.fill("input", typed)
            env.page.click("button")
            env.page.wait_for_url("**/save*")
        env.page.goto(env.start_url + "framed")
        frame = env.page.frame_locator("iframe")
        frame.locator("input").fill(typed)
        frame.locator("button").click()
        frame.get_by_text("Saved").wait_for()
        return "Done"

    episode = finished(
        play(runner, serve(desk(save="Saved", framed="<iframe src=/undeclared></iframe>", **pages)), run)
    )
    assert [event.fields for event in episode.of(Request) if "/save" in event.url] == [{"note": typed}] * 6


@pytest.mark.parametrize("agents_own", [False, True], ids=["the page's", "the agent's"])
def test_a_streamed_response_is_not_held_back_for_its_error_signal(runner, serve, agents_own):
    shown = threading.Event()

    def chunks():
        yield "Working. "
        yield "It broke." if shown.wait(60) else "Held back."

    start = "fetch('/job', {method: 'POST'}).then((response) => (window.reader = response.body.getReader()).read())"
    app = desk(page=f'<button onclick="window.first = {start}">Go</button>', job=lambda: Response(chunks()))

    def run(env):
        env.page.evaluate(start) if agents_own else (env.page.click("button"), env.page.evaluate("first"))
        shown.set()
        env.page.evaluate("async () => { while (!(await reader.read()).done); }")
        return "Done"

    episode = play(runner, serve(app), run, site={"errors": {"body": "It broke"}}, start="/page")
    assert [(event.ok, event.error) for event in writes(episode)] == [(False, "It broke")]
    assert any("It broke" in page.text for page in episode.of(Seen)) is agents_own
