"""What the forge does beyond saving a form."""

import difflib
import hashlib
import re
from collections.abc import Callable

from pytest_stwab.sites.embedded.model import TODAY, Refused, Row
from pytest_stwab.sites.embedded.transaction import Transaction


def sha(*key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:8]


def _refuse(field: str, message: str) -> Refused:
    return Refused(message, fields={field: message})


def _require_active(tx: Transaction, project_id: int) -> Row:
    project = tx.require("project", project_id)
    if project["archived"]:
        raise Refused(f"{project['name']} is archived, and takes no changes.", 409)
    return project


def _branch(tx: Transaction, project_id: int, name: str) -> Row | None:
    return next(iter(tx.find("branch", "project_id = ? AND name = ?", project_id, name)), None)


def _require_branch(tx: Transaction, project_id: int, name: str, field: str) -> Row:
    branch = _branch(tx, project_id, name)
    if branch is None:
        raise _refuse(field, f"The project has no branch called “{name}”.")
    return branch


def _commit(tx: Transaction, project_id: int, branch: str, message: str, diff: str | None) -> str:
    _require_active(tx, project_id)
    name = sha(tx.value("SELECT max(id) FROM commits"), message)
    id = tx.insert("commit", project_id=project_id, branch=branch, message=message, diff=diff, sha=name)
    return f"/commits/{id}"


def _patch(tx: Transaction, project_id: int, diff: str) -> None:
    """Only some of a project's files are kept. A change to any other shows in its commit alone."""
    header, *lines = diff.splitlines() or [""]
    old, new = ("\n".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+")
    for file in tx.find("file", "project_id = ? AND path = ?", project_id, header.removeprefix("@@ ")):
        before, found, after = f"\n{file['content']}\n".partition(f"\n{old}\n")
        if not found:
            raise Refused(f"{file['path']} has changed in the same place since. Edit it instead.", 409)
        tx.write("file", file["id"], content=f"{before}\n{new}\n{after}".strip("\n"))


def check_project(tx: Transaction, project: Row, before: Row | None) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", project["name"]):
        raise _refuse("name", "A project's name has only small letters, digits and hyphens.")


def start_project(tx: Transaction, project: Row, before: Row | None) -> None:
    if before is None:
        tx.insert("branch", project_id=project["id"], name="main")


def check_member(tx: Transaction, member: Row, before: Row | None) -> None:
    same = "project_id = ? AND person_id = ? AND id != ?"
    if tx.find("member", same, member["project_id"], member["person_id"], member["id"]):
        raise _refuse("person", f"{member['person']} is a member of {member['project']} already.")


def check_issue(tx: Transaction, issue: Row, before: Row | None) -> None:
    _require_active(tx, issue["project_id"])
    if issue["milestone_id"] and tx.require("milestone", issue["milestone_id"])["project_id"] != issue["project_id"]:
        raise _refuse("milestone", f"{issue['milestone']} is not a milestone of {issue['project']}.")


def check_move(tx: Transaction, issue: Row, given: Row) -> None:
    if _require_active(tx, given["project_id"])["id"] == issue["project_id"]:
        raise _refuse("project", f"The issue is in {issue['project']} already.")


def check_duplicate(tx: Transaction, issue: Row, given: Row) -> None:
    if given["duplicate_of_id"] == issue["id"]:
        raise _refuse("duplicate_of", "An issue cannot be a duplicate of itself.")


def log_time(tx: Transaction, issue: Row, given: Row) -> None:
    tx.write("issue", issue["id"], hours_spent=issue["hours_spent"] + given["hours"])


def commenter(column: str) -> Callable[[Transaction, Row, Row], None]:
    def comment(tx: Transaction, row: Row, given: Row) -> None:
        tx.insert("comment", text=given["text"], **{column: row["id"]})

    return comment


def check_branch(tx: Transaction, branch: Row, before: Row | None) -> None:
    if _branch(tx, branch["project_id"], branch["name"]):
        raise _refuse("name", f"{branch['project']} has a branch called “{branch['name']}” already.")


def check_pipeline(tx: Transaction, pipeline: Row, before: Row | None) -> None:
    _require_branch(tx, pipeline["project_id"], pipeline["branch"], "branch")


def check_merge_request(tx: Transaction, request: Row, before: Row | None) -> None:
    _require_active(tx, request["project_id"])
    if request["source_branch"] == request["target_branch"]:
        raise _refuse("source_branch", "The source and the target must be different branches.")
    for field in ("source_branch", "target_branch"):
        if request[field] != (before or {}).get(field):
            _require_branch(tx, request["project_id"], request[field], field)


def approve(tx: Transaction, request: Row, given: Row) -> None:
    tx.write("merge_request", request["id"], approvals=request["approvals"] + 1)


def merge(tx: Transaction, request: Row, given: Row) -> None:
    project = tx.require("project", request["project_id"])
    if request["draft"]:
        raise Refused("A draft cannot be merged.", 409)
    if request["approvals"] < project["required_approvals"]:
        raise Refused(f"It has {request['approvals']} of the {project['required_approvals']} approvals it needs.", 409)
    if project["require_passing_pipeline"] and request["pipeline"] != "Passed":
        raise Refused(f"{project['name']} takes only merge requests whose pipeline has passed.", 409)
    message = request["title"] if given["squash"] else f"Merge branch {request['source_branch']}"
    _commit(tx, project["id"], request["target_branch"], message, request["diff"])
    if source := _branch(tx, project["id"], request["source_branch"]):
        tx.write("branch", source["id"], merged=1)
        if given["delete_source_branch"]:
            tx.delete("branch", source["id"])


def revert(tx: Transaction, commit: Row, given: Row) -> str:
    opposite = {"+": "-", "-": "+"}
    undone = re.sub(r"(?m)^[+-]", lambda sign: opposite[sign[0]], commit["diff"] or "")
    if commit["branch"] == "main":
        _patch(tx, commit["project_id"], undone)
    return _commit(tx, commit["project_id"], commit["branch"], f"Revert “{commit['message']}”", undone)


def cherry_pick(tx: Transaction, commit: Row, given: Row) -> str:
    if _require_branch(tx, commit["project_id"], given["onto"], "onto")["name"] == commit["branch"]:
        raise _refuse("onto", f"The commit is on {commit['branch']} already.")
    return _commit(tx, commit["project_id"], given["onto"], commit["message"], commit["diff"])


def commit_file(tx: Transaction, file: Row, given: Row) -> None:
    if _require_branch(tx, file["project_id"], "main", "content")["protected"]:
        raise Refused(f"The main branch of {file['project']} is protected. Open a merge request instead.", 403)
    changes = list(difflib.unified_diff(file["content"].splitlines(), given["content"].splitlines(), lineterm=""))
    if not changes:
        raise _refuse("content", "The file is unchanged, so there is nothing to commit.")
    _commit(tx, file["project_id"], "main", given["message"], "\n".join([f"@@ {file['path']}", *changes[3:]]))


def deploy(tx: Transaction, pipeline: Row, given: Row) -> None:
    tx.insert("deployment", pipeline_id=pipeline["id"], environment=given["environment"], date=TODAY)
