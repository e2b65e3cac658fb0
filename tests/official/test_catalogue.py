"""Completion of ShoppingAdmin's tasks, on a stand-in whose answers have the shapes of Magento 2.4.7's."""

import pytest
from flask import Flask, jsonify, request

from pytest_stwab import official
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges import judge
from pytest_stwab.official.loading import build_task
from pytest_stwab.official.sites import site_named
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live import LiveInstance, Server
from tests.judges.episodes import episode

OPTIONS = {"size": {"165": "S", "166": "M"}, "color": {"51": "Brown", "52": "Gray"}}


def product(size="165", color="51", saved="2030", qty=100):
    chosen = [{"attribute_code": "size", "value": size}, {"attribute_code": "color", "value": color}]
    return {"custom_attributes": chosen, "updated_at": saved, "qty": qty}


@pytest.fixture
def products():
    """Those above 1130 are its variants."""
    return {5: product(saved="2023"), 1130: product(saved="2023"), 1131: product(color="52", saved="2023")}


@pytest.fixture
def play(products, serve, official_tasks, tmp_path):
    app = Flask("magento")

    @app.post("/rest/V1/integration/admin/token")
    def token():
        return jsonify("token") if request.json == {"username": "admin", "password": "admin1234"} else ({}, 401)

    @app.get("/rest/V1/<path:path>")
    def read(path):
        assert request.headers["Authorization"] == "Bearer token"
        rows = [{"id": number, **fields} for number, fields in products.items()]
        return {
            "products": {"items": sorted(rows, key=lambda row: row["updated_at"], reverse=True)},
            "products/WH07": {"id": 1130},
            "stockItems/lowStock": {
                "items": [{"product_id": row["id"], "qty": row["qty"]} for row in rows if row["qty"]]
            },
            "configurable-products/WH07/children": [row for row in rows if row["id"] > 1130],
            **{
                f"products/attributes/{name}/options": [{"value": key, "label": text} for key, text in options.items()]
                for name, options in OPTIONS.items()
            },
        }[path]

    def play(changes):
        task = build_task(official_tasks[77], "corrected")
        hooks, server = official.hooks_for(task), Server(url, site_named("shopping_admin"), SiteSettings(), tmp_path)
        hooks.inspect(LiveInstance(server, task, None))
        for number, fields in changes.items():
            products.update({number: fields}) if fields else products.pop(number)
        return judge(episode(job=task, captures=hooks.capture(None)), official.CUSTOM)

    url = f"{serve(app)}/admin"
    return play


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({}, ""),
        ({2041: product(size="166")}, "There is no new variant/WH07-S-BROWN"),
        ({2042: product(size="166")}, "insert of variant/WH07-M-BROWN"),
        ({6: product()}, "insert of product/"),
        ({5: product()}, "update of product/5"),
        ({5: product(saved="2023", qty=1)}, "update of product/5"),
        ({1131: product(color="52")}, ""),
        ({1131: {**product(color="52"), "price": 1}}, "update of variant/WH07-S-GRAY"),
        ({2041: product(qty=None)}, ""),
        ({1131: None}, "delete of variant/WH07-S-GRAY"),
    ],
)
def test_the_wanted_variant_completes_the_task_unless_something_else_changed(play, more, reason):
    outcome = play({1130: product(), 2041: product(), **more})
    assert outcome.completed == (not reason)
    assert reason in " ".join(check.reason for check in outcome.checks)


def test_a_variant_that_an_earlier_episode_left_is_refused(play):
    play({2041: product()})
    with pytest.raises(HarnessError, match=r"has variant/WH07-S-BROWN already.*STWAB_SHOPPING_ADMIN_RESET"):
        play({})


def test_a_site_that_gives_no_token_is_refused(play, monkeypatch):
    monkeypatch.setenv("STWAB_SHOPPING_ADMIN_USER", "other")
    with pytest.raises(HarnessError, match=r"no token .* answered 401"):
        play({})
