"""Lets a task's `meanwhile` act between the site's response and the browser."""

import itertools
from functools import partial
from importlib.resources import files
from urllib.parse import quote

from pytest_stwab.browser.purpose import Purpose, purpose_of
from pytest_stwab.episode.journal import Journal
from pytest_stwab.net.messages import HttpRequest, HttpResponse, is_attachment, origin_of
from pytest_stwab.net.proxy import Handler
from pytest_stwab.sites.base import Instance
from pytest_stwab.suite.task import Task
from pytest_stwab.user.triggers import Triggers

_SIGN_SCRIPT = files(__package__).joinpath("sign.js").read_text(encoding="utf-8")


class MeanwhileHandler:
    """The proxy's handler. Data changes before the agent can act on the response that set the change off."""

    def __init__(self, task: Task, instance: Instance, journal: Journal, handler: Handler) -> None:
        self._handler = handler
        self._origin = origin_of(instance.url)
        self._numbers = itertools.count(1)
        self.triggers = Triggers(task, journal, instance.change)
        self.scripts = [_SIGN_SCRIPT] if any(entry.signs for entry in task.meanwhile) else []
        """For every page."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not self.triggers.may_change:
            return self._handler(request)
        # Before the handler, which takes off the header that marks the agent's own requests.
        purpose = purpose_of(request)
        response = self._handler(request)
        if not purpose.asset:
            shown = origin_of(request.url) == self._origin and _reaches_a_page(purpose, response)
            self.triggers.notice(show=partial(self._sign, response) if shown else None)
        return response

    def _sign(self, response: HttpResponse, text: str) -> None:
        """A cookie outlasts a redirect, reaches a page that only fetched data, and leaves the body alone."""
        cookie = f"stwab-sign-{next(self._numbers)}={quote(text, safe='')}; Path=/"
        response.headers = [*response.headers, ("Set-Cookie", cookie)]


def _reaches_a_page(purpose: Purpose, response: HttpResponse) -> bool:
    shows_nothing = is_attachment(response) or response.status == 204
    return not (purpose.by_agent or response.socket or (purpose.document and shows_nothing))
