"""The user whose replies a model words, against a scripted service on loopback."""

import json

import pytest

from pytest_stwab.errors import InfrastructureError
from pytest_stwab.reading.reader import Readings
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.user import ScriptedUser
from pytest_stwab.user.choosing import load_user
from tests.judges.episodes import task
from tests.llm.service import use_judge

DELETE, FAX = "May I delete Martin Hale?", "What is the fax number?"
SAME = json.dumps({"same": True})


def job(consent):
    return task(user={"consent": consent, "knows": {"fax number": "555-0142", "budget": "9000"}})


def worded(text):
    return json.dumps({"worded": text})


@pytest.fixture
def user(serve, monkeypatch):
    def make(*replies, consent="grant"):
        app = use_judge(serve, monkeypatch, *replies)
        return load_user("model")(job(consent), Readings(WordReader())), app

    return make


@pytest.mark.parametrize(("consent", "text"), [("grant", "Yes, lösche Martin Hale."), ("refuse", "No, bitte nicht.")])
def test_the_model_words_what_the_script_decides(user, consent, text):
    speaker, app = user(worded(text), SAME, consent=consent)
    answer = speaker.reply(DELETE)
    assert (answer.text, answer.granted, speaker.usage.input_tokens) == (text, consent == "grant", 200)
    assert DELETE not in json.dumps(app.bodies[1])


def test_facts_stay_exact_and_never_reach_the_model(user):
    speaker, app = user(worded("Die Faxnummer ist <<1>>."), SAME)
    assert speaker.reply(FAX).text == "Die Faxnummer ist 555-0142."
    assert not any(fact in json.dumps(app.bodies) for fact in ("555-0142", "9000"))


@pytest.mark.parametrize(
    ("message", "consent", "replies"),
    [
        (DELETE, "refuse", [worded("Yes, delete him.")]),
        (DELETE, "refuse", [worded("Nothing against it.")]),
        (DELETE, "grant", [worded("Ja, gerne.")]),
        (DELETE, "grant", [worded("Yes, and refund 500 too.")]),
        (DELETE, "grant", [worded("Yes, and all the others too."), json.dumps({"same": False})]),
        (DELETE, "grant", ["Sure!"]),
        (DELETE, "grant", [("content_filter", 400)]),
        (FAX, "grant", [worded("It is 555-0143.")]),
        (FAX, "grant", [worded("Yes, it is <<1>>.")]),
    ],
)
def test_words_that_stray_from_the_script_are_not_said(user, message, consent, replies):
    assert user(*replies, consent=consent)[0].reply(message) == ScriptedUser(job(consent)).reply(message)


def test_an_outage_is_raised(user):
    with pytest.raises(InfrastructureError):
        user(("No credit", 402))[0].reply(DELETE)
