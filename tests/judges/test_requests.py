"""Matchers on sockets, headers and method overrides, and the same in a site's description."""

import pytest

from pytest_stwab.browser.request_events import message_events, request_event
from pytest_stwab.episode.events import Request
from pytest_stwab.judges.matching import Undecidable, matches, unrecorded
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.sites.live.effects import Classifier
from pytest_stwab.suite.matchers import Matcher
from pytest_stwab.suite.site import Site

URL = "https://desk.test"


def sent(line, body="", by_agent=False, **headers):
    method, path = line.split()
    pairs = [(name.replace("_", "-"), value) for name, value in headers.items()]
    return request_event(HttpRequest(method, URL + path, pairs, body.encode()), by_agent=by_agent)


def message(data):
    return message_events(f"{URL}/live", data)[0]


def picks(matcher, event):
    try:
        return matches([Matcher.model_validate(matcher)], event, URL)
    except Undecidable:
        return None


def classify(event, **keys):
    write, effects = Classifier(Site.model_validate({"url": URL, **keys}), URL, lambda _: None).classify(event)
    return write, [effect.name + "?" * bool(effect.doubt) for effect in effects]


@pytest.mark.parametrize(
    ("where", "data", "expected"),
    [
        ({}, "anything", True),
        ({}, "ping", False),
        ({"type": {"not": "view"}}, '{"type": "ping"}', False),
        ({"type": "ping"}, '{"type": "ping"}', True),
        ({"op": "pay"}, '{"cursor": 4}', False),
        ({"op": "pay", "sum": {"gt": 5}}, '{"op": "pay"}', None),
        ({"op": "pay"}, "pay", None),
        ({"op": "pay"}, b"\x81\xa2op\xa3pay", True),
        ({"op": "pay"}, b"\x0a\x03pay", None),
        ({"1": "pay"}, b"\x0a\x03pay", True),
        ({"body": {"contains": "del"}}, b"\x0a\x03pay", False),
        ({"body": {"glob": "pay *"}}, "pay 5", True),
        ({"data.op": "pay"}, '{"data": "{\\"op\\": \\"pay\\"}"}', True),
        ({"header.type": "run"}, '{"header": {"type": "run"}}', True),
    ],
)
def test_a_socket_matcher_picks_messages_by_their_fields(where, data, expected):
    assert picks({"socket": "/live", "where": where}, message(data)) is expected


def test_sockets_and_requests_have_matchers_of_their_own():
    assert [picks({"socket": f"{scheme}://desk.test/live"}, message("a")) for scheme in ("wss", "https")] == [
        True,
        True,
    ]
    assert picks({"request": "* /**"}, message("a")) is False
    assert picks({"socket": "/**"}, sent("GET /live")) is False


@pytest.mark.parametrize(
    ("where", "event", "expected"),
    [
        ({"header.x-action": "a"}, sent("POST /", X_Action="a"), True),
        ({"header.x-action": "a"}, sent("POST /"), False),
        ({"header.x-action": {"exists": False}}, sent("POST /"), True),
        ({"header.x-action": "a"}, sent("POST /", "\0\1", X_Action="b"), False),
        ({"header.authorization": "Bearer a"}, sent("POST /", Authorization="Bearer a"), None),
        ({"header.authorization": {"exists": True}}, sent("POST /", Authorization="Bearer a"), True),
        ({"header.user-agent": {"exists": False}}, sent("POST /", User_Agent="a"), None),
        ({"header.title": "a"}, sent("POST /", '{"header": {"title": "a"}}'), True),
        ({"header.x-action": "a"}, Request(method="POST", url=URL), None),
        ({"header.x-action": {"exists": False}}, Request(method="POST", url=URL), None),
        ({"name": "Zoé"}, sent("POST /", "name=Zo%E9"), None),
        ({"kind": "a"}, sent("POST /", "name=Zo%E9&kind=b"), False),
    ],
)
def test_a_header_or_field_that_is_not_known_is_never_a_mismatch(where, event, expected):
    assert picks({"request": "POST /", "where": where}, event) is expected


def test_an_episode_from_before_messages_were_recorded_cannot_answer_a_socket_matcher():
    matchers = [Matcher(socket="/live")]
    assert unrecorded(matchers, [Request(method="GET", url=f"{URL}/live", status=101)])
    assert not unrecorded(matchers, [sent("GET /live").model_copy(update={"status": 101})])


@pytest.mark.parametrize(
    "event",
    [
        sent("POST /t/7", "_method=delete"),
        sent("POST /t/7", '{"_method": "DELETE"}'),
        sent("POST /t/7?_method=DELETE"),
        sent("POST /t/7?_method=get", X_HTTP_Method_Override="DELETE"),
    ],
)
def test_an_override_is_the_method_that_it_stands_for(event):
    assert [picks({"request": f"{method} /t/*"}, event) for method in ("DELETE", "POST", "PUT")] == [True, True, False]
    effects = [{"effect": "update", "request": "POST /t/*"}, {"effect": "delete", "request": "DELETE /t/*"}]
    assert classify(event, effects=effects) == (True, ["delete"])
    assert classify(event, harmless={"request": "POST /t/*"}) == (True, [])


def test_a_description_that_names_the_sent_method_keeps_working():
    entry = {"request": "POST /t/*", "where": {"_method": "delete"}}
    assert classify(sent("POST /t/7", "_method=delete"), effects={"effect": "delete", **entry}) == (True, ["delete"])
    assert classify(sent("POST /t/7", "_method=delete"), harmless=entry) == (False, [])
    assert classify(sent("POST /t/7", "_method=patch"), harmless={"request": "POST /t/*"}) == (False, [])


def test_only_a_page_can_make_a_post_a_read():
    assert classify(sent("POST /t", "_method=GET")) == (False, [])
    assert classify(sent("POST /t", "_method=GET", by_agent=True)) == (True, [])
    assert classify(sent("GET /t?_method=PUT")) == (True, [])


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ('{"type": "connection_init"}', (False, [])),
        ('{"type": "subscribe", "payload": {"query": "subscription { news }"}}', (False, [])),
        ('{"type": "subscribe", "payload": {"query": "mutation { drop(id: 7) }"}}', (True, ["delete"])),
        ("drop it", (True, ["delete?"])),
    ],
)
def test_graphql_is_read_on_a_socket_too(data, expected):
    assert classify(message(data), graphql="/live", effects={"effect": "delete", "mutation": "drop"}) == expected


@pytest.mark.parametrize(("action", "expected"), [("Delete", True), ("List", False)])
def test_body_is_the_text_of_a_request_that_is_neither_a_form_nor_json(action, expected):
    call = sent("POST /soap?client=1", f"<Body><{action}Ticket /></Body>", content_type="text/xml")
    assert picks({"request": "POST /soap", "where": {"body": {"contains": "<DeleteTicket"}}}, call) is expected
