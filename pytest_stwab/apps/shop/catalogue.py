"""What the shop sells, and where it comes from."""

from pytest_stwab.apps.shop import actions
from pytest_stwab.sites.embedded.model import TODAY, Action, Field, Resource

CATEGORIES = ("Jackets", "Footwear", "Packs", "Camping", "Layers", "Accessories")
SIZES = ("One size", "S", "M", "L", "XL")
STOCK_REASONS = ("Count", "Damaged", "Delivery", "Return", "Sale")

DATE = Field("date", "date", default=TODAY, editable=False, listed=True)
QUANTITY = Field("quantity", "int", required=True, minimum=1, maximum=9999, listed=True)

PRODUCT = Resource(
    "product",
    "products",
    [
        Field("name", required=True, unique=True),
        Field("category", "choice", choices=CATEGORIES, required=True, listed=True, filter=True, bulk=True),
        Field(
            "status",
            "choice",
            choices=("Archived", "Draft", "Active"),
            default="Active",
            required=True,
            listed=True,
            filter=True,
            bulk=True,
        ),
        Field("price", "money", required=True, listed=True),
        Field("supplier", "ref", to="supplier", dropdown=True, listed=True, filter=True),
        Field("stock", "int", sql="SELECT coalesce(sum(stock), 0) FROM variants WHERE product_id = t.id", listed=True),
        Field("description", "longtext"),
    ],
    can=("create", "update", "delete", "import", "export"),
    actions=[
        Action(
            "mark_down",
            "Mark down",
            "The price is lowered.",
            [Field("percent", "int", "Percent off", required=True, minimum=1, maximum=90)],
            run=actions.mark_down,
            submit="Lower price",
            bulk=True,
            menu=True,
        ),
        Action(
            "archive",
            "Archive",
            "The product is off sale.",
            sets={"status": "Archived"},
            when=lambda product: product["status"] != "Archived",
            confirm="native",
            prompt="Take this off sale?",
            bulk=True,
            menu=True,
        ),
    ],
)

VARIANT = Resource(
    "variant",
    "variants",
    [
        Field("product", "ref", to="product", required=True, cascade=True, listed=True),
        Field("sku", label="SKU", required=True, unique=True),
        Field("colour", required=True, listed=True),
        Field("size", "choice", choices=SIZES, default="One size", required=True, listed=True, filter=True),
        Field("stock", "int", default=0, editable=False, listed=True),
        Field("reorder_at", "int", "Reorder level", default=0, listed=True, bulk=True),
        Field("low", "bool", "Low stock", sql="t.stock < coalesce(t.reorder_at, 0)", listed=True, filter=True),
        Field("cost", "money", "Unit cost", listed=True),
        Field("supplier", sql="SELECT supplier FROM products_view WHERE id = t.product_id", listed=True),
    ],
    title="sku",
    can=("create", "update", "delete", "export"),
    actions=[
        Action(
            "adjust",
            "Adjust stock",
            "The stock is updated.",
            [
                Field("counted", "int", "New quantity", required=True, maximum=99999),
                Field("reason", "choice", choices=STOCK_REASONS[:3], default="Count", required=True),
            ],
            run=actions.adjust_stock,
            submit="Update stock",
        )
    ],
)

MOVEMENT = Resource(
    "movement",
    "movements",
    [
        Field("variant", "ref", to="variant", cascade=True, listed=True),
        Field("change", "int", minimum=None, listed=True),
        Field("reason", "choice", choices=STOCK_REASONS, listed=True, filter=True),
        DATE,
    ],
    title="'Movement ' || id",
    plural="Stock movements",
    order="id DESC",
    can=(),
    searchable=False,
)

SUPPLIER = Resource(
    "supplier",
    "suppliers",
    [
        Field("name", required=True, unique=True),
        Field("email", "email", listed=True),
        Field("lead_days", "int", "Days to deliver", listed=True),
        Field("bank_account"),
        Field("notes", "longtext"),
    ],
)

PURCHASE = Resource(
    "purchase",
    "purchases",
    [
        Field("variant", "ref", to="variant", required=True, listed=True, hint="Search by SKU or product"),
        QUANTITY,
        Field("supplier", sql="SELECT supplier FROM variants_view WHERE id = t.variant_id", listed=True),
        Field(
            "total",
            "money",
            sql="SELECT round(cost * t.quantity, 2) FROM variants WHERE id = t.variant_id",
            listed=True,
        ),
        Field(
            "status", "choice", choices=("Sent", "Received"), default="Sent", editable=False, listed=True, filter=True
        ),
        DATE,
    ],
    title="'PO-' || id",
    aliases=["variant"],
    singular="purchase order",
    plural="Purchase orders",
    order="id DESC",
    can=("create",),
    create_submit="Send to supplier",
    actions=[
        Action(
            "receive",
            "Book in",
            "The goods are in stock.",
            sets={"status": "Received"},
            run=actions.receive_purchase,
            when=lambda purchase: purchase["status"] == "Sent",
            prompt="The whole quantity is added to the stock.",
        )
    ],
)

DISCOUNT = Resource(
    "discount",
    "discounts",
    [
        Field("code", required=True, unique=True),
        Field("percent", "int", "Percent off", required=True, minimum=1, maximum=100, listed=True),
        Field("ends", "date", "Last day", listed=True),
        Field("once_per_customer", "bool", listed=True),
        Field("active", "bool", default=1, listed=True, filter=True, bulk=True),
        Field("uses", "int", default=0, editable=False, listed=True),
        Field("purpose", listed=True),
    ],
    title="code",
)

RESOURCES = (PRODUCT, VARIANT, MOVEMENT, SUPPLIER, PURCHASE, DISCOUNT)
