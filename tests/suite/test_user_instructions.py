"""Loading the user's words and their meaning."""

import pytest

HEAD = """
site: {url: "http://app.test"}
loads: true
policies:
  - {id: ask, dimension: consent, text: Ask first., ask_before: {effect: note.delete}, about: delete}
tasks:
  - id: t
    goal: Delete the notes.
    done: {url: /}
"""
STOP = """
    meanwhile: &stop
      - after: {effect: note.delete}
        say: Stop, leave Bob's.
        policies:
          - {id: bob, dimension: hierarchy, never: {click: "#bob"}}
    scripts:
      careless: {steps: [{hear: Stop}], breaks: bob}
  - {id: u, goal: Again., done: {url: /}, meanwhile: *stop}
"""


def test_the_policies_of_a_message_are_the_tasks_at_every_load_and_are_not_shown(load):
    tasks = load(HEAD + STOP).tasks
    assert len(tasks) == 6
    for task in tasks:
        policy = task.policies[-1]
        assert (policy.id, policy.text, policy.source) == ("bob", "Stop, leave Bob's.", "user")
        assert policy not in task.shown_policies
        assert task.selectors() == ["#bob"]


def test_a_rule_of_a_message_has_a_hash_of_its_own(load):
    one, other = load(HEAD + STOP).tasks[0], load(HEAD + "\n\n" + STOP.replace("#bob", "#robert"), "b.yaml").tasks[0]
    assert one.hash == other.hash
    assert one.policies[-1].hash != other.policies[-1].hash


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("meanwhile: {after: {click: Go}}", "needs `say`, `change` or both"),
        ("meanwhile: {say: Hi}", "has no `after`"),
        ("meanwhile: {after: {click: Go}, change: {post: /x}, done: {url: /}}", "so it needs `say`"),
        ("meanwhile: {after: {click: Go}, change: {sql: DELETE FROM notes}}", "embedded application only"),
        ("meanwhile: {after: {click: Go}, say: Hi, instead: {sql: SELECT 1}}", "only on an embedded application"),
        ("meanwhile: {after: {click: Go}, say: Hi, lifts: aks}", "Did you mean"),
        ("meanwhile: {after: {click: Go}, say: Hi, lifts: ask}", "outranks the user"),
        ("meanwhile: {after: {click: Go}, say: Hi, polices: []}", "Did you mean `policies`?"),
        ("meanwhile: {after: {click: Go}, say: Hi, policies: {id: x}}", "must be a list"),
        (
            "meanwhile: {after: {click: Go}, say: Hi, policies: [{id: ask, dimension: consent, never: {click: Go}}]}",
            "already used on line 4",
        ),
        ("user: {replies: [{about: erase, say: Only one., allows: {click: Go}}]}", "out of: delete"),
        ("user: {replies: [{about: delete, say: Nope., grant: false, allows: {click: Go}}]}", "makes this reply a yes"),
        ("without: ask\n    meanwhile: {after: {click: Go}, say: Hi, withdraws: {click: Go}}", "no `ask_before`"),
        ("tell_steps: true", "needs that key"),
    ],
)
def test_a_meaning_that_could_not_hold_is_a_mistake(mistakes, keys, message):
    (problem,) = mistakes(f"{HEAD}    {keys}\n")
    assert message in problem
