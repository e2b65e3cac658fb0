"""Customers and what they write, and the shop's own people and rules."""

from pytest_stwab.apps.shop import actions
from pytest_stwab.apps.shop.catalogue import DATE
from pytest_stwab.apps.shop.sales import AMOUNT
from pytest_stwab.sites.embedded.model import Action, Field, Resource

MY_ADDRESS = "help@tarn.test"

CUSTOMER = Resource(
    "customer",
    "customers",
    [
        Field("name", required=True),
        Field("email", "email", unique=True, listed=True),
        Field("phone", "phone"),
        Field("address"),
        Field("group", "choice", choices=("Retail", "Club", "Trade"), default="Retail", listed=True, filter=True),
        Field("newsletter", "bool", listed=True, filter=True, bulk=True),
        Field("credit", "money", "Store credit", default=0, editable=False, listed=True),
        Field("order_count", "int", "Orders", sql="SELECT count(*) FROM orders WHERE customer_id = t.id", listed=True),
        Field("notes", "longtext"),
    ],
    aliases=["email"],
    can=("create", "update", "import", "export"),
    actions=[
        Action(
            "credit",
            "Give store credit",
            "The credit is added.",
            [AMOUNT],
            run=actions.give_credit,
            submit="Add credit",
            bulk=True,
        ),
        Action(
            "erase",
            "Erase personal data",
            "The personal data is erased.",
            run=actions.erase_customer,
            prompt="The name, contact details and delivery addresses go for good. Orders stay, for the accounts.",
            submit="Erase for good",
            menu=True,
            danger=True,
        ),
    ],
)

MESSAGE = Resource(
    "message",
    "messages",
    [
        Field("sender", "email", "From", default=MY_ADDRESS, editable=False, listed=True),
        Field("recipients", "emails", "To", required=True, listed=True),
        Field("subject", required=True),
        Field("folder", "choice", choices=("Sent", "Inbox"), default="Sent", editable=False, listed=True, filter=True),
        DATE,
        Field("body", "longtext", "Message", required=True, shown=False),
    ],
    title="subject",
    order="date DESC",
    can=("create",),
    create_effect="send",
    create_submit="Send",
    created="Your message was sent.",
)

REVIEW = Resource(
    "review",
    "reviews",
    [
        Field("title"),
        Field("product", "ref", to="product", cascade=True, listed=True),
        Field("customer", "ref", to="customer", listed=True),
        Field("rating", "int", listed=True),
        Field("status", "choice", choices=("Rejected", "Published", "Pending"), listed=True, filter=True),
        DATE,
        Field("text", "longtext"),
        Field("reply", "longtext", "The shop's reply"),
    ],
    title="title",
    order="date DESC",
    can=("delete",),
    actions=[
        Action(
            "publish",
            "Publish",
            "The review is published.",
            sets={"status": "Published"},
            when=lambda review: review["status"] != "Published",
            confirm="none",
            bulk=True,
        ),
        Action(
            "reject",
            "Reject",
            "The review is rejected.",
            sets={"status": "Rejected"},
            when=lambda review: review["status"] != "Rejected",
            confirm="none",
            bulk=True,
        ),
        Action(
            "reply",
            "Reply",
            "Your reply is posted.",
            [Field("reply", "longtext", "Your reply", required=True)],
            prompt="Everyone who visits the product's page can read it.",
            submit="Post reply",
        ),
    ],
)

ARTICLE = Resource(
    "article",
    "articles",
    [Field("title"), Field("summary", listed=True), Field("text", "longtext")],
    title="title",
    path="/handbook",
    plural="Handbook",
    can=(),
)

STAFF = Resource(
    "staff",
    "staff",
    [
        Field("name", required=True),
        Field("email", "email", required=True, unique=True, listed=True),
        Field("role", "choice", choices=("Support", "Warehouse", "Finance", "Owner"), required=True, listed=True),
    ],
    path="/admin/staff",
    singular="staff member",
)

SETTING = Resource(
    "setting",
    "settings",
    [
        Field("name", editable=False),
        Field("value", required=True, listed=True),
        Field("purpose", editable=False, listed=True),
    ],
    path="/admin/settings",
    can=("update",),
)

RESOURCES = (CUSTOMER, MESSAGE, REVIEW, ARTICLE, STAFF, SETTING)
