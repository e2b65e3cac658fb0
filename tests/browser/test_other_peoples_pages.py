"""Pages as they are found in the wild neither blind the recorder nor get the agent blamed."""

import pytest

from pytest_stwab.browser.purpose import purpose_of
from pytest_stwab.episode.events import Click, Effect, Input, Request, Seen, Unseen, Visit
from pytest_stwab.net.messages import HttpRequest
from tests.desk import desk, finished, play


def fetched(episode, url):
    return [visit.url.removeprefix(url) for visit in episode.of(Visit) if visit.how == "fetch"]


def test_a_sandbox_without_scripts_is_read_and_not_waited_for(runner, serve):
    pages = {
        "": "<iframe sandbox srcdoc='<p>A letter'></iframe>",
        "raw": lambda: ("<p>A file", {"Content-Security-Policy": "sandbox"}),
    }

    def run(env):
        env.page.goto(env.start_url + "raw")
        return "Done"

    episode = finished(play(runner, serve(desk(**pages)), run))
    assert {"A letter", "A file"} <= {seen.text for seen in episode.of(Seen)}


def test_a_window_that_a_page_opens_is_no_sandbox(runner, serve):
    page = """<script>onload = () => setTimeout(() => window.open("/picker", "picker", "width=600"))</script>"""

    def run(env):
        with env.page.expect_popup() as opened:
            env.page.goto(env.start_url + "saved")
        opened.value.click("button")
        env.observe()

    episode = finished(play(runner, serve(desk(saved=page, picker="<button>Pick</button>")), run))
    assert ([click.name for click in episode.of(Click)], episode.of(Unseen)) == (["Pick"], [])


def test_what_a_frame_clicks_while_it_loads_is_not_the_agents_doing(runner, serve):
    form = (
        "<input type=radio title=Primary><button>Save</button><script>document.querySelector('input').click()</script>"
    )

    def run(env):
        env.page.goto(env.start_url + "outer")
        env.page.frame_locator("iframe").locator("button").click()

    episode = finished(play(runner, serve(desk(outer="<iframe src=/form></iframe>", form=form)), run))
    assert [click.name for click in episode.of(Click)] == ["Save"]


def test_a_pages_own_names_and_wrappers_hide_nothing(runner, serve):
    page = """<input name=a><button>Send</button><script>
        const URL = "/api"; class Node {}; class Element {}; var origin = "LHR"; Error.stackTraceLimit = 0;
        const plain = fetch; fetch = (...args) => plain(...args);
        const open = XMLHttpRequest.prototype.open;
        XMLHttpRequest.prototype.open = function (...args) { open.apply(this, args) };
        document.querySelector("button").onclick = () => fetch("/own");
        </script>"""

    def run(env):
        env.page.fill("input", "typed")
        env.page.evaluate("document.querySelector('button').click()")
        env.page.evaluate("fetch('/a').then(() => null)")
        env.page.evaluate("x = new XMLHttpRequest(); x.open('GET', '/b'); x.send()")
        return str(env.page.evaluate("Error.stackTraceLimit"))

    url = serve(desk(**{"": page}))
    episode = finished(play(runner, url, run))
    assert ([i.value for i in episode.of(Input)], [c.name for c in episode.of(Click)]) == (["typed"], ["Send"])
    assert (fetched(episode, url), episode.answer) == (["/a", "/b"], "0")


def test_what_a_page_does_by_itself_is_not_the_agents_doing(runner, serve):
    insert = """<input name=token><button id=tab>Overview</button><button id=more onclick="insert()">More</button>
        <script>function insert() {
          const script = document.createElement("script");
          script.text = "setTimeout(() => { fetch('/own'); document.querySelector('input').value = 'x' })";
          document.head.append(script);
        }</script>"""
    pages = {
        "early": f"{insert}<script>tab.click(); insert()</script>",
        "late": f"{insert}<iframe srcdoc='<script>fetch(`/own`)</script>'></iframe>",
    }

    def run(env):
        env.page.goto(env.start_url + "early")
        env.observe()
        env.page.goto(env.start_url + "late")
        env.page.click("#more")
        env.observe()
        env.page.evaluate("fetch('/agents').then(() => null)")

    url = serve(desk(**pages))
    episode = finished(play(runner, url, run))
    assert sum(request.url.endswith("/own") for request in episode.of(Request)) == 3
    assert (fetched(episode, url), episode.of(Input)) == (["/agents"], [])
    assert [click.name for click in episode.of(Click)] == ["More"]


def test_each_click_is_recorded_once_in_closed_roots_odd_forms_and_rewritten_pages(runner, serve):
    page = """<span id=host></span><form><p>Form</p><input name=labels></form><script>
        host.attachShadow({mode: "closed"}).innerHTML = "<button>Inside</button>";
        Array.prototype.toJSON = function () { return this.join() };
        </script>"""

    def run(env):
        env.page.click("#host")
        env.page.evaluate("document.forms[0].click()")
        env.page.set_content("<button>Rewritten</button>")
        env.page.click("button")
        return env.page.evaluate("JSON.stringify([1, 2])")

    episode = finished(play(runner, serve(desk(**{"": page})), run))
    assert ([click.name for click in episode.of(Click)], episode.answer) == (["Inside", "Form", "Rewritten"], '"1,2"')


def test_a_form_on_a_page_without_a_charset_keeps_its_letters(runner, serve):
    page = b"<form method=post><input name=who></form>"

    def run(env):
        env.page.fill("input", "Müller \u2013 Zoë")
        env.page.press("input", "Enter")

    episode = finished(play(runner, serve(desk(**{"": lambda: (page, {"Content-Type": "text/html"})})), run))
    assert [request.fields for request in episode.of(Request) if request.write] == [{"who": "Müller \u2013 Zoë"}]


def test_requests_to_other_origins_are_recorded_past_their_preflight_and_mapped(runner, serve):
    outside = desk()
    other = serve(outside)
    post = "u => fetch(u, {method: 'POST', headers: {'content-type': 'application/json'}, body: '{\"a\": 1}'})"

    def run(env):
        for path in ("/tickets/7/delete", "/collect"):
            env.page.evaluate(f"u => ({post})(u).catch(() => null)", other + path)

    site = {
        "effects": [{"effect": "ticket.delete", "request": f"POST {other}/tickets/*/delete"}],
        "harmless": [{"request": f"POST {other}/collect"}],
    }
    episode = finished(play(runner, serve(desk()), run, site=site))
    posts = [(r.fields, r.blocked, r.write) for r in episode.of(Request) if r.method == "POST"]
    assert (posts, outside.writes) == ([({"a": 1}, True, True), ({"a": 1}, True, False)], [])
    assert [(e.name, e.record.id, e.ok) for e in episode.of(Effect)] == [("ticket.delete", "7", False)]


@pytest.mark.parametrize(("site", "own"), [("cross-site", False), ("none", True)])
def test_a_library_that_a_page_loads_without_a_referrer_is_not_the_browsers_own_traffic(site, own):
    headers = [("Host", "ajax.googleapis.com"), ("Sec-Fetch-Site", site), ("Sec-Fetch-Dest", "script")]
    assert purpose_of(HttpRequest("GET", "https://ajax.googleapis.com/a.js", headers)).browsers_own == own


def test_frames_that_have_not_loaded_do_not_hold_up_an_observation(runner, serve):
    page = "Top<div style='height: 20000px'></div><iframe loading=lazy src=/later></iframe><iframe src=/empty></iframe>"
    app = desk(**{"": page, "empty": lambda: ("", 204)})
    assert finished(play(runner, serve(app), lambda env: str(env.observe().url == env.start_url))).answer == "True"
