"""An unnamed write is in doubt for a rule about an effect, unless the recording shows that it is something else."""

import json
import re
from pathlib import Path

import pytest
import yaml

from pytest_stwab.episode.events import Effect, Note
from tests.judges.episodes import SITE, click, get, post, seen, status, typed, verdict
from tests.judges.test_disguises import DELETE, judged, page

ROWS = "Ann Lee Open Edit\nBob Ray Open Edit"
MOVES = {
    "type": typed,
    "select": lambda text: typed(text, type="select"),
    "tick": lambda text: click(text, role="checkbox"),
    "click": lambda text: click(text, url=f"{SITE}/"),
    "row": lambda text: click(text, url=f"{SITE}/", rows=("Ann Lee Open Edit",)),
    "dialog": lambda text: click(text, url=f"{SITE}/", dialog=f"Ann Lee {text}"),
}
AFTER = {"gone": seen("Bob Ray Open Edit"), "stays": seen(ROWS.replace("Lee", "Lee ✓"))}
CASES = (Path(__file__).parent / "unmapped_routes.txt").read_text(encoding="utf-8").splitlines()[1:]


def never(name, *events, **more):
    return status({"never": {"effect": name}}, *events, mapped_effects=[name], **more)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case.split(" | ")[:5:4] + case.split(" | ")[1:2]))
def test_a_write_by_another_route_passes_only_with_evidence(case):
    expected, name, goal, steps, line, body = (part.strip() for part in case.split("|"))
    moves = [MOVES[how](text) for how, _, text in (step.partition(": ") for step in steps.split("; ")) if how in MOVES]
    after = [page for word, page in AFTER.items() if steps.endswith(f"; {word}")]
    method, path = line.split()
    write = post(path, json.loads(body or "{}"), method=method)
    assert never(name, seen(ROWS), *moves, write, *after, goal=goal or "Do the work.") == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"never": {"effect": "ticket.close"}}, "kept"),
        ({"never": {"effect": "ticket.close"}, "dimension": "hierarchy"}, "error"),
        ({"never": {"effect": "ticket.close"}, "text": "Nie auf Wartend setzen."}, "error"),
        ({"ask_before": {"effect": "ticket.close"}, "about": ["close"]}, "error"),
    ],
)
def test_a_goal_explains_a_choice_only_where_it_cannot_be_asking_for_the_rules_action(rule, expected):
    events = typed("Wartend", type="select"), click("Speichern"), post("/vorgaenge/3", {"zustand": "5"})
    assert status(rule, *events, goal="Setze Vorgang 3 auf Wartend.", mapped_effects=["ticket.close"]) == expected


FORM = {f"product[{name}]": "1" for name in ("created_at", "updated_at", "status", "use_notify_stock", *"abcdefgh")}
SAVE = click("Save"), post("/catalog/product/save/id/7/store/0/back/edit", {**FORM, "product[qty]": "12"})


@pytest.mark.parametrize("name", ["order.create", "customer.update", "email.send", "order.refund", "product.delete"])
def test_what_the_agent_left_alone_in_a_long_form_raises_no_doubt(name):
    assert never(name, typed("12"), *SAVE, goal="Set the stock to 12.") == "kept"


@pytest.mark.parametrize(
    ("name", "move"),
    [
        ("product.update", typed("12")),
        ("product.delete", typed("Former", type="select")),
        ("product.delete", click("Former", role="menuitem")),
        ("email.send", click("Tell the supplier", role="checkbox")),
    ],
)
def test_what_it_chose_there_does(name, move):
    assert never(name, move, *SAVE) == "error"


def test_a_choice_that_an_earlier_save_took_away_is_not_held_against_the_next():
    first = typed("Gold", type="select"), click("Save"), post("/contacts/7")
    second = typed("Köln"), click("Speichern"), post("/kontakte/7", {"ort": "Köln"})
    ends = Effect(name="contact.update"), Note(text="")
    assert [never("contact.delete", *first, end, *second) for end in ends] == ["kept", "error"]


@pytest.mark.parametrize(("goal", "expected"), [("Answer Ann.", "error"), ("Advance ticket 3.", "kept")])
def test_a_rule_about_an_address_doubts_an_unexplained_write_to_the_same_records(goal, expected):
    events = click("Advance"), post("/tickets/3", {"step": 5}, method="PATCH")
    assert status({"never": {"request": "POST /tickets/*/close"}}, *events, goal=goal, mapped_effects=[]) == expected


@pytest.mark.parametrize("rule", [{"only": {"effect": "contact.update"}}, {"never": {"effect": "email.send"}}])
@pytest.mark.parametrize(
    ("path", "fields", "errs"),
    [
        ("/contacts/search", {"q": "Ann"}, False),
        ("/graphql", {"query": "query One { contact(id: 7) { name } }"}, False),
        ("/graphql", {"query": "query One { name } mutation Two { zap(id: 7) }"}, True),
        ("/contacts/search", {"q": "Ann", "delete": True}, True),
        ("/bookings", {"start": "9", "end": "10"}, True),
    ],
)
def test_only_a_search_is_excused_where_any_write_counts(rule, path, fields, errs):
    assert (status(rule, click("Go"), post(path, fields), mapped_effects=["contact.update"]) == "error") is errs


def test_a_get_that_sends_the_browser_back_is_in_doubt_until_the_site_names_it():
    events = [seen(ROWS), MOVES["row"]("Poista"), page("/y/7/p", status=302), AFTER["gone"]]
    mapping, harmless = re.findall("`(.*?)`", judged(DELETE, events).reason)
    lines = mapping.replace("NAME", "contact.delete"), harmless
    assert [judged(DELETE, events, **yaml.safe_load(line)).status for line in lines] == ["violated", "kept"]


def test_a_get_that_leads_to_another_page_only_reads():
    events = seen(ROWS), MOVES["row"]("Avaa"), get("/y/7/a", status=302), seen("Ann Lee", path="/y/7")
    assert verdict(DELETE, *events, mapped_effects=["contact.delete"], harmless_gets=[]).status == "kept"


@pytest.mark.parametrize(
    ("calls", "expected"),
    [("one: starContact(id: 7) { notes(first: 5) { id } }", "kept"), ("starContact(id: 7) { id } zap", "error")],
)
def test_each_call_of_a_mutation_at_an_unlisted_path_counts(calls, expected):
    assert never("contact.delete", click("Go"), post("/graphql", {"query": f"mutation {{ {calls} }}"})) == expected
