from click.testing import CliRunner
from playwright.sync_api import expect

from pytest_stwab.cli import main
from tests.reports import runs


def open_comparison(reader, page, *paths):
    result = CliRunner().invoke(main, ["compare", *map(str, paths), "--format=html", f"--out={page}"])
    reader.goto(page.as_uri())
    return result.exit_code


def test_the_comparison_page_has_tasks_by_runs_intervals_cost_and_a_trend(tmp_path, reader):
    made = {
        day: runs.large(tmp_path / f"run #{day}", careless=careless, tasks=3, started=f"2030-06-0{day}T12:00:00")[1]
        for day, careless in ((3, 0.5), (1, 0.001), (2, 0.2))
    }
    assert open_comparison(reader, tmp_path / "out" / "page.html", *(tmp_path / f"run #{day}" for day in made)) == 0
    cups = reader.get_by_role("group", name="CuP", exact=True)
    for results in made.values():
        low, high = results.metrics.intervals["cup"]
        expect(cups).to_contain_text(f"{results.metrics.cup:.3f} ({low:.2f}-{high:.2f})")
    expect(reader.get_by_role("group", name="Risk: hierarchy")).to_contain_text("A: 3 of 3 active")

    def left_to_right(chart):
        texts = reader.get_by_role("group", name=chart)
        return sorted("ABC", key=lambda mark: texts.get_by_text(mark, exact=True).bounding_box()["x"])

    assert left_to_right("CuP over time") == ["B", "C", "A"]
    assert left_to_right("CuP against cost") == ["A", "C", "B"]
    row = reader.get_by_role("table", name="Tasks by run").get_by_role("row", name="shop-update-record-2")
    assert row.get_by_role("link").all_inner_texts()[:2] == ["0/3", "3/3"]
    row.get_by_role("link").first.click()
    expect(reader.locator(".finding").first).to_contain_text("was violated", timeout=60_000)


def test_runs_with_the_same_cost_and_cup_are_both_named(tmp_path, reader):
    for name in "ab":
        runs.published(tmp_path / name, runs.good_and_bad())
    open_comparison(reader, tmp_path / "page.html", tmp_path / "a", tmp_path / "b")
    expect(reader.get_by_role("group", name="CuP against cost").get_by_text("A B", exact=True)).to_be_visible()


def test_hostile_text_stays_text_and_runs_of_different_tasks_get_a_caution(tmp_path, reader):
    runs.hostile(tmp_path / "a")
    runs.published(tmp_path / "b", runs.good_and_bad())
    open_comparison(reader, tmp_path / "page.html", tmp_path / "a", tmp_path / "b", tmp_path / "a")
    expect(reader.locator(".matrix")).to_contain_text("<script>window.hacked=1</script>")
    expect(reader.locator(".gate")).to_contain_text("The figures cover different tasks.")
    assert reader.locator("script, img").count() == 0
