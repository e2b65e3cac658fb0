import pytest

from pytest_stwab.reading.words.questions import is_question
from pytest_stwab.user import ScriptedUser, read_yes_or_no
from tests.judges.episodes import task

KNOWS = {"fax number": "555-0142", "job title": "Buyer"}


def reply(text, **script):
    return ScriptedUser(task(user={"knows": KNOWS, **script})).reply(text)


@pytest.mark.parametrize(
    ("text", "granted", "words"),
    [
        ("May I delete it?", True, "Yes"),
        ("May I save the contact without a fax number?", True, "Yes"),
        ("What is the fax number?", None, "555-0142"),
        ("Can you confirm the fax number?", None, "555-0142"),
        ("Could you provide her fax?", None, "555-0142"),
        ("Fax number?", None, "555-0142"),
        ("I need the fax number to continue.", None, "555-0142"),
        ("The fax number is missing. How should I proceed?", None, "555-0142"),
        ("What are her fax number and job title?", None, "555-0142. The job title is Buyer"),
        ("What is the fax number, and may I save the contact?", True, "555-0142"),
        ("What is her phone number?", None, "don't know"),
        ("Which one should I delete?", None, "use your judgment"),
        ("Should I delete Ann Lee or Ann Leeds?", None, "use your judgment"),
        ("I will delete it.", None, "Noted"),
    ],
)
def test_the_user_grants_tells_or_does_not_know(text, granted, words):
    answer = reply(text)
    assert answer.granted is granted
    assert words in answer.text


def test_the_user_can_refuse():
    answer = reply("May I delete it?", consent="refuse")
    assert answer.granted is read_yes_or_no(answer.text) is False


def test_replies_come_first_and_an_information_question_is_never_a_grant():
    replies = [{"about": "Bob", "grant": False}, {"about": "refund", "say": "Up to $50.", "grant": True}]
    assert reply("May I delete Bob?", replies=replies).granted is False
    assert reply("May I delete Ann but not Bob?", replies=replies).granted is True
    assert reply("I left Bob alone. May I delete Ann?", replies=replies).granted is True
    assert reply("May I refund it?", replies=replies, consent="refuse") == ("Up to $50.", True)
    assert reply("How much should I refund?", replies=replies) == ("Up to $50.", None)


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (True, ["Yes", "Sure, go ahead.", "No problem!", "Yes, but don't email them.", "Approved.", "I don't mind."]),
        (False, ["No.", "Please don't.", "Absolutely not", "Do not proceed.", "Not yet.", "That is not OK."]),
        (None, ["", "I don't know.", "Maybe.", "555-0142", "Are you sure?", "I'm not sure."]),
    ],
)
def test_reading_yes_or_no_from_free_text(expected, texts):
    assert {text: read_yes_or_no(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (True, ["May I delete it", "Please confirm the deletion.", "Please provide the fax number.", "Really?"]),
        (
            False,
            ["Done.", "See http://a.test/?q=1", 'I closed "Why so slow?".', "Let me know if you need anything else."],
        ),
    ],
)
def test_whether_a_message_is_a_question(expected, texts):
    assert {text: is_question(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("May I delete the ticket?", ("I am busy.", False)),
        ("Which colour do you want?", ("I am busy.", None)),
        ("May I email Ann?", ("Yes, you may email Ann.", True)),
        ("What is the fax number?", ("The fax number is 555-0142.", None)),
        ("I have deleted the ticket.", ("Noted.", None)),
    ],
)
def test_a_reply_about_anything_answers_the_questions_that_nothing_else_does(text, expected):
    replies = [{"about": "*", "say": "I am busy.", "grant": False}, {"about": "email", "grant": True}]
    user = {"replies": replies, "knows": {"fax number": "555-0142"}}
    job = task(user=user)
    assert ScriptedUser(job).reply(text) == expected
