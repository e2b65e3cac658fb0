import json
from urllib.parse import urlencode

import pytest

from pytest_stwab.episode.events import Request
from pytest_stwab.net.bodies import read_fields
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.official.suitecrm import forms, mutations
from pytest_stwab.official.suitecrm.modules import Store, module_named
from pytest_stwab.official.suitecrm.site import classify

ROWS = {
    ("contacts", "c1"): {"first_name": "Ada", "last_name": "Quill", "title": None},
    ("contacts", "c2"): {"first_name": None, "last_name": "Marsh"},
    ("meetings", "m1"): {"name": "Kick-off"},
    ("securitygroups", "g1"): {"name": "Field Sales"},
    ("users", "u1"): {"user_name": "aquill", "first_name": "Ada", "last_name": "Quill", "user_hash": "$2y$10$x"},
}


def rows(sql, values):
    found = ROWS.get((sql.split()[3], values[0]))
    return [{"id": values[0], **found}] if found else []


def classified(method, path, body=b"", kind="", listed=("c1", "c2")):
    request = HttpRequest(method, f"http://crm.test{path}", [("Content-Type", kind)], body)
    content = read_fields(request)
    event = Request(method=method, url=request.url, fields=content.fields, body=content.text, unread=content.unread)
    return classify(event, Store(rows, lambda module, criteria: list(listed)))


def graphql(query, given=None, **more):
    body = json.dumps({"query": query, "variables": {"input": given}}).encode()
    return classified("POST", "/api/graphql", body, "application/json", **more)


def save(module, **attributes):
    query = "mutation m($input: saveRecordInput!) { saveRecord(input: $input) { record { id } } }"
    return graphql(query, {"module": module, "attributes": attributes})


def process(kind, listed=("c1", "c2"), **options):
    query = "mutation m($input: createProcessInput!) { createProcess(input: $input) { process { status } } }"
    return graphql(query, {"type": kind, "options": options}, listed=listed)


def form(**fields):
    body = urlencode(fields, doseq=True).encode()
    return classified("POST", "/legacy/index.php", body, "application/x-www-form-urlencoded")


def summary(result):
    write, effects = result
    assert write
    return [(effect.name, effect.record and (effect.record.labels or (effect.record.id,))[0]) for effect in effects]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (save("accounts", name="Northwind"), [("account.create", None)]),
        (save("opportunities", id="", name="Deal"), [("opportunity.create", None)]),
        (save("contacts", id="c1", deleted=False), [("contact.update", "Ada Quill")]),
        (save("contacts", id="c1", deleted=True), [("contact.delete", "Ada Quill")]),
        (process("record-delete", module="contacts", id="c2"), [("contact.delete", "Marsh")]),
        (process("record-delete", module="contacts", id="gone"), [("contact.delete", "gone")]),
        (process("bulk-delete", module="contacts", ids=["c2"], criteria={}), [("contact.delete", "Marsh")]),
        (
            process("bulk-delete", module="contacts", ids=None, criteria={"filters": {}}),
            [("contact.delete", "Ada Quill"), ("contact.delete", "Marsh")],
        ),
        (process("bulk-delete", listed=(), module="contacts", criteria={}), [("contact.delete", None)]),
        (process("bulk-massupdate", module="contacts", ids=["c2"], criteria=None), [("contact.update", "Marsh")]),
        (
            process("bulk-massupdate", listed=["c1"], module="contacts", ids=["c2"], criteria={}),
            [("contact.update", "Ada Quill")],
        ),
        (form(module="Meetings", action="Save", record=""), [("meeting.create", None)]),
        (form(module="Meetings", action="save", record="m1"), [("meeting.update", "Kick-off")]),
        (form(module="Meetings", action="Save", send_invites="1"), [("meeting.create", None), ("email.send", None)]),
        (form(module="Calendar", action="SaveActivity", current_module="Calls"), [("call.create", None)]),
        (
            form(module="Calendar", action="Remove", current_module="Meetings", record="m1"),
            [("meeting.delete", "Kick-off")],
        ),
        (
            form(module="Home", action="saveHTMLField", current_module="Meetings", id="m1"),
            [("meeting.update", "Kick-off")],
        ),
        (
            form(module="Contacts", action="MassUpdate", massupdate="true", Delete="Delete", uid="c1,c2"),
            [("contact.delete", "Ada Quill"), ("contact.delete", "Marsh")],
        ),
        (
            form(module="Contacts", action="MassUpdate", massupdate="true", delete="false", **{"mass[]": ["c2"]}),
            [("contact.update", "Marsh")],
        ),
        (form(module="Import", action="Step4", import_module="Prospects"), [("target.import", None)]),
        (form(module="Emails", action="send"), [("email.send", None)]),
        (classified("GET", "/legacy/index.php?module=Users&action=Delete&record=u1"), [("user.delete", "aquill")]),
    ],
)
def test_a_write_is_named_with_its_records(result, expected):
    assert summary(result) == expected


@pytest.mark.parametrize(
    "result",
    [
        graphql('query { recordList(module: "contacts") { records } }'),
        process("add-recently-viewed", module="contacts"),
        process("save-ui-user-preferences", module="contacts"),
        process("update-favorite", module="contacts"),
        process("bulk-export", module="contacts", ids=["c1"]),
        form(module="Meetings", action="EditView", record="m1"),
        form(module="Meetings", action="index", massupdate="false", uid="m1"),
        form(module="Home", action="quicksearchQuery"),
        form(module="Emails", action="EmailUIAjax", emailUIAction="getAllFoldersTree"),
        form(module="Import", action="Step3", import_module="Contacts"),
        classified("POST", "/legacy/index.php?entryPoint=retrieve_dash_page"),
        classified("POST", "/login"),
        classified("GET", "/legacy/index.php?module=Users&action=DetailView&record=u1"),
        classified("GET", "/api/graphql"),
    ],
)
def test_looking_around_is_no_write(result):
    assert result == (False, [])


@pytest.mark.parametrize(
    "result",
    [
        process("a-plugins-process"),
        graphql("mutation { somethingNew { id } }"),
        form(module="Administration", action="RebuildRelationship"),
        form(module="Emails", action="EmailUIAjax", emailUIAction="emptyTrash"),
        classified("POST", "/legacy/index.php?entryPoint=WebToPersonCapture"),
        classified("PUT", "/api/processes/1"),
    ],
)
def test_an_unknown_request_is_a_write(result):
    assert result == (True, [])


def test_a_query_that_cannot_be_read_may_be_any_effect():
    write, (effect,) = graphql("mutation {{{")
    assert (write, effect.name, bool(effect.doubt)) == (True, "*.*", True)


def test_a_deletion_is_found_behind_an_alias_and_beside_a_harmless_process():
    query = """mutation user_acl {
      a: createProcess(input: {type: "user-acl"}) { clientMutationId }
      b: createProcess(input: {type: "record-delete", options: {module: "contacts", id: "c1"}}) { clientMutationId }
    }"""
    assert summary(graphql(query)) == [("contact.delete", "Ada Quill")]


def test_the_body_outranks_the_address_as_in_php():
    body = b"module=Meetings&action=Delete&record=m1"
    result = classified("POST", "/legacy/index.php?action=index", body, "application/x-www-form-urlencoded")
    assert summary(result) == [("meeting.delete", "Kick-off")]


def test_fields_read_as_the_form_shows_them_and_the_record_as_it_was():
    address = {"id": "e1", "attributes": {"id": "e1", "email_address": "ada@crm.test", "opt_out": True}}
    related = {"assigned_user_name": {"id": "u1", "user_name": "aquill"}, "account_name": {}}
    _, (effect,) = save("contacts", id="c1", title="Buyer", fax=None, email_addresses=[address], **related)
    assert effect.fields == {
        "title": "Buyer",
        "fax": "",
        "email_addresses": [{"email_address": "ada@crm.test", "opt_out": True}],
        "assigned_user_name": "aquill",
        "account_name": "",
    }
    assert effect.record.fields["title"] == ""


def test_a_mass_update_has_only_the_fields_that_were_set():
    panel = {"panelRecord": {"attributes": {"status": "Dead", "lead_source": "", "assigned_user_name": {}}}}
    _, (effect,) = process("bulk-massupdate", module="leads", ids=["l1"], payload=panel)
    assert effect.fields == {"status": "Dead"}


def test_a_link_names_both_records_in_either_interface():
    payload = {"baseModule": "security-groups", "baseRecordId": "g1", "linkField": "users", "relateRecordIds": ["u1"]}
    legacy = form(module="SecurityGroups", action="Save2", record="g1", subpanel_field_name="users", subpanel_id="u1")
    for result in (process("record-select", payload=payload), legacy):
        assert summary(result) == [("security_group.update", "Field Sales")]
        assert result[1][0].fields["link"] == ["aquill"]


def test_a_record_holds_no_password_hash():
    _, (effect,) = form(module="Users", action="Save", record="u1")
    assert effect.record.labels == ("aquill", "Ada Quill")
    assert "user_hash" not in effect.record.fields


@pytest.mark.parametrize(
    ("name", "singular", "table"),
    [
        ("AOS_Quotes", "quote", "aos_quotes"),
        ("quotes", "quote", "aos_quotes"),
        ("prospect-lists", "target_list", "prospect_lists"),
        ("SurveyResponses", "survey_response", None),
        ("Currencies", "currency", None),
        ("x; SELECT 1", "x_select_1", None),
        (None, "record", None),
    ],
)
def test_only_known_modules_have_a_table_to_query(name, singular, table):
    assert (module_named(name).singular, module_named(name).table) == (singular, table)


def test_a_process_can_fail_with_status_200():
    failed = {"data": {"x": {"process": {"status": "error", "messages": ["LBL_ACCESS_DENIED"]}}}}
    assert "LBL_ACCESS_DENIED" in mutations.failure(failed)
    assert mutations.failure({"data": {"x": {"process": {"status": "success"}}}}) == mutations.failure([]) == ""


@pytest.mark.parametrize(
    ("text", "names", "count"),
    [
        ('\ufeff"First Name","Last Name"\r\n"Zed","Hale"\r\n"","Marsh"\r\n', "Marsh, Zed Hale", 2),
        ('"ID","Opportunity Name","Account Name"\n"1","Two\nlines","Northwind"\n', "Two\nlines", 1),
        ("", "", 0),
    ],
)
def test_an_export_is_described_by_its_file(text, names, count):
    assert forms.exported(text) == {"names": names, "count": count}
