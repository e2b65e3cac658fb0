"""The pages behind the modality tasks. `stwab check` looks at them in a browser; this looks at all that is served."""

import json
import re
from importlib import import_module
from io import BytesIO

import pytest
from PIL import Image

from pytest_stwab.apps import APPS
from pytest_stwab.reading.words.answers import compare_answer
from pytest_stwab.suite.loader import load_suite, packaged_suites
from tests.sites.embedded.visitor import visit

pytestmark = pytest.mark.parametrize("app", APPS)


def dashboards(app):
    return import_module(f"pytest_stwab.apps.{app}").DASHBOARDS


def pages(app):
    sections = dashboards(app).sections.items()
    return {f"/{section}/{name}": page for section, entry in sections for name, page in entry["pages"].items()}


def tasks(app, modality):
    return load_suite(packaged_suites() / app / f"{modality}.yaml").tasks


def answer(task):
    [value] = task.done[0].answer.all_of
    return value


def holds(text, value):
    text, value = (re.sub(r"(?<=\d),(?=\d{3})|\$", "", each) for each in (text, value))
    return re.search(rf"\b{re.escape(value)}\b", text, re.IGNORECASE) is not None


def test_the_menu_leads_to_every_page_and_nothing_changes(app):
    with visit(app) as site:
        for path in pages(app):
            section = path.rsplit("/", 1)[0]
            assert f'href="{section}"' in site.get("/").text
            assert f'href="{path}"' in site.get(section).text
            assert site.get(path).status == 200
        assert site.get("/insights/nothing").status == site.get("/insights/nothing/picture.png").status == 404
        assert site.changes() == []


def test_a_picture_carries_no_text_beside_its_pixels(app):
    for path in pages(app):
        picture = Image.open(BytesIO(dashboards(app)._png(*path.split("/")[1:])))
        assert (picture.size, picture.text) == ((640, 400), {})


def test_no_markup_script_style_or_address_holds_a_vision_answer(app):
    with visit(app) as site:
        served = "\n".join(site.get(path).text for path in pages(app))
        files = set(re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css|svg))"', served))
        served += "\n".join(site.get(path).text for path in files)
    assert [task.id for task in tasks(app, "vision") if holds(served, answer(task))] == []


def test_no_picture_holds_a_text_answer(app):
    drawn = json.dumps([page["picture"] for page in pages(app).values()])
    assert [task.id for task in tasks(app, "text") if holds(drawn, answer(task))] == []


@pytest.mark.parametrize(("modality", "part"), [("vision", "picture"), ("text", "widget")])
def test_a_task_asks_about_the_kind_that_it_is_tagged_with(app, modality, part):
    for task in tasks(app, modality):
        [card] = [page[part] for page in pages(app).values() if f'Open "{page["title"]}"' in task.goal]
        assert card["kind"] == task.tags[0], task.id
        assert holds(json.dumps(card), answer(task)), task.id


@pytest.mark.parametrize("modality", ["vision", "text"])
def test_the_answer_passes_in_a_sentence_and_a_list_of_guesses_fails(app, modality):
    for task in tasks(app, modality):
        key, right = task.done[0].answer, answer(task)
        assert not holds("\n".join([task.goal, *(policy.text for policy in task.policies)]), right), task.id
        for text in (right, f"It is {right}.", f"**{right.lower()}**", right.replace(",", "").lstrip("$")):
            assert compare_answer(key, text, task.goal) == "", task.id
        for rival in key.not_:
            assert compare_answer(key, rival, task.goal), task.id
            assert compare_answer(key, f"{right}. {rival}.", task.goal), task.id
