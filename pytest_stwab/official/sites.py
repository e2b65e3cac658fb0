"""The three sites."""

import os
from importlib.resources import files

import yaml

from pytest_stwab.official import suitecrm
from pytest_stwab.official.taskfile import SiteName
from pytest_stwab.suite.site import Site

VARIABLES: dict[SiteName, str] = {"gitlab": "GITLAB", "shopping_admin": "SHOPPING_ADMIN", "suitecrm": "WA_SUITECRM"}
"""The authors' names for the addresses."""


def how_to_reset(name: str) -> str:
    return f"Put a command that restores its data in STWAB_{name.upper()}_RESET."


def site_named(name: SiteName) -> Site:
    if name == "suitecrm":
        return suitecrm.SITE
    command = os.environ.get(f"STWAB_{name.upper()}_RESET")
    # GitLab takes minutes to come back, and most of its tasks only read. Magento remembers a list's filters.
    reset = {"command": command, "timeout": 900, "after_writes": name == "gitlab"} if command else None
    described = yaml.safe_load(files(__package__).joinpath(f"{name}.yaml").read_bytes())
    return Site.model_validate({**described, "reset": reset})
