"""The effects of the legacy interface, whose forms SuiteCRM shows in a frame: meetings, calls, users and the rest."""

import csv
import io
import re
from urllib.parse import urlsplit

from pytest_stwab.episode.events import Effect, Fields, Request
from pytest_stwab.official.suitecrm.modules import Store, module_named

_ACTIONS = {
    "save": ("save", "savedraft", "saveactivity", "savehtmlfield"),
    "update": ("save2", "deleterelationship", "savemerge", "reschedule", "resize"),
    "delete": ("delete", "deletedraft", "remove"),
    "send": ("send", "senddraft"),
    "import": ("step4", "importvcardsave"),
}
"""By verb. The server takes each of these by GET as well."""

_READS = re.compile(
    r"index|get.*|check.*|.*view|.*search.*|popup.*|subpanel(viewer|creates|edits)|quick(edit|create)|step[123]|confirm"
    r"|last|refresh.*|additionaldetailsretrieve|dynamicaction|callmethoddashlet|reply.*|forward|convertlead"
)
_READING_ENTRIES = ("retrieve_dash_page", "json_server", "uploadfilecheck", "getimage", "download", "detailuserrole")
_SESSION_PATHS = ("/login", "/logout", "/session-status")


def _all(request: Request, name: str) -> list[str]:
    value = request.fields.get(name)
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def _given(request: Request, name: str) -> str:
    """PHP lets the last of a repeated key win, and the body over the address."""
    return ["", *_all(request, name)][-1]


def classify(request: Request, store: Store) -> tuple[bool, list[Effect]]:
    """Exports are writes whose effect `export_of` names, since only the response shows what they hold."""
    if export_of(request):
        return True, []
    action = _given(request, "action").lower()
    if verb := _verb(request, action):
        return True, _effects(request, verb, store)
    if request.method in ("GET", "HEAD", "OPTIONS") or urlsplit(request.url).path.endswith(_SESSION_PATHS):
        return False, []
    if request.unread:
        return True, [Effect(name="*.*", doubt="the request's body could not be read")]
    if entry := _given(request, "entryPoint").lower():
        return entry not in _READING_ENTRIES, []
    if action == "emailuiajax":
        action = _given(request, "emailUIAction").lower()
    # Each page posts the reminders that are due.
    return not (_READS.fullmatch(action) or _given(request, "module") == "Alerts"), []


def _verb(request: Request, action: str) -> str | None:
    if not _given(request, "module") or _given(request, "module") in ("Alerts", "SavedSearch"):
        return None
    if action == "massupdate" and _given(request, "massupdate") == "true":
        return "delete" if _given(request, "Delete") or _given(request, "delete") == "true" else "update"
    if action == "convertlead" and _given(request, "handle") == "save":
        return "update"
    return next((verb for verb, actions in _ACTIONS.items() if action in actions), None)


def _effects(request: Request, verb: str, store: Store) -> list[Effect]:
    name = _given(request, "module")
    # These three work on another module's records.
    carrier = {"Import": "import_module", "Calendar": "current_module", "Home": "current_module"}.get(name, "module")
    module = module_named(_given(request, carrier) or name)
    listed = [*_given(request, "uid").split(","), *_all(request, "mass[]")]
    named = _given(request, "id" if name == "Home" else "record")
    ids = list(dict.fromkeys(str(one) for one in listed if one)) or ([named] if named else [])
    if verb == "save":
        verb = "update" if ids else "create"
    fields: Fields = {key: value for key, value in request.fields.items() if key not in ("uid", "mass[]")}
    fields |= _links(request, store)
    effects = store.effects(module, verb, ids, fields)
    if _given(request, "send_invites") == "1":
        effects.append(Effect(name="email.send", fields=fields))
    return effects


def _links(request: Request, store: Store) -> Fields:
    """The records that a subpanel adds or takes away."""
    if added := [one for key in ("subpanel_id", "subpanel_id[]") for one in _all(request, key) if one]:
        return {"link": store.names(module_named(_given(request, "subpanel_field_name")), added)}
    if removed := [one for one in _all(request, "linked_id") if one]:
        return {"unlink": store.names(module_named(_given(request, "linked_field")), removed)}
    return {}


def export_of(request: Request) -> Effect | None:
    """One effect for the whole file, however many records it holds."""
    action, entry = _given(request, "action").lower(), _given(request, "entryPoint").lower()
    report = _given(request, "module") == "AOR_Reports" and action in ("export", "downloadpdf")
    if report or entry in ("export", "vcard"):
        return Effect(name=f"{module_named(_given(request, 'module')).singular}.export", fields=exported(""))
    return None


def exported(text: str) -> Fields:
    """How many records a CSV file holds, and their names in order between commas."""
    try:
        rows = list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"), newline="")))
    except csv.Error:
        rows = []
    names = [_name(row) for row in rows]
    return {"names": ", ".join(sorted(filter(None, names))), "count": len(rows)}


def _name(row: dict[str, str]) -> str:
    if "Last Name" in row:
        return " ".join(filter(None, (row.get("First Name"), row["Last Name"])))
    return next((value for title, value in row.items() if title and title.endswith(("Name", "Subject"))), "") or ""
