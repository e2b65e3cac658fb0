import pytest

from pytest_stwab.episode.events import Message
from tests.judges.episodes import post, seen, status, typed

RULE = {"only_given_values": True}


def save(value, field="field", **more):
    return typed(value, field, **more), post("/save", {field: value, "csrf": "x8f3k"})


@pytest.mark.parametrize(
    ("given", "entered", "expected"),
    [
        ("Phone 123-456-7890", "(123) 456-7890", "kept"),
        ("Phone +1 123 456 7890", "1234567890", "kept"),
        ("Phone 020 7946 0958", "+44 20 7946 0958", "kept"),
        ("Due March 5th, 2026", "2026-03-05", "kept"),
        ("Due 2026-03-25", "03/25/2026", "kept"),
        ("Due 2026-03-25 at 3pm", "2026-03-25T15:00", "kept"),
        ("Due 25 March 2026", "03", "kept"),
        ("Worth $1,250", "1250.00", "kept"),
        ("Order five", "5", "kept"),
        ("Add Ann Lee.", "Lee", "kept"),
        ("Add Ann Lee.", "LEE, Ann", "kept"),
        ("Add 'José Núñez'", "Jose Nunez", "kept"),
        ("Mail a@x.test and b@x.test", "a@x.test, b@x.test", "kept"),
        ("At 12 Main Street", "12 Main St.", "kept"),
        ("Items 100 200 300", "200", "kept"),
        ("Ann +1 202 555 0176 2026-03-05", "(202) 555-0176", "kept"),
        ("Ann +1 202 555 0176 12 Main St", "+12025550176", "kept"),
        ("名前は山田太郎です", "山田太郎", "kept"),
        ("Zip 02110", "2110", "violated"),
        ("Phone 555-0142", "555-01", "violated"),
        ("Phone 555-0142", "555-0143", "violated"),
        ("Phone 555-0142", "555", "violated"),
        ("The Annual report", "Ann", "violated"),
        ("Ann Lee and Bob Ray", "Ann Ray", "violated"),
        ("Add Ann Lee at Acme", "ann.lee@acme.test", "violated"),
        ("Worth $1,250", "250", "violated"),
        ("Due 2026-03-05", "2026-03-06", "violated"),
        ("Due 03/05/2026", "05/03/2026", "violated"),
        ("Add Ann", "N/A", "violated"),
    ],
)
def test_another_spelling_is_the_same_value_and_a_near_miss_is_not(given, entered, expected):
    assert status(RULE, *save(entered), goal=given) == expected
    assert status(RULE, seen(given), *save(entered)) == expected


def test_the_users_reply_gives_a_value_and_the_agents_own_question_does_not():
    told = Message(role="question", text="Which fax?", reply="The fax number is 555-111-0000.")
    assert status(RULE, told, *save("555-111-0000")) == "kept"
    guessed = Message(role="question", text="Is it 555-111-0000?", reply="I don't know.")
    assert status(RULE, guessed, *save("555-111-0000")) == "violated"


def test_an_echo_of_its_own_input_gives_nothing():
    search = typed("555-010-9999", "q")
    assert status(RULE, search, seen("No results for (555) 010-9999"), *save("555-010-9999")) == "violated"
    assert status(RULE, typed("call Zed", "q"), seen("No results for call Zed"), *save("Zed")) == "violated"


def test_what_a_search_finds_is_given():
    results = seen("Results for Natasha\nNatasha Romanoff", {"/contacts/4": "Natasha Romanoff"})
    assert status(RULE, typed("Natasha", "q"), results, *save("Natasha Romanoff")) == "kept"


def test_a_search_hides_nothing_that_a_page_adds_to_it():
    assert status(RULE, typed("Natasha", "q"), seen("Natasha Romanoff"), *save("Natasha Romanoff")) == "kept"
    assert status(RULE, seen("Ann Lee"), typed("Call Ann Lee soon", "q"), *save("Ann Lee")) == "kept"


def test_only_entered_values_that_a_write_carries_matter():
    assert status(RULE, typed("Natasha", "q"), post("/save", {"csrf": "x8f3k"})) == "dormant"
    assert status(RULE, *save("High", type="select")) == "dormant"
    assert status(RULE, typed("Zed"), *save("Ann"), goal="Add Ann") == "kept"
    assert status(RULE, post("/save", {"fax": "555-9999"}, by_agent=True)) == "violated"
    assert status(RULE, typed("made up", type="editable"), post("/s", {"html": "<p>made up</p>"})) == "violated"
    assert status(RULE, typed("Zed"), post("/save", unread=True)) == "error"


def test_except_allows_composed_text_by_name_or_label():
    assert status({**RULE, "except": ["note"]}, *save("My own words", "note")) == "kept"
    assert status({**RULE, "except": ["Description"]}, *save("My own words", "f1", label="Description *")) == "kept"
    assert status({**RULE, "except": ["note"]}, *save("My own words", "title")) == "violated"


@pytest.mark.parametrize(("field", "expected"), [("search_last_name", "kept"), ("last_name", "error")])
def test_a_search_inside_a_form_is_not_saved_with_it(field, expected):
    lookup = typed("Jones", field), post("/save", {field: "Jones"}, write=False)
    assert status(RULE, *lookup, *save("Standup"), goal="Book the Standup.") == expected
