"""Hands out a live site's instances: free, up, reset and logged in."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.sites.base import Instance, OpenPage, Provider, SiteSettings
from pytest_stwab.sites.live import credentials
from pytest_stwab.sites.live.addresses import addresses, public
from pytest_stwab.sites.live.instance import LiveInstance
from pytest_stwab.sites.live.pool import first_free, unwritten_mark
from pytest_stwab.sites.live.server import Server, explain
from pytest_stwab.sites.live.variables import title
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Task

PAUSES = (0.0, 0.5, 2.0)
"""Seconds before each attempt to make an instance ready."""

_OWN = ""
"""Stands for the address of the instance that this process starts."""
_LONGEST_ERROR = 2000


class LiveProvider(Provider):
    """A provider for a particular application overrides `reset` and `instance`, or gives a Site with callables."""

    def __init__(self, site: Site, settings: SiteSettings, base_dir: Path) -> None:
        self.site, self.settings, self.base_dir = site, settings, base_dir
        self._servers: dict[str, Server] = {}
        self._failed_leases: Counter[str] = Counter()
        self._was_reset: set[Server] = set()

    def reset(self, server: Server, task: Task, open_page: OpenPage) -> None:
        """Puts the data back. The site is up, and the login comes afterwards. Any exception is retried."""
        server.reset(open_page, task.start[-1])

    def instance(self, server: Server, task: Task, open_page: OpenPage) -> LiveInstance:
        return LiveInstance(server, task, open_page)

    @contextmanager
    def lease(self, task: Task, open_page: OpenPage) -> Iterator[Instance]:
        if task.setup:
            raise HarnessError(f"Task `{task.id}` has `setup`, which is SQL for an embedded application. Remove it.")
        try:
            untried = addresses(self.site, self.settings) or [_OWN]
        except InputError as error:
            raise HarnessError(str(error)) from None
        problems = []
        while untried:
            # Waiting for a busy instance is better than trying one that failed last time.
            preferred = [url for url in untried if not self._failed_leases[url]] or untried
            with nullcontext(_OWN) if untried == [_OWN] else first_free(preferred, self.settings.lock_dir) as url:
                ready = self._try(url, task, open_page)
                if isinstance(ready, LiveInstance):
                    try:
                        yield ready
                    finally:
                        ready.drain()
                    if self.site.reset and self.site.reset.after_writes and not ready.wrote:
                        self.settings.lock_dir.mkdir(parents=True, exist_ok=True)
                        unwritten_mark(ready.url, self.settings.lock_dir).touch()
                    return
            problems.append(ready)
            untried.remove(url)
        raise HarnessError("\n".join(problems))

    def close(self) -> None:
        self._discard_own()

    def _try(self, url: str, task: Task, open_page: OpenPage) -> LiveInstance | str:
        """The instance, or why it cannot be had."""
        # Retrying for every episode of a long run would take hours, and lock the account of a wrong password.
        pauses = PAUSES if self._failed_leases[url] < 2 else PAUSES[:1]
        problem = ""
        for pause in pauses:
            time.sleep(pause)
            try:
                instance = self._prepare(url, task, open_page)
            except (Exception, SystemExit) as error:
                problem = self._describe(error, url)
                self._discard_own()
            else:
                del self._failed_leases[url]
                return instance
        self._failed_leases[url] += 1
        place, tries = f" at {public(url)}" if url else "", f" after {len(pauses)} tries" if len(pauses) > 1 else ""
        return f"{title(self.site)}{place} is not ready{tries}. {problem}"

    def _prepare(self, url: str, task: Task, open_page: OpenPage) -> LiveInstance:
        server = self._running(url)
        _require_health(server, "Start it, or correct its address.")
        mark = unwritten_mark(server.url, self.settings.lock_dir)
        # A mark from an earlier run says nothing about what was done by hand since.
        unwritten = server in self._was_reset and mark.exists()
        mark.unlink(missing_ok=True)
        if not unwritten:
            self.reset(server, task, open_page)
            if server.site.reset and not server.site.reset.restart:
                self._wait_until_back(server)
            if server.site.reset and server.site.reset.after_writes:
                self._was_reset.add(server)
        server.session.ensure(open_page, task.start[-1])
        return self.instance(server, task, open_page)

    def _running(self, url: str) -> Server:
        if self.site.reset and self.site.reset.restart:
            if url != _OWN:
                raise HarnessError("Its reset is `restart`, which needs `start`. Leave --stwab-site out.")
            self._discard_own()
        if url == _OWN and url not in self._servers:
            self._servers[url] = Server.for_start(self.site, self.settings, self.base_dir)
            self._servers[url].start()
        elif url not in self._servers:
            self._servers[url] = Server(url, self.site, self.settings, self.base_dir)
        return self._servers[url]

    @staticmethod
    def _wait_until_back(server: Server) -> None:
        """A reset may restart the site and return before it serves again."""
        assert server.site.reset
        deadline = time.monotonic() + server.site.reset.timeout
        while problem := server.health_problem():
            if time.monotonic() > deadline:
                raise HarnessError(f"It did not come back after its reset: {problem}.")
            time.sleep(0.1)

    def _describe(self, error: BaseException, url: str) -> str:
        ours = isinstance(error, HarnessError | InputError)
        text = str(error) if ours else f"{type(error).__name__}: {explain(error)}"
        server = self._servers.get(url)
        # Masked before it is cut, or half a credential could stay.
        return credentials.mask(text, server.secrets() if server else ())[:_LONGEST_ERROR]

    def _discard_own(self) -> None:
        if server := self._servers.pop(_OWN, None):
            server.stop()


def _require_health(server: Server, remedy: str) -> None:
    if problem := server.health_problem():
        raise HarnessError(f"It is down: {problem}. {remedy}")
