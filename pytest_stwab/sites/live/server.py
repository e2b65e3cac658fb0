"""One running copy of a live site, as one process knows it from episode to episode."""

import json
import os
import re
import socket
import ssl
import tempfile
import time
from pathlib import Path
from typing import Self

from pytest_stwab.errors import HarnessError
from pytest_stwab.sites.base import OpenPage, SiteSettings
from pytest_stwab.sites.live import credentials
from pytest_stwab.sites.live.addresses import checked
from pytest_stwab.sites.live.client import Answer, Client
from pytest_stwab.sites.live.commands import Process, call, find_function
from pytest_stwab.sites.live.login import SiteLogin
from pytest_stwab.sites.live.variables import expand, own_variables
from pytest_stwab.suite.site import Command, Reset, Site

STARTED_URL = "http://127.0.0.1:${STWAB_PORT}"


class Server:
    def __init__(self, url: str, site: Site, settings: SiteSettings, base_dir: Path, folder: Path | None = None):
        """Contacts nothing. Raises InputError for a missing variable."""
        self.folder, self.base_dir = folder, base_dir
        self.variables = own_variables(url, folder)
        environment = {**os.environ, **self.variables}
        used = site.model_copy(update={"url": (), "start": site.start if folder else None})
        self.site = expand(used, site, environment)
        """The site's description with its variables filled in."""
        self.client = Client(url, self.site, settings, base_dir)
        self.url = self.client.url
        self.session = SiteLogin(self.site.login, self.client, base_dir, folder)
        self._secrets = set(credentials.of_site(used, self.site, environment))
        self._secrets.update(credentials.of_header("authorization", self.client.headers.get("Authorization", "")))
        self._process: Process | None = None

    @classmethod
    def for_start(cls, site: Site, settings: SiteSettings, base_dir: Path) -> Self:
        """With a free port and a new folder. `start` starts it, and `stop` removes the folder."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        url = checked(expand(site.url[0] if site.url else STARTED_URL, site, {**os.environ, "STWAB_PORT": port}), site)
        folder = Path(tempfile.mkdtemp(prefix="stwab-site-"))
        try:
            return cls(url, site, settings, base_dir, folder)
        except BaseException:
            folder.rmdir()
            raise

    def secrets(self) -> set[str]:
        """Every credential so far, since an old session's may still be valid."""
        self._secrets.update(self.session.secrets())
        return set(self._secrets)

    def start(self) -> None:
        start = self.site.start
        assert start
        self._process = Process(start.command, self.base_dir, self.variables, folder=self.folder, stop=start.stop)
        deadline = time.monotonic() + start.timeout
        while (status := self._process.wait(0.05)) is None:
            problem = self.health_problem()
            if not problem:
                return
            if time.monotonic() > deadline:
                raise HarnessError(
                    f"It was not up {start.timeout:g} s after its start command: {problem}. The command must serve on "
                    f"STWAB_PORT; if it needs longer, raise `start.timeout`.{self._process.last_lines()}"
                )
        raise HarnessError(f"Its start command ended with status {status}.{self._process.last_lines()}")

    def stop(self) -> None:
        if self._process:
            self._process.end()
            self._process = None
        elif self.folder and self.folder.exists():
            self.folder.rmdir()

    def health_problem(self) -> str:
        """Why the site is not up, or nothing."""
        try:
            answer = self.client.fetch(self.site.health or f"{self.url}/", timeout=20)
        except OSError as error:
            return explain(error)
        return str(answer) if answer.status >= (400 if self.site.health else 500) else ""

    def reset(self, open_page: OpenPage, start: str) -> None:
        reset = self.site.reset
        if reset and reset.post:
            answer = self.post(reset)
            # The first reset comes before the login, because it may create the user.
            if (answer.status == 403 or answer.asks_for_login) and self.session.ensure(open_page, start):
                answer = self.post(reset)
            if answer.status >= 400:
                raise HarnessError(f"The reset failed: POST {answer}.")
        elif reset and reset.command:
            self.run(reset.command, reset.timeout)
        elif reset and reset.python:
            call(find_function(reset.python, self.base_dir), self.url, folder=self.folder)

    def post(self, reset: Reset) -> Answer:
        assert reset.post
        body = b"" if reset.json_ is None else json.dumps(reset.json_).encode()
        headers = {"Content-Type": "application/json"} if body else {}
        if self.client.owns(self.client.address(reset.post)):
            headers |= self.session.bearer
        return self.client.fetch(
            reset.post,
            method="POST",
            cookies=self.session.cookies,
            headers=headers | reset.headers,
            body=body,
            timeout=reset.timeout,
        )

    def run(self, command: Command, timeout: float, key: str = "reset") -> None:
        process = Process(command, self.base_dir, self.variables)
        try:
            status = process.wait(timeout)
            if status is None:
                raise HarnessError(f"The {key} command took over {timeout:g} s. If it needs to, raise `{key}.timeout`.")
            if status:
                raise HarnessError(f"The {key} command ended with status {status}.{process.last_lines()}")
        finally:
            process.end()


def explain(error: BaseException) -> str:
    if isinstance(cause := error.__cause__, ssl.SSLCertVerificationError):
        return f"its certificate is not valid ({cause.verify_message}); to trust its authority, add `tls: {{ca: FILE}}`"
    if isinstance(cause, ssl.SSLError) and re.search(r"ALERT_(?:\w*CERTIFICATE|UNKNOWN_CA|HANDSHAKE)", str(cause)):
        return f"it refused TLS ({cause.reason}); for a client certificate, add `tls: {{cert: FILE, key: FILE}}`"
    return (error.strerror if isinstance(error, OSError) else "") or str(error) or type(error).__name__
