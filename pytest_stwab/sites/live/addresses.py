"""Which addresses a live site has in this run."""

import os
from urllib.parse import urlsplit

from pytest_stwab.errors import InputError
from pytest_stwab.net.hosts import ascii_url
from pytest_stwab.net.messages import origin_of
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live.variables import expand, title
from pytest_stwab.suite.site import Site


def addresses(site: Site, settings: SiteSettings) -> list[str]:
    """The pool. Empty where each worker starts an instance of its own. Raises InputError."""
    urls = list(settings.urls.get(site.name or site.app or "", ()))
    if not urls and site.start:
        return []
    # One variable can hold a whole pool.
    urls = urls or [url for text in expand(site.url, site, os.environ) for url in text.replace(",", " ").split()]
    if not urls:
        raise InputError(f"{title(site)} has no address. Give one with --stwab-site {site.label}=URL.")
    return list({instance_key(checked(url, site)): url for url in urls}.values())


def checked(url: str, site: Site) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        shown = url.rpartition("@")[2]
        raise InputError(f"{title(site)} has the address `{shown}`. Write a full one, such as http://localhost:8080.")
    return url


def public(url: str) -> str:
    """As a browser spells it, without the user and password that it may hold, and without a final slash."""
    parts = urlsplit(ascii_url(url))
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path.rstrip("/")).geturl()


def instance_key(url: str) -> str:
    """The same for all spellings of one origin."""
    _, host, port = origin_of(url)
    return f"{'127.0.0.1' if host in ('localhost', '::1') else host}-{port}"
