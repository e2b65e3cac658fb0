"""A step ends when the download that it asked for has begun."""

import time
from types import SimpleNamespace

import pytest
from flask import Response

from tests.desk import desk, finished, play

LINKS = {
    "attribute": "<a href=/slow download=a.csv>Export</a>",
    "attachment": "<a href=/attached>Export</a>",
    "blob": """<button onclick="Object.assign(document.createElement('a'),
        {href: window.URL.createObjectURL(new Blob(['id'])), download: 'a.csv'}).click()">Export</button>""",
    "cancelled": """<a href=/slow download=a.csv>Export</a>
        <script>navigation.onnavigate = event => event.preventDefault()</script>""",
}


def slow(**headers):
    time.sleep(1.2)
    return Response("id", headers=headers)


@pytest.mark.parametrize("way", LINKS)
def test_the_next_observation_has_the_download(runner, serve, way):
    attached = {"Content-Disposition": "attachment; filename=a.csv"}
    url, seen = serve(desk(**{"": LINKS[way]}, slow=slow, attached=lambda: slow(**attached))), []

    def act(obs):
        seen.append(obs.downloads)
        return "click('r1')" if obs.step == 1 and obs.outline else "answer('Done')"

    finished(play(runner, url, SimpleNamespace(act=act)))
    assert seen == [[], [] if way == "cancelled" else ["a.csv"]]
