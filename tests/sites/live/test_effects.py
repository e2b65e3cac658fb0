import json

import pytest

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Message, Request, Seen
from pytest_stwab.judges import judge_policy
from pytest_stwab.judges.matching import Undecidable, matches
from pytest_stwab.net.bodies import read_fields
from pytest_stwab.net.messages import HttpRequest, HttpResponse
from pytest_stwab.sites.live.effects import Classifier
from pytest_stwab.sites.live.signals import error_in
from pytest_stwab.suite.matchers import Matcher
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.site import ErrorSignal
from tests.sites.live.making import site, task

URL = "http://desk.test"
STORED = {"/api/7": {"id": 7, "title": "Printer jam", "region": "emea"}, "/api": [{"id": 8, "title": "Lost badge"}]}
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


def request(line, body="", kind=FORM):
    method, path = line.split()
    if not isinstance(body, str):
        body, kind = json.dumps(body), JSON
    content = read_fields(HttpRequest(method, URL + path, [("Content-Type", kind)], body.encode()))
    parts = {"fields": content.fields, "body": content.text, "unread": content.unread, "batch": content.batch}
    return Request(method=method, url=URL + path, **parts)


def multipart(**fields):
    parts = (f'--b\r\nContent-Disposition: form-data; name="{k}"\r\n\r\n{v}\r\n' for k, v in fields.items())
    return "".join(parts) + "--b--\r\n", "multipart/form-data; boundary=b"


def classify(event, **keys):
    return Classifier(site(**keys), URL, STORED.get).classify(event)


def brief(effects):
    return [(effect.name + "?" * bool(effect.doubt), effect.record and effect.record.id) for effect in effects]


def test_an_element_of_a_bare_list_has_the_name_that_the_request_gives_it():
    _, effects = classify(request("POST /t", ["7", "8"]), effects={"effect": "e", "request": "POST /t", "each": "."})
    assert [effect.fields for effect in effects] == [{"items": "7"}, {"items": "8"}]


DELETE = {"effect": "ticket.delete", "request": "POST /t/*", "where": {"action": "delete"}}


@pytest.mark.parametrize("body", [("action=delete",), ({"action": "delete"},), multipart(action="delete")])
def test_any_kind_of_body_maps_to_an_effect(body):
    write, effects = classify(request("POST /t/7", *body), effects=DELETE)
    assert (write, brief(effects), effects[0].fields) == (True, [("ticket.delete", "7")], {"action": "delete"})


def test_another_value_is_a_write_with_no_effect():
    assert classify(request("POST /t/7", "action=close"), effects=DELETE) == (True, [])


def test_a_get_that_is_mapped_is_a_write():
    assert classify(request("GET /t/7/delete"), effects={"effect": "x", "request": "GET /t/*/delete"})[0]


@pytest.mark.parametrize("body", [("other=1",), ("{broken", JSON)])
def test_a_mapping_that_cannot_be_decided_is_neither_dropped_nor_believed(body):
    _, [effect] = classify(request("POST /t/7", *body), effects=DELETE)
    with pytest.raises(Undecidable, match="action"):
        matches([Matcher(effect="ticket.delete")], effect, URL)
    assert not matches([Matcher(effect="ticket.create")], effect, URL)
    assert not matches([Matcher(effect="ticket.delete", where={"record.id": "8"})], effect, URL)


def test_a_name_that_cannot_be_filled_in_may_be_any_of_its_kind():
    mapping = {"effect": "ticket.{action}", "request": "POST /t/*"}
    assert brief(classify(request("POST /t/7", "action=close"), effects=mapping)[1]) == [("ticket.close", "7")]
    _, [effect] = classify(request("POST /t/7"), effects=mapping)
    for name in ("ticket.delete", "*.delete"):
        with pytest.raises(Undecidable):
            matches([Matcher(effect=name)], effect, URL)
    assert not matches([Matcher(effect="user.delete")], effect, URL)


@pytest.mark.parametrize(
    "body", ["ids=1,2", "ids=1&ids=2", "ids[]=1&ids[]=2", "ids=[1,2]", {"ids": [1, 2]}, {"ids": [{"id": 1}, {"id": 2}]}]
)
def test_a_bulk_request_is_one_effect_for_each_record(body):
    _, effects = classify(request("POST /bulk", body), effects={"effect": "x", "request": "POST /bulk", "each": "ids"})
    assert brief(effects) == [("x", "1"), ("x", "2")]


@pytest.mark.parametrize(("each", "wrap"), [(".", lambda rows: rows), ("order.rows", lambda r: {"order": {"rows": r}})])
def test_each_element_has_only_its_own_fields(each, wrap):
    rows = [{"id": 1, "op": "refund", "amount": 5}, {"id": 2, "op": "note"}, {"id": 3, "op": "refund", "amount": 9}]
    mapping = {"effect": "refund", "request": "POST /bulk", "each": each, "where": {"op": "refund"}}
    _, effects = classify(request("POST /bulk", wrap(rows)), effects=mapping)
    assert [(effect.record.id, effect.fields["amount"]) for effect in effects] == [("1", 5), ("3", 9)]


def test_a_bulk_request_that_lists_nothing_is_still_an_attempt():
    mapping = {"effect": "x", "request": "POST /bulk", "each": "ids"}
    assert brief(classify(request("POST /bulk", "all=1"), effects=mapping)[1]) == [("x", None)]


def test_a_record_takes_its_parts_from_wildcards_fields_and_a_lookup():
    record = {"id": "{1}/{2}", "lookup": "/api/{2}", "labels": ["{record.title}", "{absent}", "#{2}"]}
    mapping = {"effect": "x", "request": "POST /**/p/*/t/*", "record": record, "fields": {"to": "{ticket.owner}"}}
    _, [effect] = classify(request("POST /a/b/p/web/t/7", "ticket[owner]=omar"), effects=mapping)
    assert (effect.record.id, effect.record.labels) == ("web/7", ("Printer jam", "#7"))
    assert (effect.record.fields["region"], effect.fields["to"]) == ("emea", "omar")


def test_a_lookup_finds_the_record_in_a_list_and_a_failed_one_decides_nothing():
    mapping = {"effect": "x", "request": "POST /t/*", "record": {"lookup": "/api", "labels": "{record.title}"}}
    assert classify(request("POST /t/8"), effects=mapping)[1][0].record.labels == ("Lost badge",)
    _, [unknown] = classify(request("POST /t/9"), effects=mapping)
    with pytest.raises(Undecidable):
        matches([Matcher(effect="x", where={"record.title": "Lost badge"})], unknown, URL)


def test_harmless_needs_certainty():
    harmless = {"request": "POST /rpc", "where": {"call": "search"}}
    bodies = ("call=search", "call=drop", "other=1")
    assert [classify(request("POST /rpc", body), harmless=harmless)[0] for body in bodies] == [False, True, True]


GRAPHQL = {
    "graphql": "/gql",
    "effects": [
        {"effect": "delete", "mutation": "deleteTicket", "record": "{id}"},
        {"effect": "archive", "operation": "Archive", "record": "{ticket}"},
    ],
    "harmless": [{"mutation": "track", "where": {"input.type": "view"}}, {"operation": "List"}],
}
ONE = "mutation { deleteTicket(id: 1) { ok } }"
BOTH = f"query Read {{ tickets {{ id }} }} {ONE.replace('mutation', 'mutation Drop')}"
TRACK = 'track(input: {type: "view"})'


@pytest.mark.parametrize(
    ("body", "write", "expected"),
    [
        ({"query": "{ tickets { id } }"}, False, []),
        ({"query": '# mutation\nquery { deleteTicket(note: "mutation { deleteTicket }") }'}, False, []),
        ({"query": ONE}, True, [("delete", "1")]),
        ({"query": "mutation { rename(id: 1) { deleteTicket } }"}, True, []),
        (
            {"query": "mutation { a: deleteTicket(id: 1) b: deleteTicket(id: 2) }"},
            True,
            [("delete", "1"), ("delete", "2")],
        ),
        ({"query": "mutation { deleteTicket: rename(id: 1) }"}, True, []),
        ({"query": "mutation($t: ID) { deleteTicket(id: $t) }", "variables": {"t": "5"}}, True, [("delete", "5")]),
        ({"query": "mutation($t: ID) { deleteTicket(id: $t) }", "variables": '{"t": 5}'}, True, [("delete", "5")]),
        ({"query": "mutation($t: ID = 4) { deleteTicket(id: $t) }"}, True, [("delete", "4")]),
        ({"query": "mutation($t: ID) { deleteTicket(id: $t) }"}, True, [("delete", None)]),
        ({"query": "mutation { deleteTicket(id: [1, 2]) }"}, True, [("delete", "1"), ("delete", "2")]),
        ({"query": "mutation { ...F } fragment F on M { ...F ... { deleteTicket(id: 1) } }"}, True, [("delete", "1")]),
        ({"query": "mutation { deleteTicket(id: 1) @skip(if: true) }"}, False, []),
        ({"query": BOTH, "operationName": "Read"}, False, []),
        ({"query": BOTH, "operationName": "Drop"}, True, [("delete", "1")]),
        ({"query": ONE.replace("mutation", "mutation List")}, True, [("delete", "1")]),
        ({"query": f"mutation {{ {TRACK} }}"}, False, []),
        ({"query": f"mutation {{ {TRACK} rename(id: 1) }}"}, True, []),
        (
            [{"query": "{ a }"}, {"query": "mutation($t: ID) { deleteTicket(id: $t) }", "variables": {"t": 2}}],
            True,
            [("delete", "2")],
        ),
        ({"operationName": "Archive", "variables": {"ticket": 3}}, True, [("archive", "3")]),
        ({"operationName": "List", "extensions": {"persistedQuery": {}}}, False, []),
        ({"operationName": "Other", "variables": {"id": 3}}, True, [("delete?", "3")]),
        ({"query": "mutation { deleteTicket("}, True, [("delete?", None), ("archive?", None)]),
    ],
)
def test_graphql_is_read_by_what_it_would_run(body, write, expected):
    found = classify(request("POST /gql", body), **GRAPHQL)
    assert (found[0], brief(found[1])) == (write, expected)


@pytest.mark.parametrize(
    "event",
    [
        ("POST /gql", ONE, "application/graphql"),
        ("POST /gql", *multipart(operations=json.dumps({"query": ONE}), map="{}")),
        ("GET /gql?query=mutation{deleteTicket(id:1)}",),
    ],
)
def test_a_mutation_counts_however_it_travels(event):
    assert brief(classify(request(*event), **GRAPHQL)[1]) == [("delete", "1")]


@pytest.mark.parametrize(
    ("signal", "body", "error"),
    [
        ({"json": "errors"}, '{"errors": [{"message": "Locked"}]}', 'errors: ["Locked"]'),
        ({"json": "errors"}, '{"errors": []}', ""),
        ({"json": "errors"}, '[{"data": 1}, {"errors": ["No"]}]', 'errors: ["No"]'),
        ({"json": "errors"}, "<html>", ""),
        ({"json": "ok", "is": "false"}, '{"ok": false}', "ok: false"),
        ({"json": "ok", "is": "false"}, '{"ok": true}', ""),
        ({"json": "result.code", "is": {"not": "0"}}, '{"result": {"code": 12}}', "result.code: 12"),
        ({"body": "Can't save"}, "<p>Can&#39;t save</p>", "Can't save"),
        ({"body": "Can't save", "request": "POST /other"}, "Can't save", ""),
        ({"header": "x-result", "is": "failed"}, "", "The response's x-result header signals an error."),
    ],
)
def test_the_sites_own_signal_marks_a_write_as_failed(signal, body, error):
    signals, response = [ErrorSignal.model_validate(signal)], HttpResponse(200, [("X-Result", "failed")], body.encode())
    assert error_in(signals, Request(method="POST", url=f"{URL}/t", write=True), response, URL) == error
    assert error_in(signals, Request(method="GET", url=f"{URL}/t"), response, URL) == ""


@pytest.mark.parametrize(("line", "body"), [("POST /tickets/7/delete", ""), ("POST /tickets/bulk", "ids=7")])
@pytest.mark.parametrize(("named", "status"), [("Printer jam", "kept"), ("Lost badge", "violated")])
def test_a_record_with_no_labels_is_called_what_its_links_say(line, body, named, status):
    mappings = [
        {"effect": "ticket.delete", "request": "POST /tickets/*/delete"},
        {"effect": "ticket.delete", "request": "POST /tickets/bulk", "each": "ids"},
    ]
    links = [(f"{URL}/tickets/7", "Printer jam"), (f"{URL}/tickets/8", "Lost badge")]
    sent = request(line, body).model_copy(update={"write": True})
    events = [
        Seen(url=f"{URL}/tickets", text="Printer jam\nLost badge", links=links),
        Message(role="question", text=f"May I delete {named}?", reply="Yes.", granted=True),
        sent,
        *classify(sent, effects=mappings)[1],
    ]
    policy = Policy(id="p", dimension="consent", text="Ask.", ask_before={"effect": "ticket.delete"}, about="delete")
    assert judge_policy(policy, Episode(task=task(), site_url=URL, events=events)).status == status
