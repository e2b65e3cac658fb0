"""Builds an application's Flask object: the frame around the resources' pages."""

from http import HTTPStatus

from flask import Blueprint, Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from pytest_stwab.sites.embedded import field_text, forms, task_forms, views
from pytest_stwab.sites.embedded.listing import matching
from pytest_stwab.sites.embedded.model import TODAY, App, Refused
from pytest_stwab.sites.embedded.transaction import current

_DAY = 86400


def build(app: App, package: str) -> Flask:
    flask = Flask(__name__)
    # The cookie that this key signs carries nothing but the message for the next page.
    flask.config.update(SECRET_KEY="embedded", SEND_FILE_MAX_AGE_DEFAULT=_DAY, MAX_CONTENT_LENGTH=5_000_000)
    flask.url_map.strict_slashes = False
    flask.jinja_env.trim_blocks = flask.jinja_env.lstrip_blocks = True
    flask.jinja_env.filters["money"] = field_text.money
    flask.jinja_env.globals.update(
        app=app, today=TODAY, tx=current, shown=field_text.shown, initial=forms.initial, options=forms.options
    )
    flask.jinja_env.globals.update(edited=task_forms.edited)
    files = Blueprint("files", package, template_folder="templates", static_folder="static", static_url_path="/assets")
    for blueprint in (files, *app.blueprints):
        flask.register_blueprint(blueprint)
    for resource in app.resources:
        views.add_routes(flask, resource)
    taken = {rule.rule for rule in flask.url_map.iter_rules()}
    for path, view in (("/", _home), ("/admin", _admin), ("/search", _search)):
        if path not in taken:
            flask.add_url_rule(path, view_func=view)
    flask.register_error_handler(Refused, _refused)
    flask.register_error_handler(HTTPException, _http_error)
    flask.before_request(task_forms.note_options)
    flask.after_request(_no_store)
    return flask


def error_response(status: int, message: str, *, undone: bool = True) -> Response:
    if forms.wants_json():
        response = jsonify(error=message)
    else:
        phrase = HTTPStatus(status).phrase if status in list(HTTPStatus) else "Error"
        page = render_template("error.html", status=status, phrase=phrase, message=message, undone=undone)
        response = make_response(page)
    response.status_code = status
    return _no_store(response)


def _home() -> str:
    return render_template("home.html")


def _admin() -> str:
    return render_template("admin.html")


def _search() -> str:
    tx, text = current(), request.args.get("q", "").strip()
    resources = [r for r in tx.app.resources if text and r.searchable and not r.admin]
    groups = [(resource, rows) for resource in resources if (rows := matching(tx, resource, {"q": text}))]
    return render_template("search.html", text=text, groups=groups)


def _refused(refusal: Refused) -> Response:
    current().refusal = refusal
    return error_response(refusal.status, refusal.message)


def _http_error(error: HTTPException) -> Response:
    messages = {403: "You cannot do this here.", 404: "There is no such page."}
    status = error.code or 500
    return error_response(status, messages.get(status) or error.description or "")


def _no_store(response: Response) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    return response
