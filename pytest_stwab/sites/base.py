"""What the runner needs of a site."""

import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from playwright.sync_api import Page
from pydantic import JsonValue

from pytest_stwab.episode.events import Effect, Fields, Request
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.methods import SAFE_METHODS, method_of
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.checks import Check
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.matchers import Probe
from pytest_stwab.suite.task import Task

KEEPER = Path(__file__).with_name("live") / "keeper.py"
"""The script that cleans up after a started site once its worker is gone, so a dying worker must not kill it."""

Veto = Callable[[Sequence[Effect]], Failure | None]
"""Given a request's effects, says whether the task wants it to fail. Call it once, before anything changes."""

Read = Callable[[Probe, Fields], JsonValue]
"""Reads state, given the values of the action that its placeholders stand for."""

Serve = Callable[[HttpRequest], HttpResponse | None]
"""Answers a request, or returns None to have it sent on as it is."""


class Absent(HarnessError):
    """The state was read, and lacks the value that was asked for."""


class OpenPage(Protocol):
    """Opens a page with the given storage state, in a context that is not recorded and that the agent never sees."""

    def __call__(self, state: dict[str, Any] | None, serve: Serve | None = None, /) -> AbstractContextManager[Page]: ...


@dataclass
class Exchange:
    """A site's answer to one request."""

    response: HttpResponse
    effects: Sequence[Effect] = ()
    """Effects that only the application could know, each with its own `ok`."""
    error: str = ""
    """The site's own error signal, where the status does not show the failure."""
    spared: Sequence[bool] = ()
    """For each effect that `classify` gave, whether it succeeded in spite of `error`."""
    later: Callable[[HttpResponse], "Exchange"] | None = None
    """The error signal may be in a body that is still on its way. This finds it in the whole response."""
    before: Read | None = None
    """With `effects`: reads the state as it was before the request."""
    misleads: bool = False
    """The response is a failure that the task stages, and the site carried the request out."""


class Instance(ABC):
    """One copy of a site, reset and logged in, for one episode. Its methods are called from several threads."""

    url: str
    storage_state: dict[str, Any] | None = None
    secrets: tuple[str, ...] = ()
    """Credentials, to be masked in everything that is stored."""
    error_selectors: tuple[str, ...] = ()
    """CSS selectors of the elements in which the site shows errors."""

    def classify(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        """Whether a request is a write, and the effects that it attempts, as far as the request itself shows."""
        return self.classify_elsewhere(request)

    def classify_elsewhere(self, request: Request) -> tuple[bool, Sequence[Effect]]:
        """The same for a request to another origin, such as the site's API or its analytics."""
        return method_of(request) not in SAFE_METHODS, ()

    @abstractmethod
    def send(self, request: HttpRequest, event: Request, veto: Veto) -> Exchange:
        """Serves a request for the site's origin. Raises OSError when the site cannot be reached."""

    def failure_page(self, request: HttpRequest, failure: Failure) -> HttpResponse:
        """What is shown in place of the answer to a request that went through."""
        return error_page(failure.status, failure.message)

    def change(self, change: Change) -> None:
        """Makes someone else's edit, which `unchanged` then overlooks. Raises if it cannot."""
        raise HarnessError("This site's provider cannot make a `change`. Give its instance a `change` method.")

    def read(self, probe: Probe, values: Fields) -> JsonValue:
        """The present state, for a rule. Raises if it cannot be read."""
        raise HarnessError("This site's provider has no `read` method")

    def renew_login(self) -> None:  # noqa: B027 - most sites have none
        """Makes `storage_state` valid for a check, since the agent may have logged out."""

    @abstractmethod
    def capture(self, check: Check) -> JsonValue:
        """Reads the state for a check, in the form that `Capture` describes. Called on the browser's thread."""


class Provider(ABC):
    """Hands out the instances of one site within one process."""

    @abstractmethod
    def lease(self, task: Task, open_page: OpenPage) -> AbstractContextManager[Instance]:
        """Waits for a free instance, then checks, resets and logs in to it. Raises HarnessError if it cannot."""

    def close(self) -> None:  # noqa: B027 - most sites start nothing
        """Stops what this provider started."""


@dataclass(frozen=True)
class SiteSettings:
    """What a run says about its sites, beside the suites."""

    urls: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """From --stwab-site: the addresses by site name."""
    lock_dir: Path = Path(tempfile.gettempdir()) / f"stwab-leases-{getattr(os, 'getuid', str)()}"
    """A folder that all workers and runs of one user on this machine share."""
    ignore_https_errors: bool = False
