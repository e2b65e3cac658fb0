"""Talks to an embedded application as the proxy does, without a browser."""

import json as jsonlib
from contextlib import contextmanager
from urllib.parse import urlencode

from pytest_stwab.apps import APPS
from pytest_stwab.episode.events import Request
from pytest_stwab.net.messages import HttpRequest, header
from pytest_stwab.sites.embedded import EmbeddedProvider
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.task import Task


class Answer:
    def __init__(self, exchange):
        self.status = exchange.response.status
        self.headers = exchange.response.headers
        self.text = exchange.response.read().decode("utf-8", "replace")
        self.effects = list(exchange.effects)

    def header(self, name):
        return header(self.headers, name)


class Visitor:
    def __init__(self, instance):
        self.instance = instance

    def send(self, method, path, headers=(), body=b"", veto=lambda effects: None):
        url = self.instance.url + path
        request = HttpRequest(method, url, list(headers), body)
        return Answer(self.instance.send(request, Request(method=method, url=url), veto))

    def get(self, path, **more):
        return self.send("GET", path, **more)

    def post(self, path, form=None, *, json=None, **more):
        if json is not None:
            return self.send("POST", path, [("Content-Type", "application/json")], jsonlib.dumps(json).encode(), **more)
        headers = [("Content-Type", "application/x-www-form-urlencoded")]
        return self.send("POST", path, headers, urlencode(form or {}, doseq=True).encode(), **more)

    def sql(self, query):
        return self.instance.capture(Check(sql=query))

    def changes(self):
        found = self.instance.capture(Check(unchanged={}))
        return [(change["change"], change["table"], change["id"], *change["columns"]) for change in found]


@contextmanager
def visit(app, setup=(), **keys):
    task = Task(id="visit", goal="Look around.", done=[{"url": "/"}], setup=setup, **keys)
    with EmbeddedProvider(APPS[app]).lease(task, None) as instance:
        yield Visitor(instance)
