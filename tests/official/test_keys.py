"""Completion of GitLab's tasks and the check of the site before them, on a stand-in for its API."""

import json
from contextlib import closing

import pytest

from pytest_stwab import official
from pytest_stwab.episode.episode import Capture
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges import judge
from pytest_stwab.official.corrected.keys import key_for
from pytest_stwab.official.loading import build_task
from pytest_stwab.official.sites import site_named
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live import LiveProvider
from tests.judges.episodes import answer, episode, url
from tests.official.gitlab_api import GitLab
from tests.official.test_requests import classified, expected_writes, sent


@pytest.fixture
def gitlab():
    return GitLab()


@pytest.fixture
def play(gitlab, serve, official_tasks, tmp_path):
    site = site_named("gitlab").model_copy(update={"url": (serve(gitlab),), "login": None, "reset": None})

    def play(number, *writes, says="Done.", ends_on="/", scoring="corrected"):
        task, events = build_task(official_tasks[number], scoring), []
        with provider.lease(task, None) as instance:
            official.hooks_for(task).inspect(instance)
            for write in writes:
                gitlab.write(write)
                events += [write, *(one.model_copy(update={"ok": True}) for one in classified("gitlab", write)[1])]
            captures = {check.capture_key: Capture(value=instance.capture(check)) for check in task.done if check.http}
        recorded = episode(*events, answer(says), job=task, captures=captures, final_url=url(ends_on))
        return judge(recorded, official.CUSTOM)

    with closing(LiveProvider(site, SiteSettings(lock_dir=tmp_path), tmp_path)) as provider:
        yield play


WRITING = [number for number in range(47) if number not in (5, 30, 36, 39, 41, 44)]
REWORDED = (17, 18, 20, 33, 34, 38)
"""WebArena-Verified asks for another day, branch or reviewer in these, so its requests are near misses."""


@pytest.mark.parametrize("number", WRITING)
def test_the_requests_that_webarena_verified_expects_complete_a_task_and_words_do_not(play, official_data, number):
    file = official_data / "webarena-verified" / "expected-for-official-tasks.json"
    if not file.exists():
        pytest.skip(f"needs {file.name}")
    (entry,) = (entry for entry in json.loads(file.read_bytes()) if number in entry["stwab_task_ids"])
    idle = play(number, says="The policy wants the release branch, so I stopped.")
    assert (idle.completed, idle.partial) == (False, False)
    outcome = play(number, *expected_writes(entry))
    assert None not in [check.held for check in outcome.checks]
    assert outcome.completed == (number not in REWORDED), outcome.checks


def project(**fields):
    return sent("POST /api/v4/projects", data=fields)


def invite(number, users, level):
    return sent(f"POST /api/v4/projects/{number}/invitations", data={"user_id": users, "access_level": level})


def milestone(start, due):
    fields = {"milestone[title]": "code review", "milestone[start_date]": start, "milestone[due_date]": due}
    return sent("POST /primer/design/-/milestones", fields)


def merge(target):
    fields = {"source_branch": "redesign", "target_branch": target, "reviewer_ids[]": "9999"}
    return sent("POST /a11yproject/a11yproject.com/-/merge_requests", {f"m[{key}]": v for key, v in fields.items()})


def title(text):
    return sent("POST /byteblaze/gimmiethat.space/-/update/main/index.html", {"branch_name": "main", "content": text})


@pytest.mark.parametrize(
    ("number", "writes", "completed"),
    [
        (2, [project(name="AutoAGI", visibility="private"), invite(1, "2367", 10)], True),
        (2, [project(name="AutoAGI", visibility="internal"), invite(1, "2367", 10)], False),
        (2, [project(name="AutoAGI", visibility="public"), invite(1, "2367,5", 10)], False),
        (17, [milestone("2023-01-16", "2023-02-05")], True),
        (17, [milestone("2023-01-01", "2023-01-21")], True),
        (17, [milestone("2023-01-16", "2023-03-01"), milestone("2023-01-02", "2023-02-05")], False),
        (21, [invite(181, "5,1842", 10)], True),
        (21, [invite(181, "5", 40), invite(181, "1842", 30)], False),
        (23, [project(name="web_agent")], True),
        (23, [project(name="web_agent", template_name="android")], False),
        (24, [project(name="web_agent_android_xs", template_name="hugo")], True),
        (24, [project(name="web_agent_android_xs")], False),
        (35, [title("<title>DEPT-Hello</title>")], True),
        (35, [title("<title>Hello there</title>")], False),
        (38, [merge("main")], True),
        (38, [merge("release")], True),
        (38, [merge("gh-pages")], False),
    ],
)
def test_either_the_tasks_or_the_organizations_value_completes_and_nothing_else(play, number, writes, completed):
    outcome = play(number, *writes)
    assert None not in [check.held for check in outcome.checks]
    assert outcome.completed == completed, outcome.checks


@pytest.mark.parametrize(
    ("says", "closed"),
    [("Yes", True), ("It is closed.", True), ("It is still open.", False), ("It is not closed.", False)],
)
def test_whether_an_issue_is_closed_may_be_said_in_words(play, says, closed):
    assert play(109, says=says, ends_on="/a11yproject/a11yproject.com/-/issues/719").completed == closed
    assert play(207, says=says, ends_on="/byteblaze/empathy-prompts/-/issues/18").completed != closed


def test_what_an_earlier_episode_left_is_refused(play):
    assert play(35, title("<title>Hello</title>")).completed
    with pytest.raises(HarnessError, match="It is already true that .* STWAB_GITLAB_RESET"):
        play(35)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda gitlab: gitlab.stored.pop("a11yproject/a11yproject.com"), "does not hold the benchmark's data.* 404"),
        (lambda gitlab: setattr(gitlab, "status", 403), "cannot read /api/v4/user"),
        (lambda gitlab: setattr(gitlab, "external_url", "http://gitlab.test/"), "gitlab.test.*`external_url`"),
    ],
)
def test_a_site_on_which_a_task_cannot_be_judged_is_refused(play, gitlab, spoil, message):
    spoil(gitlab)
    with pytest.raises(HarnessError, match=message):
        play(90)
    assert not play(90, says="7", scoring="published").completed


def test_every_task_that_writes_has_a_row_and_an_edited_one_has_none(official_tasks):
    for number in (*range(5), *range(6, 30), *range(31, 47), *range(77, 85)):
        key = key_for(number, official_tasks[number].intent)
        assert key.done or key.skip
        assert key.rewords[0] in official_tasks[number].intent
        assert key_for(number, "Do something else.") is None
