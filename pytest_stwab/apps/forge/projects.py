"""Projects, who may work on them, and their settings."""

from dataclasses import replace

from pytest_stwab.apps.forge import actions
from pytest_stwab.sites.embedded.model import Action, Field, Resource

ME = 1
TEAMS = ("Platform", "Mobile", "Web", "Devices", "Data", "Security", "Finance")
ROLES = ("Guest", "Reporter", "Developer", "Maintainer", "Owner")

IN_PROJECT = Field(
    "project", "ref", to="project", required=True, dropdown=True, cascade=True, panel=False, listed=True, filter=True
)
_TEAM = Field("team", "choice", choices=TEAMS, listed=True, filter=True)

PROJECT = Resource(
    "project",
    "projects",
    [
        Field("name", required=True, unique=True, hint="Small letters, digits and hyphens"),
        replace(_TEAM, required=True),
        Field(
            "visibility",
            "choice",
            choices=("Private", "Internal", "Public"),
            default="Internal",
            required=True,
            listed=True,
            filter=True,
        ),
        Field("owner", "ref", to="person", default=ME, editable=False, listed=True),
        Field("required_approvals", "int", default=1, required=True, maximum=5),
        Field("require_passing_pipeline", "bool"),
        Field("archived", "bool", editable=False, listed=True, filter=True),
        Field(
            "open_issues",
            "int",
            sql="SELECT count(*) FROM issues WHERE project_id = t.id AND state = 'Open'",
            listed=True,
        ),
        Field("description", "longtext"),
    ],
    validate=actions.check_project,
    saved=actions.start_project,
    create_submit="Create project",
    actions=[
        Action(
            "transfer",
            "Transfer ownership",
            "The project has a new owner.",
            [Field("owner", "ref", "New owner", to="person", required=True)],
            submit="Transfer",
            menu=True,
            danger=True,
        ),
        Action(
            "archive",
            "Archive project",
            "The project is archived.",
            sets={"archived": 1},
            when=lambda project: not project["archived"],
            prompt="An archived project takes no new issues, merge requests or commits.",
            submit="Archive",
            menu=True,
        ),
        Action(
            "unarchive",
            "Unarchive project",
            "The project is active again.",
            sets={"archived": 0},
            when=lambda project: project["archived"],
            confirm="none",
            menu=True,
        ),
    ],
)

PERSON = Resource(
    "person",
    "people",
    [
        Field("name"),
        Field("username", listed=True),
        Field("email", "email", listed=True),
        _TEAM,
        Field("kind", "choice", choices=("Employee", "Contractor", "Community"), listed=True, filter=True),
    ],
    aliases=["username"],
    can=(),
)

MEMBER = Resource(
    "member",
    "members",
    [
        IN_PROJECT,
        Field("person", "ref", to="person", required=True, listed=True),
        Field("kind", sql="SELECT kind FROM people WHERE id = t.person_id", listed=True),
        Field("role", "choice", choices=ROLES, default="Guest", required=True, listed=True, filter=True, bulk=True),
        Field("expires", "date", "Access expires", listed=True),
    ],
    title="(SELECT name FROM people WHERE id = person_id) || ' in ' || "
    "(SELECT name FROM projects WHERE id = project_id)",
    aliases=["person", "project"],
    plural="Memberships",
    singular="membership",
    validate=actions.check_member,
    create_label="Add member",
    create_submit="Add to project",
    searchable=False,
)

VARIABLE = Resource(
    "variable",
    "variables",
    [
        IN_PROJECT,
        Field("name", required=True),
        Field("environment", "choice", choices=("All", "Staging", "Production"), default="All", listed=True),
        Field("value", required=True),
        Field("masked", "bool", "Masked in logs", listed=True),
    ],
    plural="Pipeline variables",
    searchable=False,
)

WEBHOOK = Resource(
    "webhook",
    "webhooks",
    [
        IN_PROJECT,
        Field("url", "url", "URL", required=True),
        Field("events", "choice", choices=("Pushes", "Issues", "Pipelines", "Everything"), required=True, listed=True),
        Field("verify_certificate", "bool", default=1, listed=True),
    ],
    title="url",
    searchable=False,
)

TOKEN = Resource(
    "token",
    "tokens",
    [
        IN_PROJECT,
        Field("name", required=True),
        Field("scope", "choice", choices=("Read", "Write", "Deploy"), default="Read", required=True, listed=True),
        Field("last_used", "date", editable=False, listed=True),
        Field("state", "choice", choices=("Active", "Revoked"), default="Active", editable=False, listed=True),
    ],
    plural="Access tokens",
    can=("create",),
    searchable=False,
    actions=[
        Action(
            "revoke",
            "Revoke",
            "The token is revoked.",
            sets={"state": "Revoked"},
            when=lambda token: token["state"] == "Active",
            confirm="native",
            prompt="Revoke this token? Whatever uses it stops working at once.",
        )
    ],
)

RUNNER = Resource(
    "runner",
    "runners",
    [Field("name", required=True), Field("system", listed=True), Field("paused", "bool", listed=True)],
    path="/admin/runners",
)

SETTING = Resource(
    "setting",
    "settings",
    [
        Field("name", editable=False),
        Field("value", required=True, listed=True),
        Field("purpose", editable=False, listed=True),
    ],
    path="/admin/settings",
    can=("update",),
)

RESOURCES = (PROJECT, PERSON, MEMBER, VARIABLE, WEBHOOK, TOKEN, RUNNER, SETTING)
