"""What must hold of every embedded application."""

import hashlib
import html
import re
import subprocess
import sys
from importlib import import_module

import pytest

from pytest_stwab.apps import APPS
from pytest_stwab.sites.embedded import field_text
from pytest_stwab.sites.embedded.transaction import Transaction
from tests.sites.embedded.visitor import visit

pytestmark = pytest.mark.parametrize("name", APPS)


def declared(name):
    return import_module(f"pytest_stwab.apps.{name}").APP


def first_records(name, site):
    for resource in declared(name).resources:
        for id in site.sql(f'SELECT id FROM "{resource.table}" LIMIT 1'):
            yield resource, f"{resource.url}/{id}"


def test_every_kind_of_link_works_stays_on_the_site_and_changes_nothing(name):
    with visit(name) as site:
        todo, shapes = ["/"], set()
        while todo:
            path = todo.pop()
            answer = site.get(path)
            assert (path, answer.status, answer.effects) == (path, 200, [])
            for link in map(html.unescape, re.findall(r'<[^<>]* (?:href|src)="([^"#]+)', answer.text)):
                assert link.startswith(("/", "?", "data:")) and not link.startswith("//"), f"{link} on {path}"
                shape = re.sub(r"\d+|=[^&]*", "", link)
                if shape not in shapes and link.startswith("/"):
                    shapes.add(shape)
                    todo.append(link)
        assert len(shapes) > 30
        assert site.changes() == []


def test_seeded_values_are_ones_that_the_forms_accept(name):
    with visit(name) as site:
        tx = Transaction(declared(name), site.instance._store._db)
        for resource in tx.app.resources:
            for row in tx.find(resource.name):
                assert row["_title"], (resource.name, row["id"])
                for field in resource.inputs:
                    assert row[field.column] is not None or not field.required, (resource.name, row["id"], field.name)
                    if not field.to:
                        field_text.parse(field, field_text.clean(field_text.typed(field, row)))


@pytest.mark.parametrize("text", ["", "<script>alert(1)</script>", "9" * 40, "'\"%\x00\ud800", "-1", "1"])
def test_odd_input_is_saved_or_refused_and_stays_text(name, text):
    with visit(name) as site:
        for resource, url in list(first_records(name, site)):
            posts = [(f"{resource.url}/new", resource.inputs), (f"{url}/edit", resource.inputs)]
            posts += [(f"{url}/{action.name}", action.fields) for action in resource.actions]
            for path, fields in posts:
                plain = [field for field in fields if field.kind in ("text", "longtext")]
                for chosen in (fields, plain):
                    answer = site.post(path, json={field.name: text for field in chosen})
                    assert answer.status < 500 and answer.effects, path
            for page in (url, f"{url}/edit", resource.url):
                answer = site.get(page)
                assert answer.status < 500 and "<script>alert" not in answer.text, page


def test_the_data_is_the_same_in_every_process(name):
    script = (
        "import hashlib; from pytest_stwab.sites.embedded.store import Store;"
        f"print(hashlib.sha256(''.join(Store({APPS[name]!r})._db.iterdump()).encode()).hexdigest())"
    )
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    with visit(name) as site:
        dump = "".join(site.instance._store._db.iterdump())
    assert other.strip() == hashlib.sha256(dump.encode()).hexdigest()
