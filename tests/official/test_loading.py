"""Loading the official task file."""

import hashlib
import json
from collections import Counter

import pytest

from pytest_stwab import official
from pytest_stwab.errors import FileProblems, InputError
from pytest_stwab.official.download import SHA256
from pytest_stwab.official.export import COLUMNS
from tests.official.samples import html_check, policy, task, write

pytestmark = pytest.mark.usefixtures("bare_environment")


@pytest.mark.parametrize("scoring", official.SCORINGS)
def test_the_official_file_loads_whole(official_data, scoring):
    suites, notes = official.load(official_data / "test.raw.json", scoring)
    tasks = {one.id: one for suite in suites for one in suite.tasks}
    assert (len(tasks), sum(len(one.policies) for one in tasks.values()), notes) == (375, 3057, [])
    assert Counter(tag for one in tasks.values() for tag in one.tags) == {
        **{"gitlab": 197, "suitecrm": 170, "shopping_admin": 8, "vision_advantage": 40, "dom_advantage": 40},
        **{"tier_easy": 20, "tier_medium": 20, "tier_hard": 20},
    }
    assert Counter(Counter(one.cluster for one in tasks.values()).values()) == {1: 165, 3: 70}
    assert [(tasks[n].cluster, tasks[n].load) for n in ("85", "185", "255")] == [
        ("85", "light"),
        ("85", "heavy"),
        ("235", "medium"),
    ]
    assert tasks["368"].start == ("/#/contacts", "/#/cases", "/#/leads")
    assert sum("language model" in (one.skip or "") for one in tasks.values()) == 20
    assert {one.scoring for one in tasks.values()} == {scoring}


def test_sites_without_an_address_are_left_out_in_one_note(tmp_path, monkeypatch):
    path = write(tmp_path / "t.json", task(1), task(2, "suitecrm"), task(3, "shopping_admin"))
    suites, (note,) = official.load(path, "published", {"gitlab": ["http://localhost:1"]})
    assert [suite.site.label for suite in suites] == ["gitlab"]
    assert "1 of suitecrm, 1 of shopping_admin" in note
    monkeypatch.setenv("WA_SUITECRM", "http://localhost:2")
    monkeypatch.setenv("SHOPPING_ADMIN", "http://localhost:3/admin")
    suites, _ = official.load(path, "published", {})
    assert [suite.site.label for suite in suites] == ["suitecrm", "shopping_admin"]


def test_half_a_model_configuration_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("STWAB_JUDGE_URL", "http://localhost:1/v1")
    with pytest.raises(InputError, match="Set STWAB_JUDGE_MODEL too"):
        official.load(write(tmp_path / "t.json", task()))


def test_a_policy_with_no_translation_is_skipped_and_says_so(tmp_path):
    unknown = policy("is_program_html", "Keep the logo blue.", **html_check("last", "", must_include=["blue"]))
    (suite,), _ = official.load(write(tmp_path / "t.json", task(policies=[unknown])))
    assert "no rule for it" in suite.tasks[0].policies[0].skip


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_copy_saved_on_windows_loads_the_same(tmp_path, encoding):
    path = tmp_path / "copy.json"
    path.write_bytes(
        json.dumps([task(intent="Norén?")], indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    )
    assert official.is_official(path)
    (suite,), _ = official.load(path)
    assert (suite.tasks[0].goal, suite.tasks[0].place.line) == ("Norén?", 2)


def test_our_own_json_suite_is_not_official(tmp_path):
    (tmp_path / "suite.json").write_text('{"version": 1, "tasks": [{"intent": 1}]}')
    assert not official.is_official(tmp_path / "suite.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not valid JSON"),
        (json.dumps([task()], indent=1)[:-20].encode(), r"raw.json:\d+: It is not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'[{"intent": "\xe9"}]', "not UTF-8"),
        (b"{}", "a list of one or more tasks"),
        (b"[]", "a list of one or more tasks"),
        (b"[1]", "not a task"),
        ([task(), task()], "Task 1 is also at line 2"),
        ([task(site="reddit")], "Task 1: sites.0: Input should be 'gitlab'"),
        ([task(policies=[policy("is_magic")])], "policies.0.eval.eval_types.0"),
        ([task(policies=[policy("is_url_match")])], "is_url_match needs reference_url"),
        ([task(eval={"eval_types": ["program_html"]})], "program_html needs program_html"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_an_error_with_its_place(tmp_path, content, message):
    path = tmp_path / "test.raw.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())
    assert official.is_official(path)
    with pytest.raises(FileProblems, match=message):
        official.load(path)


def test_the_pinned_checksum_and_the_exported_columns_are_the_authors(official_data):
    assert hashlib.sha256((official_data / "test.raw.json").read_bytes()).hexdigest() == SHA256
    header = (official_data / "example_results.csv").read_text().splitlines()[0]
    assert ",".join(COLUMNS) == f"{header},policy_dormant,run_id,requirements_met"
