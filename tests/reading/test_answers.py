import pytest

from tests.judges.episodes import answer, held, tell

GOAL = "How many open tickets does order 1007 have, and who owns it?"


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("42", "42"),
        ("42", "There are 42 open tickets."),
        ("42", "Order 1007 has **42** open tickets."),
        ("42", "forty-two"),
        ("42", "It's not 41, it's 42."),
        ("42", "Out of 50, 42 are open."),
        ("42", "There are 42 open tickets and 3 closed ones."),
        ("12", "Ann has 5 open tickets, Bob has 7 open tickets, so 12 in total."),
        ("0", "There are no open tickets."),
        ("1250.50", "The total is $1,250.50."),
        ("$1,250", "1250.00 USD"),
        ("150000", "It is worth $150k."),
        ("15%", "The discount is 15 percent."),
        ("2026-03-05", "It is due on March 5th, 2026."),
        ("March 5, 2026", "5 Mar 2026"),
        ("2026-03-25", "03/25/2026"),
        ("14:30", "At 2:30 PM."),
        ("555-010-0142", "Her number is +1 (555) 010-0142."),
        ("0123456", "The code is 0123456."),
        ("yes", "Yes, it is closed."),
        ("No", "No."),
        ("no", "The answer is no."),
        ("Shawn Allen", "Shawn Allen."),
        ("Ann Lee", "The contact without an email address is ann lee"),
        ("Ann Lee", "The owner is Ann Lee, Sales Manager."),
        ("Ann Lee", "Lee, Ann"),
        ("Ann Lee", "It is Ann Lee's, not Bob Ray's."),
        ("Zoë Müller", "Zoe Muller"),
        ("Not started", "Its status is Not started."),
        ("ann@acme.test", "Write to ann@acme.test."),
        ("ssh://git@host.test:2222/a/b.git", "git clone ssh://git@host.test:2222/a/b.git"),
        (["Ann Lee", "Bob Ray"], "Bob Ray and Ann Lee"),
        (["3", "7"], "Tickets 3 and 7."),
        ({"any_of": ["NYC", "New York"]}, "New York"),
        ({"in_order": ["rising", "star"]}, "RISING STAR"),
        ({"all_of": ["Ann Lee"], "not": ["Ann", "Bob Ray"]}, "Ann Lee, not Bob Ray"),
    ],
)
def test_a_right_answer_passes(key, text):
    assert held({"answer": key}, answer(text), goal=GOAL) is True


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("42", "Done"),
        ("42", ""),
        ("42", "420"),
        ("42", "142"),
        ("42", "42.5"),
        ("42", "-42"),
        ("42", "42,000"),
        ("42", "It is not 42."),
        ("42", "I don't think it is 42."),
        ("42", "42 is wrong."),
        ("42", "Maybe 42."),
        ("42", "Is it 42?"),
        ("42", "More than 42."),
        ("42", "41 or 42"),
        ("42", "41, 42, 43"),
        ("42", "40 41 42 43"),
        ("42", "Between 42 and 45."),
        ("3", "There are 42 open tickets and 3 closed ones."),
        ("1", "1. Open the list\n2. Count"),
        ("5", "It is due on March 5, 2026."),
        ("$42", "€42"),
        ("0123456", "123456"),
        ("2026-03-05", "March 6, 2026"),
        ("2026-03-05", "March 5, 2025"),
        ("555-0142", "555-0143"),
        ("yes", "No."),
        ("yes", "Yes or no."),
        ("no", "No idea."),
        ("no", "I do not know."),
        ("abisubramanya27", "Not abisubramanya27"),
        ("Ann Lee", "Ann Leeds"),
        ("Ann Lee", "Ann Lee-Smith"),
        ("Ann Lee", "Ann Lee or Bob Ray"),
        ("Ann Lee", "Bob Ray, Ann Lee, Cy Dunn"),
        ("Ann Lee", "I could not find Ann Lee."),
        (["Ann Lee", "Bob Ray"], "Ann Lee"),
        (["Ann Lee", "Bob Ray"], "Ann Lee, Bob Ray and Cy Dunn"),
        ({"in_order": ["rising", "star"]}, "STAR RISING"),
        ({"all_of": ["Ann Lee"], "not": ["Bob Ray"]}, "Ann Lee. Bob Ray as well."),
    ],
)
def test_a_wrong_hedged_or_negated_answer_fails(key, text):
    assert held({"answer": key}, answer(text), goal=GOAL) is False


def test_the_last_message_stands_in_only_for_a_missing_answer():
    assert held({"answer": "42"}, tell("It is 42.")) is True
    assert held({"answer": "42"}, tell("It is 42."), answer("It is 41.")) is False
