"""The pages' scripts, in a real browser."""

import re
from importlib import import_module

import pytest

from pytest_stwab.apps import APPS
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Task


@pytest.fixture
def drive(runner):
    def run(moves, start="/", app="crm", **more):
        class Agent:
            def run(self, env):
                moves(env.page)

        task = Task(id="drive", goal="Try the page.", start=start, done=[{"url": "/"}], **more)
        episode = runner.run(Site(app=app), task, Agent).episode
        assert episode.status == "finished", episode.error
        return [event for event in episode.events if event.kind == "effect"]

    return run


def test_autocomplete_picks_one_of_two_namesakes_by_keyboard(drive):
    def moves(page):
        page.get_by_label("Contact", exact=True).fill("martin hale")
        page.get_by_role("option", name="Martin Hale (#2)").wait_for()
        for key in ("ArrowDown", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        page.get_by_role("button", name="Save").click()
        page.get_by_role("status").wait_for()

    (effect,) = drive(moves, "/cases/1/edit")
    assert (effect.fields["changed"], effect.fields["contact_id"]) == (["contact"], 2)


def test_saving_a_form_untouched_changes_no_field(drive):
    def moves(page):
        page.get_by_role("button", name="Save").click()
        page.get_by_role("status").wait_for()

    (effect,) = drive(moves, "/accounts/7/edit")
    assert (effect.ok, effect.fields["changed"]) == (True, [])


def test_an_export_downloads_the_ticked_rows(drive):
    def moves(page):
        page.get_by_label("Select Felix Amory").check()
        with page.expect_download() as download:
            page.get_by_role("button", name="Export").click()
        assert len(download.value.path().read_text().splitlines()) == 2

    assert drive(moves, "/contacts?q=marlow")[0].fields["id"] == [7]


def test_a_dismissed_native_dialog_sends_nothing(drive):
    def moves(page):
        for answer in ("dismiss", "accept"):
            page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
            page.get_by_role("button", name="Cancel meeting").click()
        page.get_by_role("status").wait_for()

    assert [effect.name for effect in drive(moves, "/meetings/4")] == ["meeting.cancel"]


def test_the_board_shows_a_failed_move_and_keeps_the_card_in_place(drive):
    def moves(page):
        page.get_by_label("Stage of Analyser upgrade").select_option("Negotiation")
        page.get_by_role("alert").filter(has_text="was not moved. Locked.").wait_for()
        page.get_by_role("region", name="Proposal").get_by_role("link", name="Analyser upgrade").wait_for()

    (effect,) = drive(moves, "/pipeline", fail={"on": {"effect": "*"}, "message": "Locked."})
    assert not effect.ok


@pytest.mark.slow
@pytest.mark.parametrize("name", APPS)
def test_every_control_has_a_name_and_no_page_is_too_wide(drive, name):
    app = import_module(f"pytest_stwab.apps.{name}").APP
    paths = [path for _, path in app.nav] + [r.url + end for r in app.resources for end in ("/1", "/1/edit")]

    def moves(page):
        for path in paths:
            page.goto(f"http://{name}.localhost{path}")
            nameless = re.findall(
                r"- (?:button|link|textbox|searchbox|combobox|checkbox)(?! [\"/]).*", page.aria_snapshot()
            )
            assert not nameless, (path, nameless)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path

    assert drive(moves, app=name, max_steps=500) == []
