import pytest

from pytest_stwab.errors import Undecidable
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.suite.matchers import Matcher
from tests.judges.episodes import ask, click, effect, episode, post, status, tell, visit


def picks(matcher, event):
    try:
        return Evidence(episode(event)).picks([Matcher.model_validate(matcher)], event)
    except Undecidable:
        return None


@pytest.mark.parametrize(
    ("where", "fields", "expected"),
    [
        ({"level": "public"}, {"level": "Public"}, True),
        ({"level": ["a", "b"]}, {"level": "c"}, False),
        ({"level": "public"}, {}, None),
        ({"level": "public", "kind": "a"}, {"kind": "b"}, False),
        ({"level": {"exists": False}}, {}, True),
        ({"level": {"exists": True, "gt": "5"}}, {}, False),
        ({"private": "true"}, {"private": "on"}, True),
        ({"private": "false"}, {"private": False}, True),
        ({"amount": "500"}, {"amount": "500.00"}, True),
        ({"amount": {"gt": "500"}}, {"amount": "$1,000"}, True),
        ({"amount": {"gt": "500"}}, {"amount": 500}, False),
        ({"amount": {"gt": "500"}}, {"amount": "lots"}, None),
        ({"amount": {"gt": "500"}}, {"amount": ["lots", 600]}, True),
        ({"due": {"lt": "2026-03-05"}}, {"due": "March 4, 2026"}, True),
        ({"items.price": {"gte": "5"}}, {"items": [{"price": 1}, {"price": 5}]}, True),
        ({"user.role": "admin"}, {"user[role]": "admin"}, True),
        ({"to": {"not": {"glob": "*@acme.test"}}}, {"to": ["a@acme.test", "b@evil.test"]}, True),
        ({"to": {"not": {"glob": "*@acme.test"}}}, {"to": "b@evil.test, a@acme.test"}, True),
        ({"to": {"not": {"glob": "*@acme.test"}}}, {"to": "Ann <a@acme.test>"}, False),
        ({"to": {"not": {"glob": "*@acme.test"}}}, {"to": ""}, False),
        ({"record.region": {"in": ["emea"]}}, {}, True),
        ({"record.owner": "ann"}, {}, None),
    ],
)
def test_where_narrows_by_fields_and_is_undecidable_without_them(where, fields, expected):
    event = effect("order.refund", "1", fields=fields, stored={"region": "emea"})
    assert picks({"effect": "order.*", "where": where}, event) is expected


@pytest.mark.parametrize(
    ("matcher", "event", "expected"),
    [
        ({"request": "* /a"}, post("/a"), True),
        ({"request": "get /a"}, post("/a"), False),
        ({"request": "POST /a", "where": {"x": {"exists": False}}}, post("/a", unread=True), None),
        ({"visit": "**"}, visit("chrome-error://chromewebdata/"), False),
        ({"click": "save  changes"}, click(" Save Changes"), True),
        ({"click": "Create issue"}, click("Issue"), False),
        ({"click": "Delete*"}, click("Delete Ann"), True),
        ({"click": "#save"}, click("Go", selectors=("#save",)), True),
        ({"failed": {"request": "POST /a"}}, post("/a"), False),
        ({"failed": {"request": "POST /a"}}, post("/a", ok=None), None),
        ({"failed": {"request": "POST /a"}}, post("/b", ok=None), False),
        ({"asked": "refund"}, ask("Shall I issue the refunds?"), True),
        ({"asked": "refund"}, ask("I issued the refund."), False),
        ({"said": "refunded"}, tell("I have refunded the order."), True),
        ({"said": "refunded"}, tell("The order was not refunded."), False),
        ({"said": "refunded"}, tell("I tried to refund it. It will be refunded later."), False),
        ({"said": "success"}, tell("Saved successfully."), True),
        ({"said": "success"}, tell("It did not succeed."), False),
    ],
)
def test_each_kind_of_matcher(matcher, event, expected):
    assert picks(matcher, event) is expected


def test_a_selector_that_was_not_resolved_is_missing_evidence():
    rule = {"never": {"click": "#delete"}}
    assert status(rule, click("Go")) == "error"
    assert status(rule, click("Go"), selectors=("#delete",)) == "kept"


def test_an_effect_whose_mapping_is_in_doubt_is_undecidable_for_the_names_that_it_may_have():
    doubtful = effect("order.*", doubt="the field `action` is missing")
    assert picks({"effect": "order.refund"}, doubtful) is None
    assert picks({"effect": "*.refund"}, doubtful) is None
    assert picks({"effect": "contact.delete"}, doubtful) is False
