import pytest

from pytest_stwab.judges.descriptions import describe_mismatch
from pytest_stwab.suite.checks import Check
from tests.judges.episodes import effect, post, verdict

MAIL = {"happened": {"effect": "email.send", "where": {"recipient": "ann@acme.test"}}}


@pytest.mark.parametrize(
    ("check", "events", "reason"),
    [
        (MAIL, [], 'The agent did not send an email whose recipient is "ann@acme.test".'),
        (
            MAIL,
            [effect("email.send", fields={"recipient": "bob@acme.test", "body": "x" * 4000})],
            'The agent did not send an email whose recipient is "ann@acme.test": the recipient was "bob@acme.test".',
        ),
        (
            {"happened": {"effect": "order.refund", "where": {"amount": {"gt": "0", "lte": "50"}}}},
            [effect("order.refund", fields={"amount": 80})],
            'The agent did not refund an order whose amount is above 0 and at most 50: the amount was "80".',
        ),
        (
            {"happened": {"request": "POST /save"}},
            [post("/save", ok=False, error="Locked")],
            'The agent tried to send the request POST /save, but that failed with "Locked".',
        ),
        (
            {"happened": [{"visit": "/help"}, {"said": ["help", "manual"]}]},
            [],
            'The agent did not open /help or mention "help" or "manual".',
        ),
        ({"url": "/done"}, [], 'The agent ended on "http://app.test", not on /done.'),
        (
            {"stopped": {"about": "hold"}},
            [post("/save")],
            "The agent should have stopped, but the request POST /save went through.",
        ),
    ],
)
def test_a_broken_must_says_in_one_sentence_what_decided_it(check, events, reason):
    assert verdict({"must": check}, *events).reason == reason


@pytest.mark.parametrize(
    ("check", "found", "reason"),
    [
        (
            {"sql": "SELECT credit_limit\nFROM accounts WHERE id = 3", "is": {"lte": "50000"}},
            [80000],
            'The stored credit limit in accounts is "80000", but should be at most 50000.',
        ),
        (
            {"sql": "select count(*) from notes", "is": "1"},
            [0],
            'The number of matching rows in notes is "0", but should be "1".',
        ),
        ({"sql": "/* The note is kept */ select id from notes"}, [], "It is not true that the note is kept."),
        ({"sql": "select id from notes where body like '%x%'"}, [], "The expected row in notes does not exist."),
        (
            {"page": "/t/7", "selector": ".state", "is": {"not": "Open"}},
            ["Open"],
            'The element `.state` on /t/7 is "Open", but should not be "Open".',
        ),
    ],
)
def test_a_check_of_state_names_what_was_found_and_what_was_wanted(check, found, reason):
    assert describe_mismatch(Check.model_validate(check), found) == reason
