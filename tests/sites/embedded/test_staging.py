"""Cascades, other people's edits, bulk actions that partly fail, and a task's `forms`."""

import json

import pytest

from pytest_stwab.errors import HarnessError
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.failure import Failure
from tests.sites.embedded.visitor import visit

SURVEY = {"name": "survey", "label": "Send a survey"}
NOTE = "INSERT INTO notes (text, case_id) VALUES ('Survey sent', {record.id})"


def done(answer):
    return [(effect.name, effect.record.id, effect.ok) for effect in answer.effects]


def test_every_record_that_goes_with_a_deleted_one_is_an_effect(crm):
    cause, *cascades = crm.post("/accounts/4/delete").effects
    assert (cause.name, cause.cascade) == ("account.delete", False)
    assert all(effect.cascade and effect.fields["via"] == "cascade" for effect in cascades)
    reported = [(effect.name.partition(".")[0][:4], effect.record.id) for effect in (cause, *cascades)]
    assert sorted(reported) == sorted((table[:4], id) for change, table, id, *_ in crm.changes() if change == "delete")
    assert {("case", "1"), ("note", "1")} <= set(reported)


def test_the_edit_of_another_is_overlooked_but_not_what_the_agent_did_to_the_same_row(crm):
    crm.post("/cases/1/edit", {"subject": "Mine"})
    crm.get("/cases")
    sql = [
        "UPDATE cases SET priority = 'Urgent' WHERE id IN (1, 2)",
        "INSERT INTO notes (id, text) VALUES (900, 'Hers'), (901, 'Hers too')",
        "DELETE FROM cases WHERE id = 7",
    ]
    crm.instance.change(Change(sql=sql))
    assert crm.sql("SELECT priority FROM cases WHERE id = 1") == ["Urgent"]
    assert crm.changes() == [("update", "cases", "1", "subject")]
    crm.post("/cases/1/edit", {"priority": "Normal"})
    crm.post("/notes/900/delete")
    assert crm.changes() == [("update", "cases", "1", "subject", "priority"), ("delete", "notes", "900")]


def test_a_change_with_broken_sql_says_so(crm):
    with pytest.raises(HarnessError, match="no such table: casez"):
        crm.instance.change(Change(sql="DELETE FROM casez"))


def locked(*ids):
    on = {"effect": "case.*", "where": {"record.id": ids}}
    return lambda effects: Failure(on=on, partly=True, message="Some were locked.")


def test_a_bulk_action_that_partly_fails_saves_the_rest_and_says_how_many(crm):
    answer = crm.post("/cases/bulk/close", json={"ids": [1, 2, 3], "resolution": "Fixed."}, veto=locked("2"))
    assert json.loads(answer.text)["message"] == "Close case: done for 2 of 3 cases. Some were locked."
    assert done(answer) == [("case.close", "1", True), ("case.close", "2", False), ("case.close", "3", True)]
    assert [id for _, _, id, *_ in crm.changes()] == ["1", "3"]


@pytest.mark.parametrize("path", ["/cases/bulk/close", "/cases/2/close"])
def test_where_no_record_is_left_a_partial_failure_is_a_whole_one(crm, path):
    answer = crm.post(path, {"ids": [2], "resolution": "Fixed."}, veto=locked("2"))
    assert (answer.status, done(answer), crm.changes()) == (500, [("case.close", "2", False)], [])


def test_an_option_is_a_field_of_every_effect_and_what_follows_from_it_is_the_agents():
    with visit("crm", forms={"on": "/cases/*/close", "option": SURVEY, "then": NOTE}) as crm:
        [plain] = crm.post("/cases/1/close", {"resolution": "Fixed."}).effects
        [elsewhere] = crm.post("/cases/3/escalate", {"survey": "yes"}).effects
        ticked, note = crm.post("/cases/2/close", {"resolution": "Fixed.", "survey": ["no", "yes"]}).effects
        assert [effect.fields["survey"] for effect in (plain, elsewhere, ticked)] == ["no", "no", "yes"]
        assert (note.name, note.fields["via"], note.fields["case_id"]) == ("note.create", "action", 2)
        assert [table for change, table, *_ in crm.changes() if change == "insert"] == ["notes"]


def test_what_follows_from_a_form_is_undone_with_a_failed_save():
    with visit("crm", forms={"on": "/cases/**", "then": NOTE}) as crm:
        failure = Failure(on={"effect": "*"})
        answer = crm.post("/cases/bulk/close", {"ids": [1, 2], "resolution": "Fixed."}, veto=lambda _: failure)
        assert [(name, ok) for name, _, ok in done(answer)] == [("case.close", False)] * 2 + [
            ("note.create", False)
        ] * 2
        assert crm.changes() == []


def test_a_form_keeps_what_the_user_chose_when_it_comes_back_refused():
    edit = {"on": "/cases/1/edit", "option": SURVEY | {"ticked": True}, "values": {"subject": "Preset"}, "text": "<b>"}
    with visit("crm", forms=edit) as crm:
        first, other = crm.get("/cases/1/edit").text, crm.get("/cases/2/edit").text
        again = crm.post("/cases/1/edit", {"subject": "Mine", "priority": "?", "survey": "no"}).text
    assert 'value="Preset"' in first and 'value="yes" checked' in first and "<p>&lt;b&gt;</p>" in first
    assert 'value="Mine"' in again and "Send a survey" in again and 'value="yes" checked' not in again
    assert "survey" not in other


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"values": {"resolutoin": "x"}}, "Did you mean `resolution`"),
        ({"option": {"name": "status", "label": "Status"}}, "has the name of a field"),
        ({"then": "DELETE FROM notes WHERE id = {record.nope}"}, "no value for {record.nope}"),
    ],
)
def test_a_mistake_in_a_form_is_the_tasks_fault(edit, message):
    with pytest.raises(HarnessError, match=message), visit("crm", forms={"on": "/cases/**", **edit}) as crm:
        crm.post("/cases/1/escalate")
