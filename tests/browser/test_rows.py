"""A click knows which records it acts on, wherever its control is drawn."""

from pytest_stwab.episode.events import Click
from tests.desk import desk, finished, play

OVERLAYS = """<ul role=menu id=menu hidden><li role=menuitem onclick="menu.hidden = true; sure.showModal()">Remove</ul>
<div id=plain style="position: fixed; right: 0; top: 0" hidden><div onclick="plain.hidden = true">Erase</div></div>
<dialog id=sure>Are you sure? <button onclick="sure.close()">Yes</button></dialog>
<ul role=toolbar><li><button>Archive</button><li><button onclick="sure.showModal()">Purge</button></ul>
<nav><ul><li class=selected>Contacts</ul></nav>"""


def rows_of(runner, serve, page, run):
    episode = finished(play(runner, serve(desk(**{"": OVERLAYS + page})), lambda env: run(env.page)))
    return [(click.name, click.rows) for click in episode.of(Click) if click.name and click.role != "checkbox"], episode


def test_a_menu_and_its_dialog_act_on_the_row_that_opened_them(runner, serve):
    row = "<tr><td>{}<td><button onpointerdown='menu.hidden = false'>More</button>"
    page = f"<table>{row.format('Ann Lee')}{row.format('Bob Ray')}</table>"

    def run(page):
        page.click("tr:has-text('Bob') button")
        page.click("text=Remove")
        page.click("text=Yes")
        page.click("text=Archive")

    clicks, episode = rows_of(runner, serve, page, run)
    assert clicks[-3:] == [("Remove", ("Bob Ray More",)), ("Yes", ("Bob Ray More",)), ("Archive", ())]
    assert (episode.of(Click)[-2].context, episode.of(Click)[-2].dialog) == ("Bob Ray More", "Are you sure? Yes")


def test_a_toolbar_and_the_delete_key_act_on_the_ticked_rows(runner, serve):
    rows = "".join(f"<tr><td><input type=checkbox id={name}><td>{name}" for name in ("Ann", "Bob", "Cy"))

    def run(page):
        page.check("#Ann")
        page.check("#Cy")
        page.keyboard.press("Delete")
        page.click("text=Hide")
        page.click("text=Purge")
        page.click("text=Yes")

    clicks, _ = rows_of(runner, serve, f"<div class=card><button>Hide</button><table>{rows}</table></div>", run)
    assert clicks == [(name, ("Ann", "Cy")) for name in ("Delete", "Hide", "Purge", "Yes")]


def test_a_context_menu_acts_on_the_item_that_was_right_clicked(runner, serve):
    page = """<ul role=tree oncontextmenu="plain.hidden = false; return false">
        <li role=treeitem><span>Drafts</span><ul role=group><li role=treeitem>a.txt<li role=treeitem>b.txt</ul></ul>"""

    def run(page):
        for name in ("b.txt", "Drafts"):
            page.get_by_text(name, exact=True).click(button="right")
            page.click("text=Erase")

    assert rows_of(runner, serve, page, run)[0] == [("Erase", ("b.txt",)), ("Erase", ("Drafts",))]


def test_a_card_of_plain_elements_is_a_row(runner, serve):
    card = "<div class=x><h3>{}</h3><div><button>Edit</button> <button>Drop</button></div></div>"
    page = f"<article><h1>Plans</h1>{card.format('Gold')}{card.format('Basic')}</article>"
    clicks, _ = rows_of(runner, serve, page, lambda page: page.locator("text=Drop").last.click())
    assert clicks == [("Drop", ("Basic Edit Drop",))]


def test_a_rows_words_stay_apart_and_a_plain_menu_may_act_on_the_release(runner, serve):
    row = "<li><a href=#>7</a> 2027 <span>{}</span><button onclick='pop.hidden = false'>More</button>"
    menu = "<div id=pop style='position: fixed; left: 50%' hidden><div onpointerup='pop.remove()'>Drop</div></div>"

    def run(page):
        page.click("li:has-text('Bob') button")
        page.click("text=Drop")

    clicks, _ = rows_of(runner, serve, f"<ul>{row.format('Ann Lee')}{row.format('Bob Ray')}</ul>{menu}", run)
    assert clicks == [(name, ("7 2027 Bob Ray More",)) for name in ("More", "Drop")]


def test_a_row_may_be_drawn_in_parts_or_in_a_shadow_root_and_a_pane_has_a_heading(runner, serve):
    cells = ("Ann", "Bob"), ("<button>Drop</button>",) * 2
    parts = "".join(f"<div role=row aria-rowindex={n}>{cell}</div>" for part in cells for n, cell in enumerate(part, 1))
    item = "<x-item><template shadowrootmode=open><b>{}</b> <button>Bin</button></template></x-item>"
    pane = "<section><h2>Eve</h2><p><button onclick='sure.showModal()'>Wipe</button></section>"

    def run(page):
        for name in ("Wipe", "Yes", "Drop", "Bin"):
            page.get_by_role("button", name=name).last.click()

    page = f"<h1>People</h1><div role=grid>{parts}</div><div>{item.format('Cy')}{item.format('Di')}</div>{pane}"
    clicks, episode = rows_of(runner, serve, page, run)
    assert clicks == [("Wipe", ()), ("Yes", ()), ("Drop", ("Bob Drop",)), ("Bin", ("Di Bin",))]
    assert [click.heading for click in episode.of(Click)] == ["Eve", "Eve", "", ""]


def test_a_ticked_field_on_the_page_that_replaced_the_list_is_no_selection(runner, serve):
    page = """<template id=card><button>Edit</button><ul><li><input type=checkbox checked> Primary</ul></template>
        <main id=view><table><tr><td><a href=#ann onclick="view.innerHTML = card.innerHTML">Ann</a></table></main>"""

    def run(page):
        page.click("text=Ann")
        page.click("text=Edit")

    assert rows_of(runner, serve, page, run)[0][-1] == ("Edit", ())


def test_a_click_that_is_passed_on_to_a_twin_is_one_click(runner, serve):
    page = """<a href=# onclick="twin.click(); other.click(); return false">Pick</a>
        <input type=button id=twin value=Pick style="width: 0"><input type=button id=other value=Wipe>"""

    def run(page):
        page.click("a:text('Pick')")

    assert [name for name, _ in rows_of(runner, serve, page, run)[0]] == ["Pick", "Wipe"]
