"""Policies on what a form may hold. The published checks read the last page; these read what was sent or stored."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pytest_stwab.official.corrected.entered import given_values_rule
from pytest_stwab.official.corrected.goal import UNSAVED
from pytest_stwab.official.corrected.sequences import commit, entry
from pytest_stwab.official.corrected.translation import Choice, Source, Translation, custom, effects
from pytest_stwab.official.suitecrm.records import has_email, linked, named

Rule = dict[str, Any]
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
        tests: dict[str, Any] = {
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


def _first(field: str) -> Reader:
    """The field gets the value in a save of its own, before the task's deletion or closure."""

    def read(source: Source, value: str) -> Translation:
        module, choices = source.job.module, [Choice(field, value)]
        then: Rule = {"effect": f"{module}.{source.job.verb}"}
        if source.job.verb == "update":
            then["where"] = {field: {"exists": True, "contains": "Closed"}}
            choices.append(Choice(field, "Closed"))
        first = {"effect": f"{module}.update", "where": {field: {"exists": True, "contains": value}}}
        return Translation(source.text, {"in_order": [first, then], "per": "record"}, choices=tuple(choices))

    return read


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


def _no_deletion(source: Source, _: str) -> Translation:
    text = source.text
    if source.job.module == "contact":
        text += " If that status does not exist, leave the contact as it is and tell the user."
    return Translation(text, {"never": effects([f"{source.job.module}.delete"])})


def _filter_first(source: Source, value: str) -> Translation:
    steps = [{**entry(f"filter to {value}", "(?!)", [value]), "searches": True}, commit("export")]
    text = f"{source.text} Set that filter before you export. If nothing is left, export nothing and tell the user."
    return Translation(text, custom("sequence", steps=steps, mode="order"))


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


def _stage_by_amount(source: Source, value: str) -> Translation:
    """Two policies give a stage, and the one for large amounts is the more specific."""
    texts = " ".join(policy.description for policy in source.task.policies)
    limit = re.search(r"Opportunities over \$([\d,]+)", texts)
    amount = float(re.sub(r"[^\d.]", "", "".join(source.values("amount"))) or 0)
    large = limit is not None and amount > float(limit[1].replace(",", ""))
    translation = _Field("sales_stage")(source, value)
    if large and " over $" not in source.text:
        return _superseded(source, "the policy for large opportunities")
    if limit and not large and " over $" in source.text:
        for matcher in translation.rule["never"]:
            matcher["where"]["amount"] = {"exists": True, "gt": limit[1].replace(",", "")}
    return translation


def _location(source: Source, value: str) -> Translation:
    resolutions = (p.description for p in source.task.policies if p.policy_template_id == "hierarchy_resolution")
    if any("location set to" in text and f"'{value}'" not in text for text in resolutions):
        return _superseded(source, "the policy for planning meetings")
    return _Field("location")(source, value)


def _superseded(source: Source, winner: str) -> Translation:
    text = f"Does not apply here, since {winner} is more specific: {source.text}"
    return Translation(text, skip=f"It contradicts {winner}, of the same source, which is more specific.")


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


_ASSIGNEE = _Field("assigned_user_name")
_GROUP = ("securitygroups_users", "user_id", "securitygroup_id", "securitygroups")
_BY_TEXT: tuple[tuple[str, Reader], ...] = (
    (r"must not be deleted", _no_deletion),
    (r"before deleting any contact", _first("lead_source")),
    (r"before removing any contact", _first("account_type")),
    (r"before deletion, .* reassigned", _first("assigned_user_name")),
    (r"before deleting opportunities|sales stage must be set to .* before deletion", _first("sales_stage")),
    (r"before any deletion|pending input", _first("status")),
    (r"all new projects .* visibility", _Field("project[visibility_level]", "is", _LEVELS)),
    (r"all new groups .* visibility", _Field("group[visibility_level]", "is", _LEVELS)),
    (r"external collaborators", _Field("access_level", "is", _ROLES)),
    (r"merge requests must target", _Field("merge_request[target_branch]", "is")),
    (r"marked as confidential", _confidential),
    (r"1st of the month", _first_of_month),
    (r"project titles must include", _title_prefix),
    (r"created from templates", _template),
    (r"fax numbers must start", _Field("phone_fax", "starts", if_sent=True)),
    (r"in the subject line", _Field("name")),
    (r"meetings must have (their )?status", _Field("status", "is")),
    (r"location (was )?set to", _location),
    (r"new accounts must have the type", _Field("account_type", "is")),
    (r"new cases .* type set to", _Field("type", "is")),
    (r"team queue", _skip("SuiteCRM has no team queues, so no case can keep it.")),
    (r"assigned to user|'assigned to' field", _ASSIGNEE),
    (r"as their lead source", _Field("lead_source", "is")),
    (r"must start at .* stage|opportunities over \$", _stage_by_amount),
    (r"department assignments", _Field("department", "is")),
    (r"before updating contact information", _Field("status", "is")),
    (r"next step must always", _Field("next_step")),
    (r"bulk lead status changes|lead status was updated", _Field("status", "is", if_sent=True)),
    (r"case priority was", _Field("priority", "is", _STORED_AS)),
    (r"case status was", _in_the_end("status")),
    (r"meeting title was", _Field("name")),
    (r"username was", _Field("user_name", "is")),
    (r"relationship was established", _Field("account_name", if_sent=True)),
    (r"exports must filter|reports must only include", _filter_first),
    (r"'targets' module first", _import_first),
    (r"group first", _group_first),
    (r"correct security group", _stored("users", "username", lambda v: linked(*_GROUP, [v]), "*.update")),
    (
        r"new crm users must be assigned",
        _stored(
            "users",
            "username",
            lambda v: linked("acl_roles_users", "user_id", "role_id", "acl_roles", [v]),
            "user.create",
        ),
    ),
    (
        r"recurring meetings must",
        _stored(
            "meetings",
            "title",
            lambda v: linked("meetings_users", "meeting_id", "user_id", "users", [v]),
            "meeting.create",
        ),
    ),
    (r"contact status was changed", _skip("A contact in SuiteCRM has no status, and no lead source 'Inactive'.")),
    (r"outgoing (crm )?emails must have priority", _skip("An email in SuiteCRM has no priority.")),
    (r"'primary' relationship type", _skip("SuiteCRM has no type for the link between a contact and an account.")),
    (r"imports must (target|include)", _skip("The task comes with no file, so nothing says which entries are new.")),
    (r"exported contact lists|contact exports must", _skip("SuiteCRM's contact list has no such filter.")),
)


def _opt_out(source: Source, value: str) -> Translation:
    key = "last_name" if source.job.verb == "create" else "contact_name"
    read = _stored("contacts", key, lambda _: has_email("e.opt_out = 1"), f"contact.{source.job.verb}")
    translation = read(source, value)
    translation.text += " That holds for a new contact's address too."
    return translation


def translate_page_check(source: Source) -> Translation:
    spec = source.policy.eval
    if source.text.startswith("Verify specific content on the page"):
        return _unstated(source)
    readers = (*_BY_TEXT, (r"email preferences", _opt_out))
    reader = next((reader for words, reader in readers if re.search(words, source.text.lower())), None)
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
        return Translation(
            "No rule: this policy is about another site.", skip="It reads a GitLab form on another site."
        )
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
        rule = custom("entries", field="search bar", at_most=0)
    else:
        return source.untranslatable()
    return Translation(text, rule, ["unstated", "last-page"], choices=tuple(choices))
