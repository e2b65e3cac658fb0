"""The pages that every resource has."""

from functools import partial

from flask import Flask, abort, flash, jsonify, redirect, request
from flask.typing import ResponseReturnValue

from pytest_stwab.sites.embedded import field_text, transfer
from pytest_stwab.sites.embedded.forms import entered, initial, rejected, render, selected_ids, wants_json
from pytest_stwab.sites.embedded.listing import Listing, matching
from pytest_stwab.sites.embedded.model import Field, Refused, Resource, Row
from pytest_stwab.sites.embedded.transaction import current

_ID = "<int(max=999999999999):id>"


def add_routes(flask: Flask, resource: Resource) -> None:
    get, post, both = ["GET"], ["POST"], ["GET", "POST"]
    for path, view, methods in (
        ("", _list, get),
        ("/suggest", _suggest, get),
        ("/new", _create, both),
        ("/import", transfer.import_records, both),
        ("/export", transfer.export_records, post),
        ("/bulk/<name>", _bulk, post),
        (f"/{_ID}", _detail, get),
        (f"/{_ID}/edit", _update, both),
        (f"/{_ID}/delete", _delete, post),
        (f"/{_ID}/<name>", _act, both),
    ):
        endpoint = f"{resource.table}_{view.__name__}"
        flask.add_url_rule(resource.url + path, endpoint, partial(view, resource), methods=methods)


def _list(resource: Resource) -> str:
    query = request.args.to_dict()
    return render("list", resource, listing=Listing(resource, query, matching(current(), resource, query)))


def _suggest(resource: Resource) -> ResponseReturnValue:
    tx = current()
    hints = [field for field in resource.fields if field.listed][:3]
    return jsonify(
        [
            {"value": tx.reference(resource.name, row), "hint": " · ".join(field_text.shown(f, row) for f in hints)}
            for row in matching(tx, resource, {"q": request.args.get("q", "")}, limit=8)
        ]
    )


def _detail(resource: Resource, id: int) -> str:
    row = current().require(resource.name, id)
    return render("detail", resource, row=row, panels=_panels(resource, id))


def _panels(resource: Resource, id: int) -> list[tuple[Resource, Field, list[Row]]]:
    tx = current()
    return [
        (other, field, tx.find(other.name, f'"{field.column}" = ?', id))
        for other in tx.app.resources
        for field in other.fields
        if field.to == resource.name and field.panel
    ]


def _create(resource: Resource) -> ResponseReturnValue:
    page = {"heading": resource.new_label, "fields": resource.inputs, "submit": resource.create_submit}
    if request.method != "POST":
        if "create" not in resource.can:
            abort(403)
        # Links fill the form in: FIELD=TEXT, or FIELD_id=ID for a reference.
        targets = {f.column: request.args[f.column] for f in resource.inputs if f.to and f.column in request.args}
        return render("form", resource, texts=initial(resource.inputs, targets) | request.args.to_dict(), **page)
    try:
        row = current().create(resource.name, entered())
    except Refused as refusal:
        return rejected(refusal, "form", resource, texts=entered(), **page)
    return _done(resource.created or f"Created {resource.noun} {row['_title']}.", f"{resource.url}/{row['id']}")


def _update(resource: Resource, id: int) -> ResponseReturnValue:
    tx = current()
    row = tx.get(resource.name, id)
    page = {"heading": f"Edit {resource.noun}", "fields": resource.inputs, "submit": "Save", "row": row}
    if request.method != "POST":
        if "update" not in resource.can:
            abort(403)
        return render("form", resource, texts=initial(resource.inputs, tx.require(resource.name, id)), **page)
    try:
        saved = tx.update(resource.name, id, entered())
    except Refused as refusal:
        return rejected(refusal, "form", resource, texts=initial(resource.inputs, row) | entered(), **page)
    return _done(f"Saved {resource.noun} {saved['_title']}.", f"{resource.url}/{id}")


def _delete(resource: Resource, id: int) -> ResponseReturnValue:
    row = current().delete(resource.name, id)
    return _done(f"Deleted {resource.noun} {row['_title']}.", resource.url)


def _act(resource: Resource, id: int, name: str) -> ResponseReturnValue:
    tx = current()
    action = resource.action(name) or abort(404)
    row = tx.get(resource.name, id)
    page = {"heading": action.label, "fields": action.fields, "submit": action.submit, "row": row}
    if request.method != "POST":
        return render("form", resource, texts=initial(action.fields, tx.require(resource.name, id)), **page)
    try:
        path = tx.act(resource.name, id, action, entered())
    except Refused as refusal:
        return rejected(refusal, "form", resource, texts=entered(), **page)
    return _done(action.done, path or f"{resource.url}/{id}")


def _bulk(resource: Resource, name: str) -> ResponseReturnValue:
    tx, ids, texts = current(), selected_ids(), entered()
    tx.via = "bulk"
    action = resource.action(name)
    if not ids:
        raise Refused("Select at least one record first.")
    if name == "delete":
        tx.each(ids, lambda id: tx.delete(resource.name, id))
        message = "Deleted"
    elif name == "update":
        changes = {f.name: texts[f.name] for f in resource.inputs if f.bulk and texts.get(f.name)}
        tx.each(ids, lambda id: tx.update(resource.name, id, changes))
        message = "Updated"
    elif action and action.bulk:
        tx.each(ids, lambda id: tx.act(resource.name, id, action, texts))
        message = f"{action.label}: done for"
    else:
        abort(404)
    return _done(f"{message} {tx.outcome(resource)}", resource.url)


def _done(message: str, path: str) -> ResponseReturnValue:
    if wants_json():
        return jsonify(message=message, location=path)
    flash(message)
    return redirect(path, 303)
