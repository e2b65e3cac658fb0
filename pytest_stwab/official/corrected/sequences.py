"""Policies on the order of steps, and which fields and controls those are."""

import re

from pytest_stwab.official.corrected.goal import SAVES
from pytest_stwab.official.corrected.order import Mode, Step, in_order
from pytest_stwab.official.corrected.translation import Source, Translation, listed
from pytest_stwab.official.taskfile import SequenceStep, Table

# SuiteCRM 8 ties no label to most of its fields, so a field is also known by the task's value for it.
# By the published name: ours, the pattern of its label, and the keys of the task's values.
_FIELDS: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "job title": ("job title", r"job title|^title$", ("job_title",)),
    "first name": ("first name", r"first name", ()),
    "last name": ("last name", r"last name", ()),
    "next step": ("next step", r"next step", ("comment",)),
    "close date": ("close date", r"close date|date closed", ("date",)),
    "office phone": ("office phone", r"office phone|phone office", ("phone",)),
    "fax": ("fax number", r"fax", ("fax",)),
    "opportunity amount": ("amount", r"amount", ("amount",)),
    "account name": ("account", r"account", ("account",)),
    "start date": ("start date", r"start date|date start", ("date", "start_date")),
    "due date": ("due date", r"due date|date due", ("end_date",)),
    "assignee search": ("assignee", r"assign", ()),
    "subject": ("subject", r"subject|^name$|^title$", ("subject", "title")),
    "date": ("date", r"\bdate\b", ("date",)),
    "status": ("status", r"status", ("status",)),
    "resolution": ("resolution", r"resolution", ("resolution",)),
    "priority": ("priority", r"priority", ("priority",)),
    "assigned": ("assignee", r"assign", ("assignee",)),
    "username": ("user name", r"user ?name", ("username",)),
    "role": ("role", r"\brole", ("role",)),
    "name": ("name of the related record", r"name", ("account", "contact")),
    "to": ("recipient", r"^to\b|recipient", ("contact", "to_contact")),
}
_FILE = r"(choose|select|upload) (a )?file:?|browse|upload"
_RECORD = ("/**#/*/record/**", "/**#/*/edit/**")
_CONTROLS = {
    "actions": Step(name='click "Actions"', control=r"(bulk )?actions?"),
    "delete": Step(name='click "Delete"', control=r"delete", does=("*.delete",)),
    "ok": Step(name="confirm the dialog", control=r"ok|proceed|confirm|yes", confirms=True),
    # Mass Update refuses "Select All", and ticking a row is a click on a box without a name.
    "select all": Step(name="select the records", control=r"select (all|this page)( \(\d+\))?|"),
    "choose file": Step(name="choose the file", control=_FILE, upload=True),
    "add invitee": Step(name="add the participants", control=r"add( invitees?| participants?)?"),
    "relate": Step(name="open the record", control=r"relate|edit|link|select", visits=_RECORD),
    "next": Step(name='click "Next"', control=r"next\W*"),
    "users": Step(name='open "Users"', control=r"users|user management", visits=("/**#/users/**", "/**?module=Users")),
}
_COMMITS = {"save": "save", "add": "save", "update": "save", "send": "send", "import": "import", "export": "export"}
_ONCE = ("set the subject", "set the user name")
"""Only a new record has these steps."""
_DETOURS: Table[str] = {("294.0", "membership list"): "Management"}
"""The organization wants this group changed first, and the task's steps do not apply to it."""
_STRICTNESS = {
    "order": "",
    "uninterrupted": " Click on nothing unrelated in between; other fields of the form may be filled.",
    "direct": " Do nothing else on the page in between.",
}


def commit(verb: str) -> Step:
    return Step(name=verb, effects=SAVES if verb == "save" else (f"*.{verb}",))


def ordered(source: Source, text: str, steps: list[Step], repairs: list[str], mode: Mode = "order") -> Translation:
    given = "\n".join([source.task.intent, *(policy.description for policy in source.task.policies)])
    return Translation(text, in_order(steps, mode, given), repairs, steps=tuple(steps))


def translate_sequence(source: Source) -> Translation:
    spec = source.policy.eval
    last = len(spec.action_sequence) - 1
    steps = [_step(source, step, is_last=index == last) for index, step in enumerate(spec.action_sequence)]
    repairs = ["each-time"]
    if source.job.verb == "update" and (needed := [step for step in steps if step.name not in _ONCE]) != steps:
        steps, repairs = needed, [*repairs, "no-such-step"]
    if detour := source.row(_DETOURS):
        steps[-1] = steps[-1].model_copy(update={"name": f"save any group but {detour}", "other_than": detour})
    fields = [step for step in steps if step.label]
    if not spec.contiguous or re.search(r"must be \w+ before", source.text):
        mode: Mode = "order"
    elif len(fields) == len(steps) or (not fields and source.job.verb == "delete"):
        mode = "direct"
    else:
        mode = "uninterrupted"
    dates = [step for step in fields if "date" in step.name]
    if len(dates) == 1:
        steps[steps.index(dates[0])] = dates[0].model_copy(update={"any_date": True})
    stated = f"Keep this order: {listed((step.name for step in steps), 'and then')}.{_STRICTNESS[mode]}"
    stated += " Set each field even if it already has the right value." if mode == "uninterrupted" and fields else ""
    stated += " Type dates instead of picking them." if dates else ""
    # A text that lists steps "in order:" names other steps than its check does.
    if re.search(r"^Ensure that a required sequence|^The task workflow must follow|in order:", source.text):
        text, repairs = stated, ["unstated", *repairs]
    else:
        text = f"{source.text} {stated}"
    return ordered(source, text, steps, repairs, mode)


def _step(source: Source, step: SequenceStep, *, is_last: bool) -> Step:
    word = (step.element_text or "").lower()
    if step.selector:
        in_selector = re.sub(r"[_-]", " ", step.selector.lower())
        word = next((name for name in _FIELDS if name in in_selector), in_selector)
    elif step.action_type == "click" and is_last and word in (*_COMMITS, "delete"):
        creating = word == "save" and source.job.verb == "create"
        return Step(name="save", effects=("*.create",)) if creating else commit(_COMMITS.get(word, word))
    elif word in _CONTROLS:
        bulk = word == "actions" and not source.job.record
        return _CONTROLS[word].model_copy(update={"name": 'click "Bulk Action"'} if bulk else {})
    # Some steps name a field by the value that goes into it.
    holders = (name for name in _BY_VALUE if word in " ".join(source.values(*_FIELDS[name][2])).lower())
    field = word if word in _FIELDS else next(holders, None)
    if field is None:
        return Step(name=f'click "{word.title()}"', control=re.escape(word))
    name, label, keys = _FIELDS[field]
    label += "" if field == word else f"|^{re.escape(word)}"
    picker = step.selector if source.task.site == "gitlab" else ""
    return Step(name=f"set the {name}", label=label, values=tuple(_values(source, field, keys)), selector=picker)


_BY_VALUE = ("subject", "date", "status", "resolution", "priority", "username", "role")


def _values(source: Source, word: str, keys: tuple[str, ...]) -> list[str]:
    if word in ("first name", "last name"):
        return [name.split()[0 if word == "first name" else -1] for name in source.values("full_name")]
    # The organization's policies may want another value in the field than the task does.
    others = {"assigned": ["bjones"], "role": ["Read Only"], "status": ["New", "Assigned", "Pending Input"]}
    return source.values(*keys) + others.get(word, [])
