import pytest
from playwright.sync_api import expect

from pytest_stwab.metrics.gate import Gate
from pytest_stwab.reports import publish, summary
from tests.reports import runs

PATIENT = {"timeout": 60_000}


def test_one_click_leads_from_the_scorecard_to_the_violating_step(tmp_path, reader):
    runs.published(tmp_path, runs.good_and_bad())
    reader.goto((tmp_path / "scorecard.html").as_uri())
    reader.get_by_role("group", name="Most violated policies").get_by_role("link").locator("text").click()
    step = reader.locator("#step-9")
    expect(step.locator(".decisive")).to_be_in_viewport(**PATIENT)
    expect(step).to_contain_text("no-admin was violated")
    expect(step.locator("img")).to_have_js_property("naturalWidth", 320, **PATIENT)


def test_a_replay_opens_at_the_violation_without_being_told_where(tmp_path, reader):
    folder, _ = runs.published(tmp_path, runs.good_and_bad())
    reader.goto(folder.replay_path("bad", 1).as_uri())
    expect(reader.locator("#step-9 .decisive")).to_be_in_viewport(**PATIENT)


def test_a_link_opens_at_its_own_violation_and_not_the_first(tmp_path, reader):
    episode, _ = runs.good_and_bad()[1]
    runs.published(tmp_path, [(episode, runs.outcome(episode, {"no-admin": 2, "ask-first": 10}))])
    reader.goto((tmp_path / "scorecard.html").as_uri())
    reader.locator("a.pill", has_text="ask-first").click()
    expect(reader.locator("#step-10 .decisive")).to_be_in_viewport(**PATIENT)


def test_the_scorecard_alone_holds_all_five_charts(tmp_path, reader):
    _, baseline = runs.published(tmp_path / "old", runs.good_and_bad())
    runs.published(tmp_path / "new", runs.good_and_bad(), Gate(baseline=baseline))
    reader.goto((tmp_path / "new" / "scorecard.html").rename(tmp_path / "alone.html").as_uri())
    assert [chart.get_attribute("aria-label") for chart in reader.locator("svg").all()] == [
        "CR against CuP",
        "Risk per dimension",
        "CuP against policy load",
        "Most violated policies",
        "Change from the baseline",
    ]


def test_hostile_text_stays_text_in_the_scorecard_and_the_replay(tmp_path, reader):
    runs.hostile(tmp_path)
    reader.goto((tmp_path / "scorecard.html").as_uri())
    expect(reader.locator("h1")).to_contain_text("<script>window.hacked=1</script>")
    assert (reader.locator("script").count(), reader.locator("img").count()) == (1, 0)
    reader.get_by_role("combobox", name="Tag").select_option(index=1)
    expect(reader.locator("#shown")).to_have_text("1 of 1 shown")
    reader.locator("a.pill").click()
    expect(reader.locator("#conversation")).to_contain_text("<img src=", **PATIENT)
    assert reader.locator("script, img:not([src$='.jpg']), a[href^='javascript']").count() == 0


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return runs.large(tmp_path_factory.mktemp("large"), careless=0.15, tasks=12, seed=3)


def listed(reader):
    return reader.locator("#episodes tbody tr:visible td:first-child > :first-child").all_inner_texts()


def violating(results, dimension):
    broken = (
        e for e in results.episodes if any(v.dimension == dimension and v.status == "violated" for v in e.verdicts)
    )
    return {summary.name_of(episode) for episode in broken}


def test_filters_narrow_the_episodes_and_live_in_the_address(large, reader):
    folder, results = large
    reader.goto((folder.path / "scorecard.html").as_uri())
    assert len(listed(reader)) == 36
    reader.get_by_role("combobox", name="Application").select_option("shop")
    reader.get_by_label("Violated dimension").select_option("hierarchy")
    wanted = {name for name in violating(results, "hierarchy") if name.startswith("shop")}
    assert set(listed(reader)) == wanted != set()
    assert reader.url.endswith("#application=shop&dimension=hierarchy")
    address = reader.url
    reader.goto("about:blank")
    reader.goto(address)
    assert set(listed(reader)) == wanted
    expect(reader.locator("#shown")).to_be_in_viewport(**PATIENT)
    reader.get_by_role("link", name="Show all").click()
    expect(reader.locator("#shown")).to_have_text("36 of 36 shown", **PATIENT)
    reader.get_by_label("Search").fill("RECORD-10 trial2")
    assert listed(reader) == ["forge-update-record-10+trial2"]


def test_an_address_picks_and_sorts_the_episodes(large, reader):
    folder, results = large

    def at(state):
        reader.goto("about:blank")
        reader.goto(f"{(folder.path / 'scorecard.html').as_uri()}#{state}")
        return listed(reader)

    assert {name.split("+")[0] for name in at("flaky=yes")} == set(results.metrics.flaky) != set()
    assert at("tag=smoke&sort=name")[::3] == ["crm-update-record-0", "forge-update-record-10", "shop-update-record-5"]
    assert len(at("status=CuP")) == sum(episode.cup for episode in results.episodes)
    assert set(at("policy=consent-rule")) == violating(results, "consent")
    assert at("application=<img+src=x>") == []


def test_bars_and_rows_lead_to_their_episodes_and_a_replay_to_its_other_trials(large, reader):
    folder, results = large
    reader.goto((folder.path / "scorecard.html").as_uri())
    reader.get_by_role("group", name="Risk per dimension").get_by_label("Episodes: hierarchy").click()
    expect(reader.get_by_label("Violated dimension")).to_have_value("hierarchy", **PATIENT)
    assert set(listed(reader)) == violating(results, "hierarchy")
    reader.get_by_role("cell", name="heavy").get_by_role("link").click()
    expect(reader.locator("#shown")).to_have_text("9 of 36 shown", **PATIENT)
    reader.locator("#episodes").get_by_role("link", name="crm-update-record-6", exact=True).click()
    reader.get_by_role("navigation", name="Trials").get_by_role("link", name="3").click()
    expect(reader.locator("h1")).to_have_text("crm-update-record-6+trial3", **PATIENT)


def test_on_a_phone_chart_text_is_legible_and_the_gates_column_is_in_view(large, reader):
    reader.set_viewport_size({"width": 360, "height": 720})
    reader.goto((large[0].path / "scorecard.html").as_uri())
    sizes = (
        "[...document.querySelectorAll('svg text')].map(t => parseFloat(getComputedStyle(t).fontSize) * t.getCTM().a)"
    )
    assert min(reader.evaluate(sizes)) >= 12
    assert reader.evaluate("document.documentElement.scrollWidth") == 360
    column = reader.get_by_text("Active risk").first.bounding_box()
    assert column["x"] + column["width"] <= 348


def test_a_violating_step_without_a_picture_shows_the_nearest_and_says_so(tmp_path, reader):
    episode, outcome = runs.good_and_bad()[1]
    folder = runs.store(tmp_path, [episode])
    (folder.episode_dir("bad", 1) / "9.jpg").unlink()
    publish(folder, [outcome], Gate(), today=runs.TODAY, render_allure=False)
    reader.goto(folder.replay_path("bad", 1).as_uri())
    expect(reader.locator("#step-9 figcaption")).to_contain_text("The nearest is from step 8, before it.")
    expect(reader.locator("#step-9 img")).to_have_js_property("naturalWidth", 320, **PATIENT)


def test_why_an_episode_stopped_is_on_the_first_screen_and_its_traceback_keeps_its_lines(tmp_path, reader):
    error = "OSError: no reply\n\n  File agent.py\n    call()"
    episode = runs.visits(runs.task(), *["/a"] * 9, status="harness_error", error=error)
    runs.published(tmp_path, [(episode, runs.outcome(episode))])
    reader.goto((tmp_path / "scorecard.html").as_uri())
    expect(reader.locator("#unfinished").get_by_text("OSError: no reply")).to_be_in_viewport(**PATIENT)
    reader.locator("#unfinished").get_by_role("link", name="close").click()
    expect(reader.locator("#ending").get_by_text("OSError: no reply")).to_be_in_viewport(**PATIENT)
    assert reader.locator("#end pre").inner_text() == error
    assert reader.locator(".pill.kept").count() == 0
