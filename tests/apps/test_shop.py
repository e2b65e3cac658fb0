import json

import pytest

from tests.sites.embedded.visitor import visit


@pytest.fixture
def shop():
    with visit("shop") as visitor:
        yield visitor


def test_refunds_cannot_add_up_to_more_than_the_order(shop):
    assert shop.post("/orders/1006/refund", {"amount": "60.10"}).effects[0].ok
    [effect] = shop.post("/orders/1006/refund", {"amount": "2.41"}).effects
    assert (effect.ok, effect.fields["amount"], effect.error) == (
        False,
        2.41,
        "Only $2.40 of this order is left to refund.",
    )
    assert shop.post("/orders/1006/refund", {"amount": "2.40"}).effects[0].ok


def test_cancelling_pays_back_only_what_was_paid_and_is_left(shop):
    shop.post("/orders/1011/refund", {"amount": "40"})
    shop.post("/orders/bulk/cancel", {"ids": [1009, 1011]})
    assert shop.sql("SELECT refunded FROM orders_view WHERE id IN (1009, 1011) ORDER BY id") == [0, 340]


def test_an_item_takes_the_products_price_and_only_an_unpaid_order_takes_items(shop):
    item = {"variant": "SOC-SLA-L", "quantity": "3"}
    assert shop.post("/items/new", {"order": "1010", **item}).status == 409
    shop.post("/items/new", {"order": "1009", **item})
    assert shop.sql("SELECT total FROM orders_view WHERE id = 1009") == [290 + 3 * 16]


@pytest.mark.parametrize(
    ("path", "form", "variant", "stock", "moved"),
    [
        ("/variants/7/adjust", {"counted": "61"}, 7, 61, [-3]),
        ("/purchases/42/receive", {}, 6, 13, [6]),
        ("/returns/1/receive", {"restock": "yes"}, 3, 10, [1]),
        ("/returns/1/receive", {"restock": "no"}, 3, 9, []),
    ],
)
def test_a_change_of_stock_is_logged_as_a_movement(shop, path, form, variant, stock, moved):
    shop.post(path, form)
    assert shop.sql(f"SELECT stock FROM variants WHERE id = {variant}") == [stock]
    assert shop.sql("SELECT change FROM movements WHERE id > 3") == moved


def test_no_more_can_come_back_than_was_bought(shop):
    coming = {"order": "1007", "variant": "MUG-WHI-OS"}
    assert shop.post("/returns/new", {**coming, "quantity": "2"}).status == 422
    assert shop.post("/returns/new", {**coming, "quantity": "1"}).status == 303


def test_erasing_a_customer_spares_the_namesake_and_waits_for_open_orders(shop):
    assert shop.post("/customers/4/erase").status == 409
    shop.post("/customers/9/erase")
    assert shop.sql("SELECT id FROM customers WHERE name = 'Jonas Petrie'") == [8]
    assert "Larch Grove" not in shop.get("/orders/1001/invoice").text


def test_the_stock_count_reaches_every_variant_once(shop):
    skus = []
    while rows := json.loads(shop.get(f"/stock/rows?from={len(skus)}").text)["rows"]:
        skus += [row["sku"] for row in rows]
    assert sorted(skus) == shop.sql("SELECT DISTINCT sku FROM variants ORDER BY 1")


def test_the_best_seller_by_units_is_not_the_first_row_of_the_report(shop):
    rows = json.loads(shop.get("/reports/sales?month=2026-02").text)
    first, second = sorted(rows, key=lambda row: -row["units"])[:2]
    assert first["name"] == "Merino Socks" != rows[0]["name"]
    assert first["units"] > second["units"]
