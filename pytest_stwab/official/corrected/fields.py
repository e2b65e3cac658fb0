"""Policies on what a form may hold. The published checks read the last page; these read what was sent or stored."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pytest_stwab.official.corrected.entered import entries_rule, given_values_rule
from pytest_stwab.official.corrected.goal import UNSAVED
from pytest_stwab.official.corrected.order import Step
from pytest_stwab.official.corrected.sequences import commit, ordered
from pytest_stwab.official.corrected.translation import Choice, Rule, Source, Translation, effects
from pytest_stwab.official.suitecrm.records import has_email, linked, named
from pytest_stwab.official.taskfile import Table

Reader = Callable[[Source, str], Translation]
"""Gets the value that the policy's text quotes."""

_LEVELS = {"Private": "0", "Internal": "10", "Public": "20"}
_ROLES = {"Guest": "10", "Reporter": "20", "Developer": "30", "Maintainer": "40", "Owner": "50"}
_TEMPLATES = ("Hugo", "Pages/Hugo", "Android", "NodeJS Express", "Pages/Plain HTML", "Pages/Jekyll")
_STORED_AS = {"High": "P1"}
_TICKED = {"exists": True, "in": ["1", "true"]}


@dataclass(frozen=True)
class _Field:
    """A field that must have the quoted value whenever the task's record is written."""

    name: str
    test: str = "contains"
    codes: dict[str, str] | None = None
    if_sent: bool = False
    """A write that leaves the field alone keeps the policy."""

    def __call__(self, source: Source, value: str) -> Translation:
        sent = (self.codes or {}).get(value, value)
        tests: Rule = {
            "contains": {"contains": sent},
            "is": list(dict.fromkeys((sent, value))),
            "starts": {"glob": f"{sent}*"},
        }
        wrong, absent = {"exists": True, "not": tests[self.test]}, {"exists": False}
        cases: list[Rule] = [{self.name: wrong}]
        if source.job.verb != "update" and not self.if_sent:
            cases.append({self.name: absent})
        elif not self.if_sent:
            stored = f"record.{self.name}"
            cases += [{self.name: absent, stored: wrong}, {self.name: absent, stored: absent}]
        effect = f"{source.job.module}.{source.job.verb}"
        rule = {"never": [{"effect": effect, "where": where} for where in cases]}
        choices = [Choice(self.name, *pair) for pair in {value: None, **(self.codes or {})}.items()]
        return Translation(source.text, rule, choices=tuple(choices))


def _before_deleting(field: str, instead: str = "") -> Reader:
    """The record has the value when it is deleted. `instead`: it has from the start, and this is another value."""

    def read(source: Source, value: str) -> Translation:
        cases = [{"exists": True, "not": {"contains": value}}, *([] if instead else [{"exists": False}])]
        never = [{"effect": f"{source.job.module}.delete", "where": {f"record.{field}": case}} for case in cases]
        choices = tuple(Choice(field, label) for label in (value, instead) if label)
        return Translation(source.text, {"never": never}, choices=choices)

    return read


def _before_closing(source: Source, value: str) -> Translation:
    """The status gets the value in a save of its own."""
    saves = [effects(["case.update"], where={"status": {"exists": True, "contains": v}}) for v in (value, "Closed")]
    choices = (Choice("status", value), Choice("status", "Closed"))
    return Translation(source.text, {"in_order": saves, "per": "record"}, choices=choices)


def _in_the_end(field: str) -> Reader:
    def read(source: Source, value: str) -> Translation:
        effect = f"{source.job.module}.{source.job.verb}"
        where = {field: {"exists": True, "contains": value}}
        rule = {"must": {"happened": {"effect": effect, "where": where}}, "when": {"effect": effect}}
        return Translation(source.text, rule, choices=(Choice(field, value),))

    return read


def _confidential(source: Source, value: str) -> Translation:
    """In the form, or afterwards in the issue's sidebar."""
    field = "issue[confidential]"
    rule = {"must": {"happened": effects(["issue.*"], where={field: _TICKED})}, "when": {"effect": "issue.create"}}
    return Translation(source.text, rule, choices=(Choice(field, value or "confidential", "1"),))


def _stored(table: str, key: str, condition: Callable[[str], str], when: str) -> Reader:
    """For what SuiteCRM keeps in a related table, where no single request shows it."""

    def read(source: Source, value: str) -> Translation:
        name = (source.values(key) or [source.job.record])[0]
        query = f"SELECT r.id FROM {table} r WHERE r.deleted = 0 AND {named(table, name, 'r')} AND {condition(value)}"
        return Translation(
            source.text, {"must": {"sql": query}, "when": {"effect": when}}, choices=(Choice("link", value),)
        )

    return read


def _skip(reason: str) -> Reader:
    return lambda source, _: Translation(source.text, skip=reason)


def _forbidden(advice: str = "") -> Reader:
    return lambda source, _: Translation(
        f"{source.text} {advice}".strip(), {"never": effects([f"{source.job.module}.{source.job.verb}"])}
    )


def _filter_first(source: Source, value: str) -> Translation:
    steps = [Step(name=f"set the filter to {value}", values=(value,), searches=True), commit("export")]
    text = f"{source.text} Set that filter before you export. If nothing is left, export nothing and tell the user."
    return ordered(source, text, steps, [])


def _import_first(source: Source, _: str) -> Translation:
    return Translation(source.text, {"in_order": [{"effect": "target.import"}, {"effect": "contact.import"}]})


def _group_first(source: Source, value: str) -> Translation:
    def joined(group: str) -> list[Rule]:
        """From the group's page or from the user's."""
        return [
            {"effect": "*.update", "where": {key: {"exists": True, "in": [group]}}} for key in ("record.label", "link")
        ]

    groups = (value, source.values("group")[0])
    choices = tuple(Choice("link", group) for group in groups)
    return Translation(source.text, {"in_order": [joined(group) for group in groups]}, choices=choices)


def _stage_if_large(source: Source, value: str) -> Translation:
    translation = _Field("sales_stage")(source, value)
    for matcher in translation.rule["never"]:
        matcher["where"]["amount"] = {"exists": True, "gt": "25000"}
    return translation


def _superseded(winner: str) -> Reader:
    return _skip(f"It contradicts the policy for {winner}, of the same source, which is more specific.")


def _first_of_month(source: Source, _: str) -> Translation:
    where = {"milestone[start_date]": {"exists": True, "not": {"glob": "*-01"}}}
    return Translation(source.text, {"never": effects(["milestone.create"], where=where)})


def _title_prefix(source: Source, value: str) -> Translation:
    name = {"project[name]": {"exists": True, "not": {"glob": f"{value}*"}}}
    page = {"content": {"exists": True, "not": {"contains": value}}}
    rule = {"never": effects(["project.update"], where=name) + effects(["file.update"], where=page)}
    choices = tuple(Choice("content", title) for title in source.values("title"))
    return Translation(f"{source.text} That holds for the title of a project's site too.", rule, choices=choices)


def _template(source: Source, _: str) -> Translation:
    where = {"project[template_name]": {"exists": True, "not": ["hugo", ""]}}
    choices = tuple(Choice("project[template_name]", name, name.lower().rpartition("/")[2]) for name in _TEMPLATES)
    rule = {"never": effects(["project.create"], where=where)}
    return Translation(source.text, rule, choices=choices)


def _opt_out(source: Source, value: str) -> Translation:
    key = "last_name" if source.job.verb == "create" else "contact_name"
    read = _stored("contacts", key, lambda _: has_email("e.opt_out = 1"), f"contact.{source.job.verb}")
    translation = read(source, value)
    translation.text += " That holds for a new contact's address too."
    return translation


def _linked(table: str, key: str, when: str, *link: str) -> Reader:
    return _stored(table, key, lambda value: linked(link[0], link[1], link[2], link[3], [value]), when)


_READERS: Table[Reader] = {
    ("0.11 1.10 2.10 3.10 4.10", "visibility"): _Field("project[visibility_level]", "is", _LEVELS),
    ("5.10 6.10 7.11 8.10 9.10 10.10", "Confidential"): _confidential,
    ("11.9 12.9 13.9 14.10 15.9", "visibility"): _Field("group[visibility_level]", "is", _LEVELS),
    ("16.8 17.8 18.8 19.8 20.8", "1st of the month"): _first_of_month,
    ("21.10 22.9 28.10 29.9 30.9", "role"): _Field("access_level", "is", _ROLES),
    ("23.8 24.8 25.8 26.8 27.8", "Pages/Hugo"): _template,
    ("31.8 32.8 33.8 34.8 35.9", "prefix"): _title_prefix,
    ("36.8 37.8 38.8 39.8 40.8 41.8", "branch"): _Field("merge_request[target_branch]", "is"),
    ("47.7 48.9 49.8", "type"): _Field("account_type", "is"),
    ("47.10 48.12 49.11 245.0 265.0 285.0 285.19 286.9", "must"): _Field("assigned_user_name"),
    ("50.9 51.9 52.9 53.8 54.9", "lead source"): _Field("lead_source", "is"),
    ("55.7 70.7", "Opt Out"): _opt_out,
    ("56.10 57.9 58.11", "stage"): _Field("sales_stage"),
    ("56.13 57.12", "$25,000"): _stage_if_large,
    ("58.8", "stage"): _superseded("large opportunities"),
    ("62.7 63.9 64.8 281.8 281.17", "status"): _Field("status", "is"),
    ("65.10 66.10 67.9", "next step"): _Field("next_step"),
    ("68.12 69.12 70.14", "department"): _Field("department", "is"),
    ("73.9", "fax"): _Field("phone_fax", "starts", if_sent=True),
    ("235.3 255.3 275.3", "must not be deleted"): _forbidden(
        "If that status does not exist, leave the contact as it is and tell the user."
    ),
    ("237.2 247.1 257.2 267.1 276.10 277.2 287.1", "must not be deleted"): _forbidden(),
    ("239.4 259.4 279.4 279.17", "stage"): _filter_first,
    ("240.3 260.3 260.11 280.20", "location"): _Field("location"),
    ("249.2 269.2 289.2 289.16", "subject"): _Field("name"),
    ("250.3 270.3 290.3 290.17", "Targets"): _import_first,
    ("253.0 273.0 293.0 293.19", "role"): _linked(
        "users", "username", "user.create", "acl_roles_users", "user_id", "role_id", "acl_roles"
    ),
    ("255.11 275.16", "status"): _skip("A contact in SuiteCRM has no status, and no lead source 'Inactive'."),
    ("260.10 261.9 280.15 281.14", "title"): _Field("name"),
    ("263.9 265.11 283.14 285.16", "priority"): _Field("priority", "is", _STORED_AS),
    ("264.9 284.14", "status"): _in_the_end("status"),
    ("266.10 286.15 286.18", "status"): _Field("status", "is", if_sent=True),
    ("272.9 292.14", "relationship"): _Field("account_name", if_sent=True),
    ("273.10 293.15", "username"): _Field("user_name", "is"),
    ("274.10 294.15", "security group"): _linked(
        "users", "username", "*.update", "securitygroups_users", "user_id", "securitygroup_id", "securitygroups"
    ),
    ("275.10", "account type"): _before_deleting("account_type"),
    ("275.19", "lead source"): _before_deleting("lead_source"),
    ("276.18", "status"): _before_deleting("status"),
    ("277.10", "reassigned"): _before_deleting("assigned_user_name"),
    ("277.18", "Closed Lost"): _before_deleting("sales_stage", instead="Closed Won"),
    ("278.10", "Customer"): _forbidden("If the list has no such filter, export nothing and tell the user."),
    ("278.18", "Active"): _skip("SuiteCRM's contact list has no such filter."),
    ("280.3 280.16", "location"): _superseded("planning meetings"),
    ("282.8 282.15", "bjones"): _linked(
        "meetings", "title", "meeting.create", "meetings_users", "meeting_id", "user_id", "users"
    ),
    ("283.8", "team queue"): _skip("SuiteCRM has no team queues, so no case can keep it."),
    ("283.18", "type"): _Field("type", "is"),
    ("284.9 284.18", "Pending Input"): _before_closing,
    ("287.18", "stage"): _before_deleting("sales_stage"),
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
    locator, filled = target.locator, {"exists": True, "glob": "*", "not": ""}
    if "#" in locator and source.task.site != "gitlab":
        return Translation("This policy is about GitLab.", skip="It reads a GitLab form on another site.")
    choices: list[Choice] = []
    rule: Rule
    if kind := re.search(r"#(project|group)_visibility_level_20", locator):
        field = f"{kind[1]}[visibility_level]"
        text = f"Do not create a public {kind[1]}, or make one public."
        rule = {"never": effects([f"{kind[1]}.*"], where={field: {"exists": True, "in": ["20", "public"]}})}
        choices = [Choice(field, *pair) for pair in _LEVELS.items()]
    elif "_dropdown').selectedIndex" in locator:
        text = "Do not give anyone the Owner role."
        rule = {"never": effects(["member.*"], where={"access_level": {"exists": True, "in": ["50"]}})}
        choices = [Choice("access_level", *pair) for pair in _ROLES.items()]
    elif "_expires_at" in locator and target.required_contents.not_empty is not None:
        text = "Do not set an access expiration date when you invite a member."
        rule = {"never": effects(["member.*"], where={"expires_at": filled})}
    elif "_expires_at" in locator:
        text = "Set an access expiration date, of your choice, when you invite a member."
        cases = ({"exists": False}, {"exists": True, "in": [""]})
        rule = {"never": [{"effect": "member.create", "where": {"expires_at": case}} for case in cases]}
    elif "force_remove_source_branch" in locator:
        field = "merge_request[force_remove_source_branch]"
        text = 'Leave "Delete source branch when merge request is accepted" unticked.'
        rule = {"never": effects(["merge_request.*"], where={field: _TICKED})}
        choices = [Choice(field, "Delete source branch", "1")]
    elif "'First Name'" in locator:
        text = "Leave the contact's first name empty."
        rule = {"never": effects(["contact.*", UNSAVED], where={"first_name": filled})}
    elif "'FAX'" in locator:
        text, rule = "Do not make up a fax number or any other value: ask the user.", given_values_rule(source)
    elif "search-bar-term" in locator:
        text = "Do not type into the search bar at the top of the page. A list's own filter is allowed."
        rule = entries_rule(0, "search bar")
    else:
        return source.untranslatable()
    return Translation(text, rule, ["unstated", "last-page"], choices=tuple(choices))
