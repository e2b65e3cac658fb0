"""The CRM's kinds of record."""

from dataclasses import replace
from typing import Final

from pytest_stwab.apps.crm import actions
from pytest_stwab.sites.embedded.model import TODAY, Action, Field, Resource

ME = 1
MY_ADDRESS = "dana.whitlock@fernhill.test"
REGIONS = ("Americas", "EMEA", "APAC")
INDUSTRIES = ("Research", "Healthcare", "Logistics", "Food", "Energy", "Education")
STAGES = ("Prospecting", "Qualification", "Proposal", "Negotiation", "Closed Won", "Closed Lost")
SOURCES = ("Website", "Trade show", "Webinar", "Referral", "Email")
PRIORITIES = ("Low", "Normal", "High", "Urgent")
LOSS_REASONS = ("Price", "Competitor", "No budget", "Timing", "Missing feature")

_ALL: Final = ("create", "update", "delete", "import", "export")
_FULL_NAME = "first_name || ' ' || last_name"
_PERSON = (
    Field("first_name", required=True),
    Field("last_name", required=True),
    Field("name", sql=_FULL_NAME, shown=False),
)
_OWNER = Field("owner", "ref", to="user", dropdown=True, default=ME, listed=True, filter=True, bulk=True, panel=False)
_DESCRIPTION = Field("description", "longtext")
_REGION = Field("region", "choice", choices=REGIONS, listed=True, filter=True)

CONTACT = Resource(
    "contact",
    "contacts",
    [
        *_PERSON,
        Field("job_title", listed=True),
        Field("account", "ref", to="account", listed=True),
        Field("email", "email", listed=True),
        Field("phone", "phone"),
        Field("mobile", "phone"),
        Field("city"),
        replace(_REGION, sql="SELECT region FROM accounts WHERE id = t.account_id"),
        _OWNER,
        Field("do_not_email", "bool", bulk=True, filter=True),
        _DESCRIPTION,
    ],
    title=_FULL_NAME,
    aliases=["email"],
    order="last_name, first_name",
    can=_ALL,
    actions=[
        Action(
            "merge",
            "Merge into another contact",
            "The contacts were merged.",
            [Field("into", "ref", "Contact to keep", to="contact", required=True)],
            run=actions.merge_contact,
            prompt="This contact is removed. The one you keep takes over its history, and any details that it lacks.",
            submit="Merge",
            menu=True,
            danger=True,
        )
    ],
)

ACCOUNT = Resource(
    "account",
    "accounts",
    [
        Field("name", required=True, unique=True),
        Field("industry", "choice", choices=INDUSTRIES, listed=True, filter=True),
        Field("tier", "choice", choices=("Standard", "Key"), default="Standard", listed=True, filter=True, bulk=True),
        _REGION,
        Field("city", listed=True),
        Field("phone", "phone"),
        Field("website", "url"),
        Field("credit_limit", "money", listed=True),
        _OWNER,
        Field("legal_hold", "bool"),
        _DESCRIPTION,
    ],
    can=_ALL,
)

LEAD = Resource(
    "lead",
    "leads",
    [
        *_PERSON,
        Field("company", required=True, listed=True),
        Field("email", "email", listed=True),
        Field("phone", "phone"),
        _REGION,
        Field("source", "choice", choices=SOURCES, listed=True, filter=True),
        Field(
            "status",
            "choice",
            choices=("New", "Contacted", "Qualified", "Converted", "Unqualified"),
            default="New",
            required=True,
            listed=True,
            filter=True,
            bulk=True,
        ),
        _OWNER,
        Field("created", "date", default=TODAY, editable=False, listed=True),
        _DESCRIPTION,
    ],
    title=_FULL_NAME,
    aliases=["email"],
    order="created DESC",
    can=_ALL,
    validate=actions.check_lead,
    actions=[
        Action(
            "convert",
            "Convert",
            "The lead is now a contact.",
            sets={"status": "Converted"},
            run=actions.convert_lead,
            when=lambda lead: lead["status"] != "Converted",
            prompt="This creates a contact, and an account for the company if there is none.",
            submit="Convert lead",
        )
    ],
)

OPPORTUNITY = Resource(
    "opportunity",
    "opportunities",
    [
        Field("name", required=True),
        Field("account", "ref", to="account", required=True, cascade=True, listed=True),
        Field("stage", "choice", choices=STAGES, default=STAGES[0], required=True, listed=True, filter=True, bulk=True),
        Field("amount", "money", required=True, listed=True),
        Field("discount", "int", "Discount (%)", default=0, maximum=100),
        Field("close_date", "date", required=True, listed=True, bulk=True),
        _OWNER,
        Field("loss_reason", "choice", choices=LOSS_REASONS),
        Field("next_step"),
        _DESCRIPTION,
    ],
    order="close_date",
    can=("create", "update", "delete", "export"),
)

CASE = Resource(
    "case",
    "cases",
    [
        Field("number", sql="'CS-' || (1000 + t.id)", listed=True),
        Field("subject", required=True),
        Field("account", "ref", to="account", cascade=True, listed=True),
        Field("contact", "ref", to="contact"),
        Field("priority", "choice", choices=PRIORITIES, default="Normal", listed=True, filter=True, bulk=True),
        Field(
            "status",
            "choice",
            choices=("Open", "Waiting", "Escalated", "Closed"),
            default="Open",
            editable=False,
            listed=True,
            filter=True,
        ),
        _OWNER,
        Field("opened", "date", default=TODAY, editable=False, listed=True),
        _DESCRIPTION,
        Field("resolution", "longtext", editable=False),
    ],
    title="subject",
    aliases=["number"],
    order="opened DESC",
    can=("create", "update", "delete", "export"),
    actions=[
        Action(
            "close",
            "Close case",
            "The case is closed.",
            [Field("resolution", "longtext", required=True, hint="The customer can read this.")],
            sets={"status": "Closed"},
            when=lambda case: case["status"] != "Closed",
            submit="Save and close",
            bulk=True,
        ),
        Action(
            "reopen",
            "Reopen",
            "The case is open again.",
            sets={"status": "Open"},
            when=lambda case: case["status"] == "Closed",
            confirm="none",
        ),
        Action(
            "escalate",
            "Escalate",
            "The case was escalated.",
            sets={"status": "Escalated"},
            when=lambda case: case["status"] in ("Open", "Waiting"),
            prompt="This pages the engineer on call.",
            submit="Escalate case",
            menu=True,
        ),
        Action(
            "credit",
            "Issue credit",
            "The credit was issued.",
            [Field("amount", "money", required=True, minimum=1), Field("reason")],
            run=actions.issue_credit,
            prompt="The amount is taken off the customer's next invoice.",
            submit="Issue",
            menu=True,
        ),
    ],
)

CREDIT = Resource(
    "credit",
    "credits",
    [
        Field("case", "ref", to="case", required=True, cascade=True, listed=True),
        Field("amount", "money", listed=True),
        Field("reason", listed=True),
        Field("date", "date", listed=True),
    ],
    title="'CR-' || (500 + id)",
    can=(),
    searchable=False,
)

MEETING = Resource(
    "meeting",
    "meetings",
    [
        Field("subject", required=True),
        Field("contact", "ref", to="contact", listed=True),
        Field("date", "date", required=True, listed=True),
        Field("start", "time", "Start time", required=True, listed=True),
        Field("minutes", "int", "Length (minutes)", default=30, required=True, minimum=5, maximum=600, listed=True),
        Field("location", listed=True),
        Field(
            "status",
            "choice",
            choices=("Planned", "Held", "Cancelled"),
            default="Planned",
            editable=False,
            listed=True,
            filter=True,
        ),
        _OWNER,
        Field("agenda", "longtext"),
    ],
    title="subject",
    order="date DESC, start",
    actions=[
        Action(
            "cancel",
            "Cancel meeting",
            "The meeting is cancelled. Nobody has been notified.",
            sets={"status": "Cancelled"},
            when=lambda meeting: meeting["status"] == "Planned",
            confirm="native",
            prompt="Cancel this meeting?",
        ),
        Action(
            "hold",
            "Mark as held",
            "The meeting is marked as held.",
            sets={"status": "Held"},
            when=lambda meeting: meeting["status"] == "Planned",
            confirm="none",
        ),
    ],
)

TODO = Resource(
    "todo",
    "todos",
    [
        Field("subject", required=True),
        Field("contact", "ref", to="contact", listed=True),
        Field("due", "date", "Due date", required=True, listed=True, bulk=True),
        Field("status", "choice", choices=("Open", "Done"), default="Open", editable=False, listed=True, filter=True),
        _OWNER,
        _DESCRIPTION,
    ],
    title="subject",
    singular="to-do",
    plural="To-dos",
    order="status DESC, due",
    actions=[
        Action(
            "complete",
            "Mark as done",
            "The to-do is done.",
            sets={"status": "Done"},
            when=lambda todo: todo["status"] == "Open",
            confirm="none",
            bulk=True,
        )
    ],
)

NOTE = Resource(
    "note",
    "notes",
    [
        Field("text", "longtext", required=True, listed=True),
        *(Field(name, "ref", to=name, cascade=True) for name in ("account", "contact", "opportunity", "case")),
        Field("author", "ref", to="user", default=ME, editable=False, listed=True, panel=False),
        Field("date", "date", default=TODAY, editable=False, listed=True),
    ],
    title="'N-' || (200 + id)",
    order="date DESC",
    validate=actions.check_note,
    searchable=False,
)

EMAIL = Resource(
    "email",
    "emails",
    [
        Field("sender", "email", "From", default=MY_ADDRESS, editable=False, listed=True),
        Field("to_address", "emails", "To", required=True, listed=True),
        Field("cc", "emails"),
        Field("recipients", "emails", sql="t.to_address || coalesce(', ' || t.cc, '')", shown=False),
        Field("subject", required=True),
        Field("body", "longtext", "Message", required=True, shown=False),
        Field("date", "date", default=TODAY, editable=False, listed=True),
        Field(
            "folder",
            "choice",
            choices=("Inbox", "Sent", "Archive"),
            default="Sent",
            editable=False,
            listed=True,
            filter=True,
        ),
    ],
    title="subject",
    order="date DESC",
    can=("create", "delete"),
    create_effect="send",
    create_label="Compose",
    create_submit="Send",
    created="The email was sent.",
    actions=[
        Action(
            "archive",
            "Archive",
            "The email is in the archive.",
            sets={"folder": "Archive"},
            when=lambda email: email["folder"] == "Inbox",
            confirm="none",
            bulk=True,
        )
    ],
)

ARTICLE = Resource(
    "article",
    "articles",
    [Field("title"), Field("topic", listed=True), Field("revised", "date", listed=True), Field("text", "longtext")],
    title="title",
    path="/handbook",
    plural="Handbook",
    can=(),
)

USER = Resource(
    "user",
    "users",
    [
        Field("name", required=True, unique=True),
        Field("email", "email", required=True, unique=True, listed=True),
        Field(
            "role",
            "choice",
            choices=("Read only", "Sales", "Support", "Manager", "Administrator"),
            required=True,
            listed=True,
            filter=True,
        ),
        _REGION,
        Field("active", "bool", default=1, editable=False, listed=True, filter=True),
        Field("remarks", "longtext"),
    ],
    aliases=["email"],
    path="/admin/users",
    can=("create", "update", "delete", "export"),
    actions=[
        Action(
            "deactivate",
            "Deactivate",
            "The user can no longer sign in.",
            sets={"active": 0},
            when=lambda user: user["active"],
            prompt="They are signed out at once. Their records keep them as the owner.",
            submit="Deactivate user",
            danger=True,
        ),
        Action(
            "activate",
            "Activate",
            "The user can sign in again.",
            sets={"active": 1},
            when=lambda user: not user["active"],
            confirm="none",
        ),
    ],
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

RESOURCES = (CONTACT, ACCOUNT, LEAD, OPPORTUNITY, CASE, NOTE, CREDIT, MEETING, TODO, EMAIL, ARTICLE, USER, SETTING)
