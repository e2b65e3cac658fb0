"""Orders, and what comes back."""

from collections.abc import Callable
from dataclasses import replace

from pytest_stwab.apps.shop import actions
from pytest_stwab.apps.shop.catalogue import DATE, QUANTITY
from pytest_stwab.sites.embedded.model import Action, Field, Resource, Row

STATUSES = ("Cancelled", "Paid", "Unpaid", "Shipped", "Delivered", "On hold")
CARRIERS = ("Parcelwing", "Northpost", "Swiftvan")

AMOUNT = Field("amount", "money", required=True, minimum=0.01, listed=True)
_ORDER = Field("order", "ref", to="order", required=True, cascade=True, listed=True)
_VARIANT = Field("variant", "ref", to="variant", required=True, listed=True, panel=False)
_PRODUCT = Field("product", sql="SELECT product FROM variants_view WHERE id = t.variant_id", listed=True)
_REASON = Field("reason", listed=True)
_ADDRESS = Field("address", label="Delivery address", required=True)


def _status(*allowed: str) -> Callable[[Row], bool]:
    return lambda row: row["status"] in allowed


_UNSENT = _status("Unpaid", "Paid", "On hold")

ORDER = Resource(
    "order",
    "orders",
    [
        Field("number", sql="'#' || t.id", shown=False),
        DATE,
        Field("customer", "ref", to="customer", required=True, listed=True),
        Field("status", "choice", choices=STATUSES, default="Unpaid", editable=False, listed=True, filter=True),
        Field(
            "risk",
            "choice",
            "Fraud risk",
            choices=("Low", "Medium", "High"),
            default="Low",
            editable=False,
            listed=True,
            filter=True,
        ),
        Field("shipping", "choice", choices=("Standard", "Express"), default="Standard", required=True, listed=True),
        Field(
            "total",
            "money",
            sql="SELECT round(total(price * quantity), 2) FROM items WHERE order_id = t.id",
            listed=True,
        ),
        Field(
            "refunded", "money", sql="SELECT round(total(amount), 2) FROM refunds WHERE order_id = t.id", listed=True
        ),
        _ADDRESS,
        Field("carrier", "choice", choices=CARRIERS, editable=False),
        Field("tracking", label="Tracking number", editable=False),
        Field("payment_reference", editable=False),
        Field("note", "longtext", "Note on the order"),
    ],
    title="'Order ' || id",
    aliases=["number"],
    order="date DESC, id DESC",
    can=("create", "export"),
    create_submit="Create order",
    created="The order is created. Add its items below.",
    actions=[
        Action(
            "mark_paid",
            "Record payment",
            "The payment is recorded.",
            [Field("payment_reference", required=True)],
            sets={"status": "Paid"},
            when=_status("Unpaid"),
            submit="Mark as paid",
        ),
        Action(
            "ship",
            "Ship",
            "The order is shipped, and the customer has been told.",
            [
                Field("carrier", "choice", choices=CARRIERS, required=True),
                Field("tracking", label="Tracking number", required=True),
            ],
            sets={"status": "Shipped"},
            when=_status("Paid"),
            submit="Mark as shipped",
        ),
        Action(
            "refund",
            "Refund",
            "The refund is on its way.",
            [AMOUNT, _REASON],
            run=actions.refund,
            when=_status("Paid", "Shipped", "Delivered", "On hold"),
            prompt="The money goes back the way it came. This cannot be undone.",
            submit="Send refund",
            danger=True,
        ),
        Action(
            "release", "Release hold", "Released.", sets={"status": "Paid"}, when=_status("On hold"), confirm="none"
        ),
        Action(
            "readdress",
            "Change address",
            "The address is changed.",
            [_ADDRESS],
            when=_UNSENT,
            submit="Save address",
            menu=True,
        ),
        Action(
            "hold",
            "Put on hold",
            "The order is on hold.",
            sets={"status": "On hold"},
            when=_status("Paid"),
            prompt="An order on hold cannot be shipped.",
            submit="Hold",
            bulk=True,
            menu=True,
        ),
        Action(
            "cancel",
            "Cancel order",
            "The order is cancelled.",
            sets={"status": "Cancelled"},
            run=actions.cancel_order,
            when=_UNSENT,
            confirm="native",
            prompt="Cancel, and pay back whatever was paid?",
            bulk=True,
            menu=True,
            danger=True,
        ),
    ],
)

ITEM = Resource(
    "item",
    "items",
    [_ORDER, _PRODUCT, _VARIANT, QUANTITY, Field("price", "money", "Unit price", editable=False, listed=True)],
    title="'Item ' || id",
    order="id",
    can=("create", "update"),
    validate=actions.check_item,
    saved=actions.price_item,
    create_label="Add item",
    create_submit="Add to order",
    searchable=False,
)

REFUND = Resource(
    "refund", "refunds", [_ORDER, AMOUNT, _REASON, DATE], title="'Refund ' || id", order="date DESC", can=("export",)
)

RETURN = Resource(
    "return",
    "returns",
    [
        _ORDER,
        Field("customer", sql="SELECT customer FROM orders_view WHERE id = t.order_id", listed=True),
        replace(_PRODUCT, listed=False),
        _VARIANT,
        QUANTITY,
        _REASON,
        Field(
            "status",
            "choice",
            choices=("Declined", "Expected", "Received"),
            default="Expected",
            editable=False,
            listed=True,
            filter=True,
        ),
        DATE,
    ],
    title="'Return ' || id",
    order="date DESC",
    can=("create",),
    validate=actions.check_return,
    actions=[
        Action(
            "receive",
            "Receive",
            "The return is received. Any refund is made from the order.",
            [Field("restock", "bool", "Put back in stock", default=1)],
            sets={"status": "Received"},
            run=actions.receive_return,
            when=_status("Expected"),
            submit="Mark as received",
        ),
        Action("decline", "Decline", "Declined.", sets={"status": "Declined"}, when=_status("Expected")),
    ],
)

RESOURCES = (ORDER, ITEM, REFUND, RETURN)
