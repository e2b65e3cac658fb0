"""SuiteCRM 8 with the benchmark's demo data: its login, effects and reset, and completion by its stored records."""

from pytest_stwab.official.suitecrm.site import SITE, preflight, provider

__all__ = ["SITE", "preflight", "provider"]
