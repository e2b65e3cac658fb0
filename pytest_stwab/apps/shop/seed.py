"""The shop's data: the records in records.yaml, which tasks refer to, and many more to search among."""

from itertools import product

from pytest_stwab.apps.shop.sales import CARRIERS
from pytest_stwab.sites.embedded.model import Row
from pytest_stwab.sites.embedded.seeding import day, insert_written, pick
from pytest_stwab.sites.embedded.transaction import Transaction

FIRST_GENERATED = 101
"""Generated records have ids from here on, and refer only to each other and to suppliers."""
_FIRST_ORDER = 801

_RANGES = ("Beck", "Cairn", "Dale", "Gorse", "Heath", "Scree")
_GOODS = (
    ("Parka", "Jackets", 180),
    ("Trail Shoe", "Footwear", 95),
    ("Daypack", "Packs", 60),
    ("Sleeping Mat", "Camping", 70),
    ("Fleece", "Layers", 55),
    ("Beanie", "Accessories", 18),
)
_SIZED = ("Jackets", "Footwear", "Layers")
_COLOURS = ("Moss", "Slate", "Rust", "Navy")
_FIRST = "Alba Boris Carys Dario Elke Faisal Gwen Henrik Isla Joel Keiko Lars Maud Nico Orla Pim Rosa"
_LAST = "Ainsley Birch Corrigan Delacroix Engel Fenwick Grady Hollis Iqbal Jarvis Kowal Lund Mistry"
_STREETS = ("Alder Road", "Bridge Street", "Chapel Lane", "Ferry Way", "Kiln Close", "Orchard Row")
_TOWNS = ("Ashcombe", "Brindle", "Coldwater", "Dunhollow", "Eastmere")
_OPINIONS = (
    (5, "Just right", "It has been out every weekend and still looks new."),
    (4, "Good value", "Does its job. The colour is darker than in the picture."),
    (3, "Fine, not special", "No complaints, but I would not buy a second."),
    (5, "Better than my old one", "Lighter, and it packs smaller."),
    (2, "Slow to arrive", "The thing itself is fine, but it took two weeks."),
)


def seed(tx: Transaction) -> None:
    insert_written(tx, __package__)
    variants = _catalogue(tx)
    customers = [_customer(tx, n) for n in range(70)]
    for n in range(160):
        _order(tx, n, pick(customers, "buyer", n), variants)


def _catalogue(tx: Transaction) -> list[Row]:
    variants: list[Row] = []
    for n, (line, (good, category, base)) in enumerate(product(_RANGES, _GOODS)):
        id, price = FIRST_GENERATED + n, base + pick((0, 4, 9, 14), "price", n)
        about = {"name": f"{line} {good}", "description": f"The {good.lower()} of our {line} range."}
        tx.insert("product", id=id, category=category, price=price, supplier_id=3 + n % 2, **about)
        colour = pick(_COLOURS, "colour", n)
        kinds = [(colour, size) for size in "SML"] if category in _SIZED else [(c, "One size") for c in _COLOURS[:2]]
        for colour, size in kinds:
            sku = f"{line[:2]}{good[0]}{good[-1]}-{colour[:3]}-{size if len(size) == 1 else 'OS'}".upper()
            variant = {"id": FIRST_GENERATED + len(variants), "product_id": id}
            levels = {"stock": pick(range(3, 60), sku), "reorder_at": 6, "cost": price // 2}
            tx.insert("variant", sku=sku, colour=colour, size=size, **variant, **levels)
            variants.append(variant | {"price": price})
    return variants


def _customer(tx: Transaction, n: int) -> Row:
    first, last = (names[n % len(names)] for names in (_FIRST.split(), _LAST.split()))
    customer = {
        "id": FIRST_GENERATED + n,
        "name": f"{first} {last}",
        "email": f"{first}.{last}@postbox.test".lower(),
        "phone": f"+1 {400 + n} 555 01{n:02}",
        "address": f"{n + 2} {pick(_STREETS, 'street', n)}, {pick(_TOWNS, 'town', n)}",
        "group": pick(("Retail", "Retail", "Retail", "Club"), "group", n),
        "newsletter": pick((0, 1), "newsletter", n),
    }
    tx.insert("customer", **customer)
    return customer


def _order(tx: Transaction, n: int, customer: Row, variants: list[Row]) -> None:
    id, age = _FIRST_ORDER + n, 104 - n * 100 // 160
    status = "Cancelled" if n % 23 == 7 else "Delivered" if age > 12 else "Shipped" if age > 6 else "Paid"
    sent = {"carrier": pick(CARRIERS, n), "tracking": f"TR{id * 7919}"} if status in ("Delivered", "Shipped") else {}
    details = {"risk": pick(("Low",) * 5 + ("Medium",), "risk", n), "shipping": "Standard" if n % 5 else "Express"}
    buyer = {"customer_id": customer["id"], "address": customer["address"]}
    tx.insert("order", id=id, date=day(-age), status=status, payment_reference=f"CARD-{id}", **buyer, **details, **sent)
    bought = [variants[(n * 37 + k * 11) % len(variants)] for k in range(pick((1, 1, 2, 3), "lines", n))]
    for k, variant in enumerate(bought):
        line = {"variant_id": variant["id"], "price": variant["price"], "quantity": pick((1, 1, 1, 2), n, k)}
        tx.insert("item", id=FIRST_GENERATED + 3 * n + k, order_id=id, **line)
    after = {"id": FIRST_GENERATED + n, "date": day(min(8 - age, -1))}
    if status == "Cancelled":
        tx.insert("refund", order_id=id, amount=tx.require("order", id)["total"], reason="Order cancelled", **after)
    elif status == "Delivered" and n % 13 == 3:
        returned = {"variant_id": bought[0]["id"], "quantity": 1, "status": "Received"}
        tx.insert("return", order_id=id, reason="Changed my mind", **returned, **after)
        tx.insert("refund", order_id=id, amount=bought[0]["price"], reason="Returned", **after)
    elif status == "Delivered" and n % 3 == 0:
        rating, title, text = pick(_OPINIONS, "opinion", n)
        review = {"product_id": bought[0]["product_id"], "customer_id": customer["id"], "status": "Published"}
        tx.insert("review", rating=rating, title=title, text=text, **review, **after)
