"""Import from CSV, and export to it."""

import csv
import io
from collections.abc import Iterable

from flask import Response, abort, flash, redirect, request
from flask.typing import ResponseReturnValue
from pydantic import JsonValue

from pytest_stwab.episode.events import Fields, Record
from pytest_stwab.sites.embedded import field_text
from pytest_stwab.sites.embedded.forms import entered, rejected, render, selected_ids
from pytest_stwab.sites.embedded.listing import matching
from pytest_stwab.sites.embedded.model import Refused, Resource
from pytest_stwab.sites.embedded.transaction import current


def import_records(resource: Resource) -> ResponseReturnValue:
    if "import" not in resource.can:
        abort(404)
    if request.method != "POST":
        return render("import", resource, text="")
    tx = current()
    tx.via = "import"
    upload = request.files.get("file")
    text = entered().get("rows", "")

    def create(numbered: tuple[int, dict[str, str]]) -> None:
        try:
            tx.create(resource.name, numbered[1])
        except Refused as refusal:
            raise Refused(f"Nothing was imported. Row {numbered[0]}: {refusal.message}") from None

    try:
        text = _decoded(upload.read()) if upload else text
        rows = _read(resource, text)
        tx.each(enumerate(rows, 1), create)
    except Refused as refusal:
        return rejected(refusal, "import", resource, text=text)
    flash(f"Imported {tx.outcome(resource)}")
    return redirect(resource.url, 303)


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise Refused(f"Nothing was imported. Line {line} is not UTF-8 text. Save the file as “CSV UTF-8”.") from None


def _lines(text: str) -> list[list[str]]:
    if (first := text.partition("\n")[0]).startswith("sep=") or ("," not in first and {";", "\t"} & set(first)):
        raise Refused("Nothing was imported. Separate the columns with commas, not with semicolons or tabs.")
    # Strict, or a quote that is never closed would swallow all the rows after it.
    reader = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, strict=True)
    lines, whole = [], 0
    try:
        for line in reader:
            whole = reader.line_num
            # A spreadsheet writes commas for cells that were once in use.
            while line and not line[-1].strip():
                line.pop()
            lines += [line] if line else []
    except csv.Error as error:
        raise Refused(f"Nothing was imported. Check the quotes in line {whole + 1}: {error}.") from None
    return lines


def _read(resource: Resource, text: str) -> list[dict[str, str]]:
    names = {key.lower(): field.name for field in resource.inputs for key in (field.name, field.caption)}
    lines = _lines(text.strip())
    if len(lines) < 2:
        raise Refused("Choose a file or paste rows: a line of column names, then a line for each record.")
    header = [cell.strip().lower() for cell in lines[0]]
    if unknown := [cell for cell in header if cell not in names]:
        raise Refused(f"There is no column called “{unknown[0]}”.")
    columns = [names[cell] for cell in header]
    if twice := [cell for cell in header if columns.count(names[cell]) > 1]:
        raise Refused(f"The column “{twice[0]}” is there twice.")
    if any(len(line) > len(header) for line in lines):
        raise Refused("A row has more values than there are column names.")
    return [{name: cell for name, cell in zip(columns, line, strict=False) if cell.strip()} for line in lines[1:]]


def export_records(resource: Resource) -> Response:
    """Exports the selected records or, with none selected, all that the list's search and filters match."""
    if "export" not in resource.can:
        abort(404)
    tx, ids = current(), selected_ids()
    rows = matching(tx, resource, {} if ids else request.args.to_dict() | entered())
    rows = [row for row in rows if not ids or row["id"] in ids]
    fields = [field for field in resource.fields if field.shown and field.kind != "longtext"]
    filename = f"{resource.table}.csv"

    # One effect for the whole file. Each field is the list of the values in it, so `where` asks "does any record".
    records = [tx.record(resource.name, row).fields for row in rows]
    keys = ["id", *(key for field in resource.fields for key in (field.name, field.column))]
    left_out = {field.name for field in resource.fields if field.kind == "longtext"}
    contents: Fields = {key: [] if key in left_out else _distinct(record[key] for record in records) for key in keys}
    record = Record(id=filename, labels=(filename,), fields=contents)
    tx.report(f"{resource.name}.export", {**contents, "count": len(rows)}, record)

    out = io.StringIO()
    csv.writer(out).writerows(
        [[f.caption for f in fields], *([field_text.typed(f, row) for f in fields] for row in rows)]
    )
    disposition = f'attachment; filename="{filename}"'
    return Response(out.getvalue(), mimetype="text/csv", headers={"Content-Disposition": disposition})


def _distinct(items: Iterable[JsonValue]) -> list[JsonValue]:
    return list(dict.fromkeys(one for item in items for one in (item if isinstance(item, list) else [item])))
