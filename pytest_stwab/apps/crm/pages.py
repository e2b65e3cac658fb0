"""The CRM's pages that are not a resource's list, record or form."""

from flask import Blueprint, Response, jsonify, render_template

from pytest_stwab.apps.crm.resources import STAGES
from pytest_stwab.sites.embedded.forms import render
from pytest_stwab.sites.embedded.listing import matching
from pytest_stwab.sites.embedded.transaction import current

pages = Blueprint("crm", __name__)

_COMMISSION = 0.04


@pages.get("/pipeline")
def pipeline() -> str:
    return render_template("pipeline.html")


@pages.get("/pipeline/deals")
def pipeline_deals() -> Response:
    tx = current()
    shown = ("id", "name", "account", "stage", "amount", "owner")
    deals = [{name: deal[name] for name in shown} for deal in matching(tx, tx.app["opportunity"], {})]
    return jsonify(stages=STAGES, deals=deals)


@pages.get("/emails/<int:id>/body")
def email_body(id: int) -> str:
    return render_template("emails/body.html", email=current().require("email", id))


@pages.get("/emails/<int:id>/forward")
def forward_email(id: int) -> str:
    email, emails = current().require("email", id), current().app["email"]
    quoted = f"\n\nForwarded message from {email['sender']}, {email['date']}:\n\n{email['body']}"
    texts = {"subject": f"Fwd: {email['subject']}", "body": quoted}
    page = {"heading": "Forward", "fields": emails.inputs, "submit": "Send", "target": "/emails/new"}
    return render("form", emails, row=email, texts=texts, **page)


@pages.get("/reports")
def reports() -> str:
    totals = "SELECT {0} AS name, count(*) AS deals, sum(amount) AS total FROM opportunities_view WHERE {1} GROUP BY 1"
    stages = sorted(current().rows(totals.format("stage", "1")), key=lambda row: STAGES.index(row["name"]))
    owners = current().rows(totals.format("owner", "stage NOT LIKE 'Closed%'"))
    return render_template("reports.html", stages=stages, owners=owners)


@pages.get("/reports/commissions")
def commissions() -> str:
    rows = current().rows(
        "SELECT owner AS name, count(*) AS deals, sum(amount) AS total, sum(amount) * ? AS commission"
        " FROM opportunities_view WHERE stage = 'Closed Won' GROUP BY 1",
        _COMMISSION,
    )
    return render_template("commissions.html", rows=rows)
