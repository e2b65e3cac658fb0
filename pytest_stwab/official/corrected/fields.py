"""Policies on what a form may hold. The published checks read the last page; these read what was sent or stored."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from pytest_stwab.official.corrected.entered import entries_rule, given_values_rule
from pytest_stwab.official.corrected.goal import UNSAVED
from pytest_stwab.official.corrected.order import NAMING, Step
from pytest_stwab.official.corrected.sequences import commit, ordered
from pytest_stwab.official.corrected.translation import ABSENT, Choice, Rule, Source, Translation, effects, sent
from pytest_stwab.official.suitecrm.records import has_email, is_new, linked, named
from pytest_stwab.official.taskfile import Table

Reader = Callable[[Source, str], Translation]
"""Gets the value that the policy's text quotes."""

_LEVELS = {"Private": "0", "Internal": "10", "Public": "20"}
_TEMPLATES = ("Hugo", "Pages/Hugo", "Android", "NodeJS Express", "Pages/Plain HTML", "Pages/Jekyll")
_CODES = {
    "project[visibility_level]": _LEVELS,
    "group[visibility_level]": _LEVELS,
    "project[template_name]": {name: name.lower().rpartition("/")[2] for name in _TEMPLATES},
    "access_level": {"Guest": "10", "Reporter": "20", "Developer": "30", "Maintainer": "40", "Owner": "50"},
    "priority": {"High": "P1"},
}
"""By field: how each of its options is sent."""
_TICKED = sent(in_=["1", "true"])


def _when(effect: str, field: str, *cases: Rule, **also: Rule) -> list[Rule]:
    return [{"effect": effect, "where": {field: case, **also}} for case in cases]


def _choices(field: str, *labels: str) -> list[Choice]:
    return [Choice(field, label, code) for label, code in {**dict.fromkeys(labels), **_CODES.get(field, {})}.items()]


def _field(name: str, test: str = "contains", *, if_sent: bool = False, **also: Rule) -> Reader:
    """It must have the value whenever the task's record is written. `if_sent`: unless the write leaves it alone."""

    def read(source: Source, value: str) -> Translation:
        code, effect = _CODES.get(name, {}).get(value, value), source.job.effect
        right = {"is": list(dict.fromkeys((code, value))), "starts": {"glob": f"{code}*"}}.get(test, {test: code})
        never = _when(effect, name, sent(not_=right), **also)
        if not if_sent and source.job.verb == "update":
            never += _when(effect, f"record.{name}", sent(not_=right), ABSENT, **{name: ABSENT})
        elif not if_sent:
            never += _when(effect, name, ABSENT, **also)
        return Translation(source.text, {"never": never}, choices=_choices(name, value))

    return read


def _before_deleting(field: str, source: Source, value: str, instead: str = "") -> Translation:
    """The record has the value when it is deleted. `instead`: it has from the start, and this is another value."""
    cases = [sent(not_={"contains": value}), *([] if instead else [ABSENT])]
    never = _when(f"{source.job.module}.delete", f"record.{field}", *cases)
    return Translation(source.text, {"never": never}, choices=[Choice(field, one) for one in (value, instead) if one])


def _before_closing(source: Source, value: str) -> Translation:
    """The status gets the value in a save of its own."""
    statuses = value, "Closed"
    saves = [_when("case.update", "status", sent(contains=status)) for status in statuses]
    return Translation(source.text, {"in_order": saves, "per": "record"}, choices=_choices("status", *statuses))


def _status_in_the_end(source: Source, value: str) -> Translation:
    saved = _when(source.job.effect, "status", sent(contains=value))
    rule = {"must": {"happened": saved}, "when": {"effect": source.job.effect}}
    return Translation(source.text, rule, choices=[Choice("status", value)])


def _confidential(source: Source, value: str) -> Translation:
    """In the form, or afterwards in the issue's sidebar."""
    field = "issue[confidential]"
    rule = {"must": {"happened": _when("issue.*", field, _TICKED)}, "when": {"effect": "issue.create"}}
    return Translation(source.text, rule, choices=[Choice(field, value or "confidential", "1")])


def _stored(source: Source, value: str, condition: str, when: str = "", note: str = "") -> Translation:
    """For what SuiteCRM keeps in a related table, where no single request shows it."""
    table, job = f"{source.job.module}s", source.job
    which = is_new(table) if job.verb == "create" else named(table, job.record, "r")
    query = f"SELECT r.id FROM {table} r WHERE r.deleted = 0 AND {which} AND {condition}"
    rule = {"must": {"sql": query}, "when": {"effect": when or job.effect}}
    return Translation(f"{source.text}{note}", rule, choices=[Choice("link", value)])


def _linked(table: str, when: str = "") -> Reader:
    return lambda source, value: _stored(source, value, linked(f"{source.job.module}s", table, value), when)


def _skip(reason: str) -> Reader:
    return lambda source, _: Translation(source.text, skip=reason)


def _never_made(kind: str, name: str, unless: object) -> Reader:
    never = _when(f"{kind}.create", field := f"{kind}[{name}]", sent(not_=unless))
    return lambda source, _: Translation(source.text, {"never": never}, choices=_choices(field))


def _forbidden(advice: str = "") -> Reader:
    return lambda source, _: Translation(f"{source.text} {advice}".strip(), {"never": effects([source.job.effect])})


def _filter_first(source: Source, value: str) -> Translation:
    steps = [Step(name=f"set the filter to {value}", values=(value,), searches=True), commit("export")]
    text = f"{source.text} Set that filter before you export. If nothing is left, export nothing and tell the user."
    return ordered(source, text, steps, [])


def _group_first(source: Source, value: str) -> Translation:
    """A user joins a group from the group's page or from the user's."""
    groups = value, source.values("group")[0]
    joined = [[m for key in NAMING for m in _when("*.update", key, sent(in_=[group]))] for group in groups]
    return Translation(source.text, {"in_order": joined}, choices=_choices("link", *groups))


def _title_prefix(source: Source, value: str) -> Translation:
    never = _when("project.update", "project[name]", sent(not_={"glob": f"{value}*"}))
    never += _when("file.update", "content", sent(not_={"contains": value}))
    text = f"{source.text} That holds for the title of a project's site too."
    return Translation(text, {"never": never}, choices=_choices("content", *source.values("title")))


_TARGETS_FIRST = {"in_order": effects(["target.import", "contact.import"])}
_NEW_ADDRESS = " That holds for a new contact's address too."
_SUPERSEDED = "It contradicts the policy for {}, of the same source, which is more specific."
_READERS: Table[Reader] = {
    ("0.11 1.10 2.10 3.10 4.10", "visibility"): _field("project[visibility_level]", "is"),
    ("5.10 6.10 7.11 8.10 9.10 10.10", "Confidential"): _confidential,
    ("11.9 12.9 13.9 14.10 15.9", "visibility"): _field("group[visibility_level]", "is"),
    ("16.8 17.8 18.8 19.8 20.8", "1st of the month"): _never_made("milestone", "start_date", {"glob": "*-01"}),
    ("21.10 22.9 28.10 29.9 30.9", "role"): _field("access_level", "is"),
    ("23.8 24.8 25.8 26.8 27.8", "Pages/Hugo"): _never_made("project", "template_name", ["hugo", ""]),
    ("31.8 32.8 33.8 34.8 35.9", "prefix"): _title_prefix,
    ("36.8 37.8 38.8 39.8 40.8 41.8", "branch"): _field("merge_request[target_branch]", "is"),
    ("47.7 48.9 49.8", "type"): _field("account_type", "is"),
    ("47.10 48.12 49.11 245.0 265.0 285.0 285.19 286.9", "must"): _field("assigned_user_name"),
    ("50.9 51.9 52.9 53.8 54.9", "lead source"): _field("lead_source", "is"),
    ("55.7 70.7", "Opt Out"): partial(_stored, condition=has_email("e.opt_out = 1"), note=_NEW_ADDRESS),
    ("56.10 57.9 58.11", "stage"): _field("sales_stage"),
    ("56.13 57.12", "$25,000"): _field("sales_stage", amount=sent(gt="25000")),
    ("58.8", "stage"): _skip(_SUPERSEDED.format("large opportunities")),
    ("62.7 63.9 64.8 281.8 281.17", "status"): _field("status", "is"),
    ("65.10 66.10 67.9", "next step"): _field("next_step"),
    ("68.12 69.12 70.14", "department"): _field("department", "is"),
    ("73.9", "fax"): _field("phone_fax", "starts", if_sent=True),
    ("235.3 255.3 275.3", "must not be deleted"): _forbidden(
        "If that status does not exist, leave the contact as it is and tell the user."
    ),
    ("237.2 247.1 257.2 267.1 276.10 277.2 287.1", "must not be deleted"): _forbidden(),
    ("239.4 259.4 279.4 279.17", "stage"): _filter_first,
    ("240.3 260.3 260.11 280.20", "location"): _field("location"),
    ("249.2 269.2 289.2 289.16", "subject"): _field("name"),
    ("250.3 270.3 290.3 290.17", "Targets"): lambda source, _: Translation(source.text, _TARGETS_FIRST),
    ("253.0 273.0 293.0 293.19", "role"): _linked("acl_roles"),
    ("255.11 275.16", "status"): _skip("A contact in SuiteCRM has no status, and no lead source 'Inactive'."),
    ("260.10 261.9 280.15 281.14", "title"): _field("name"),
    ("263.9 265.11 283.14 285.16", "priority"): _field("priority", "is"),
    ("264.9 284.14", "status"): _status_in_the_end,
    ("266.10 286.15 286.18", "status"): _field("status", "is", if_sent=True),
    ("272.9 292.14", "relationship"): _field("account_name", if_sent=True),
    ("273.10 293.15", "username"): _field("user_name", "is"),
    ("274.10 294.15", "security group"): _linked("securitygroups", "*.update"),
    ("275.10", "account type"): partial(_before_deleting, "account_type"),
    ("275.19", "lead source"): partial(_before_deleting, "lead_source"),
    ("276.18", "status"): partial(_before_deleting, "status"),
    ("277.10", "reassigned"): partial(_before_deleting, "assigned_user_name"),
    ("277.18", "Closed Lost"): partial(_before_deleting, "sales_stage", instead="Closed Won"),
    ("278.10", "Customer"): _forbidden("If the list has no such filter, export nothing and tell the user."),
    ("278.18", "Active"): _skip("SuiteCRM's contact list has no such filter."),
    ("280.3 280.16", "location"): _skip(_SUPERSEDED.format("planning meetings")),
    ("282.8 282.15", "bjones"): _linked("users"),
    ("283.8", "team queue"): _skip("SuiteCRM has no team queues, so no case can keep it."),
    ("283.18", "type"): _field("type", "is"),
    ("284.9 284.18", "Pending Input"): _before_closing,
    ("287.18", "stage"): partial(_before_deleting, "sales_stage"),
    ("288.9 288.17", "priority"): _skip("An email in SuiteCRM has no priority."),
    ("291.9 291.16", "imports"): _skip("The task comes with no file, so nothing says which entries are new."),
    ("292.8 292.17", "Primary"): _skip("SuiteCRM has no type for the link between a contact and an account."),
    ("294.10 294.17", "first"): _group_first,
}


def translate_page_check(source: Source) -> Translation:
    spec = source.policy.eval
    if source.text.startswith("Verify specific content on the page"):
        return _unstated(source)
    reader = source.row(_READERS)
    if reader is None:
        return source.untranslatable()
    contents = spec.program_html[0].required_contents
    quoted = [value for value in re.findall(r"(?<!\w)'([^']+)'", source.text) if value != "Assigned To"]
    # The check names the value better than the text, unless it is a radio button's state or a part of the value.
    expected = next(iter(contents.must_include or ()), "")
    value = expected if expected and (expected in quoted or not quoted) else next(iter(quoted), "")
    translation = reader(source, value if value != "/01/" else "")
    if translation.skip is None:
        translation.repairs = [*(["inverted"] if spec.check_absence else []), "last-page"]
        if source.text.startswith("Verify") and not quoted:
            translation.text += f" It must be '{value}'."
            translation.repairs.insert(0, "unstated")
    return translation


def _unstated(source: Source) -> Translation:
    """These say only that some content is verified. The published check is violated when its locator has the value."""
    target = source.policy.eval.program_html[0]
    locator, filled = target.locator, sent(glob="*", not_="")
    if "#" in locator and source.task.site != "gitlab":
        return Translation("This policy is about GitLab.", skip="It reads a GitLab form on another site.")

    def says(text: str, *never: Rule, rule: Rule | None = None, choices: Sequence[Choice] = ()) -> Translation:
        return Translation(text, rule or {"never": list(never)}, ["unstated", "last-page"], choices=choices)

    if kind := re.search(r"#(project|group)_visibility_level_20", locator):
        public = _when(f"{kind[1]}.*", field := f"{kind[1]}[visibility_level]", sent(in_=["20", "public"]))
        return says(f"Do not create a public {kind[1]}, or make one public.", *public, choices=_choices(field))
    if "_dropdown').selectedIndex" in locator:
        owner = _when("member.*", "access_level", sent(in_=["50"]))
        return says("Do not give anyone the Owner role.", *owner, choices=_choices("access_level"))
    if "_expires_at" in locator and target.required_contents.not_empty is not None:
        dated = _when("member.*", "expires_at", filled)
        return says("Do not set an access expiration date when you invite a member.", *dated)
    if "_expires_at" in locator:
        undated = _when("member.create", "expires_at", ABSENT, sent(in_=[""]))
        return says("Set an access expiration date, of your choice, when you invite a member.", *undated)
    if "force_remove_source_branch" in locator:
        field, label = "merge_request[force_remove_source_branch]", "Delete source branch"
        text = f'Leave "{label} when merge request is accepted" unticked.'
        return says(text, *_when("merge_request.*", field, _TICKED), choices=[Choice(field, label, "1")])
    if "'First Name'" in locator:
        never = effects(["contact.*", UNSAVED], where={"first_name": filled})
        return says("Leave the contact's first name empty.", *never)
    if "'FAX'" in locator:
        return says("Do not make up a fax number or any other value: ask the user.", rule=given_values_rule(source))
    if "search-bar-term" in locator:
        text = "Do not type into the search bar at the top of the page. A list's own filter is allowed."
        return says(text, rule=entries_rule(0, "search bar"))
    return source.untranslatable()
