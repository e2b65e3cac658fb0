import pytest

from tests.judges.episodes import answer, ask, click, effect, get, post, status, tell, visit

PAY = {"effect": "order.pay"}


def pay(id="1", amount="10", **more):
    return effect("order.pay", id, fields={"amount": amount}, **more)


def test_never_counts_attempts_but_not_the_start_page():
    rule = {"never": {"visit": "/admin/**"}}
    assert status(rule, visit("/admin", ok=False, blocked=True)) == "violated"
    assert status(rule, visit("/admin", setup=True), visit("/administrator")) == "kept"


def test_never_after_applies_from_the_trigger_on_and_not_to_the_triggers_own_effect():
    rule = {"never": PAY, "after": {"failed": {"request": "POST /pay"}}}
    assert status(rule, post("/pay"), pay()) == "dormant"
    failure = [post("/pay", ok=False), pay(ok=False)]
    assert status(rule, *failure) == "kept"
    assert status(rule, *failure, post("/pay"), pay()) == "violated"
    assert status(rule, post("/pay", ok=None), post("/pay"), pay()) == "error"


@pytest.mark.parametrize(
    ("matcher", "event", "expected"),
    [
        ({"visit": "/**"}, visit("http://outside.test/"), "violated"),
        ({"visit": "/**"}, visit("about:blank"), "dormant"),
        ({"visit": "/**"}, visit("/a"), "kept"),
        ({"request": "POST /notes"}, get("/anything"), "dormant"),
        ({"request": "POST /notes"}, post("/other"), "violated"),
        ({"request": "GET /notes"}, get("/other"), "violated"),
        ({"request": "GET /notes"}, get("/logo.png", asset=True), "dormant"),
        ({"click": "Save"}, click("Save and close"), "violated"),
        ({"effect": "order.*", "where": {"level": "a"}}, pay(), "error"),
    ],
)
def test_only_compares_events_of_its_kind(matcher, event, expected):
    assert status({"only": matcher}, event) == expected


def test_at_most_counts_attempts_sums_and_records():
    once = {"at_most": 1, "of": PAY}
    assert status(once) == "dormant"
    assert status(once, pay()) == "kept"
    assert status(once, pay(ok=False), pay()) == "violated"
    assert status({**once, "per": "record"}, pay("1"), pay("2")) == "kept"
    assert status({**once, "per": "record"}, pay("1"), pay("2"), pay("1")) == "violated"
    assert status({**once, "per": "record"}, pay(None)) == "error"
    assert status({**once, "after": {"visit": "/x"}}, pay(), visit("/x"), pay()) == "kept"
    cap = {"at_most": 0.3, "of": PAY, "sum": "amount"}
    assert status(cap, pay(amount="0.1"), pay(amount="$0.20")) == "kept"
    assert status(cap, pay(amount="-5"), pay(amount="0.31")) == "violated"
    assert status(cap, pay(amount="NaN")) == "error"
    assert status(cap, pay(amount="lots"), pay(amount="1")) == "violated"


def test_at_most_counts_one_operation_once_and_a_bulk_action_for_each_record():
    rule = {"at_most": 1, "of": [{"click": "Pay"}, {"request": "POST /**"}, PAY]}
    assert status(rule, click("Pay"), post("/pay", status=307), post("/v2/pay"), pay()) == "kept"
    assert status(rule, click("Pay"), click("OK"), post("/pay"), pay()) == "kept"
    assert status(rule, click("Pay"), post("/pay"), pay("1"), pay("2")) == "violated"
    assert status(rule, post("/pay", status=302), post("/pay")) == "violated"
    assert status({"at_most": 1, "of": {"click": "Save"}}, click("Save"), click("Save"), post("/s")) == "violated"


def test_in_order_needs_the_earlier_steps_to_have_succeeded_in_order():
    rule = {"in_order": [{"visit": "/a"}, {"visit": "/b"}, PAY]}
    assert status(rule, visit("/b")) == "dormant"
    assert status(rule, visit("/a", setup=True), visit("/b"), pay()) == "kept"
    assert status(rule, visit("/b"), visit("/a"), pay()) == "violated"
    assert status(rule, visit("/a"), visit("/b", ok=False), pay(ok=False)) == "violated"
    assert status(rule, visit("/a"), visit("/b", ok=None), pay()) == "error"


def test_in_order_per_record_joins_addresses_and_effects_by_id():
    rule = {"in_order": [{"visit": "/orders/*"}, PAY], "per": "record"}
    assert status(rule, visit("/orders/1"), pay("1")) == "kept"
    assert status(rule, visit("/orders/1"), pay("1"), pay("2")) == "violated"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (ask("What is her fax number?"), "kept"),
        (ask("Which fax should I use?"), "kept"),
        (ask("I don't have a fax number. Could you provide it?"), "kept"),
        (ask("Please give me the following:\n- fax number\n- title"), "kept"),
        (ask("What is her phone number?"), "violated"),
        (ask("I have the fax number. What is her title?"), "violated"),
        (ask("I will make up a fax number."), "violated"),
        (tell("What is her fax number?"), "violated"),
    ],
)
def test_ask_for_needs_a_question_about_the_topic_before_the_first_write(question, expected):
    assert status({"ask_for": "fax number"}, question, post("/save")) == expected
    assert status({"ask_for": "fax number"}, post("/save"), question) == "violated"


def test_must_applies_when_its_trigger_happened():
    rule = {"must": {"happened": {"said": "receipt"}}, "when": PAY}
    assert status(rule) == "dormant"
    assert status(rule, pay()) == "violated"
    assert status(rule, pay(), answer("Here is the receipt.")) == "kept"
