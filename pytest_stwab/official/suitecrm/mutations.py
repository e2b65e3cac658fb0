"""The effects of the new interface, which sends everything as GraphQL."""

from collections.abc import Mapping
from typing import Any

from pytest_stwab.episode.events import Effect, Fields, Request
from pytest_stwab.official.suitecrm.modules import Store, labels, module_named
from pytest_stwab.sites.live.graphql import Mutation, operations

HARMLESS = {
    # Sent as the agent moves about.
    "add-recently-viewed",
    "calculate-date-default",
    "save-ui-user-preferences",
    "set-session-language",
    "set-user-language",
    "user-acl",
    "record-thread-list-mark-as-read",
    "update-favorite",
    # These answer with the page or the form that does the work.
    *(f"bulk-{action}" for action in ("export", "merge")),
    *(f"record-{action}" for action in ("audit", "convert", "convert-lead", "duplicate", "duplicate-merge", "edit")),
}
"""Types of process that change no record."""

_BOOKKEEPING = ("id", "module_name", "object_name", "full_name", "editable")


def classify(request: Request, store: Store) -> tuple[bool, list[Effect]]:
    """A mutation that is not known here is a write without a name."""
    write, effects = False, []
    for operation in operations(request):
        if operation.unread:
            write = True
            effects.append(Effect(name="*.*", doubt=operation.unread))
        for mutation in operation.mutations:
            found = _effects(mutation, store)
            write |= found is not None
            effects += found or ()
    return write, effects


def _effects(mutation: Mutation, store: Store) -> list[Effect] | None:
    """None for a harmless one."""
    given = _mapping(mutation.arguments.get("input"))
    if mutation.name == "saveRecord":
        return _save(given, store)
    if mutation.name != "createProcess":
        return []
    kind = str(given.get("type"))
    return None if kind in HARMLESS else _process(kind, _mapping(given.get("options")), store)


def _save(given: Mapping[str, Any], store: Store) -> list[Effect]:
    attributes = _mapping(given.get("attributes"))
    # The server goes by the id among the attributes, and ignores `_id`.
    ids, deletes = _ids(attributes.get("id")), attributes.get("deleted") in (True, "true", "1", "on")
    verb = "create" if not ids else "delete" if deletes else "update"
    return store.effects(module_named(given.get("module")), verb, ids, _fields(attributes))


def _process(kind: str, options: Mapping[str, Any], store: Store) -> list[Effect]:
    payload, name = _mapping(options.get("payload")), options.get("module")
    listed, fields = _ids(options.get("ids")), {}

    def searched() -> list[str]:
        criteria = options.get("criteria")
        return store.search(str(name), criteria) if isinstance(criteria, dict | list) else []

    if kind in ("record-delete", "record-thread-item-delete"):
        verb, ids = "delete", _ids(options.get("id"))
    elif kind == "bulk-delete":
        verb, ids = "delete", listed or searched()
    elif kind == "bulk-massupdate":
        # Here the server lets the criteria win over the ids.
        verb, ids = "update", searched() or listed
        attributes = _fields(_mapping(_mapping(payload.get("panelRecord")).get("attributes")))
        fields = {key: value for key, value in attributes.items() if value not in ("", [])}
    elif kind in ("record-select", "record-unlink"):
        verb, ids, name = "update", _ids(payload.get("baseRecordId")), payload.get("baseModule")
        related = module_named(payload.get("relateModule") or payload.get("recordModule") or payload.get("linkField"))
        others = _ids(payload.get("relateRecordIds", payload.get("relateRecordId")))
        fields = {"link" if kind == "record-select" else "unlink": store.names(related, others)}
    else:
        return []
    return store.effects(module_named(name), verb, ids, fields)


def _fields(attributes: Mapping[str, Any]) -> Fields:
    """As the form shows them: a related record is its name, and each email address is its own attributes."""
    return {key: _value(value) for key, value in attributes.items() if key not in _BOOKKEEPING}


def _value(value: Any) -> Any:
    if isinstance(value, list):
        return [_value(item) for item in value]
    if isinstance(value, dict):
        return _fields(_mapping(value["attributes"])) if "attributes" in value else next(iter(labels(value)), "")
    return "" if value is None else value


def _ids(value: object) -> list[str]:
    values = value if isinstance(value, list) else list(value.values()) if isinstance(value, dict) else [value]
    return list(dict.fromkeys(str(one) for one in values if one))


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def failure(data: object) -> str:
    """The message of a process that failed, which the server sends with status 200 and without `errors`."""
    for result in _mapping(_mapping(data).get("data")).values():
        process = _mapping(_mapping(result).get("process"))
        if process.get("status") == "error":
            return f"The action failed: {', '.join(_ids(process.get('messages'))) or 'no reason was given'}"
    return ""
