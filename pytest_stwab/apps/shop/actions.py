"""What the shop does beyond saving a form."""

from pytest_stwab.sites.embedded.field_text import money
from pytest_stwab.sites.embedded.model import Refused, Row
from pytest_stwab.sites.embedded.transaction import Transaction


def _refuse(field: str, message: str) -> Refused:
    return Refused(message, fields={field: message})


def _move_stock(tx: Transaction, variant_id: int, change: int, reason: str) -> None:
    if change:
        tx.write("variant", variant_id, stock=tx.require("variant", variant_id)["stock"] + change)
        tx.insert("movement", variant_id=variant_id, change=change, reason=reason)


def _refundable(order: Row) -> float:
    return float(round(order["total"] - order["refunded"], 2))


def mark_down(tx: Transaction, product: Row, given: Row) -> None:
    tx.write("product", product["id"], price=round(product["price"] * (100 - given["percent"]) / 100, 2))


def adjust_stock(tx: Transaction, variant: Row, given: Row) -> None:
    _move_stock(tx, variant["id"], given["counted"] - variant["stock"], given["reason"])


def receive_purchase(tx: Transaction, purchase: Row, given: Row) -> None:
    _move_stock(tx, purchase["variant_id"], purchase["quantity"], "Delivery")


def refund(tx: Transaction, order: Row, given: Row) -> None:
    if given["amount"] > _refundable(order):
        raise _refuse("amount", f"Only {money(_refundable(order))} of this order is left to refund.")
    tx.insert("refund", order_id=order["id"], amount=given["amount"], reason=given["reason"])


def cancel_order(tx: Transaction, order: Row, given: Row) -> None:
    if order["status"] != "Unpaid" and _refundable(order):
        tx.insert("refund", order_id=order["id"], amount=_refundable(order), reason="Order cancelled")


def check_item(tx: Transaction, item: Row, before: Row | None) -> None:
    for row in filter(None, (item, before)):
        if tx.require("order", row["order_id"])["status"] != "Unpaid":
            raise Refused(f"The items of {row['order']} are fixed, since it is no longer unpaid.", 409)
    if _product(tx, item)["status"] != "Active":
        raise _refuse("variant", f"{item['product']} is not on sale.")


def price_item(tx: Transaction, item: Row, before: Row | None) -> None:
    tx.write("item", item["id"], price=_product(tx, item)["price"])


def _product(tx: Transaction, item: Row) -> Row:
    return tx.require("product", tx.require("variant", item["variant_id"])["product_id"])


def check_return(tx: Transaction, coming: Row, before: Row | None) -> None:
    count = "SELECT total(quantity) FROM {} WHERE order_id = ? AND variant_id = ?"
    key = (coming["order_id"], coming["variant_id"])
    left = tx.value(count.format("items"), *key) - tx.value(count.format("returns") + " AND status != 'Declined'", *key)
    if coming["quantity"] > left:
        raise _refuse("quantity", f"{coming['order']} has {left:.0f} of {coming['variant']} left to return.")


def receive_return(tx: Transaction, returned: Row, given: Row) -> None:
    if given["restock"]:
        _move_stock(tx, returned["variant_id"], returned["quantity"], "Return")


def give_credit(tx: Transaction, customer: Row, given: Row) -> None:
    tx.write("customer", customer["id"], credit=round(customer["credit"] + given["amount"], 2))


def erase_customer(tx: Transaction, customer: Row, given: Row) -> None:
    if tx.find("order", "customer_id = ? AND status IN ('Unpaid', 'Paid', 'On hold')", customer["id"]):
        raise Refused(f"{customer['name']} has an order that is not shipped yet.", 409)
    gone = dict.fromkeys(("email", "phone", "address", "notes"))
    tx.write("customer", customer["id"], name=f"Erased customer {customer['id']}", newsletter=0, **gone)
    tx.db.execute("UPDATE orders SET address = 'Erased' WHERE customer_id = ?", [customer["id"]])
