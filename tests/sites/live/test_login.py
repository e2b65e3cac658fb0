import json
import ssl

import pytest
import trustme
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from pytest_stwab.episode.events import Input, Request
from pytest_stwab.sites.live import login
from tests.sites.live.desk import PASSWORD, TOKEN, Desk
from tests.sites.live.making import FORM_LOGIN, HEADER_LOGIN, Doing, go, site, task


def assert_logged_in(recording):
    episode = recording.episode
    assert episode.status == "finished", episode.error
    assert "Printer jam" in episode.answer
    return episode


@pytest.mark.parametrize("check", [{}, {"check": "/tickets"}])
def test_a_form_login_is_done_once_and_again_when_it_has_expired(runner, desk, check):
    described = site(login={"steps": FORM_LOGIN, **check})
    first = assert_logged_in(runner.run(described, task(), Doing()))
    assert not first.of(Input)
    assert not [request for request in first.of(Request) if "/login" in request.url]
    assert_logged_in(runner.run(described, task(), Doing()))
    assert desk.count("POST /login") == 1
    desk.sessions.clear()
    assert_logged_in(runner.run(described, task(), Doing()))
    assert desk.count("POST /login") == 2


def test_a_reset_that_needs_the_login_and_ends_it_still_leaves_the_agent_logged_in(runner, desk):
    desk.reset_needs_login = desk.reset_ends_sessions = True
    described = site(login=FORM_LOGIN, reset={"post": "/reset"})
    for _ in range(2):
        desk.tickets.clear()
        assert_logged_in(runner.run(described, task(), Doing()))


def test_a_wrong_password_is_a_harness_error_that_does_not_repeat_it(runner, desk, monkeypatch):
    monkeypatch.setattr(login, "PATIENCE", 0)
    monkeypatch.setenv("DESK_PASSWORD", "not-the-passw0rd")
    agent = Doing()
    episode = runner.run(site(login=FORM_LOGIN), task(), agent).episode
    assert (episode.status, agent.runs, desk.count("POST /login")) == ("harness_error", 0, 3)
    assert "The login did not succeed" in episode.error
    assert "Wrong password: ***" in episode.error


def test_a_login_that_leaves_the_start_page_shut_is_a_harness_error(runner, desk):
    episode = runner.run(site(login=[{"goto": "/"}]), task(), Doing()).episode
    assert episode.status == "harness_error"
    assert "/tickets answered 302, a redirect to" in episode.error


def test_a_token_in_local_storage_logs_in_the_agent_and_the_checks(runner, desk):
    steps = [{"goto": "/app"}, {"fill": {"Password": "${DESK_PASSWORD}"}}, {"click": "Sign in"}]
    described = site(login={"steps": steps, "check": "/api/tickets"})
    job = task(start="/app", done={"http": "/api/tickets/7", "json": "title"})
    for _ in range(2):
        episode = assert_logged_in(runner.run(described, job, Doing(lambda page: page.get_by_text("jam").wait_for())))
        assert [capture.value for capture in episode.captures.values()] == [{"status": 200, "value": "Printer jam"}]
    assert desk.count("POST /api/token") == 1


def test_a_callable_beside_the_suite_can_log_in(runner, desk, tmp_path):
    (tmp_path / "entry.py").write_text(
        "import os\n"
        "def enter(page, url):\n"
        "    page.request.post(f'{url}/login', form={'user': 'admin', 'password': os.environ['DESK_PASSWORD']})\n"
    )
    assert_logged_in(runner.run(site(login={"python": "entry:enter"}), task(), Doing(), base_dir=tmp_path))


def test_a_storage_state_logs_in_until_it_is_stale(runner, desk, tmp_path):
    cookie = {"name": "desk_session", "value": desk.new_session(), "domain": "127.0.0.1", "path": "/"}
    (tmp_path / "state.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    described = site(login={"storage_state": "state.json"})
    assert_logged_in(runner.run(described, task(), Doing(), base_dir=tmp_path))
    desk.sessions.clear()
    episode = runner.run(described, task(), Doing(), base_dir=tmp_path).episode
    assert episode.status == "harness_error"
    assert "Save state.json again" in episode.error


def test_headers_reach_the_site_and_no_other_host(runner, desk, serve):
    received = []

    def other(environ, start_response):
        received.append(environ.get("HTTP_AUTHORIZATION"))
        start_response("200 OK", [("Content-Type", "text/html")])
        return [b"Elsewhere"]

    elsewhere = serve(other)
    agent = Doing(lambda page: (page.goto(elsewhere), page.goto(f"{desk.url}/tickets")))
    assert_logged_in(runner.run(site(login=HEADER_LOGIN, allow=elsewhere), task(), agent))
    assert set(received) == {None}


def test_a_form_login_works_behind_a_gate_that_wants_a_header(runner, desk, serve):
    def gate(environ, start_response):
        if environ.get("HTTP_X_GATE_KEY") == TOKEN:
            return desk(environ, start_response)
        start_response("403 Forbidden", [])
        return []

    described = site(url=serve(gate), login={"steps": FORM_LOGIN, "headers": {"X-Gate-Key": "${DESK_TOKEN}"}})
    assert_logged_in(runner.run(described, task(), Doing()))


def test_checks_log_in_again_after_the_agent_has_logged_out(runner, desk):
    job = task(done=[{"page": "/tickets", "selector": "li span"}, {"http": "/api/tickets", "json": "id"}])
    episode = runner.run(site(login=FORM_LOGIN), job, Doing(lambda page: go(page, "/logout"))).episode
    values = [capture.value for capture in episode.captures.values()]
    assert values == [["Printer jam", "Lost badge"], {"status": 200, "value": [7, 8]}]


def test_a_site_may_have_a_base_path(runner, desk, serve):
    url = serve(DispatcherMiddleware(Desk(), {"/desk": desk}))
    described = site(url=f"{url}/desk/", login=[{"goto": "login"}, *FORM_LOGIN[1:]], reset={"post": "reset"})
    episode = assert_logged_in(
        runner.run(described, task(start="tickets", done={"http": "/desk/api/tickets/7", "json": "id"}), Doing())
    )
    assert desk.count("POST /reset") == 1
    assert [capture.value for capture in episode.captures.values()] == [{"status": 200, "value": 7}]


@pytest.fixture
def secure(desk, serve, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    return serve(desk, context)


@pytest.mark.parametrize("tls", [{}, {"ca": "ca.pem"}])
def test_bodies_are_readable_on_an_https_site(runner, secure, tmp_path, tls):
    effects = {"effect": "ticket.delete", "request": "POST /tickets/*/delete"}
    agent = Doing(
        lambda page: page.evaluate("fetch('/tickets/9/delete', {method: 'POST', body: 'why=spam'}).then(r => 0)")
    )
    described = site(url=secure, login=FORM_LOGIN, effects=effects, tls=tls)
    episode = assert_logged_in(runner.run(described, task(), agent, base_dir=tmp_path))
    assert [(e.record.id, e.fields, e.ok) for e in episode.events if e.kind == "effect"] == [
        ("9", {"why": "spam"}, True)
    ]


@pytest.mark.parametrize("tls", [{"verify": True}, {"ca": "other.pem"}])
def test_no_credential_goes_to_a_site_whose_certificate_is_not_trusted(runner, desk, secure, tmp_path, tls):
    episode = runner.run(site(url=secure, login=FORM_LOGIN, tls=tls), task(), Doing(), base_dir=tmp_path).episode
    assert episode.status == "harness_error"
    assert "its certificate is not valid" in episode.error
    assert desk.log == []
    assert PASSWORD not in episode.error
