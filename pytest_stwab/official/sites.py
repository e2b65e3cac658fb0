"""The three sites."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_stwab.official import gitlab, shopping_admin, suitecrm
from pytest_stwab.official.taskfile import SiteName
from pytest_stwab.suite.site import Site

VARIABLES: dict[SiteName, str] = {"gitlab": "GITLAB", "shopping_admin": "SHOPPING_ADMIN", "suitecrm": "WA_SUITECRM"}
"""The authors' names for the addresses."""


def _login(site: str, first: list[dict[str, str]], user: tuple[str, str], password: str) -> list[dict[str, Any]]:
    """The defaults are the benchmark's public accounts."""
    prefix = f"STWAB_{site.upper()}"
    fill = {user[0]: f"${{{prefix}_USER:-{user[1]}}}", "Password": f"${{{prefix}_PASSWORD:-{password}}}"}
    return [*first, {"fill": fill}, {"click": "Sign in"}]


_GITLAB = {
    "login": _login("gitlab", [{"goto": "/users/sign_in"}], ("Username or email", "byteblaze"), "hello1234"),
    **gitlab.SITE,
}
_SHOPPING_ADMIN = {"login": _login("shopping_admin", [], ("Username", "admin"), "admin1234"), **shopping_admin.SITE}


def has_address(name: SiteName, site_urls: Mapping[str, Sequence[str]]) -> bool:
    return bool(site_urls.get(name) or os.environ.get(VARIABLES[name], "").strip())


def site_named(name: SiteName) -> Site:
    if name == "suitecrm":
        return suitecrm.SITE
    command = os.environ.get(f"STWAB_{name.upper()}_RESET")
    described = _GITLAB if name == "gitlab" else _SHOPPING_ADMIN
    reset = {"reset": {"command": command, "timeout": 900}} if command else {}
    return Site.model_validate({"name": name, "url": f"${{{VARIABLES[name]}:-}}", **described, **reset})
