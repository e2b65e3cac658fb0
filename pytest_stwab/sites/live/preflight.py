"""Looks at a live site once, before any browser starts."""

from pathlib import Path

from pytest_stwab.errors import InputError
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live import credentials
from pytest_stwab.sites.live.addresses import addresses
from pytest_stwab.sites.live.commands import find_function
from pytest_stwab.sites.live.login import read_state
from pytest_stwab.sites.live.server import Server
from pytest_stwab.sites.live.variables import title
from pytest_stwab.suite.site import Site


def preflight(site: Site, settings: SiteSettings, base_dir: Path, how_to_reset: str = "") -> list[str]:
    """Returns warnings. Raises InputError for a mistake in the description, but not for a site that is down."""
    urls = addresses(site, settings)
    if urls and site.reset and site.reset.restart:
        raise InputError(f"{title(site)} is reset by `restart`, so it must start itself. Leave --stwab-site out.")
    servers = [Server(url, site, settings, base_dir) for url in urls]
    if servers:
        _check_files(servers[0])
    else:
        unstarted = Server.for_start(site, settings, base_dir)
        unstarted.stop()
        _check_files(unstarted)
    warnings = [
        credentials.mask(f"{title(site)} at {server.url} is down: {problem}.", server.secrets())
        for server in servers
        if (problem := server.health_problem())
    ]
    if not site.reset:
        place = f" at {servers[0].url}" if servers else ""
        warnings.append(
            f"{title(site)}{place} has no reset, so each episode sees what earlier ones left behind and their order "
            f"matters. {how_to_reset or 'Give it one, such as `reset: {post: /reset}`.'}"
        )
    return warnings


def _check_files(server: Server) -> None:
    login, reset = server.site.login, server.site.reset
    for spec in (login and login.python, reset and reset.python):
        if spec:
            find_function(spec, server.base_dir)
    # A command may be what writes the file.
    if login and login.storage_state and not (server.folder or (reset and not reset.post)):
        read_state(server.base_dir / login.storage_state)
