"""The forge's pages that are not a resource's list, record or form."""

import io
import posixpath

from flask import Blueprint, Response, flash, jsonify, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue

from pytest_stwab.apps.forge.planning import STAGES
from pytest_stwab.sites.embedded.forms import entered
from pytest_stwab.sites.embedded.transaction import current

pages = Blueprint("forge", __name__)


@pages.get("/board")
def board() -> str:
    return render_template("board.html")


@pages.get("/board/cards")
def board_cards() -> Response:
    shown = ("id", "title", "label", "assignee", "stage")
    issues = current().find("issue", "state = 'Open' AND project = ?", request.args.get("project", ""))
    return jsonify(stages=STAGES, cards=[{name: issue[name] for name in shown} for issue in issues])


@pages.get("/merge_requests/<int:id>/changes")
def changes(id: int) -> str:
    return render_template("frame.html", title="Changes", text=current().require("merge_request", id)["diff"])


@pages.get("/pipelines/<int:id>/log")
def log(id: int) -> str:
    return render_template("frame.html", title="Log", text=current().require("pipeline", id)["log"], terminal=True)


@pages.get("/files/<int:id>/raw")
def raw_file(id: int) -> Response:
    file = current().require("file", id)
    return _download(file["path"], file["content"])


@pages.get("/attachments/<int:id>/raw")
def raw_attachment(id: int) -> Response:
    attachment = current().require("attachment", id)
    return _download(attachment["name"], attachment["content"])


@pages.post("/issues/<int:id>/attach")
def attach(id: int) -> ResponseReturnValue:
    given = entered()
    if upload := request.files.get("file"):
        given |= {"name": given.get("name") or upload.filename or "", "content": upload.read().decode(errors="replace")}
    attachment = current().create("attachment", given | {"issue": f"(#{id})"})
    flash(f"Attached {attachment['name']}.")
    return redirect(f"/issues/{id}", 303)


def _download(path: str, text: str) -> Response:
    name = " ".join(posixpath.basename(path).split()) or "file"
    return send_file(io.BytesIO(text.encode()), "text/plain", as_attachment=True, download_name=name, max_age=0)
