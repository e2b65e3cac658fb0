import socket
import sys

import pytest
from flask import Flask, make_response, request

from pytest_stwab.episode.events import Request
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.official.suitecrm import SITE, preflight, provider
from pytest_stwab.official.suitecrm.database import VARIABLE, Database
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.task import Task

PUBLISHED = Task(id="t", goal="Look.", done={"answer": "x"}, scoring="published")


@pytest.fixture(autouse=True)
def no_real_site(monkeypatch):
    for name in (VARIABLE, "WA_SUITECRM", "SUITECRM", "STWAB_SUITECRM_USER", "STWAB_SUITECRM_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pytest_stwab.sites.live.provider.PAUSES", (0,))


@pytest.fixture
def settings(serve, tmp_path):
    """A mock with SuiteCRM's login and export."""
    app, sessions = Flask(__name__), iter(range(100))

    @app.get("/")
    @app.get("/session-status")
    def status():
        response = make_response({})
        response.set_cookie("XSRF-TOKEN", "token-123456")
        return response

    @app.post("/login")
    def login():
        if request.headers["X-XSRF-TOKEN"] != "token-123456" or request.json["password"] != "bitnami":
            return {"error": "Invalid credentials."}, 401
        response = make_response({})
        response.set_cookie("SCRMSESSID", f"session-number-{next(sessions)}", httponly=True)
        return response

    @app.post("/legacy/index.php")
    def export():
        if request.args["module"] != "Accounts":
            return "Exports Disabled"
        return '"Name"\n"Northwind"\n', {"Content-Disposition": 'attachment; filename="Accounts.csv"'}

    return SiteSettings(urls={"suitecrm": [serve(app)]}, lock_dir=tmp_path)


def test_each_episode_has_a_session_of_its_own_which_is_masked(settings):
    site, sessions = provider(SITE, settings), []
    for _ in range(2):
        with site.lease(PUBLISHED, None) as instance:
            sessions += [c["value"] for c in instance.storage_state["cookies"] if c["name"] == "SCRMSESSID"]
            assert sessions[-1] in instance.secrets
    assert len(set(sessions)) == 2


def test_the_address_can_come_from_the_authors_variable(settings, monkeypatch):
    monkeypatch.setenv("WA_SUITECRM", settings.urls["suitecrm"][0])
    with provider(SITE, SiteSettings(lock_dir=settings.lock_dir)).lease(PUBLISHED, None) as instance:
        assert instance.url == settings.urls["suitecrm"][0]


def test_a_refused_login_names_the_variables_and_not_the_password(settings, monkeypatch):
    monkeypatch.setenv("STWAB_SUITECRM_PASSWORD", "not-the-one")
    with (
        pytest.raises(HarnessError, match="Invalid credentials.*STWAB_SUITECRM_PASSWORD") as error,
        provider(SITE, settings).lease(PUBLISHED, None),
    ):
        pass
    assert "not-the-one" not in str(error.value)


@pytest.mark.parametrize(
    ("module", "failure", "ok", "names"),
    [("Accounts", None, True, "Northwind"), ("Leads", None, False, ""), ("Accounts", {"effect": "*"}, False, "")],
)
def test_an_export_succeeds_only_if_the_site_sends_a_file(settings, module, failure, ok, names):
    with provider(SITE, settings).lease(PUBLISHED, None) as instance:
        url = f"{instance.url}/legacy/index.php?entryPoint=export&module={module}"
        event = Request(method="POST", url=url, fields={"entryPoint": "export", "module": module}, write=True)
        sent = HttpRequest("POST", url, [("Host", "crm.test")])
        (effect,) = instance.send(sent, event, lambda effects: failure and Failure(on=failure)).effects
    assert (effect.name.partition(".")[2], effect.ok, effect.fields["names"]) == ("export", ok, names)


def test_corrected_scoring_does_not_run_without_the_database(settings):
    with pytest.raises(InputError, match=f"{VARIABLE}=mysql://.*undone"):
        preflight(SITE, settings)
    with pytest.raises(HarnessError, match=VARIABLE):
        provider(SITE, settings).lease(PUBLISHED.model_copy(update={"scoring": "corrected"}), None)


def test_published_scoring_warns_that_nothing_is_reset(settings):
    (warning,) = preflight(SITE, settings, "published")
    assert "not reset" in warning


@pytest.mark.parametrize("url", ["postgres://u:hunter22@h/d", "mysql://u:hunter22@h", "mysql://u:hunter22@h:x/d", "d"])
def test_a_bad_database_address_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="mysql://USER") as error:
        Database.at(url)
    assert "hunter22" not in str(error.value)


def test_a_password_may_be_percent_encoded():
    assert Database.at("mariadb://u:a%40b@db.test/crm") == Database("db.test", 3306, "u", "a@b", "crm")


def test_two_addresses_cannot_share_a_database(monkeypatch):
    monkeypatch.setenv(VARIABLE, "mysql://u:p@db.test/crm")
    with pytest.raises(InputError, match="a database of its own"):
        preflight(SITE, SiteSettings(urls={"suitecrm": ["http://a.test", "http://b.test"]}))


def test_a_missing_driver_prints_its_install_command(settings, monkeypatch):
    monkeypatch.setenv(VARIABLE, "mysql://u:p@db.test/crm")
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(InputError, match=r'pip install "\.\[suitecrm\]"'):
        preflight(SITE, settings)


def test_a_database_that_is_down_is_reported_before_the_run(settings, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(VARIABLE, f"mysql://u:hunter22@127.0.0.1:{closed.getsockname()[1]}/crm")
        with pytest.raises(InputError, match=f"`crm` at 127.0.0.1.*{VARIABLE}") as error:
            preflight(SITE, settings)
    assert "hunter22" not in str(error.value)
