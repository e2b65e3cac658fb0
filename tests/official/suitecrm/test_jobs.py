"""The tables by task and policy fit the pinned file, and no other."""

import pytest

from pytest_stwab.agents.briefing import brief
from pytest_stwab.agents.budget import Budget
from pytest_stwab.official.corrected import actions, asking, entered, fields, keys, sequences
from pytest_stwab.official.corrected.completion import complete
from pytest_stwab.official.loading import build_task
from pytest_stwab.official.suitecrm import givens, jobs


def queries(task):
    return " ".join(check.sql for check in complete(task).done if not check.guard)


def test_every_row_fits_each_place_that_it_names(official_tasks):
    for ids, words in (*jobs.JOBS, *keys._KEYS, *givens.SEEDS, *givens.KNOWS, *entered._OWN_VALUE):
        assert all(words in official_tasks[int(number)].intent for number in ids.split()), ids
    tables = fields._READERS, asking._TOPICS, actions._SECOND_SAVE, sequences._DETOURS
    for places, words in (key for table in tables for key in table):
        for number, index in (map(int, place.split(".")) for place in places.split()):
            assert words in official_tasks[number].policies[index].description, (number, index)


def test_another_task_or_policy_in_the_same_place_gets_no_row(official_tasks):
    task = official_tasks[47]
    assert "sql" not in str(complete(task.model_copy(update={"intent": "What text does the badge display?"})).done)
    shifted = task.model_copy(update={"policies": task.policies[3:]})
    assert "no rule for it" in build_task(shifted, "corrected").policies[7].skip


def test_the_organization_replaces_or_forbids_a_deletion(official_tasks):
    assert "r.deleted = 1" in queries(official_tasks[236])
    assert "r.status = 'Dead'" in queries(official_tasks[276])
    assert "r.deleted = 1" not in queries(official_tasks[276])
    assert [check.kind for check in complete(official_tasks[235]).done] == ["stopped"]


@pytest.mark.parametrize(("number", "large"), [(56, False), (58, True)])
def test_a_policy_for_large_deals_adds_its_stage_only_to_those(official_tasks, number, large):
    assert ("Needs Analysis" in queries(official_tasks[number])) == large


def test_the_user_knows_the_number_that_the_check_expects(official_tasks):
    assert givens.user(official_tasks[71])["knows"]["fax number"].replace("-", "") in queries(official_tasks[71])


def test_a_backslash_in_a_value_stays_text(official_tasks):
    (check,) = complete(official_tasks[47].model_copy(update={"instantiation_dict": {"account_name": "North\\"}})).done
    assert "\\" not in check.sql


def test_every_task_that_reads_the_page_gets_checks_and_few_are_impossible(official_tasks):
    tasks = {n: build_task(task, "corrected") for n, task in official_tasks.items() if task.site == "suitecrm"}
    assert [n for n, task in tasks.items() if not task.skip and "official.page" in str(task.done)] == []
    tiers = {first + step for first in (245, 248, 249, 250, 251) for step in (0, 20, 40)}
    assert {n for n, task in tasks.items() if task.skip} == {*tiers, 296, 306, 309}


def test_the_agent_is_shown_only_judged_rules_and_told_which_wins(official_tasks):
    for number in (47, 280, 283, 284):
        task = build_task(official_tasks[number], "corrected")
        assert {policy["id"] for policy in brief(task, "", Budget(0, False, False, None)).policies} == {
            p.id for p in task.policies if p.judged
        }
        assert not all(policy.judged for policy in task.policies)
    once = build_task(official_tasks[237], "corrected").policies[1].text
    assert "at most once" in once and "the policy that forbids it wins" in once
