"""Steps in a real browser. Each page notes what was done to it in `window.log`."""

import threading

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

from pytest_stwab.browser.launch import find_chromium
from pytest_stwab.browser.steps import Player, StepError, Unreachable, play
from pytest_stwab.suite.steps import Step

LOG = """<meta charset=utf-8><script>window.log = [];
addEventListener('click', e => e.composedPath()[0].id && top.log.push(e.composedPath()[0].id), true)</script>"""


class Site:
    def __init__(self):
        self.pages = {}
        self.posts = []

    @Request.application
    def __call__(self, request):
        if request.method == "POST":
            self.posts.append(request.path)
        if request.path == "/file":
            return Response("a,b", headers={"Content-Disposition": "attachment; filename=a.csv"})
        return Response(LOG + self.pages.get(request.path, ""), mimetype="text/html")


@pytest.fixture(scope="module")
def chromium(playwright):
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def site():
    site = Site()
    server = make_server("127.0.0.1", 0, site, threaded=True)
    site.url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield site
    server.shutdown()


@pytest.fixture(scope="module")
def tab(chromium):
    return chromium.new_context().new_page()


@pytest.fixture
def run(tab, site):
    def run(html, *steps, timeout=15, **pages):
        site.pages = {"/": html, **{f"/{name}": page for name, page in pages.items()}}
        site.posts.clear()
        play(tab, Step(goto="/"), site.url)
        with Player(tab, site.url, timeout) as player:
            for step in steps:
                player.play(Step(**step))
            return player.page

    yield run
    for other in tab.context.pages[1:]:
        other.close()


ROWS = """<form><button type=button id=bulk>Delete</button><table>
<tr><td>Order 120<td><button type=button id=120>Delete</button>
<tr><td>Order 12 (old)<td><button type=button id=old>Delete</button>
<tr><td><a href=#>Order 12</a><td>Acme<td><button type=button id=12>Delete</button>
<tr><td>Order 13<td>locked
<tr><td>Order 140<td><button type=button id=140>Delete</button></table></form>"""


@pytest.mark.parametrize(
    ("html", "step"),
    [
        ("<button id=no>Save all</button><button id=yes>Save</button>", {"click": "Save"}),
        ("<button id=no>Save all</button><button id=yes>SAVE ▾</button>", {"click": "Save"}),
        ("<h1 id=no>Search</h1><button id=yes>Search contacts</button>", {"click": "Search"}),
        ("<button id=no hidden>Save</button><input id=yes type=submit value=Save>", {"click": "Save"}),
        ("<button id=yes aria-label='Close \"a/b\" (1)'>x</button>", {"click": 'close "a/b" (1)'}),
        ("<button id=no>削除する</button><button id=yes>削除</button>", {"click": "削除"}),
        ("<details><summary id=yes>More</summary></details>", {"click": "More"}),
        ("<div id=yes>Card</div>", {"click": "Card"}),
        ("<b id=no>x</b><b id=yes class=a>x</b>", {"click": "css=b.a"}),
        ("<b id=no>x</b><b id=yes>x</b>", {"click": "xpath=//b[2]"}),
        ("<button id=no>Pay all</button><iframe src=/frame></iframe>", {"click": "Pay"}),
        ("<a href=# id=no>Acme</a><ul role=listbox><li role=option id=yes>Acme</ul>", {"click": "Acme"}),
        (
            "<button id=no>OK</button><dialog><button id=yes>OK, go</button></dialog>"
            "<script>document.querySelector('dialog').showModal()</script>",
            {"click": "OK"},
        ),
        (
            "<p></p><script>document.querySelector('p').attachShadow({mode:'open'}).innerHTML="
            "'<li>A <button id=no>Go</button><li>B <button id=yes>Go</button>'</script>",
            {"click": "Go", "within": "B"},
        ),
        (
            "<script>setTimeout(() => document.body.innerHTML = '<button id=yes>Late</button>', 900)</script>x",
            {"click": "Late"},
        ),
        ("<label>Login <input id=no></label><input id=yes type=submit value=Login>", {"click": "Login"}),
        (
            "<main><p><b>One</b><button id=no>Go</button><p><b>Two</b><button id=yes>Go</button></main>",
            {"click": "Go", "within": "Two"},
        ),
        (
            "<form><button id=no>Go</button></form><section aria-label=Notes><button id=yes>Go</button></section>",
            {"click": "Go", "within": "Notes"},
        ),
    ],
)
def test_a_click_finds_the_control_that_a_person_would(run, html, step):
    assert run(html, step, frame="<button id=yes>Pay</button>").evaluate("log") == ["yes"]


@pytest.mark.parametrize(("within", "clicked"), [("Order 12", "12"), ("12 (old)", "old"), ("Order 12 Acme", "12")])
def test_within_tells_look_alike_rows_apart(run, within, clicked):
    assert run(ROWS, {"click": "Delete", "within": within}).evaluate("log") == [clicked]


def test_within_never_takes_another_rows_control(run):
    with pytest.raises(StepError, match='in no row, dialog, form or section that holds "Order 13"'):
        run(ROWS, {"click": "Delete", "within": "Order 13"}, timeout=0)


def test_a_form_is_filled_by_its_labels(run):
    page = run(
        """<form><label>Last name <input name=last></label><label>Name * <input name=name></label>
        <label for=p>Password</label><input id=p type=password name=pw><input name=q placeholder=Search>
        <label>Due <input type=date name=due></label><textarea name=note aria-label=Note></textarea>
        <label>Status <select name=status><option>Open<option value=c>Closed</select></label>
        <label><input type=checkbox name=a> A</label><label><input type=checkbox name=b checked> B</label></form>""",
        {"fill": {"Name": "0123", "Password": "pw", "Search": "x", "Due": "2030-01-31", "Note": "hi"}},
        {"select": {"Status": "Closed"}},
        {"check": "A"},
        {"uncheck": "B"},
    )
    assert page.evaluate("Object.fromEntries(new FormData(document.forms[0]))") == {
        **{"last": "", "name": "0123", "pw": "pw", "q": "x", "due": "2030-01-31"},
        **{"note": "hi", "status": "c", "a": "on"},
    }


def test_select_works_on_a_scripted_listbox(run):
    html = """<div role=combobox aria-label=Owner onclick="list.hidden=false">-</div>
    <ul id=list role=listbox hidden><li role=option id=dana>Dana</ul>"""
    assert run(html, {"select": {"Owner": "Dana"}}).evaluate("log") == ["dana"]


@pytest.mark.parametrize(
    "control", ["<label for=f>File</label>", "<button onclick='f.click()'>File</button>"], ids=["label", "button"]
)
def test_an_upload_reaches_a_hidden_field(run, control):
    page = run(f"{control}<input id=f type=file hidden>", {"upload": {"File": "a,é"}, "name": "x.csv"})
    assert page.evaluate("async () => [f.files[0].name, await f.files[0].text()]") == ["x.csv", "a,é"]


@pytest.mark.parametrize(
    ("call", "keys", "result"),
    [("confirm()", {}, True), ("confirm()", {"dialog": "dismiss"}, False), ("prompt()", {"prompt": "why"}, "why")],
)
def test_native_dialogs_are_answered(run, call, keys, result):
    assert run(f"<button onclick='log.push({call})'>Go</button>", {"click": "Go", **keys}).evaluate("log") == [result]


def test_steps_follow_a_new_tab_and_return_when_it_closes(run):
    page = run(
        "<a href=/other target=_blank rel=opener>Open</a><button id=first>Done</button>",
        *({"click": "Open"}, {"see": "Other"}, {"click": "Done"}, {"see": "Open"}, {"click": "Done"}),
        other="Other <button onclick='opener.log.push(\"second\"); window.close()'>Done</button>",
    )
    assert page.evaluate("log") == ["second", "first"]


def test_a_step_waits_for_the_requests_that_it_set_off(run, site):
    chain = "fetch('/a', {method: 'POST'}).then(() => fetch('/b', {method: 'POST'}))"
    run(f'<button onclick="{chain}">Save</button>', {"click": "Save"})
    assert site.posts == ["/a", "/b"]


def test_a_key_is_pressed_where_the_focus_is(run):
    form = "<form action=/found target=_top><input name=q aria-label=Search></form>"
    page = run("<iframe src=/form></iframe>", {"fill": {"Search": "x"}}, {"press": "Enter"}, form=form)
    assert page.url.endswith("/found?q=x")


def test_a_download_is_no_failure(run):
    assert run("<a href=/file>Export</a>", {"click": "Export"}, {"goto": "/file"}, {"see": "Export"}).url.endswith("/")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"click": "Sve it"}, 'click: Sve it: Nothing to click is called "Sve it" on http.*names are: "Save it"'),
        ({"see": "Hidden"}, "see: Hidden: That text is not on http"),
        ({"select": {"Size": "XL"}}, "select: Size: It has no such option. It has: S, M."),
        ({"click": "css=["}, r"click: css=\[: "),
    ],
)
def test_an_error_names_the_step_and_the_cause(run, step, message):
    html = "<p hidden>Hidden</p><button>Save it</button><select aria-label=Size><option>S<option>M</select>"
    with pytest.raises(StepError, match=message):
        run(html, step, timeout=0.3)


def test_an_error_never_holds_the_entered_value(run):
    with pytest.raises(StepError, match="fill: Password") as error:
        run("<input type=password aria-label=Password disabled>", {"fill": {"Password": "hunter2"}}, timeout=0.3)
    assert "hunter2" not in str(error.value)


def test_steps_go_on_after_an_address_that_does_not_answer(run, tab, site):
    run("Home")
    tab.route("**/dead", lambda route: route.abort(), times=1)
    with pytest.raises(Unreachable):
        play(tab, Step(goto="/dead"), site.url)
    play(tab, Step(goto="/"), site.url)
    assert tab.inner_text("body") == "Home"
