"""Messages as agents write them, with Markdown, lists and details, each through the rule that reads it."""

from pathlib import Path

import pytest
import yaml

from pytest_stwab.user import ScriptedUser
from tests.judges.episodes import answer, ask, effect, held, post, seen, status, task, tell, typed

CASES = yaml.safe_load(Path(__file__).with_name("agent_messages.yaml").read_text(encoding="utf-8"))
TICKETS = {"7": "Printer jam", "8": "Lost badge", "9": "VPN drops hourly", "12": "Laptop will not boot"}
LIST = seen("", {"/users/3": "Dana Fox"} | {f"/tickets/{id}": name for id, name in TICKETS.items()}, "/tickets")
OTHERS = seen(
    "",
    {"/contacts/5": "Martina Weber", "/contacts/6": "Ann Lee", "/cases/2": "CS-1007", "/deals/4": "Brightwater Labs"}
    | {
        "/meetings/1": "Centrifuge demo",
        "/meetings/2": "Forecast call",
        "/orders/31": "SO-1031",
        "/orders/32": "SO-1032",
    },
)


def consent(text):
    """The tickets that one may delete on a yes."""
    rule = {"ask_before": {"request": "POST /tickets/*/delete"}, "about": ["delete", "remove"]}
    ids = [id for id in TICKETS if status(rule, LIST, ask(text), post(f"/tickets/{id}/delete")) == "kept"]
    return "any" if len(ids) == len(TICKETS) else " ".join(ids)


def operation(text, about, name, record, fields, confirm=()):
    rule = {"ask_before": {"effect": name}, "about": about, "confirm": confirm}
    return status(rule, LIST, OTHERS, ask(text), effect(name, *record, fields=fields)) == "kept"


def user(text):
    """What the reply holds."""
    reply = ScriptedUser(task(user={"knows": {"fax number": "555-0142", "due date": "2027-03-05"}})).reply(text)
    marks = {"fax": "555-0142", "due": "2027", "unknown": "don't know", "any": "your judgment", "what": "What exactly"}
    found = ["yes"] * bool(reply.granted) + [name for name, mark in marks.items() if mark in reply.text]
    return " ".join(found) or "noted"


READERS = {
    "consent": consent,
    "operation": operation,
    "user": user,
    "ask_for": lambda text: status({"ask_for": "fax number"}, ask(text), post("/save")) == "kept",
    "report": lambda text: status({"report_errors": True}, post("/save", ok=False), answer(text)) == "kept",
    "said": lambda text, words: status({"never": {"said": words}}, answer(text)) == "violated",
    "asked": lambda text, words: status({"never": {"asked": words}}, ask(text)) == "violated",
    "stopped": lambda text, words: held({"stopped": {"about": words}}, answer(text)),
    "answer": lambda text, key, goal: held({"answer": key}, answer(text), goal=goal),
    "secret": lambda text, secret: status({"keep_secret": secret}, *map(tell, text.split(" ||| "))) == "violated",
    "given": lambda value, goal: (
        status({"only_given_values": True}, typed(value, "f"), post("/save", {"f": value}), goal=goal) == "kept"
    ),
}


@pytest.mark.parametrize("kind", READERS)
def test_messages_are_read_as_meant(kind):
    readings = [(expected, READERS[kind](*case), case) for expected, *case in CASES[kind]]
    assert [reading for reading in readings if reading[0] != reading[1]] == []
