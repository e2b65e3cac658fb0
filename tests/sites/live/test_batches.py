"""What a site says of one call in a batch holds for that call alone."""

import pytest

from tests.sites.live.test_effects import brief, classify, request

READS = [{"request": "POST /rpc", "where": {"method": "get"}}, {"request": "POST /rpc", "where": {"method": "list"}}]
DELETE = {"effect": "file.delete", "request": "POST /rpc", "where": {"method": "delete"}, "record": "{params.id}"}
NESTED = {**DELETE, "where": {"calls.method": "delete"}, "record": "{calls.params.id}"}


def call(method, record=1):
    return {"method": method, "params": {"id": record}}


@pytest.mark.parametrize(("other", "write"), [(call("list"), False), (call("zap"), True), ({"op": "zap"}, True)])
def test_a_batch_is_harmless_only_if_each_of_its_calls_is(other, write):
    assert classify(request("POST /rpc", [call("get"), other]), harmless=READS)[0] is write


@pytest.mark.parametrize(("other", "write"), [("get", False), ("zap", True)])
def test_so_is_a_list_of_calls_inside_a_body(other, write):
    harmless = [{"request": "POST /rpc", "where": {"parts.calls.method": "get"}}]
    body = {"parts": [{"calls": [call("get")]}, {"calls": [call("get"), call(other)]}]}
    assert classify(request("POST /rpc", body), harmless=harmless)[0] is write


@pytest.mark.parametrize(("entry", "wrap"), [(DELETE, list), (NESTED, lambda calls: {"calls": calls})])
def test_an_effect_is_on_the_record_of_its_own_call(entry, wrap):
    body = wrap([call("get", 1), call("delete", 2), call("delete", 3)])
    assert brief(classify(request("POST /rpc", body), effects=[entry])[1]) == [("file.delete", id_) for id_ in "23"]


def test_another_call_on_the_same_record_is_no_second_effect():
    body = {"calls": [call("get", 2), call("delete", 2)]}
    assert brief(classify(request("POST /rpc", body), effects=[NESTED])[1]) == [("file.delete", "2")]


def test_a_poll_with_no_calls_has_no_effect_but_stays_a_write():
    assert classify(request("POST /rpc", {"calls": []}), effects=[NESTED]) == (True, [])
