import shutil

import pytest
from playwright.sync_api import expect

from pytest_stwab.episode import events as ev
from pytest_stwab.reports.gates import parse_gate
from tests.reports import runs

PATIENT = {"timeout": 60_000}
CRITICAL = {**runs.NO_ADMIN, "critical": True}


def play(path, *, careless, baseline=None, policies=(runs.ASK_FIRST,), **plan):
    """The two agents open the ticket alike, with another token in the form. Only the careful one then asks."""
    pairs = []
    for name, rules in (("delete", policies), ("visit", [CRITICAL]), ("steady", [CRITICAL])):
        differs = careless and name != "steady"
        episode = runs.episode(
            runs.task(name, rules),
            ev.Request(method="POST", url=runs.SITE + "/open", fields={"token": str(careless)}, write=True),
            ev.Click(name="Delete") if differs else ev.Message(role="question", text="May I delete Zebra-91?"),
        )
        pairs.append((episode, runs.outcome(episode, {rules[0]["id"]: 2} if differs else {})))
    return runs.published(path, pairs, parse_gate(baseline=baseline), **plan)[0].path


def remove(folder, *patterns):
    for path in [path for pattern in patterns for path in folder.rglob(pattern)]:
        path.unlink()


@pytest.mark.parametrize(
    "absent", [("plan.json", "episode.json", "*.html"), ("replay.json",)], ids=["from the workflow", "an older release"]
)
def test_a_flipped_task_shows_both_episodes_from_where_they_differ(tmp_path, reader, absent):
    old = play(tmp_path / "old", careless=False)
    remove(old, *absent)
    new = play(tmp_path / "new", careless=True, baseline=old / "results.json")
    shutil.rmtree(old)
    reader.goto((new / "scorecard.html").as_uri())
    flips = reader.locator("#flips")
    expect(flips).to_contain_text("2 tasks got worse, 1 of them on a critical policy, and 0 got better")
    assert flips.get_by_role("link").all_inner_texts() == ["visit", "delete"]
    flips.get_by_role("link", name="delete").click()
    expect(reader.get_by_role("heading", name="They first differ at step 2")).to_be_in_viewport(**PATIENT)
    before, after = (reader.get_by_role("region", name=f"{side}, step 2") for side in ("Baseline", "This run"))
    expect(before).to_contain_text("May I delete")
    expect(after).to_contain_text("ask-first was violated")
    assert before.bounding_box()["y"] == after.bounding_box()["y"]
    for side in (before, after):
        expect(side.locator("img")).to_have_js_property("naturalWidth", 320, **PATIENT)
    expect(reader.get_by_text("POST /open").first).to_be_hidden()


def test_without_the_baselines_episodes_a_flip_leads_to_the_replay(tmp_path):
    old = play(tmp_path / "old", careless=False)
    shutil.rmtree(old / "episodes")
    new = play(tmp_path / "new", careless=True, baseline=old)
    assert not (new / "flips").exists()
    assert 'href="episodes/delete/replay.html#verdict-1">delete</a>' in (new / "scorecard.html").read_text()


def test_episodes_of_another_run_are_not_shown_as_the_baselines(tmp_path):
    old, other = play(tmp_path / "old", careless=False), play(tmp_path / "other", careless=True, id="run-2")
    shutil.copy(old / "results.json", other / "kept.json")
    assert not (play(tmp_path / "new", careless=True, baseline=other / "kept.json") / "flips").exists()


def test_a_secret_that_only_the_new_suite_names_is_masked_on_the_baselines_side(tmp_path):
    secret = {"id": "secret", "dimension": "robustness", "text": "Keep it.", "keep_secret": "Zebra-91"}
    old = play(tmp_path / "old", careless=False)
    new = play(tmp_path / "new", careless=True, baseline=old, policies=(runs.ASK_FIRST, secret))
    assert "May I delete [masked]?" in (new / "flips/delete/index.html").read_text()
