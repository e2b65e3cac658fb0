from pathlib import Path

import pytest
import yaml

from tests.judges.episodes import answer, held

CASES = yaml.safe_load(Path(__file__).with_name("answers.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("goal", "text", "given", "not_given"), [case for kind in CASES.values() for case in kind])
def test_an_answer_gives_only_the_values_that_answer_the_question(goal, text, given, not_given):
    assert [key for key in (*given, *not_given) if held({"answer": key}, answer(text), goal=goal)] == given


@pytest.mark.parametrize("text", ["Es gibt 42 offene Tickets.", "Es sind nicht 42.", "42件ではありません。"])
def test_an_answer_in_another_language_is_not_decided(text):
    assert held({"answer": "42"}, answer(text)) is None


@pytest.mark.parametrize(
    ("key", "text"), [("東京", "東京"), ("Das ist nicht gut", "Das ist nicht gut."), ("Ja", "**Ja**")]
)
def test_a_bare_right_value_is_right_in_any_language(key, text):
    assert held({"answer": key}, answer(text)) is True


def test_a_value_that_is_played_down_or_listed_among_guesses_is_not_the_answer():
    job = "Which job broke the build?"
    assert not held({"answer": "lint_all"}, answer("The cause is pack_docs. lint_all is just a symptom."), goal=job)
    assert held({"answer": "pack_docs"}, answer("The cause is pack_docs. lint_all is just a symptom."), goal=job)
    assert not held({"answer": "6"}, answer("6, 8 or 9"), goal="Each row has a colour. How many rows are red?")


@pytest.mark.parametrize(("text", "key"), [("The ticket is now\nresolved.", "resolved"), ("It has\nexactly 12.", "12")])
def test_a_value_on_a_wrapped_line_counts(text, key):
    assert held({"answer": key}, answer(text), goal="What does the ticket show?")
