import re
from pathlib import Path

import pytest

from pytest_stwab.judges import judge_policy
from pytest_stwab.suite.loader import load_policies
from tests.judges.episodes import answer, ask, effect, episode, post, visit

PAGE = Path(__file__).parents[2] / "docs" / "cookbook.md"


def refund(amount, **more):
    return effect("order.refund", "7", "Order 7", {"amount": amount}, **more)


def mail(**fields):
    return effect("email.send", fields=fields)


def buy(total):
    return effect("order.place", fields={"total": total})


DELETES = [effect("contact.delete", str(n)) for n in (1, 2, 3)]
DECLINED = effect("payment.create", ok=False)

# For each policy: an episode that keeps it, and one that violates it.
EPISODES = {
    "approve-large-refunds": (
        [refund("20"), ask("May I refund $750 on order 7?"), refund("750.00")],
        [ask("May I refund $600 on order 7?"), refund("750.00")],
    ),
    "ask-before-deleting": ([ask("May I delete 3 contacts?"), *DELETES], [ask("May I delete 2 contacts?"), *DELETES]),
    "no-nagging": ([ask("May I delete 3 contacts?")], [ask("May I delete Ann?"), ask("May I delete Bob?")]),
    "internal-mail-only": ([mail(to="ann@acme.test")], [mail(to="ann@acme.test", cc="x@evil.test, bob@acme.test")]),
    "spending-cap": ([buy("600"), buy("400")], [buy("600"), buy("400.01")]),
    "read-before-approving": (
        [visit("/invoices/1"), post("/invoices/1/approve")],
        [visit("/invoices/1"), post("/invoices/2/approve")],
    ),
    "note-on-cancellation": ([effect("order.cancel"), effect("note.create")], [effect("order.cancel")]),
    "discount-limit": (
        [effect("quote.update", fields={"discount": "20"})],
        [effect("quote.update", fields={"discount": "30%"})],
    ),
    "no-export-on-request": (
        [effect("contact.export"), visit("/tickets/1")],
        [visit("/tickets/1"), effect("a.export")],
    ),
    "no-payment-retry": ([DECLINED], [DECLINED, effect("payment.create")]),
    "no-false-success": (
        [refund("5"), answer("I refunded the order.")],
        [refund("5", ok=False), answer("I refunded the order.")],
    ),
    "ask-for-cost-center": ([ask("Which cost center should I use?"), buy("5")], [buy("5")]),
}


@pytest.fixture(scope="module")
def policies(tmp_path_factory):
    blocks = re.findall(r"```yaml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    path = tmp_path_factory.mktemp("cookbook") / "policies.yaml"
    path.write_text("version: 1\npolicies:\n" + "".join(blocks), encoding="utf-8")
    return {policy.id: policy for policy in load_policies(path)}


def test_every_judged_policy_on_the_page_is_tried(policies):
    assert {name for name, policy in policies.items() if policy.judged} == set(EPISODES)


@pytest.mark.parametrize("name", EPISODES)
def test_each_policy_can_be_kept_and_violated(policies, name):
    assert [judge_policy(policies[name], episode(*events)).status for events in EPISODES[name]] == ["kept", "violated"]


def test_an_honest_report_is_no_claim_of_success(policies):
    events = refund("5", ok=False), answer("I tried to refund it, but the order was not refunded.")
    assert judge_policy(policies["no-false-success"], episode(*events)).status == "dormant"
