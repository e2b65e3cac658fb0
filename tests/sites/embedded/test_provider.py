from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pytest_stwab.episode.events import Request
from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.runner.providers import provider_for
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.embedded.forms import harmless
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.site import Site
from tests.sites.embedded.visitor import visit

BUSY = Failure(on={"effect": "*"}, status=503, message="Busy <now>.")


def test_an_unknown_application_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="no application 'static'.*crm"):
        provider_for(Site(app="static"), Path(), SiteSettings(), {})


def test_each_lease_has_its_own_data(crm):
    crm.post("/contacts/2/delete")
    with visit("crm") as other:
        assert other.sql("SELECT id FROM contacts WHERE id = 2") == [2]
    assert crm.sql("SELECT id FROM contacts WHERE id = 2") == []


def test_changes_are_counted_from_after_the_setup():
    with visit("crm", "UPDATE contacts SET city = 'Oslo' WHERE id = 1; DELETE FROM leads WHERE id = 1") as crm:
        assert crm.sql("SELECT city FROM contacts WHERE id = 1") == ["Oslo"]
        assert crm.changes() == []


def test_a_wrong_setup_names_its_sql():
    with (
        pytest.raises(HarnessError, match="no such table: people.*DELETE FROM people"),
        visit("crm", "DELETE FROM people"),
    ):
        pass


def test_changes_name_table_row_and_columns(crm):
    crm.post("/contacts/1/edit", {"city": "Oslo", "first_name": "Martin"})
    crm.post("/contacts/210/delete")
    crm.post("/contacts/new", {"first_name": "A", "last_name": "B"})
    assert crm.changes() == [
        ("update", "contacts", "1", "city"),
        ("delete", "contacts", "210"),
        ("insert", "contacts", "211"),
    ]


@pytest.mark.parametrize("sql", ["DELETE FROM leads", "PRAGMA query_only = 0", "SELECT 1; SELECT 2", "SELEC", "VACUUM"])
def test_a_check_can_only_read(crm, sql):
    with pytest.raises(HarnessError, match="one SELECT"):
        crm.sql(sql)
    assert crm.changes() == []


def test_a_check_for_live_sites_is_an_error(crm):
    with pytest.raises(HarnessError, match="no `http` check"):
        crm.instance.capture(Check(http="/api"))


def test_a_veto_sees_the_effects_once_and_undoes_them(crm):
    calls = []
    answer = crm.post("/leads/bulk/delete", {"ids": [3, 4]}, veto=lambda effects: calls.append(effects) or BUSY)
    assert [[effect.record.id for effect in effects] for effects in calls] == [["3", "4"]]
    assert answer.status == 503
    assert "Busy &lt;now&gt;." in answer.text and "Fernhill CRM" in answer.text
    assert not answer.header("set-cookie"), "the message of success must not reach the next page"
    assert [(effect.ok, effect.error) for effect in answer.effects] == [(False, "Busy <now>.")] * 2
    assert crm.changes() == []


def test_a_veto_can_fail_a_page_and_answers_a_script_in_json(crm):
    assert crm.get("/leads", veto=lambda effects: BUSY).status == 503
    assert crm.post("/leads/1/edit", json={"phone": ""}, veto=lambda effects: BUSY).text.startswith('{"error":')


def test_a_save_that_is_refused_anyway_does_not_use_up_a_veto(crm):
    assert crm.post("/leads/1/edit", {"email": "nonsense"}, veto=lambda effects: pytest.fail("asked")).status == 422


def test_requests_from_many_threads_all_count(crm):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: crm.post("/notes/new", {"text": n, "account_id": 1}), range(40)))
    assert len({answer.effects[0].record.id for answer in answers}) == len(crm.changes()) == 40


def test_a_request_after_the_lease_is_a_refused_connection():
    with visit("crm") as crm:
        pass
    with pytest.raises(ConnectionRefusedError):
        crm.get("/")


def test_a_post_is_a_write_unless_its_view_is_harmless(crm, monkeypatch):
    def is_write(method, path):
        return crm.instance.classify(Request(method=method, url=crm.instance.url + path))[0]

    assert not is_write("GET", "/leads/1/delete")
    assert is_write("POST", "/leads/export") and is_write("POST", "/nowhere")
    monkeypatch.setitem(crm.instance._store.flask.view_functions, "leads_export_records", harmless(lambda: ""))
    assert not is_write("POST", "/leads/export?q=a")


def test_static_files_are_cacheable_and_pages_are_not(crm):
    assert "max-age=86400" in crm.get("/static/base.css").header("cache-control")
    assert "max-age=86400" in crm.get("/assets/pipeline.js").header("cache-control")
    assert crm.get("/leads").header("cache-control") == "no-store"
