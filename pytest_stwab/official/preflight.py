"""Refuses a site on which a task could not be judged, before the agent is paid for."""

import re
from collections.abc import Iterable
from typing import Any

from pytest_stwab.errors import HarnessError, Undecidable
from pytest_stwab.judges.descriptions import describe_check
from pytest_stwab.judges.state import compare_state
from pytest_stwab.official import shopping_admin
from pytest_stwab.official.corrected.keys import Key
from pytest_stwab.official.shopping_admin import Catalogue
from pytest_stwab.official.sites import how_to_reset
from pytest_stwab.official.taskfile import SiteName
from pytest_stwab.sites.live import LiveInstance
from pytest_stwab.suite.checks import Check


def inspect_site(instance: LiveInstance, site: SiteName, key: Key) -> Catalogue | None:
    """Raises HarnessError. On ShoppingAdmin it returns the catalogue as the agent will find it."""

    def refuse(faults: Iterable[str]) -> None:
        for fault in filter(None, faults):
            raise HarnessError(f"The site does not hold the benchmark's data. {fault} {how_to_reset(site)}")

    if site == "shopping_admin":
        shopping_admin.sign_in(instance)
    refuse(_fault(instance, check) for check in key.needs)
    # The network guard would block the links in GitLab's lists.
    own = {"http": "/api/v4/user", "json": "web_url", "is": {"regex": f"^{re.escape(instance.url)}/"}}
    if site == "gitlab" and (fault := _fault(instance, own)):
        raise HarnessError(f"GitLab links to another address. {fault} Set its `external_url` to {instance.url}.")
    for check in key.done:
        if "http" in check and not _fault(instance, check) and not check.get("guard"):
            refuse([f"It is already true that {describe_check(Check.model_validate(check))}."])
    if site == "gitlab":
        return None
    catalogue = Catalogue(instance, key.variants_of)
    refuse(f"It has {row} already." for row in key.new_rows if row in catalogue.before)
    return catalogue


def _fault(instance: LiveInstance, written: dict[str, Any]) -> str:
    check = Check.model_validate(written)
    try:
        return compare_state(check, instance.capture(check))
    except (Undecidable, HarnessError) as error:
        raise HarnessError(f"The checks cannot read {check.http}: {str(error).rstrip('.')}.") from None
