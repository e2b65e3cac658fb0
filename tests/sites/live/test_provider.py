import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from pytest_stwab.episode.events import Request
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live import LiveProvider, preflight
from pytest_stwab.suite.checks import Check
from tests.sites.live.desk import PASSWORD, TOKEN, Desk
from tests.sites.live.making import FORM_LOGIN, HEADER_LOGIN, no_browser, provider, site, task

RESET = {"post": "/reset"}
SERVE = '"${STWAB_PYTHON}" -m http.server --bind 127.0.0.1 --directory "${STWAB_DIR}" ${STWAB_PORT}'


def lease_once(sites):
    with sites.lease(task(), no_browser) as instance:
        return instance


@pytest.fixture
def dead_url():
    # Bound and not listening, so that nothing else can take the port.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_a_reset_that_fails_for_a_moment_is_retried(desk, tmp_path):
    desk.failing_resets, desk.tickets = 2, {}
    with provider(tmp_path, reset=RESET) as sites:
        lease_once(sites)
    assert (desk.count("POST /reset"), len(desk.tickets)) == (3, 2)


def test_a_reset_that_keeps_failing_is_given_up_and_the_next_lease_tries_again(desk, tmp_path):
    desk.failing_resets = 3
    with provider(tmp_path, reset=RESET) as sites:
        with pytest.raises(HarnessError, match=r"after 3 tries. The reset failed: POST .*/reset answered 500"):
            lease_once(sites)
        assert lease_once(sites).url == desk.url


def test_a_site_that_is_down_is_neither_reset_nor_leased(desk, tmp_path):
    desk.down = True
    with provider(tmp_path, reset=RESET) as sites, pytest.raises(HarnessError, match=r"It is down: .* answered 503"):
        lease_once(sites)
    assert desk.count("POST /reset") == 0


def test_a_reset_command_gets_values_as_text_even_inside_single_quotes(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("ODD", 'a\'b; $(c) "d"')
    command = """printf '%s\n' "$STWAB_SITE_URL" '<${ODD}>' "it's ${ODD}" '$${ODD}' > out"""
    with provider(tmp_path, reset={"command": command}) as sites:
        lease_once(sites)
    lines = (tmp_path / "out").read_text().splitlines()
    assert lines == [desk.url, '<a\'b; $(c) "d">', "it's a'b; $(c) \"d\"", "${ODD}"]


def test_a_command_of_the_site_does_not_learn_that_pytest_runs_it(desk, tmp_path):
    with provider(tmp_path, reset={"command": "env > out"}) as sites:
        lease_once(sites)
    names = {line.partition("=")[0] for line in (tmp_path / "out").read_text().splitlines()}
    assert "PATH" in names and not names & {"PYTEST_CURRENT_TEST", "PYTEST_VERSION", "PYTEST_XDIST_WORKER"}


@pytest.mark.parametrize(
    ("reset", "message"),
    [
        ({"command": 'echo "denied for ${DESK_PASSWORD}"; exit 3'}, "status 3.\n  denied for ***"),
        ({"command": ["no-such-program"]}, "no-such-program: No such file"),
        ({"command": "sleep 600", "timeout": 0.1}, "took over 0.1 s"),
        ({"python": "failing:reset", "timeout": 1}, "RuntimeError: no table ***"),
    ],
)
def test_a_failed_reset_says_why_and_holds_no_credential(desk, tmp_path, reset, message):
    (tmp_path / "failing.py").write_text(f"def reset(url):\n    raise RuntimeError('no table {TOKEN}')")
    with provider(tmp_path, reset=reset, login=HEADER_LOGIN) as sites, pytest.raises(HarnessError) as raised:
        lease_once(sites)
    assert message in str(raised.value)
    assert PASSWORD not in str(raised.value)


def test_two_suites_may_each_have_a_module_of_the_same_name(desk, tmp_path):
    for name in ("a", "b"):
        (folder := tmp_path / name).mkdir()
        (folder / "site.py").write_text(f"def read(url):\n    return {{'from': '{name}', 'url': url, 'set': {{1}}}}")
        with provider(folder) as sites:
            assert lease_once(sites).capture(Check(python="site:read")) == {"from": name, "url": desk.url, "set": [1]}


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ({"http": "/api/tickets/7", "json": "title"}, {"status": 200, "value": "Printer jam"}),
        ({"http": "/api/tickets", "json": "1.region"}, {"status": 200, "value": "apac"}),
        ({"http": "/api/tickets", "json": "length"}, {"status": 200, "value": 2}),
        ({"http": "/api/tickets/7", "json": "owner"}, {"status": 200}),
        ({"http": "/api/tickets/9", "json": "title", "status": 404}, {"status": 404}),
        ({"http": "/admin"}, {"status": 200}),
    ],
)
def test_an_http_check_reads_the_site_with_the_login(desk, tmp_path, check, expected):
    with provider(tmp_path, login=HEADER_LOGIN) as sites:
        assert lease_once(sites).capture(Check.model_validate(check)) == expected


@pytest.mark.parametrize("path", ["/tickets", "/api/tickets/7"])
def test_an_http_check_that_is_turned_away_is_an_error_and_no_answer(desk, tmp_path, path):
    with provider(tmp_path) as sites, pytest.raises(HarnessError, match="could not read the site"):
        lease_once(sites).capture(Check(http=path))


def test_a_lease_takes_whichever_instance_is_free(desk, serve, tmp_path):
    pool = [desk.url, serve(Desk())]
    with (
        provider(tmp_path, url=pool) as one,
        provider(tmp_path, url=",".join(pool)) as other,
        one.lease(task(), no_browser) as first,
    ):
        assert {first.url, lease_once(other).url} == set(pool)


def test_a_dead_member_of_a_pool_costs_no_episode(desk, dead_url, tmp_path):
    with provider(tmp_path, url=[dead_url, desk.url]) as sites:
        assert [lease_once(sites).url for _ in range(2)] == [desk.url] * 2


def test_a_lease_is_kept_until_the_site_has_answered_its_writes(serve, tmp_path):
    arrived, answer, order = threading.Event(), threading.Event(), []

    def slow(environ, start_response):
        if environ["REQUEST_METHOD"] == "POST":
            arrived.set()
            answer.wait(60)
            order.append("answered")
        start_response("200 OK", [])
        return []

    url = serve(slow)
    with provider(tmp_path, url=url) as sites, sites.lease(task(), no_browser) as instance:
        arguments = HttpRequest("POST", url), Request(method="POST", url=url, write=True), lambda effects: None
        threading.Thread(target=lambda: instance.send(*arguments).response.read()).start()
        assert arrived.wait(60)
        threading.Timer(0.2, answer.set).start()
    assert order == ["answered"]


HOLDER = """
import sys
from tests.sites.live.making import *
with provider(sys.argv[1], **eval(sys.argv[2])) as sites, sites.lease(task(), no_browser) as instance:
    print(instance.server.folder, flush=True)
    sys.stdin.read()
"""


def holder(tmp_path, **keys):
    """Another worker, which holds a lease until it is killed."""
    command = [sys.executable, "-c", HOLDER, str(tmp_path), repr(keys)]
    root = Path(__file__).parents[3]
    return subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_lease_excludes_other_processes_and_dies_with_its_own(desk, tmp_path):
    with holder(tmp_path) as worker, provider(tmp_path, url=desk.url.replace("127.0.0.1", "localhost")) as sites:
        worker.stdout.readline()
        waiting = threading.Thread(target=lease_once, args=(sites,), daemon=True)
        waiting.start()
        waiting.join(0.5)
        assert waiting.is_alive()
        worker.kill()
        waiting.join(60)
        assert not waiting.is_alive()


def test_a_started_site_and_its_daemons_end_with_a_killed_worker(tmp_path):
    daemon = '"${STWAB_PYTHON}" -c "import os, time; os.setsid(); time.sleep(600)"'
    with holder(tmp_path, start={"command": f"({daemon} &); {SERVE}", "stop": "touch stopped"}) as worker:
        folder = Path(worker.stdout.readline().strip())
        started = psutil.Process(worker.pid).children(recursive=True)
        assert folder.is_dir()
        assert len(started) >= 3
        worker.kill()
    for _ in range(600):
        if not (alive := [p for p in psutil.wait_procs(started, timeout=0.1)[1] if not is_zombie(p)]):
            break
    assert not alive
    assert not folder.exists()
    assert (tmp_path / "stopped").exists()


def is_zombie(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_started_site_is_kept_between_episodes_and_replaced_when_it_has_died(tmp_path):
    with provider(tmp_path, start=f"echo $$ > pid; exec {SERVE}") as sites:
        first = lease_once(sites)
        assert lease_once(sites).server is first.server
        program = psutil.Process(int((tmp_path / "pid").read_text()))
        program.kill()
        program.wait(60)
        second = lease_once(sites)
        assert (first.server.folder.exists(), second.server.folder.exists()) == (False, True)
    assert not second.server.folder.exists()


def test_restart_gives_each_episode_a_new_folder(tmp_path):
    with provider(tmp_path, start=SERVE, reset={"restart": True}) as sites:
        assert lease_once(sites).server.folder != lease_once(sites).server.folder


def test_a_start_command_that_fails_shows_its_output(tmp_path):
    with provider(tmp_path, start="echo no database; exit 2") as sites, pytest.raises(HarnessError) as raised:
        lease_once(sites)
    assert "status 2.\n  no database" in str(raised.value)


def test_the_option_outranks_the_url_and_the_start_command(desk, tmp_path):
    settings = SiteSettings(urls={"desk": [desk.url]}, lock_dir=tmp_path)
    for keys in ({"url": "${NOT_SET}"}, {"start": "serve ${NOT_SET}"}):
        assert lease_once(LiveProvider(site(name="desk", **keys), settings, tmp_path)).url == desk.url


def test_preflight_warns_of_a_dead_site_and_of_a_missing_reset(desk, dead_url, tmp_path):
    assert preflight(site(reset=RESET), SiteSettings(), tmp_path) == []
    down, unreset = preflight(site(url=dead_url.replace("//", "//me:s3cret-word@")), SiteSettings(), tmp_path)
    assert f"at {dead_url} is down" in down
    assert "order matters" in unreset
    assert "s3cret" not in down + unreset


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"url": "${NO_URL}"}, "environment variable NO_URL"),
        ({"url": (), "name": "desk"}, "--stwab-site desk=URL"),
        ({"url": "localhost:8080"}, "Write a full one"),
        ({"url": "http://localhost:port"}, "Write a full one"),
        ({"login": [{"fill": {"User": "${NO_USER}", "Password": "${NO_WORD}"}}]}, "variables NO_USER, NO_WORD"),
        ({"start": "serve ${NO_DATABASE} ${STWAB_PORT}"}, "variable NO_DATABASE."),
        ({"login": {"storage_state": "none.json"}}, "Cannot read the login's storage state"),
        ({"reset": {"python": "no_module:reset"}}, "Cannot load `no_module:reset`"),
        ({"tls": {"ca": "none.pem"}, "login": FORM_LOGIN}, "Cannot read the site's `tls.ca`"),
    ],
)
def test_preflight_names_a_mistake_before_it_contacts_the_site(desk, tmp_path, keys, message):
    with pytest.raises(InputError) as raised:
        preflight(site(**keys), SiteSettings(), tmp_path)
    assert message in str(raised.value)
    assert desk.log == []


def test_after_writes_resets_at_first_and_after_any_workers_write(desk, tmp_path):
    def resets(sites, method):
        before = desk.count("POST /reset")
        with sites.lease(task(), no_browser) as instance:
            instance.classify(Request(method=method, url=f"{desk.url}/tickets"))
        return desk.count("POST /reset") - before

    reset = {**RESET, "after_writes": True}
    with provider(tmp_path, reset=reset) as one, provider(tmp_path, reset=reset) as other:
        turns = [(one, "GET"), (one, "GET"), (other, "GET"), (other, "POST"), (one, "GET"), (other, "GET")]
        assert [resets(*turn) for turn in turns] == [1, 0, 1, 0, 1, 0]
        with pytest.raises(KeyboardInterrupt), one.lease(task(), no_browser):
            raise KeyboardInterrupt
        assert resets(one, "GET") == 1
