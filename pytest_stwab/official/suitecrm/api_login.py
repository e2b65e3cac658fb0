"""A login to SuiteCRM's API, made without a browser."""

import json
import os
from typing import Any
from urllib.parse import unquote, urlsplit

from pytest_stwab.errors import HarnessError
from pytest_stwab.net.bodies import decoded
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.sites.live.client import Client

USER, PASSWORD = "STWAB_SUITECRM_USER", "STWAB_SUITECRM_PASSWORD"

_LIST = """query recordList($module: String!, $criteria: Iterable) {
  recordList(module: $module, limit: 1000, offset: 0, criteria: $criteria, sort: {}) { records }
}"""


class ApiLogin:
    """SuiteCRM keeps list filters and preferences in the session, where a reset misses them: each episode gets one."""

    def __init__(self, client: Client) -> None:
        """Logs in. Raises HarnessError or OSError."""
        self._client = client
        self.cookies: dict[str, dict[str, Any]] = {}
        user, password = os.environ.get(USER) or "user", os.environ.get(PASSWORD) or "bitnami"
        # The first answer sets the cookie that the login must quote.
        self._call("session-status")
        if "XSRF-TOKEN" not in self.cookies:
            raise HarnessError("It does not answer as SuiteCRM 8 does. Give the address of its login page, without #/.")
        status, answer = self._call("login", {"username": user, "password": password})
        if status != 200:
            said = answer.get("error") or answer.get("message") if isinstance(answer, dict) else None
            raise HarnessError(
                f"It refused the login of `{user}` ({said or f'HTTP {status}'}). Set {USER} and {PASSWORD}."
            )
        # As the application does when it starts. This opens the legacy session, which its frames need.
        self._call("session-status")

    def search(self, module: str, criteria: object) -> list[str]:
        """The ids in a module's list. Empty if the site does not tell."""
        try:
            variables = {"module": module, "criteria": criteria}
            _, answer = self._call("api/graphql", {"query": _LIST, "variables": variables})
            return [record["id"] for record in answer["data"]["recordList"]["records"]]
        except (OSError, KeyError, TypeError):
            return []

    def _call(self, path: str, data: object = None) -> tuple[int, Any]:
        url = self._client.address(path)
        parts = urlsplit(url)
        headers = {
            "Host": parts.netloc,
            "Accept": "application/json",
            "Content-Type": "application/json",
            "Cookie": "; ".join(f"{name}={cookie['value']}" for name, cookie in self.cookies.items()),
            "X-XSRF-TOKEN": unquote(self.cookies.get("XSRF-TOKEN", {}).get("value", "")),
        }
        body = b"" if data is None else json.dumps(data).encode()
        response = self._client.forward(HttpRequest("POST" if body else "GET", url, list(headers.items()), body))
        for line in (value for name, value in response.headers if name.lower() == "set-cookie"):
            (name, _, value), *attributes = (part.strip().partition("=") for part in line.split(";"))
            given = {key.lower(): content for key, _, content in attributes}
            flags = {"httpOnly": "httponly" in given, "secure": "secure" in given, "sameSite": "Lax"}
            place = {"domain": parts.hostname, "path": given.get("path", "/"), "expires": -1}
            self.cookies[name] = {"name": name, "value": value, **place, **flags}
            if value == "deleted" or given.get("max-age") == "0":
                del self.cookies[name]
        try:
            return response.status, json.loads(decoded(response))
        except ValueError:
            return response.status, None
