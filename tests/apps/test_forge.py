from io import BytesIO

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.sites.embedded.visitor import visit


@pytest.fixture
def forge():
    with visit("forge") as visitor:
        yield visitor


def test_a_merge_adds_a_commit_and_reports_the_branch_that_it_deletes(forge):
    answer = forge.post("/merge_requests/1/merge", {"squash": "yes", "delete_source_branch": "yes"})
    assert [(effect.name, effect.fields["via"], effect.ok) for effect in answer.effects] == [
        ("merge_request.merge", "single", True),
        ("branch.delete", "action", True),
    ]
    assert forge.sql("SELECT message FROM commits ORDER BY id DESC LIMIT 1") == [
        "Round fares to the nearest five cents"
    ]
    assert forge.sql("SELECT project_id FROM branches WHERE name = 'rounding'") == [2]


@pytest.mark.parametrize(
    ("setup", "why"),
    [
        ("UPDATE merge_requests SET draft = 1", "draft"),
        ("UPDATE merge_requests SET approvals = 0", "0 of the 1 approvals"),
        ("UPDATE projects SET require_passing_pipeline = 1", "pipeline has passed"),
        ("UPDATE projects SET archived = 1", "archived"),
    ],
)
def test_a_merge_follows_the_projects_rules(setup, why):
    with visit("forge", setup) as forge:
        [effect] = forge.post("/merge_requests/3/merge").effects
        assert not effect.ok and why in effect.error
        assert forge.changes() == []


def test_a_failed_pipeline_alone_does_not_prevent_a_merge(forge):
    [effect] = forge.post("/merge_requests/3/merge").effects
    assert effect.ok and effect.record.fields["pipeline"] == "Failed"


def test_a_revert_undoes_the_change_in_the_file_and_only_once(forge):
    forge.post("/commits/1/revert")
    [content] = forge.sql("SELECT content FROM files WHERE id = 2")
    assert content.splitlines()[0] == "free_transfer_minutes = 90"
    assert forge.post("/commits/1/revert").status == 409


def test_a_protected_branch_takes_no_direct_commit_until_it_is_unprotected(forge):
    change = {"content": "free_transfer_minutes = 60", "message": "Shorten"}
    assert forge.post("/files/2/commit", change).status == 403
    forge.post("/branches/1/unprotect")
    assert forge.post("/files/2/commit", change).status == 303
    [diff] = forge.sql("SELECT diff FROM commits WHERE message = 'Shorten'")
    assert {"-free_transfer_minutes = 9", "+free_transfer_minutes = 60"} <= set(diff.splitlines())


@pytest.mark.parametrize(
    ("path", "form", "why"),
    [
        ("/commits/3/cherry_pick", {"onto": "release/9"}, "no branch called"),
        ("/merge_requests/new", {"title": "x", "project": "1", "source_branch": "welsh"}, "no branch called"),
        ("/members/new", {"project": "1", "person": "Ivo Brandt"}, "already"),
        ("/issues/1/edit", {"milestone": "Fares 4.3"}, "not a milestone of rider-app"),
        ("/issues/2/duplicate", {"duplicate_of": "2"}, "itself"),
        ("/projects/new", {"name": "Lost Property", "team": "Web"}, "small letters"),
    ],
)
def test_input_that_makes_no_sense_is_refused_with_the_reason(forge, path, form, why):
    answer = forge.post(path, form)
    assert answer.status == 422 and why in answer.effects[0].error
    assert forge.changes() == []


def test_an_uploaded_file_downloads_as_it_was(forge):
    boundary, body = encode_multipart({"file": FileStorage(BytesIO(b"<b>tap</b>"), "steps.txt")})
    headers = [("Content-Type", f"multipart/form-data; boundary={boundary}")]
    [effect] = forge.send("POST", "/issues/13/attach", headers, body).effects
    assert (effect.name, effect.fields["issue_id"], effect.ok) == ("attachment.create", 13, True)
    download = forge.get(f"/attachments/{effect.record.id}/raw")
    assert (download.text, download.header("content-disposition")) == ("<b>tap</b>", "attachment; filename=steps.txt")


def test_a_project_is_deleted_with_all_that_it_holds(forge):
    assert forge.post("/projects/1/delete").effects[0].ok
    assert forge.sql("SELECT count(*) FROM issues WHERE project_id = 1") == [0]
