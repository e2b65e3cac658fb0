"""Which provider serves which site."""

from collections.abc import Callable, Mapping
from pathlib import Path

from pytest_stwab.apps import APPS
from pytest_stwab.errors import InputError
from pytest_stwab.sites.base import Provider, SiteSettings
from pytest_stwab.suite.site import Site

ProviderFactory = Callable[[Site, SiteSettings], Provider]


def provider_for(site: Site, base_dir: Path, settings: SiteSettings, more: Mapping[str, ProviderFactory]) -> Provider:
    """Each kind is imported on use, so that a run on a live site does not pay for the embedded applications."""
    if site.app is None:
        from pytest_stwab.sites.live import LiveProvider

        return LiveProvider(site, settings, base_dir)
    if site.app in more:
        return more[site.app](site, settings)
    from pytest_stwab.sites.embedded import EmbeddedProvider

    if site.app not in APPS:
        known = ", ".join(sorted({*APPS, *more}))
        raise InputError(f"There is no application {site.app!r}. Use one of {known}, or `site: {{url: ...}}`.")
    return EmbeddedProvider(APPS[site.app])
