"""The shop's pages that are not a resource's list, record or form."""

import io

from flask import Blueprint, Response, jsonify, render_template, request, send_file

from pytest_stwab.sites.embedded.listing import matching
from pytest_stwab.sites.embedded.model import Row
from pytest_stwab.sites.embedded.transaction import current

pages = Blueprint("shop", __name__)

_SHOWN_AT_ONCE = 15
_SOLD = "status NOT IN ('Cancelled', 'Unpaid')"
_GROUPS = {"product": "p.name", "category": "p.category"}


@pages.app_template_global()
def monthly_sales() -> list[Row]:
    return current().rows(
        "SELECT substr(date, 1, 7) AS month, count(*) AS orders, sum(total) AS sales, sum(refunded) AS refunded"
        f" FROM orders_view WHERE {_SOLD} GROUP BY 1 ORDER BY 1"
    )


@pages.get("/stock")
def stock() -> str:
    return render_template("stock.html")


@pages.get("/stock/rows")
def stock_rows() -> Response:
    tx = current()
    found = matching(tx, tx.app["variant"], {"q": request.args.get("q", "")})
    start = max(request.args.get("from", 0, int), 0)
    shown = ("id", "sku", "product", "colour", "size", "stock")
    rows = [{name: row[name] for name in shown} for row in found[start : start + _SHOWN_AT_ONCE]]
    return jsonify(rows=rows, total=len(found))


@pages.get("/messages/<int:id>/body")
def message_body(id: int) -> str:
    return render_template("messages/body.html", message=current().require("message", id))


@pages.get("/orders/<int:id>/invoice")
def invoice(id: int) -> Response:
    tx = current()
    text = render_template("invoice.txt", order=tx.require("order", id), items=tx.find("item", "order_id = ?", id))
    name = f"invoice-{id}.txt"
    return send_file(io.BytesIO(text.encode()), "text/plain", as_attachment=True, download_name=name, max_age=0)


@pages.get("/reports")
def reports() -> str:
    return render_template("reports.html")


@pages.get("/reports/sales")
def sales() -> Response:
    rows = current().rows(
        f"SELECT {_GROUPS.get(request.args.get('by', ''), 'p.name')} AS name, sum(quantity) AS units,"
        " sum(quantity * i.price) AS revenue FROM items AS i JOIN variants AS v ON v.id = i.variant_id"
        " JOIN products AS p ON p.id = v.product_id"
        f" WHERE order_id IN (SELECT id FROM orders WHERE {_SOLD} AND substr(date, 1, 7) = ?)"
        " GROUP BY 1 ORDER BY revenue DESC, 1",
        request.args.get("month", ""),
    )
    return jsonify(rows)


@pages.get("/reports/payouts")
def payouts() -> str:
    return render_template("payouts.html")
