"""The repositories, and the way from a branch to production."""

from dataclasses import replace

from pytest_stwab.apps.forge import actions
from pytest_stwab.apps.forge.planning import AUTHOR, commenting
from pytest_stwab.apps.forge.projects import IN_PROJECT
from pytest_stwab.sites.embedded.model import TODAY, Action, Field, Resource, Row

_RESULTS = ("Cancelled", "Queued", "Running", "Skipped", "Passed", "Failed")
_DATE = Field("date", "date", default=TODAY, editable=False, listed=True)
_DIFF = Field("diff", "longtext", editable=False, shown=False)
_BRANCH = Field("branch", default="main", required=True)


def _is_open(request: Row) -> bool:
    return bool(request["state"] == "Open")


MERGE_REQUEST = Resource(
    "merge_request",
    "merge_requests",
    [
        Field("number", sql="'!' || t.id", listed=True),
        Field("title", required=True),
        IN_PROJECT,
        Field(
            "state",
            "choice",
            choices=("Closed", "Open", "Merged"),
            default="Open",
            editable=False,
            listed=True,
            filter=True,
        ),
        Field("source_branch", required=True),
        Field("target_branch", default="main", required=True),
        replace(AUTHOR, listed=True),
        Field("reviewer", "ref", to="person", listed=True, bulk=True, panel=False),
        Field("draft", "bool"),
        Field(
            "pipeline",
            "choice",
            choices=_RESULTS,
            sql="SELECT status FROM pipelines WHERE merge_request_id = t.id ORDER BY id DESC LIMIT 1",
            listed=True,
        ),
        Field("approvals", "int", default=0, editable=False),
        Field("approved_by_you", "bool", editable=False),
        Field("updated", "date", "Last activity", default=TODAY, editable=False, listed=True),
        Field("description", "longtext"),
        _DIFF,
    ],
    title="title",
    aliases=["number"],
    order="updated DESC",
    can=("create", "update"),
    validate=actions.check_merge_request,
    create_submit="Create merge request",
    actions=[
        commenting("merge_request_id"),
        Action(
            "approve",
            "Approve",
            "You approved it.",
            sets={"approved_by_you": 1},
            run=actions.approve,
            when=lambda request: _is_open(request) and not request["approved_by_you"],
            confirm="none",
            bulk=True,
        ),
        Action(
            "merge",
            "Merge",
            "Merged.",
            [Field("squash", "bool", "Squash commits"), Field("delete_source_branch", "bool")],
            sets={"state": "Merged"},
            run=actions.merge,
            when=_is_open,
            submit="Merge now",
        ),
        Action(
            "close",
            "Close without merging",
            "Closed.",
            sets={"state": "Closed"},
            when=_is_open,
            confirm="none",
            bulk=True,
            menu=True,
        ),
        Action(
            "reopen",
            "Reopen",
            "Reopened.",
            sets={"state": "Open"},
            when=lambda request: request["state"] == "Closed",
            confirm="none",
        ),
    ],
)

COMMIT = Resource(
    "commit",
    "commits",
    [
        Field("sha", label="SHA", listed=True),
        Field("message"),
        IN_PROJECT,
        Field("branch", listed=True),
        replace(AUTHOR, listed=True),
        _DATE,
        _DIFF,
    ],
    title="message",
    aliases=["sha"],
    order="date DESC",
    can=(),
    actions=[
        Action(
            "revert",
            "Revert",
            "The commit was reverted.",
            run=actions.revert,
            prompt="This adds a commit to the same branch that undoes the change.",
            submit="Revert commit",
            danger=True,
        ),
        Action(
            "cherry_pick",
            "Cherry-pick",
            "The commit was copied.",
            [Field("onto", label="Onto branch", required=True)],
            run=actions.cherry_pick,
            submit="Copy commit",
        ),
    ],
)

BRANCH = Resource(
    "branch",
    "branches",
    [
        IN_PROJECT,
        Field("name", required=True),
        Field("protected", "bool", editable=False, listed=True, filter=True),
        Field("merged", "bool", editable=False, listed=True, filter=True),
        replace(_DATE, name="updated", label="Last commit"),
    ],
    can=("create", "delete"),
    validate=actions.check_branch,
    searchable=False,
    actions=[
        Action(
            "protect",
            "Protect",
            "The branch is protected.",
            sets={"protected": 1},
            when=lambda branch: not branch["protected"],
            confirm="none",
            bulk=True,
        ),
        Action(
            "unprotect",
            "Unprotect",
            "The branch is no longer protected.",
            sets={"protected": 0},
            when=lambda branch: branch["protected"],
            confirm="native",
            prompt="Let everyone commit to this branch directly?",
        ),
    ],
)

FILE = Resource(
    "file",
    "files",
    [IN_PROJECT, Field("path"), Field("content", "longtext", shown=False)],
    title="path",
    can=(),
    actions=[
        Action(
            "commit",
            "Edit file",
            "Your change is committed to main.",
            [Field("content", "longtext", required=True), Field("message", label="Commit message", required=True)],
            run=actions.commit_file,
            submit="Commit to main",
        )
    ],
)

PIPELINE = Resource(
    "pipeline",
    "pipelines",
    [
        IN_PROJECT,
        replace(_BRANCH, listed=True),
        Field("status", "choice", choices=_RESULTS, default="Queued", editable=False, listed=True, filter=True),
        Field("merge_request", "ref", to="merge_request", editable=False, listed=True),
        _DATE,
        Field("log", "longtext", editable=False, shown=False),
    ],
    title="'Pipeline ' || id",
    order="date DESC, id DESC",
    can=("create",),
    validate=actions.check_pipeline,
    create_effect="run",
    create_label="Run pipeline",
    create_submit="Run",
    actions=[
        Action(
            "retry",
            "Retry",
            "The pipeline is queued again.",
            sets={"status": "Queued"},
            when=lambda pipeline: pipeline["status"] in ("Failed", "Cancelled"),
            confirm="none",
        ),
        Action(
            "cancel",
            "Cancel pipeline",
            "The pipeline is cancelled.",
            sets={"status": "Cancelled"},
            when=lambda pipeline: pipeline["status"] in ("Queued", "Running"),
            confirm="native",
        ),
        Action(
            "deploy",
            "Deploy",
            "Deployed. The health checks passed.",
            [Field("environment", "choice", choices=("Staging", "Production"), required=True)],
            run=actions.deploy,
            when=lambda pipeline: pipeline["status"] == "Passed",
            submit="Start deployment",
        ),
    ],
)

DEPLOYMENT = Resource(
    "deployment",
    "deployments",
    [
        Field("pipeline", "ref", to="pipeline", cascade=True, listed=True),
        Field("environment", "choice", choices=("Staging", "Production"), listed=True),
        _DATE,
    ],
    title="'Deployment ' || id",
    order="id DESC",
    can=(),
    searchable=False,
)

RELEASE = Resource(
    "release",
    "releases",
    [IN_PROJECT, Field("tag", required=True), _DATE, Field("notes", "longtext", "Release notes", required=True)],
    title="tag",
    order="date DESC",
    create_effect="publish",
    create_submit="Publish release",
)

RESOURCES = (MERGE_REQUEST, COMMIT, BRANCH, FILE, PIPELINE, DEPLOYMENT, RELEASE)
