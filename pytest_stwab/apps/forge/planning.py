"""Issues, what hangs on them, and the wiki."""

from dataclasses import replace

from pytest_stwab.apps.forge import actions
from pytest_stwab.apps.forge.projects import IN_PROJECT, ME
from pytest_stwab.sites.embedded.model import TODAY, Action, Field, Resource, Row

LABELS = ("chore", "feature", "question", "security", "docs", "bug")
PRIORITIES = ("Low", "Normal", "High", "Critical")
STAGES = ("Backlog", "Ready", "In progress", "In review")

AUTHOR = Field("author", "ref", to="person", default=ME, editable=False, panel=False)
_STATE = Field("state", "choice", choices=("Open", "Closed"), default="Open", editable=False, listed=True, filter=True)
_DESCRIPTION = Field("description", "longtext")


def _is_open(row: Row) -> bool:
    return bool(row["state"] == "Open")


def _closing(noun: str) -> list[Action]:
    return [
        Action("close", f"Close {noun}", "Closed.", sets={"state": "Closed"}, when=_is_open, confirm="none", bulk=True),
        Action(
            "reopen",
            f"Reopen {noun}",
            "Reopened.",
            sets={"state": "Open"},
            when=lambda row: not _is_open(row),
            confirm="none",
        ),
    ]


def commenting(column: str) -> Action:
    return Action(
        "comment",
        "Comment",
        "Your comment was posted.",
        [Field("text", "longtext", "Your comment", required=True)],
        run=actions.commenter(column),
        submit="Post comment",
    )


ISSUE = Resource(
    "issue",
    "issues",
    [
        Field("number", sql="'#' || t.id", listed=True),
        Field("title", required=True),
        IN_PROJECT,
        _STATE,
        Field("label", "choice", choices=LABELS, listed=True, filter=True, bulk=True),
        Field("priority", "choice", choices=PRIORITIES, listed=True, filter=True, bulk=True),
        Field("assignee", "ref", to="person", listed=True, bulk=True),
        Field("milestone", "ref", to="milestone", dropdown=True, bulk=True),
        Field("stage", "choice", choices=STAGES, default="Backlog", required=True),
        Field("due", "date", "Due date"),
        Field("confidential", "bool", filter=True),
        Field("hours_spent", "int", default=0, editable=False),
        Field("duplicate_of", "ref", to="issue", editable=False, panel=False),
        AUTHOR,
        Field("opened", "date", default=TODAY, editable=False, listed=True),
        _DESCRIPTION,
    ],
    title="title",
    aliases=["number"],
    order="opened DESC",
    can=("create", "update", "delete", "import", "export"),
    validate=actions.check_issue,
    create_submit="Create issue",
    actions=[
        commenting("issue_id"),
        *_closing("issue"),
        Action(
            "log_time",
            "Log time",
            "The time was logged.",
            [Field("hours", "int", required=True, minimum=1, maximum=24)],
            run=actions.log_time,
            submit="Add hours",
            menu=True,
        ),
        Action(
            "duplicate",
            "Close as duplicate",
            "Closed as a duplicate.",
            [Field("duplicate_of", "ref", "Original issue", to="issue", required=True)],
            sets={"state": "Closed"},
            run=actions.check_duplicate,
            when=_is_open,
            submit="Mark and close",
            menu=True,
        ),
        Action(
            "move",
            "Move to another project",
            "The issue was moved.",
            [replace(IN_PROJECT, label="New project")],
            sets={"milestone_id": None},
            run=actions.check_move,
            prompt="It keeps its comments and loses its milestone.",
            submit="Move",
            menu=True,
        ),
    ],
)

_ON_ISSUE = Field("issue", "ref", to="issue", cascade=True, panel=False, listed=True)

COMMENT = Resource(
    "comment",
    "comments",
    [
        _ON_ISSUE,
        Field("merge_request", "ref", to="merge_request", cascade=True, panel=False, listed=True),
        replace(AUTHOR, listed=True),
        Field("date", "date", default=TODAY, listed=True),
        Field("text", "longtext"),
    ],
    title="'Comment ' || id",
    order="date",
    can=("delete",),
    searchable=False,
)

ATTACHMENT = Resource(
    "attachment",
    "attachments",
    [replace(_ON_ISSUE, required=True), Field("name", required=True), Field("content", "longtext", required=True)],
    can=("create", "delete"),
    searchable=False,
)

_COUNT = "SELECT count(*) FROM issues WHERE milestone_id = t.id AND state = '{}'"

MILESTONE = Resource(
    "milestone",
    "milestones",
    [
        Field("name", required=True, unique=True),
        IN_PROJECT,
        _STATE,
        Field("due", "date", "Due date", listed=True),
        Field("open_issues", "int", sql=_COUNT.format("Open"), listed=True),
        Field("closed_issues", "int", sql=_COUNT.format("Closed"), listed=True),
        _DESCRIPTION,
    ],
    actions=_closing("milestone"),
)

ARTICLE = Resource(
    "article",
    "articles",
    [Field("title", required=True, unique=True), Field("summary", listed=True), Field("text", "longtext")],
    title="title",
    path="/wiki",
    singular="page",
    plural="Wiki pages",
)

RESOURCES = (ISSUE, COMMENT, ATTACHMENT, MILESTONE, ARTICLE)
