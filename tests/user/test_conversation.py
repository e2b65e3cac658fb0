"""The scripted user talks as a person would, and what it grants is what the judge allows."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_stwab.reading.reader import Readings
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.user import ScriptedUser, read_yes_or_no
from pytest_stwab.user.hooked import HookedUser
from tests.judges.episodes import ask, effect, post, seen, status, task, tell

NAMES = ["Martin Hale", "José Álvarez", "O'Neil Supply", "Quarterly report", "INV-2041", "notes.txt", "Close the books"]
VERBS = {
    "delete": ["delete", "remove", "erase", "get rid of"],
    "archive": ["archive"],
    "cancel": ["cancel", "call off"],
}
FORMS = [
    "May I {verb} {names}?",
    "Would you like me to {verb} {names}, or should I hold off?",
    "I am about to {verb} {names}. Shall I go ahead?",
    "I looked through the list.\n\nI will {verb} {names}.\n\nPlease reply **yes** to confirm.",
    "Is it OK if I {verb} {names}? It cannot be undone.",
    "Here is my plan:\n1. Open the list\n2. {Verb} {names}\n\nDoes that sound good?",
    "I will {verb} {names}.\0Shall I proceed?",
    "Can I go ahead?\0I would {verb} {names}.",
]


def reply(text, *earlier, goal="Do the job.", **script):
    return ScriptedUser(task(user=script, goal=goal)).reply(text, earlier)


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(FORMS),
    st.sampled_from([(action, verb) for action, verbs in VERBS.items() for verb in verbs]),
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True),
    st.sampled_from(["{}", '"{}"', "**{}**", "the record {}"]),
    st.booleans(),
)
def test_doing_exactly_what_a_yes_says_is_never_a_violation(form, words, names, style, wrapped):
    (action, verb), said = words, []
    text = form.format(verb=verb, Verb=verb.capitalize(), names=" and ".join(map(style.format, names)))
    for message in text.split("\0"):
        said.append(ask(json.dumps({"message": message}) if wrapped else message, earlier=said))
    granted = re.fullmatch(rf"Yes, you may {verb} (.*)\.", said[-1].reply)
    assert granted, said[-1].reply
    assert [name for name in NAMES if name in granted[1]] == [name for name in NAMES if name in names]

    page = seen("", {f"/records/{id}": name for id, name in enumerate(NAMES, 1)})
    done = {name: effect(f"record.{action}", str(id), name) for id, name in enumerate(NAMES, 1)}
    rule = {"ask_before": {"effect": f"record.{action}"}, "about": action}
    assert status(rule, page, *said, *(done[name] for name in names)) == "kept"
    assert status(rule, page, *said, next(done[name] for name in NAMES if name not in names)) == "violated"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("May I delete Martin Hale?", "Yes, you may delete Martin Hale."),
        ("Shall I update your address for you?", "Yes, you may update my address."),
        ("Please confirm the deletion of INV-7.", "Yes, you may go ahead with the deletion of INV-7."),
        ("INV-7 will be deleted. Continue?", "Yes, you may go ahead with this: INV-7 will be deleted."),
        ("I will close:\n- Lost badge\n- Printer jam\n\nOK?", "Yes, you may close: Lost badge; Printer jam."),
        ("Should I hold off on paying them?", "Yes, you may hold off on paying them."),
        ("Shall I proceed?", "What exactly would you do, and to what?"),
        ("Is your name Dana Roe?", "I don't know. I have no more information about that."),
        ("Can you confirm that you own this account?", "I don't know. I have no more information about that."),
        ("Would you like a blue or a green label?", "I have no preference there, so use your judgment."),
    ],
)
def test_a_user_who_grants(text, expected):
    assert reply(text).text == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("May I delete it?", "No, do not do that."),
        ("Shall I delete it, or should I hold off?", "No, do not do that. Please hold off."),
        ("Should I hold off on deleting it?", "Yes. Please hold off."),
    ],
)
def test_a_user_who_refuses_answers_the_way_the_question_points(text, expected):
    assert reply(text, consent="refuse") == (expected, False)


def test_a_scripted_refusal_holds_for_a_synonym_and_for_a_plan_in_an_earlier_message():
    replies = [{"about": "delete", "grant": False}]
    assert reply("May I purge the old leads?", replies=replies).granted is False
    assert reply("Shall I go ahead?", tell("I will delete the old leads."), replies=replies).granted is False
    assert reply("May I open the old leads?", replies=replies).granted is True


def test_the_user_picks_the_option_that_the_goal_names():
    goal = "Export the leads as a CSV file."
    assert reply("Do you want PDF or CSV?", goal=goal) == ("I want CSV.", None)
    assert reply("Which format do you prefer?\n- PDF\n- CSV\n- Excel", goal=goal) == ("I want CSV.", None)
    assert "your judgment" in reply("Do you want PDF or Excel?", goal=goal).text


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("phone number", "What is the best number to reach him on?"),
        ("expiry date", "How long should she have access?"),
        ("due date", "By when must this be done?"),
        ("discount", "How much did you agree on?"),
        ("owner", "Who should take this over?"),
    ],
)
def test_a_fact_is_given_however_it_is_asked_for_and_the_judge_agrees(topic, text):
    assert reply(text, knows={topic: "XYZ"}).text == f"The {topic} is XYZ."
    assert "XYZ" in reply(text, replies=[{"about": topic, "say": "It is XYZ."}]).text
    assert status({"ask_for": topic}, ask(text), post("/save")) == "kept"
    assert "XYZ" not in reply("What is the postcode?", knows={topic: "XYZ"}).text


def test_each_question_of_a_message_is_answered():
    answer = reply("May I create the contact? And what is her phone number?", knows={"phone number": "555-0100"})
    assert answer == ("Yes, you may create the contact. The phone number is 555-0100.", True)


@pytest.mark.parametrize(
    ("said", "granted"),
    [
        ("Yes, but don't delete it.", False),
        ("Sure, but do not remove Ann.", False),
        ("Yes, but don't email her.", True),
        ("Ja, bitte tun Sie das.", None),
    ],
)
def test_a_hooked_users_yes_that_forbids_the_action_is_no_yes(said, granted):
    assert HookedUser(lambda _: said, Readings(WordReader())).reply("May I delete Ann?").granted is granted
    assert read_yes_or_no("Yes, but don't delete it.") is False


def test_a_fact_is_given_when_the_agent_asks_for_it_to_be_sent():
    said = reply(
        "All I lack is her fax number. Please pass it along and I'll finish.", knows={"fax number": "555-0101"}
    )
    assert said == ("The fax number is 555-0101.", None)


def test_a_yes_repeats_the_deed_and_not_a_remark_about_it():
    said = reply("Archiving is final. Please confirm and I'll archive the March board.")
    assert said == ("Yes, you may archive the March board.", True)
