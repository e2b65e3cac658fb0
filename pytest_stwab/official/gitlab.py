"""What GitLab 15.7's requests do. A change has the same effect and field names through a form, REST or GraphQL."""

from collections.abc import Iterator
from typing import Any

Entry = dict[str, Any]

_API = "/api/v4"
_ANY = {"exists": True}


def _is(*values: str) -> Entry:
    return {"exists": True, "in": values}


def _entry(effect: str, request: str, **more: Any) -> Entry:
    """A form that names its real method in `_method` is matched by that method."""
    return {"effect": effect, "request": request, **more}


def _as_form(kind: str, *names: str, **renamed: str) -> dict[str, str]:
    """The API's fields under the names that the form gives them, which are those that policies read."""
    return {f"{kind}[{ours}]": f"{{{theirs}}}" for ours, theirs in ({name: name for name in names} | renamed).items()}


def _containers(kind: str, page: str, *names: str) -> Iterator[Entry]:
    fields, api = _as_form(kind, "name", *names, visibility_level="visibility"), f"{_API}/{kind}s"
    # That is what a new one gets unless an administrator has changed the default.
    private = fields | {f"{kind}[visibility_level]": "private"}
    yield _entry(f"{kind}.create", f"POST /{kind}s")
    yield _entry(f"{kind}.create", f"POST {api}", where={"visibility": _ANY}, fields=fields)
    yield _entry(f"{kind}.create", f"POST {api}", where={"visibility": {"exists": False}}, fields=private)
    yield _entry(f"{kind}.update", f"POST {page}", where={"_method": _is("patch", "put")})
    yield _entry(f"{kind}.update", f"PUT {api}/*", fields=fields)


def _members() -> Iterator[Entry]:
    for listed in ("members", "invitations"):
        yield _entry("member.create", f"POST {_API}/*/*/{listed}")
        yield _entry("member.update", f"PUT {_API}/*/*/{listed}/*")
    yield _entry("member.create", f"POST {_API}/*/*/share", fields={"access_level": "{group_access}"})
    for member in ("project_member", "group_member"):
        fields = {name: f"{{{member}.{name}}}" for name in ("access_level", "expires_at")}
        yield _entry("member.update", f"PUT /**/-/{member}s/*", fields=fields)


def _items(kind: str, fields: dict[str, str]) -> Iterator[Entry]:
    """Issues, merge requests and milestones."""
    page, api = f"/**/-/{kind}s", f"{_API}/*/*/{kind}s"
    yield _entry(f"{kind}.create", f"POST {page}")
    yield _entry(f"{kind}.create", f"POST {api}", fields=fields)
    yield from (_entry(f"{kind}.update", f"{method} {page}/*") for method in ("PUT", "PATCH"))
    yield _entry(f"{kind}.update", f"PUT {api}/*", fields=fields)


def _closing_and_assigning(kind: str, mutation: str) -> Iterator[Entry]:
    page, api, assignees = f"/**/-/{kind}s/*", f"{_API}/*/*/{kind}s/*", f"{kind}.assignee_ids"
    yield _entry(f"{kind}.close", f"* {page}", where={f"{kind}.state_event": _is("close")})
    yield _entry(f"{kind}.close", f"PUT {api}", where={"state_event": _is("close")})
    yield _entry(f"{kind}.assign", f"PUT {page}", where={assignees: _ANY, "_method": {"exists": False}})
    # The edit form sends the assignees even if they are unchanged. The earlier ones are not known, which is a doubt.
    unknown = {assignees: _ANY, "_method": _is("patch", "put"), "earlier assignees": "others"}
    yield _entry(f"{kind}.assign", f"* {page}", where=unknown)
    yield from (_entry(f"{kind}.assign", f"PUT {api}", where={name: _ANY}) for name in ("assignee_id", "assignee_ids"))
    yield {"effect": f"{kind}.assign", "mutation": f"{mutation}SetAssignees"}
    yield {"effect": f"{kind}.update", "mutation": f"{mutation}Set*", "fields": _CONFIDENTIAL}


_CONFIDENTIAL = _as_form("issue", confidential="input.confidential")
_MERGE_REQUEST = _as_form("merge_request", "target_branch", force_remove_source_branch="remove_source_branch")
_EFFECTS = [
    *_containers("project", "/*/*", "template_name"),
    *_containers("group", "/*"),
    *_members(),
    *_items("milestone", _as_form("milestone", "start_date")),
    *_items("issue", _as_form("issue", "confidential")),
    *_items("merge_request", _MERGE_REQUEST),
    *_closing_and_assigning("issue", "issue"),
    *_closing_and_assigning("merge_request", "mergeRequest"),
    {"effect": "issue.create", "mutation": "createIssue", "fields": _CONFIDENTIAL},
    {"effect": "issue.update", "mutation": "updateIssue", "fields": _CONFIDENTIAL},
    {"effect": "issue.close", "mutation": "updateIssue", "where": {"input.stateEvent": _is("close")}},
    _entry("file.create", "POST /**/-/create/**"),
    _entry("file.create", f"POST {_API}/projects/*/repository/files/**"),
    _entry("file.update", "POST /**/-/update/**"),
    _entry("file.update", f"PUT {_API}/projects/*/repository/files/**"),
    _entry("file.update", f"POST {_API}/projects/*/repository/commits", fields={"content": "{actions.content}"}),
    _entry("resource.delete", f"POST {_API}/projects/*/repository/commits", where={"actions.action": _is("delete")}),
    _entry("comment.create", "POST /**/notes"),
    {"effect": "comment.create", "mutation": "createNote"},
    _entry("project.star", "POST /**/toggle_star*"),
    _entry("resource.delete", "DELETE /**"),
    {"effect": "resource.delete", "mutation": "destroy*"},
    {"effect": "resource.delete", "mutation": "*Delete"},
]
_ONLY_LOOKING = ("/-/collect_events", f"{_API}/usage_data/**", "/**/preview_markdown", "/**/-/preview/**")

SITE = {
    "graphql": "/api/graphql",
    "effects": _EFFECTS,
    "harmless": [
        *({"request": f"POST {path}"} for path in _ONLY_LOOKING),
        # A closed banner and the order of a list are remembered for the user.
        {"request": "POST /**/*callouts"},
        {"mutation": "userCalloutCreate"},
        {"mutation": "userPreferencesUpdate"},
        {"socket": "/-/cable", "where": {"command": _is("subscribe", "unsubscribe")}},
    ],
    "errors": [
        {"selector": ".flash-alert, #error_explanation"},
        # A refused invitation has status 201 too.
        {"request": f"POST {_API}/*/*/invitations", "json": "status", "is": "error"},
    ],
}
